//! The rows of text around the board: title, message, feed, prompt and keys, and a page in the board's place.

use std::sync::Arc;

use super::layout::{self, Layout};
use super::paint::Part;
use super::{Scene, Shared, View, Window, palette, race};
use crate::game::{Position, Variant};
use crate::model::{Event, GameId, Handle, KeySet, Mode, RaceStatus};
use crate::term::{self, Grid, Style};
use crate::ui::Page;
use crate::ui::words::{self, Digits};

const PROMPT: &str = "> ";
const RAW_TIP: &str =
    "Tip: for single keys use telnet, or: stty raw -echo; nc HOST PORT; stty sane";

#[derive(PartialEq)]
pub struct Title<'v> {
    variant: Variant,
    mode: Mode,
    scene: &'v Scene,
    saving: bool,
    me: Handle,
    online: u32,
}

impl<'v> Title<'v> {
    pub fn of(
        &View {
            ref scene,
            ref state,
            saving,
            me,
            online,
            ..
        }: &'v View,
    ) -> Self {
        let variant = if matches!(scene, Scene::Race { .. }) {
            Variant::default()
        } else {
            state.position.variant
        };
        Self {
            variant,
            mode: state.mode,
            scene,
            saving,
            me,
            online,
        }
    }
}

impl Part for Title<'_> {
    fn paint(
        &self,
        grid: &mut Grid,
        &Layout {
            colour,
            left,
            width,
            ..
        }: &Layout,
    ) {
        let mode = match self.mode {
            Mode::Solo => "",
            Mode::Practice => "PRACTICE",
            Mode::Daily(_) => "DAILY",
            Mode::Race => "RACE",
        };
        let (scene, mode) = match self.scene {
            Scene::Playing | Scene::Won => (String::new(), mode),
            Scene::Auto => ("AUTO".into(), mode),
            Scene::Watching(player) => (format!("WATCHING {player}"), mode),
            Scene::Replay { player, length, .. } => (
                format!(
                    "REPLAY {player}, {}",
                    words::count((*length).into(), "move")
                ),
                mode,
            ),
            Scene::Race { race, seconds_left } => (
                race::headline(race, *seconds_left, self.me),
                if width > 40 { "RACE" } else { "" },
            ),
        };
        let failing = if self.saving { "" } else { "NOT SAVING" };
        let chips = [
            (&*self.variant.to_string(), palette::GOLD),
            (mode, palette::BADGE),
            (failing, palette::ALARM),
            (&*scene, palette::FIGURE),
        ];
        let mut pen = grid.pen(0, left).until(left + width);
        for (text, style) in chips.into_iter().filter(|chip| !chip.0.is_empty()) {
            let (open, close) = if colour { (" ", " ") } else { ("[", "]") };
            pen.style(palette::or_mono(colour, style))
                .text(open)
                .text(text)
                .text(close)
                .style(Style::PLAIN)
                .text(" ");
        }
        let (name, online) = (
            self.me.to_string(),
            format!("{} online", Digits::grouped(self.online.into())),
        );
        let room = (left + width).saturating_sub(pen.column());
        if name.len() + 3 + online.len() <= room {
            pen.seek(left + width - name.len() - 3 - online.len())
                .style(Style::BOLD)
                .text(&name);
            pen.style(Style::PLAIN).text("   ").text(&online);
        } else if name.len() <= room {
            pen.seek(left + width - name.len()).text(&name);
        }
    }
}

