//! The line under the board.

use std::sync::Arc;

use super::Widget;
use crate::game::Variant;
use crate::model::{Event, GameId, Mode, RaceStatus};
use crate::term::{self, Grid, Style};
use crate::ui::digits::Digits;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::{Scene, Shared, View};
use crate::ui::words;

/// The last reply, or else what the player should know just now.
#[derive(PartialEq)]
pub enum Message<'v> {
    Reply(&'v Shared<str>),
    GameOver(GameOver),
    Advice(&'static str),
    /// Where to find the rules and the other games, before the first move.
    Welcome(Variant),
    /// The newest of these events, where the feed has no rows of its own.
    Latest(&'v Shared<[Arc<Event>]>),
    Nothing,
}

impl<'v> Message<'v> {
    /// Only the last reply, if there is one.
    pub fn reply(view: &'v View) -> Option<Self> {
        view.texts.message.as_ref().map(Self::Reply)
    }

    pub fn of(view: &'v View, layout: &Layout) -> Self {
        if let Some(reply) = Self::reply(view) {
            return reply;
        }
        let position = &view.state.position;
        let is_new_game = position.moves == 0 && view.state.mode == Mode::Solo;
        let latest = match &view.texts.feed {
            Some(events) if layout.feed.is_empty() => Some(Self::Latest(events)),
            _ => None,
        };
        match &view.scene {
            Scene::Won => Self::Advice("You win! Enter plays on."),
            Scene::Playing if position.over => Self::GameOver(GameOver::of(view)),
            Scene::Playing if is_new_game => latest.unwrap_or(Self::Welcome(position.variant)),
            Scene::Race { race, .. } if race.status == RaceStatus::Running && position.over => {
                Self::Advice("Stuck. Your score stands.")
            }
            _ => latest.unwrap_or(Self::Nothing),
        }
    }
}

impl Widget for Message<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let mut show = |text: &str, style| {
            for (row, text) in layout.message.clone().zip(term::wrap(text, layout.width)) {
                // A long message lies over the board, which must not show through.
                grid.pen(row, layout.left).repeat(' ', layout.width);
                grid.pen(row, layout.left).style(style).text(text);
            }
        };
        match self {
            Self::Reply(text) => show(text, Style::BOLD),
            Self::GameOver(ending) => show(&ending.text(layout.width), Style::BOLD),
            Self::Advice(text) => show(text, Style::BOLD),
            Self::Welcome(variant) => show(&welcome(*variant, layout.width), Style::PLAIN),
            Self::Latest(events) => {
                if let Some(event) = events.last() {
                    show(&words::event(event), Style::PLAIN);
                }
            }
            Self::Nothing => {}
        }
    }
}

/// In full if that fits in `width`, and otherwise in short.
fn welcome(variant: Variant, width: usize) -> String {
    let others: Vec<_> = Variant::games()
        .map(Variant::name)
        .filter(|&name| name != variant.name())
        .collect();
    let full = format!(
        "/rules explains {variant}. /play has {} and more. Or try /daily or /race.",
        others.join(", ")
    );
    if full.len() <= width {
        full
    } else {
        "/rules  /play for more games".into()
    }
}

/// How the player's own game ended.
#[derive(PartialEq)]
pub struct GameOver {
    score: u64,
    /// Today's rank, if it is this game that earned it.
    rank: Option<u32>,
    /// What `/replay` knows the game by, if it can be replayed.
    replay: Option<GameId>,
    mode: Mode,
}

impl GameOver {
    fn of(view: &View) -> Self {
        let score = view.state.position.score;
        let mode = view.state.mode;
        let rows = match &view.ranks {
            Some(rows) if mode.has_table() => &rows[..],
            _ => &[],
        };
        let own_row = rows.iter().find(|row| row.own && row.score <= score);
        Self {
            score,
            rank: own_row.map(|row| row.rank),
            replay: if mode == Mode::Solo {
                Some(view.state.id)
            } else {
                None
            },
            mode,
        }
    }

    /// In full if that fits in `width`, and otherwise in short.
    fn text(&self, width: usize) -> String {
        let score = Digits::grouped(self.score);
        let rank = match self.rank {
            Some(rank) => format!(", rank {rank} today"),
            None => String::new(),
        };
        let replay = match self.replay {
            Some(id) => format!(" /replay {} shows it.", id.0),
            None => String::new(),
        };
        let next = match self.mode {
            Mode::Daily(_) => "/leave goes back.",
            _ => "n starts again.",
        };
        let full = format!("Game over: {score}{rank}.{replay} {next}");
        if full.len() <= width {
            full
        } else {
            format!("Game over. {next}")
        }
    }
}
