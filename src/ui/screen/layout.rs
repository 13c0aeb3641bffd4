//! Where things go. From the top: the title, the board with its panel, the message, the feed, the
//! prompt, the keys.

use std::ops::Range;

use super::shape::Shape;
use super::{View, Window};
use crate::game::Variant;
use crate::model::RaceStatus;
use crate::term::{self, Point, Size};

/// The row under the title that holds the scores when there is no panel.
pub const SCORE_ROW: usize = 1;

const USUAL_WIDTH: usize = 79;
/// The columns between the board and what stands beside it.
const PANEL_GAP: usize = 3;
const NARROWEST_PANEL: usize = 25;
const WIDEST_PANEL: usize = 38;
const PANEL_HEIGHT: usize = 17;
const SHORTEST_PANEL: usize = 7;
const MOST_FEED_ROWS: usize = 6;
const MOST_MESSAGE_ROWS: usize = 6;
const STANDINGS_A_ROW: usize = 4;
/// The title, the message, the prompt and the keys.
const FIXED_ROWS: usize = 4;

/// The place of everything in one view. Widgets take all their positions from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub colour: bool,
    /// The first of the columns that anything is drawn in. They are centred in the window.
    pub left: usize,
    pub width: usize,
    /// The number of tiles along one side of the board.
    pub side: usize,
    pub shape: Shape,
    pub board_left: usize,
    /// The rows of the board and what stands beside it.
    pub body: Range<usize>,
    pub beside: Beside,
    /// The rows of the standings, while a race runs.
    pub standings: Range<usize>,
    pub message: Range<usize>,
    pub feed: Range<usize>,
    pub prompt_row: usize,
    /// Whether the whole board is in the window. If not, none of it is shown.
    pub board_fits: bool,
    /// Whether widgets may overlap, so that none can be painted alone.
    pub overlaps: bool,
}

/// What stands to the right of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beside {
    Nothing,
    /// The scores and ranks, or the racers before and after a race.
    Panel {
        left: usize,
        width: usize,
    },
    /// Another racer's board.
    Rival {
        left: usize,
    },
}

impl Layout {
    /// The roomiest layout that fits the view's window.
    pub fn of(view: &View) -> Self {
        let colour = view.window.colour;
        let variant = view
            .position()
            .map_or(Variant::default(), |position| position.variant);
        let running_race = view
            .race()
            .filter(|race| race.status == RaceStatus::Running);
        let space = Space {
            window: view.window.size(),
            side: variant.size(),
            racing: running_race.is_some(),
        };
        let fitting = Shape::ALL
            .iter()
            .map(|shape| shape.for_terminal(colour))
            .find(|&shape| space.fits(shape));
        let shape = fitting.unwrap_or(Shape::TIGHTEST.for_terminal(colour));
        let columns = space.columns(shape);
        let body = space.body_rows(shape);
        let prompt_row = prompt_row(view.window, body.end);

        let racers = running_race.map_or(0, |race| race.standings.len());
        let spare_rows = prompt_row.saturating_sub(body.end + 1);
        let standings = body.end..body.end + racers.div_ceil(STANDINGS_A_ROW).min(spare_rows);
        let message = message_rows(view, columns.width, standings.end..prompt_row);
        Self {
            colour,
            left: columns.left,
            width: columns.width,
            side: space.side,
            shape,
            board_left: columns.board_left,
            beside: columns.beside,
            board_fits: fitting.is_some(),
            overlaps: message.start < standings.end || fitting.is_none(),
            feed: message.end..prompt_row,
            body,
            standings,
            message,
            prompt_row,
        }
    }

    /// The column after the last one that anything is drawn in.
    pub fn right(&self) -> usize {
        self.left + self.width
    }

    /// The top left of a cell, on the board that begins at column `board_left`.
    pub fn tile_corner(&self, board_left: usize, cell: usize) -> Point {
        let pitch = self.shape.pitch();
        Point {
            row: self.body.start + self.shape.rim + cell / self.side * pitch.rows,
            column: board_left + self.shape.gap.columns + cell % self.side * pitch.columns,
        }
    }
}

/// A window, and the board that has to go in it.
struct Space {
    window: Size,
    /// The number of tiles along one side of the board.
    side: usize,
    /// While a race runs, the rival's board takes the place of the panel.
    racing: bool,
}

/// How the window is divided from left to right. The fields are those of `Layout`.
struct Columns {
    left: usize,
    width: usize,
    board_left: usize,
    beside: Beside,
}

impl Space {
    fn has_panel(&self, shape: Shape) -> bool {
        !self.racing
            && shape.width(self.side) + PANEL_GAP + NARROWEST_PANEL <= self.window.columns
            && FIXED_ROWS + SHORTEST_PANEL <= self.window.rows
    }

    fn fits(&self, shape: Shape) -> bool {
        let score_rows = usize::from(!self.has_panel(shape));
        shape.width(self.side) <= self.window.columns
            && FIXED_ROWS + score_rows + shape.height(self.side) <= self.window.rows
    }

    fn columns(&self, shape: Shape) -> Columns {
        let has_panel = self.has_panel(shape);
        let board_width = shape.width(self.side);
        let board_and_gap = board_width + PANEL_GAP;
        let wanted = if has_panel {
            board_and_gap + WIDEST_PANEL
        } else {
            board_width
        };
        let width = wanted.max(USUAL_WIDTH).min(self.window.columns);
        let left = (self.window.columns - width) / 2;
        let beside = if has_panel {
            Beside::Panel {
                left: left + board_and_gap,
                width: (width - board_and_gap).min(WIDEST_PANEL),
            }
        } else if self.racing && board_and_gap + board_width <= width {
            Beside::Rival {
                left: left + width - board_width,
            }
        } else {
            Beside::Nothing
        };
        let board_left = match beside {
            Beside::Nothing => left + width.saturating_sub(board_width) / 2,
            Beside::Panel { .. } | Beside::Rival { .. } => left,
        };
        Columns {
            left,
            width,
            board_left,
            beside,
        }
    }

    fn body_rows(&self, shape: Shape) -> Range<usize> {
        let board_height = shape.height(self.side);
        if self.has_panel(shape) {
            let panel_height = PANEL_HEIGHT.min(self.window.rows - FIXED_ROWS);
            1..1 + board_height.max(panel_height)
        } else {
            let top = SCORE_ROW + 1;
            top..top + board_height
        }
    }
}

/// The message begins at the top of the `free` rows. A long one takes rows from the feed, and then
/// from the board, until the next key takes it away. It never covers the title.
fn message_rows(view: &View, width: usize, free: Range<usize>) -> Range<usize> {
    let wanted = match &view.texts.message {
        Some(message) => term::wrap(message, width)
            .count()
            .clamp(1, MOST_MESSAGE_ROWS),
        None => 1,
    };
    let end = (free.start + wanted).min(free.end);
    let start = end.saturating_sub(wanted).max(1).min(end);
    start..end
}

/// One screenful of a page: all the rows between the title and the row above the prompt.
pub fn page_size(window: Window) -> Size {
    Size {
        columns: window.size().columns.min(USUAL_WIDTH),
        rows: prompt_row(window, 0).saturating_sub(2).max(1),
    }
}

/// The prompt does not move for a message or a race, because a terminal that does its own echo may
/// be showing half a line there. And it is never on the last row, where Enter would scroll.
fn prompt_row(window: Window, body_end: usize) -> usize {
    let under_feed = body_end.max(2 + PANEL_HEIGHT) + 1 + MOST_FEED_ROWS;
    under_feed.min(window.size().rows.saturating_sub(2))
}
