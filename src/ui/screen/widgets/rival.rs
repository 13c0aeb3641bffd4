//! The row above a rival's board in a race.

use super::Widget;
use crate::model::Standing;
use crate::term::{Grid, Rect};
use crate::ui::Digits;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::rich::{Backdrop, Row, Tone};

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
        name_row(self.rival, self.board.columns).paint(&mut pen, Backdrop::bare(layout.colour));
    }
}

/// The rival's place, name and score. The name is cut first.
fn name_row(rival: &Standing, width: usize) -> Row {
    let place_tone = if rival.place == 1 {
        Tone::Accent
    } else {
        Tone::Dim
    };
    let remarks = [
        (rival.ghost, " (ghost)"),
        (rival.bot && !rival.ghost, " (bot)"),
        (rival.left, " left"),
        (rival.away, " away"),
        (rival.stuck && !rival.left && !rival.away, " stuck"),
    ];
    let mut row = Row::of(rival.place, place_tone)
        .gap(1)
        .and(rival.handle, Tone::Text);
    for (_, remark) in remarks.into_iter().filter(|&(applies, _)| applies) {
        row = row.and(remark, Tone::Dim);
    }
    row.ending_in(Row::of(Digits::grouped(rival.score), Tone::Text), width)
}
