//! The top row.

use super::Widget;
use super::race_words::headline;
use crate::game::Variant;
use crate::model::{Handle, Mode, RaceStatus};
use crate::term::{Grid, Style};
use crate::ui::digits::Digits;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::rich::{Ground, Row, Tone};
use crate::ui::screen::{Scene, View, palette};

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
    watchers: u32,
}

impl<'v> Title<'v> {
    pub fn of(view: &'v View) -> Self {
        let is_replay = matches!(view.scene, Scene::Replay { .. });
        Self {
            variant: view.variant(),
            mode: view.state.mode,
            scene: &view.scene,
            saving: view.saving,
            me: view.me,
            online: view.online,
            watchers: if is_replay { 0 } else { view.watchers },
        }
    }

    /// Each with its style, and the narrowest frame that shows it.
    fn badges(&self) -> Vec<(String, Style, usize)> {
        let mut badges = Vec::new();
        let mode = match (self.scene, self.mode) {
            // A narrow window needs the room for the race's clock.
            (Scene::Race(_), _) => Some(("RACE", 41)),
            (_, Mode::Race) => Some(("RACE", 0)),
            (_, Mode::Practice) => Some(("PRACTICE", 0)),
            (_, Mode::Daily(_)) => Some(("DAILY", 0)),
            (_, Mode::Solo) => None,
        };
        badges.extend(mode.map(|(text, narrowest)| (text.into(), palette::BADGE, narrowest)));
        if !self.saving {
            badges.push(("NOT SAVING".into(), palette::ALARM, 0));
        }
        let mut add = |text, narrowest| badges.push((text, palette::FIGURE, narrowest));
        match self.scene {
            Scene::Playing | Scene::Won => {}
            Scene::Auto => add("AUTO".into(), 0),
            Scene::Watching(player) => add(format!("WATCHING {player}"), 0),
            Scene::Replay { player, length, .. } => {
                let moves = if *length == 1 { "move" } else { "moves" };
                add(format!("REPLAY {player}"), 0);
                add(format!("{} {moves}", Digits::grouped((*length).into())), 50);
            }
            Scene::Race(race) => {
                if race.state.status == RaceStatus::Running {
                    add(headline(race), 0);
                }
                if race.is_watched {
                    add(format!("WATCHING {}", race.racer), 0);
                }
            }
        }
        badges
    }

    /// From the fullest to the shortest.
    fn right_ends(&self) -> [Row; 3] {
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
        [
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