/// The last reply, or else what the player should know just now.
#[derive(PartialEq)]
pub enum Message<'v> {
    Reply(&'v Shared<str>),
    Over {
        score: u64,
        rank: Option<u32>,
        replay: Option<GameId>,
        mode: Mode,
    },
    Advice(&'static str),
    Welcome(Variant),
    /// The newest event, where the feed has no rows.
    Latest(Option<&'v Shared<[Arc<Event>]>>),
    Nothing,
}

impl<'v> Message<'v> {
    pub fn of(view: &'v View, layout: &Layout) -> Self {
        let (
            Position {
                over,
                moves,
                score,
                variant,
                ..
            },
            mode,
        ) = (view.state.position, view.state.mode);
        if let Some(message) = &view.texts.message {
            return Self::Reply(message);
        }
        match (&view.scene, view.race_status()) {
            (Scene::Won, _) => Self::Advice("You win! Enter plays on."),
            (Scene::Playing, _) if over => {
                let own = view
                    .ranks
                    .iter()
                    .flat_map(|ranks| ranks.0.iter())
                    .find(|row| row.own && row.score <= score);
                let ranked = mode.has_table();
                Self::Over {
                    score,
                    rank: own.filter(|_| ranked).map(|row| row.rank),
                    replay: (mode == Mode::Solo).then_some(view.state.id),
                    mode,
                }
            }
            (_, Some(RaceStatus::Running)) if over => Self::Advice("Stuck. Your score stands."),
            (Scene::Playing, _)
                if moves == 0
                    && mode == Mode::Solo
                    && (!layout.feed.is_empty() || view.texts.feed.is_none()) =>
            {
                Self::Welcome(variant)
            }
            _ if layout.feed.is_empty() => Self::Latest(view.texts.feed.as_ref()),
            _ => Self::Nothing,
        }
    }
}

impl Part for Message<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let fitting = |long: String, short: String| {
            if long.len() <= layout.width {
                long
            } else {
                short
            }
        };
        let (text, style) = match *self {
            Self::Nothing | Self::Latest(None) => return,
            Self::Reply(text) => (text.0.to_string(), Style::BOLD),
            Self::Advice(text) => (text.into(), Style::BOLD),
            Self::Latest(Some(feed)) => (
                feed.0
                    .last()
                    .map(|event| words::event(event))
                    .unwrap_or_default(),
                Style::PLAIN,
            ),
            Self::Welcome(variant) => {
                let others: Vec<_> = Variant::games()
                    .filter(|game| game.name() != variant.name())
                    .map(Variant::name)
                    .collect();
                let long = format!(
                    "/rules explains {variant}. /play has {} and more. Or try /daily or /race.",
                    others.join(", ")
                );
                (
                    fitting(long, "/rules  /play for more games".into()),
                    Style::PLAIN,
                )
            }
            Self::Over {
                score,
                rank,
                replay,
                mode,
            } => {
                let rank = rank
                    .map(|rank| format!(", rank {rank} today"))
                    .unwrap_or_default();
                let replay = replay
                    .map(|id| format!(" /replay {} shows it.", id.0))
                    .unwrap_or_default();
                let next = if matches!(mode, Mode::Daily(_)) {
                    "/leave goes back."
                } else {
                    "n starts again."
                };
                (
                    fitting(
                        format!(
                            "Game over: {}{rank}.{replay} {next}",
                            Digits::grouped(score)
                        ),
                        format!("Game over. {next}"),
                    ),
                    Style::BOLD,
                )
            }
        };
        for (row, text) in layout.message.clone().zip(term::wrap(&text, layout.width)) {
            grid.pen(row, layout.left).repeat(' ', layout.width);
            grid.pen(row, layout.left).style(style).text(text);
        }
    }
}

#[derive(PartialEq)]
pub struct Feed<'v> {
    events: Option<&'v Shared<[Arc<Event>]>>,
    tip: bool,
}

impl<'v> Feed<'v> {
    pub fn of(view: &'v View) -> Self {
        Self {
            events: view.texts.feed.as_ref(),
            tip: !view.window.single_keys,
        }
    }

    /// The newest rows, top down.
    fn paint_rows(&self, grid: &mut Grid, rows: std::ops::Range<usize>, layout: &Layout) {
        let events = self.events.map_or(&[][..], |events| &events.0);
        let newest = events[events.len().saturating_sub(rows.len())..].iter();
        let texts: Vec<_> = newest
            .map(|event| {
                (
                    words::event(event),
                    matches!(**event, Event::Invite { .. } | Event::Announce(_)),
                )
            })
            .collect();
        let tip = (self.tip && layout.width >= RAW_TIP.len()).then_some((RAW_TIP, false));
        // An event taller than the feed shows its beginning, which says who wrote it.
        let wrapped = texts.iter().flat_map(|(text, strong)| {
            term::wrap(text, layout.width)
                .take(rows.len())
                .map(|row| (row, *strong))
        });
        let lines: Vec<_> = tip.into_iter().chain(wrapped).collect();
        let is_cut = texts
            .last()
            .is_some_and(|(text, _)| term::wrap(text, layout.width).count() > rows.len());
        for (row, &(text, strong)) in rows
            .clone()
            .zip(&lines[lines.len().saturating_sub(rows.len())..])
        {
            let more = if is_cut && row + 1 == rows.end {
                "... /messages"
            } else {
                ""
            };
            let text = term::wrap(text, layout.width.saturating_sub(more.len()))
                .next()
                .unwrap_or_default();
            grid.pen(row, layout.left)
                .style(if strong { Style::BOLD } else { Style::PLAIN })
                .text(text)
                .text(more);
        }
    }
}

impl Part for Feed<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        self.paint_rows(grid, layout.feed.clone(), layout);
    }
}

#[derive(PartialEq)]
pub struct OpenPage<'v> {
    page: &'v (Shared<Page>, usize),
    window: Window,
    feed: Feed<'v>,
}

impl<'v> OpenPage<'v> {
    pub fn of(view: &'v View) -> Option<Self> {
        Some(Self {
            page: view.texts.page.as_ref()?,
            window: view.window,
            feed: Feed {
                tip: false,
                ..Feed::of(view)
            },
        })
    }
}

