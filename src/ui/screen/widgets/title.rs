//! The top row.

use super::Widget;
use super::race_words::headline;
use crate::game::Variant;
use crate::model::{Handle, Mode, RaceStatus, daily_number};
use crate::term::{Grid, Style};
use crate::ui::digits::Digits;
use crate::ui::phrases;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::rich::{Ground, Row, Tone};
use crate::ui::screen::{ReplayScene, Scene, View, Viewing, palette};

/// The game and what is happening in it and, at the right, the player's name and how many are
/// online.
#[derive(PartialEq)]
pub struct Title<'v> {
    variant: Variant,
    mode: Mode,
    scene: &'v Scene,
    saving: bool,
    me: Handle,
    online: u32,
    streak: u16,
    /// The move that a review judges.
    next_move: Option<u32>,
    watchers: u32,
}

impl<'v> Title<'v> {
    pub fn of(view: &'v View) -> Self {
        let is_replay = matches!(view.scene, Scene::Replay(_) | Scene::Retry { .. });
        Self {
            variant: view.variant(),
            mode: view.state.mode,
            scene: &view.scene,
            saving: view.saving,
            me: view.me,
            online: view.online,
            streak: view.streak,
            next_move: view
                .review()
                .and_then(|review| Some(review.verdict?.number)),
            watchers: if is_replay { 0 } else { view.watchers },
        }
    }

    /// Each with its style, and the narrowest frame that shows it.
    fn badges(&self) -> Vec<(String, Style, usize)> {
        let mut badges = Vec::new();
        let mode = match (self.scene, self.mode) {
            // A narrow window needs the room for the race's clock.
            (Scene::Race(race), _) => Some(match &race.state.series {
                Some(series) if series.rounds > 0 => (format!("ROUND {}", series.rounds), 41),
                _ => ("RACE".into(), 41),
            }),
            (Scene::Retry { number }, _) => Some((format!("RETRY OF MOVE {number}"), 0)),
            (_, Mode::Race) => Some(("RACE".into(), 0)),
            (_, Mode::Practice) => Some(("PRACTICE".into(), 0)),
            (_, Mode::Daily(day)) => Some((format!("DAILY #{}", daily_number(day)), 0)),
            (_, Mode::Solo) => None,
        };
        badges.extend(mode.map(|(text, narrowest)| (text, palette::BADGE, narrowest)));
        if !self.saving {
            badges.push(("NOT SAVING".into(), palette::ALARM, 0));
        }
        let mut add = |text, narrowest| badges.push((text, palette::FIGURE, narrowest));
        match self.scene {
            Scene::Playing | Scene::Won | Scene::Retry { .. } => {}
            Scene::Auto => add("AUTO".into(), 0),
            Scene::Watching(player) => add(format!("WATCHING {player}"), 0),
            Scene::Replay(replay) => {
                let ReplayScene { player, length, .. } = **replay;
                let moves = phrases::grouped_count(length.into(), "move");
                match (&replay.viewing, self.next_move) {
                    (Viewing::Analysing(percent), _) => add(format!("REVIEWING {percent}%"), 0),
                    (Viewing::Review(_), Some(number)) => {
                        add(format!("REVIEW {player}"), 0);
                        add(
                            format!(
                                "move {} of {}",
                                Digits::grouped(number.into()),
                                Digits::grouped(length.into())
                            ),
                            50,
                        );
                    }
                    _ => {
                        add(format!("REPLAY {player}"), 0);
                        add(moves, 50);
                    }
                }
                if replay.viewing == Viewing::Running {
                    add(format!("{} a second", replay.speed), 70);
                }
            }
            Scene::Race(race) => {
                if race.state.status == RaceStatus::Running {
                    add(headline(race), 0);
                }
                if race.is_watched {
                    add(format!("WATCHING {}", race.racer), 0);
                }
                if race.state.is_sitting_out {
                    add("IN THE NEXT ROUND".into(), 100);
                }
            }
        }
        badges
    }

    /// From the fullest to the shortest.
    fn right_ends(&self) -> [Row; 4] {
        let name = Row::of(self.me, Tone::Strong);
        let figure = |count: u32, word: &str| {
            Row::of(
                format!("   {} {word}", Digits::grouped(count.into())),
                Tone::Text,
            )
        };
        let online = figure(self.online, "online");
        let watchers = if self.watchers > 0 {
            figure(self.watchers, "watching")
        } else {
            Row::default()
        };
        let streak = if self.streak > 0 {
            Row::of(format!("   streak {}", self.streak), Tone::Text)
        } else {
            Row::default()
        };
        [
            name.clone()
                .then(streak)
                .then(watchers.clone())
                .then(online.clone()),
            name.clone().then(watchers.clone()).then(online),
            name.clone().then(watchers),
            name,
        ]
    }
}

impl Widget for Title<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let width = layout.width();
        let badge = |text: &str, style: Style| {
            let text = if layout.colour {
                format!(" {text} ")
            } else {
                format!("[{text}]")
            };
            Row::of(text, Tone::Chip(style)).gap(1)
        };
        let mut row = Row::of(self.variant, Tone::Strong).gap(if width >= 60 { 2 } else { 1 });
        for (text, style, narrowest) in self.badges() {
            if width >= narrowest {
                row = row.then(badge(&text, style));
            }
        }
        let end = self
            .right_ends()
            .into_iter()
            .find(|end| row.width() + end.width() < width);
        let end = end.unwrap_or_default();
        let brand = badge("tilehall", palette::GOLD).gap(1);
        if brand.width() + row.width() + end.width() < width {
            row = brand.then(row);
        }
        let row = row.fitted(width - end.width()).then(end);
        row.paint(&mut grid.pen(0, 0), Ground::bare(layout.colour));
    }
}
