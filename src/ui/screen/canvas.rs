//! The part of a window that is drawn on.

use std::ops::Range;

use super::Window;
use super::shape::Shape;
use crate::game::Variant;
use crate::term::{Point, Rect, Size};

/// The columns between the board and a column of cards.
pub const GAP: usize = 2;
const USUAL_WIDTH: usize = 79;
/// The allowed widths of a column of cards, when there is one column and when there are two.
const ONE_COLUMN: Range<usize> = 23..57;
const TWO_COLUMNS: Range<usize> = 32..49;
/// The fewest rows in which cards are shown.
pub const SHORTEST_CARDS: usize = 11;
/// The rows for the title, the message, the prompt and the key hints.
const FIXED_ROWS: usize = 4;
/// The most rows that the canvas takes in addition to the fixed rows and the board.
const SPARE_ROWS: usize = 8;

/// The rectangle in the middle of the window that everything is drawn in, from the title to the
/// key hints. All other positions are relative to its top left.
///
/// It depends only on the window's size, and is sized for the default board. The prompt therefore
/// never moves, which matters when a terminal is echoing a half-typed line there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Canvas {
    pub(super) origin: Point,
    pub(super) size: Size,
    /// The prompt is never in the last row, where Enter would scroll the terminal.
    pub(super) prompt_row: usize,
    /// The shape that the default board has in this canvas.
    pub(super) usual_shape: Shape,
}

/// The columns of cards beside a board, each with its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    None,
    Right(usize),
    Both(usize),
}

impl Sides {
    /// Fits as many columns of cards as possible into `room`, beside a board of this width.
    pub fn beside(board_width: usize, room: Size) -> Self {
        let spare = room.columns.saturating_sub(board_width);
        if room.rows < SHORTEST_CARDS || spare < GAP + ONE_COLUMN.start {
            Self::None
        } else if spare < 2 * (GAP + TWO_COLUMNS.start) {
            Self::Right((spare - GAP).min(ONE_COLUMN.end - 1))
        } else {
            Self::Both((spare / 2 - GAP).min(TWO_COLUMNS.end - 1))
        }
    }

    /// The total width of the cards, including their gaps.
    pub fn width(self) -> usize {
        match self {
            Self::None => 0,
            Self::Right(width) => GAP + width,
            Self::Both(width) => 2 * (GAP + width),
        }
    }
}

/// The largest shape at which a board fits in `room`, if any. A board without cards needs an extra
/// row for its score. A board does not grow beyond its size at 80x24 if that would cost its cards.
pub fn fit_board(side: usize, room: Size, colour: bool) -> Option<Shape> {
    let fits = |shape: &Shape| {
        let size = shape.size(side);
        let has_cards = Sides::beside(size.columns, room) != Sides::None;
        let loses_cards = !has_cards && shape.is_roomy() && room.columns >= USUAL_WIDTH;
        size.columns <= room.columns
            && size.rows + usize::from(!has_cards) <= room.rows
            && !loses_cards
    };
    Shape::ALL
        .iter()
        .map(|shape| shape.for_terminal(colour))
        .find(fits)
}

impl Canvas {
    pub fn of(window: Window) -> Self {
        let whole = window.size();
        // A wide window can afford a margin.
        let margins = if whole.columns >= 100 { 3 } else { 0 };
        let room = Size::new(
            whole.columns - margins,
            whole.rows.saturating_sub(FIXED_ROWS),
        );
        let side = Variant::default().size();
        let usual_shape = fit_board(side, room, true).unwrap_or(Shape::TIGHTEST);
        let board = usual_shape.size(side);

        let wanted_width = board.columns + Sides::beside(board.columns, room).width();
        let size = Size {
            columns: wanted_width.max(USUAL_WIDTH).min(room.columns),
            rows: (board.rows.max(SHORTEST_CARDS) + FIXED_ROWS + SPARE_ROWS).min(whole.rows),
        };
        // With rows to spare, one stays empty between the prompt and the key hints.
        let has_blank_row = usual_shape.is_roomy() && size.rows >= board.rows + FIXED_ROWS + 3;
        Self {
            origin: Point {
                row: (whole.rows - size.rows) / 2,
                column: (whole.columns + 1 - size.columns) / 2,
            },
            size,
            prompt_row: size.rows.saturating_sub(if has_blank_row { 3 } else { 2 }),
            usual_shape,
        }
    }

    /// How many rows of the leaderboard the cards can show.
    pub fn rank_rows(&self) -> usize {
        let is_tall = self.usual_board().rows >= 33;
        if is_tall && matches!(self.usual_sides(), Sides::Both(_)) {
            10
        } else {
            5
        }
    }

    /// Whether the cards may show chat and the list of players online.
    pub fn has_hall_cards(&self) -> bool {
        self.usual_shape.is_roomy() || matches!(self.usual_sides(), Sides::Both(_))
    }

    /// How many rows of a table a page shows without scrolling.
    pub fn table_rows(&self) -> usize {
        self.room().rows.saturating_sub(12)
    }

    /// The space for a board and its cards, which is everything but the title and the bottom rows.
    pub(super) fn room(&self) -> Size {
        Size::new(self.size.columns, self.prompt_row.saturating_sub(2))
    }

    /// Everything between the title and the row of the message.
    pub(super) fn body(&self) -> Rect {
        Rect::new(Point::new(1, 0), self.room())
    }

    pub(super) fn usual_board(&self) -> Size {
        self.usual_shape.size(Variant::default().size())
    }

    fn usual_sides(&self) -> Sides {
        Sides::beside(self.usual_board().columns, self.room())
    }
}
