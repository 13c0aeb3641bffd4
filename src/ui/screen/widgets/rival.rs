//! The row above a rival's board in a race.

use super::Widget;
use super::race_words::standing_row;
use crate::model::Standing;
use crate::term::{Grid, Rect};
use crate::ui::screen::layout::Layout;
use crate::ui::screen::rich::Ground;

/// The rival's place, name and score, and whether they are out of the race.
#[derive(PartialEq)]
pub struct RivalName<'v> {
    pub board: Rect,
    pub rival: &'v Standing,
}

impl Widget for RivalName<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let mut pen = grid
            .pen(self.board.top - 1, self.board.left)
            .until(self.board.right());
        standing_row(self.rival, false, true, self.board.columns)
            .paint(&mut pen, Ground::bare(layout.colour));
    }
}
