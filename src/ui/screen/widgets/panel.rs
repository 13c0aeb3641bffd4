//! Writing in the panel beside the board.

use crate::term::{Grid, Pen};
use crate::ui::screen::layout::{Beside, Layout};
use crate::ui::screen::palette;

/// The columns between the panel's edges and its text.
pub const PADDING: usize = 2;

/// The panel's place on the screen. Its top rows are a card, which has a fill, and the rest is
/// plain text. Its methods count rows from its top.
#[derive(Clone, Copy)]
pub struct Panel {
    pub top: usize,
    pub left: usize,
    width: usize,
    pub height: usize,
    colour: bool,
}

impl Panel {
    /// `None` if the layout has no panel.
    pub fn of(layout: &Layout) -> Option<Self> {
        let Beside::Panel { left, width } = layout.beside else {
            return None;
        };
        Some(Self {
            top: layout.body.start,
            left,
            width,
            height: layout.body.len(),
            colour: layout.colour,
        })
    }

    /// The column after the panel's last.
    pub fn right(self) -> usize {
        self.left + self.width
    }

    /// The columns inside the padding.
    pub fn text_width(self) -> usize {
        self.width - 2 * PADDING
    }

    /// A pen where a row's text begins. It writes nothing outside the panel.
    pub fn line(self, grid: &mut Grid, row: usize) -> Pen<'_> {
        let end = if row < self.height {
            self.right()
        } else {
            self.left
        };
        grid.pen(self.top + row, self.left + PADDING).until(end)
    }

    /// As `line`, on a row that is first given the card's fill.
    pub fn card_line(self, grid: &mut Grid, row: usize) -> Pen<'_> {
        let mut pen = self.line(grid, row);
        if self.colour {
            pen.style(palette::BACKGROUND);
            pen.seek(self.left).repeat(' ', self.width);
            pen.seek(self.left + PADDING);
        }
        pen
    }

    /// Paints an empty card on the top `rows`.
    pub fn paint_card(self, grid: &mut Grid, rows: usize) {
        for row in 0..rows {
            self.card_line(grid, row);
        }
    }
}
