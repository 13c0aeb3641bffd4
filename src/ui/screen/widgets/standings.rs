//! The rows under the boards while a race runs.

use super::Widget;
use crate::model::{Handle, Standing};
use crate::term::{Grid, Style};
use crate::ui::digits::Digits;
use crate::ui::screen::View;
use crate::ui::screen::layout::Layout;

/// The most columns that one racer takes.
const WIDEST_ENTRY: usize = 41;
/// The columns between two racers.
const GAP: usize = 3;
/// The columns of a place, and of the spaces on either side of the name.
const AROUND_NAME: usize = 3;

/// Every racer's place, name and score, several to a row.
#[derive(PartialEq)]
pub struct Standings<'v> {
    standings: &'v [Standing],
    me: Handle,
}

impl<'v> Standings<'v> {
    pub fn of(view: &'v View) -> Option<Self> {
        Some(Self {
            standings: &view.race()?.standings,
            me: view.me,
        })
    }
}

impl Widget for Standings<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let rows = layout.standings.clone();
        let in_a_row = self.standings.len().div_ceil(rows.len().max(1)).max(1);
        let width = ((layout.width + GAP) / in_a_row).min(WIDEST_ENTRY);
        for (row, standings) in rows.zip(self.standings.chunks(in_a_row)) {
            for (index, standing) in standings.iter().enumerate() {
                let score = Digits::grouped(standing.score);
                let mut name = standing.handle.to_string();
                name.truncate(width.saturating_sub(score.bytes().len() + AROUND_NAME + GAP));
                let left = layout.left + index * width;
                let mut pen = grid.pen(row, left).until(layout.right().min(left + width));
                pen.style(Style::bold_if(standing.handle == self.me));
                pen.print(format_args!("{} {name} {score}", standing.place));
            }
        }
    }
}
