//! The top row.

use super::Widget;
use crate::game::Variant;
use crate::model::{Handle, RaceStatus};
use crate::term::{Grid, Style};
use crate::ui::digits::Digits;
use crate::ui::scene::{Label, RaceScene};
use crate::ui::screen::layout::Layout;
use crate::ui::screen::rich::{Backdrop, Row, Tone};
use crate::ui::screen::{View, palette};

/// The game and what is happening in it and, at the right, the player's name and how many are
/// online.
#[derive(PartialEq)]
pub struct Title<'v> {
    variant: Variant,
    labels: &'v [Label],
    race_clock: Option<String>,
    saving: bool,
    me: Handle,
    online: u32,
    streak: u32,
    watchers: u32,
}

impl<'v> Title<'v> {
    pub fn of(view: &'v View) -> Self {
        let around = &view.around;
        Self {
            variant: view.variant(),
            labels: &view.scene.labels,
            race_clock: view.race().and_then(race_clock),
            saving: around.is_saving,
            me: around.me,
            online: around.online,
            streak: around.streak,
            watchers: around.watchers,
        }
    }

    /// The badges that a canvas of this width shows, each with its style.
    fn badges(&self, width: usize) -> Vec<(String, Style)> {
        let shown = self
            .labels
            .iter()
            .filter(|label| label.least_columns <= width);
        let (modes, others): (Vec<&Label>, Vec<&Label>) = shown.partition(|label| label.is_mode);
        let mut badges: Vec<(String, Style)> = modes
            .iter()
            .map(|it| (it.words(str::to_uppercase), palette::BADGE))
            .collect();
        badges.extend((!self.saving).then(|| ("NOT SAVING".into(), palette::ALARM)));
        badges.extend(
            self.race_clock
                .clone()
                .map(|clock| (clock, palette::FIGURE)),
        );
        badges.extend(
            others
                .iter()
                .map(|it| (it.words(str::to_uppercase), palette::FIGURE)),
        );
        badges
    }

    /// The variants of the title's right end, from the fullest to the shortest.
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
            Row::of(text, Tone::Badge(style)).gap(1)
        };
        let mut row = Row::of(self.variant, Tone::Strong).gap(if width >= 60 { 2 } else { 1 });
        for (text, style) in self.badges(width) {
            row = row.then(badge(&text, style));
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
        row.paint(&mut grid.pen(0, 0), Backdrop::bare(layout.colour));
    }
}

/// The clock, the racer's place and the goal, while a race runs.
fn race_clock(race: &RaceScene) -> Option<String> {
    let seconds = race
        .seconds_left
        .filter(|_| race.state.status == RaceStatus::Running)?;
    let standings = &race.state.standings;
    let own = standings.iter().find(|standing| standing.is_of(race.racer));
    let place = own.map_or(0, |standing| standing.place);
    let clock = Digits::clock(seconds.into());
    Some(format!(
        "{clock}  {place}/{}  to {}",
        standings.len(),
        race.state.settings.goal
    ))
}
