//! The rows under the boards while a race runs.

use super::Widget;
use crate::model::{Handle, Standing};
use crate::term::Grid;
use crate::ui::digits::Digits;
use crate::ui::screen::View;
use crate::ui::screen::layout::{Layout, Middle, STANDING_COLUMNS};
use crate::ui::screen::palette;
use crate::ui::screen::rich::{Backdrop, Row, Tone};

/// The most columns that one racer takes.
const WIDEST_ENTRY: usize = 30;

/// The racers' places, names and scores, several to a row. If not all fit, those around the racer
/// are shown.
#[derive(PartialEq)]
pub struct Standings<'v> {
    standings: &'v [Standing],
    racer: Handle,
}

impl<'v> Standings<'v> {
    pub fn of(view: &'v View) -> Option<Self> {
        let race = view.race()?;
        Some(Self {
            standings: &race.state.standings,
            racer: race.racer,
        })
    }

    fn entry(&self, standing: &Standing, width: usize, colour: bool) -> Row {
        let tone = match (standing.is_of(self.racer), colour) {
            (true, true) => Tone::Badge(palette::BADGE),
            (true, false) => Tone::Strong,
            (false, _) => Tone::Text,
        };
        let score = Digits::grouped(standing.score);
        let mut name = standing.name();
        name.truncate(width.saturating_sub(score.bytes().len() + "1  ".len() + 1));
        Row::of(format!("{} {name} {score}", standing.place), tone).fitted(width)
    }
}

impl Widget for Standings<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Middle::Race(boards) = layout.middle else {
            return;
        };
        let rows = layout.standings.clone();
        let most_in_a_row = (layout.width() / STANDING_COLUMNS).max(2);
        let count = self.standings.len().min(most_in_a_row * rows.len());
        let own = self.standings.iter().position(|it| it.is_of(self.racer));
        let first = own.map_or(0, |own| (own + 1).saturating_sub(count));
        let in_a_row = count.div_ceil(rows.len().max(1)).max(1);
        let width = ((layout.width() + 1) / in_a_row).min(WIDEST_ENTRY);
        let left = boards
            .own
            .corner
            .column
            .min((layout.width() + 1) - in_a_row * width);
        for (row, standings) in rows.zip(self.standings[first..first + count].chunks(in_a_row)) {
            let mut pen = grid.pen(row, left);
            for standing in standings {
                self.entry(standing, width, layout.colour)
                    .paint(&mut pen, Backdrop::bare(layout.colour));
            }
        }
    }
}