impl Part for OpenPage<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let ((page, turned), (columns, rows)) = (self.page, layout::page_size(self.window));
        let length = page.0.rows(columns).count();
        // A page that leaves room stands a row clear of the title.
        let top = if length < rows { 2 } else { 1 };
        for (row, (text, strong)) in
            (top..).zip(page.0.rows(columns).skip(turned * rows).take(rows))
        {
            grid.pen(row, layout.left)
                .style(if strong { Style::BOLD } else { Style::PLAIN })
                .text(text);
        }
        if length > (turned + 1) * rows {
            grid.pen(1 + rows, layout.left)
                .style(Style::BOLD)
                .text("-- Enter shows more --");
        } else {
            self.feed
                .paint_rows(grid, 1 + rows..layout.prompt_row, layout);
        }
    }
}

#[derive(PartialEq)]
pub struct TooSmall(pub Variant);

impl Part for TooSmall {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let text = format!(
            "This window is too small for {}. Enlarge it, or try /play or /plain.",
            self.0
        );
        for (row, text) in (1..layout.prompt_row).zip(term::wrap(&text, layout.width)) {
            grid.pen(row, layout.left).text(text);
        }
    }
}

#[derive(PartialEq)]
pub struct PromptRow<'v>(&'v str);

impl<'v> PromptRow<'v> {
    pub fn of(view: &'v View) -> Self {
        Self(&view.prompt)
    }

    fn visible(&self, layout: &Layout) -> &str {
        term::last_columns(self.0, layout.width.saturating_sub(PROMPT.len() + 1))
    }
}

impl Part for PromptRow<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        grid.pen(layout.prompt_row, layout.left)
            .text(PROMPT)
            .text(self.visible(layout));
    }
}

/// The row and column where typing goes.
pub fn cursor(view: &View, layout: &Layout) -> (usize, usize) {
    (
        layout.prompt_row,
        layout.left + PROMPT.len() + term::width(PromptRow::of(view).visible(layout)),
    )
}

#[derive(PartialEq)]
pub struct Keys {
    /// Each key with what it does, the most needed first. `MOVE` stands for the player's own letters.
    hints: &'static [(&'static str, &'static str)],
    letters: KeySet,
}

const MOVE: &str = "";

impl Keys {
    pub fn of(view: &View) -> Self {
        let hints: &[_] = match (&view.scene, view.window.single_keys) {
            _ if view.texts.page.is_some() => {
                &[("Enter", "goes on"), ("/", "command"), (MOVE, "plays")]
            }
            (Scene::Auto, true) => &[("Any key", "stops")],
            (Scene::Auto, false) => &[("Enter", "stops")],
            (Scene::Watching(_), _) => &[
                ("/leave", "returns"),
                ("/say", "talks"),
                ("/who", "lists players"),
            ],
            (Scene::Replay { running: true, .. }, _) => {
                &[("Enter", "pauses"), ("/leave", "returns")]
            }
            (Scene::Replay { .. }, _) => &[
                ("Enter", "plays"),
                ("/leave", "returns"),
                ("right/left", "step"),
                ("down/up", "jump"),
            ],
            (Scene::Race { race, .. }, _) => match race.status {
                RaceStatus::Running => &[(MOVE, "move"), ("/leave", "gives up"), ("/say", "talks")],
                RaceStatus::Over => &[("r", "rematch"), ("/leave", "returns"), ("/say", "talks")],
                _ => &[("/leave", "returns"), ("/say", "talks")],
            },
            (_, true) if view.state.mode == Mode::Practice => &[
                (MOVE, "move"),
                ("?", "help"),
                ("u", "undo"),
                ("/hint", ""),
                ("/auto", ""),
                ("n", "new"),
                ("/", "command"),
            ],
            (_, true) => &[
                (MOVE, "move"),
                ("?", "help"),
                ("/", "command"),
                ("t", "top"),
                ("n", "new"),
                ("/quit", ""),
            ],
            (_, false) => &[
                (MOVE, "+ Enter moves"),
                ("/help", ""),
                ("/top", ""),
                ("/new", ""),
                ("/play", ""),
                ("/quit", ""),
            ],
        };
        Self {
            hints,
            letters: view.keys,
        }
    }
}

impl Part for Keys {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let (end, roomy) = (layout.left + layout.width, layout.width >= 70);
        let mut pen = grid.pen(layout.prompt_row + 1, layout.left);
        for &(key, action) in self.hints {
            let (arrows, key) = if key == MOVE {
                (if roomy { "arrows/" } else { "" }, self.letters.letters())
            } else {
                ("", key)
            };
            let space = if action.is_empty() { "" } else { " " };
            if pen.column() + arrows.len() + key.len() + space.len() + action.len() <= end {
                pen.style(Style::BOLD)
                    .text(arrows)
                    .text(key)
                    .style(Style::PLAIN)
                    .text(space)
                    .text(action);
                pen.repeat(' ', if roomy { 3 } else { 2 });
            }
        }
    }
}
