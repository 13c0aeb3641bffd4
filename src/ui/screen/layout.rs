//! Where things go. From the top: the title, the board with its panel, the message, the feed, the prompt, the keys.

use std::ops::Range;

use super::{View, Window, board};
use crate::game::Variant;
use crate::model::RaceStatus;
use crate::term;

const USUAL_WIDTH: usize = 79;
const PANEL_GAP: usize = 3;
const PANEL_WIDTHS: Range<usize> = 25..38;
const PANEL_HEIGHT: usize = 17;
const SHORTEST_PANEL: usize = 7;
const MOST_FEED_ROWS: usize = 6;
const MOST_MESSAGE_ROWS: usize = 6;
/// The title, the message, the prompt and the keys.
const FIXED_ROWS: usize = 4;

/// The sizes of a tile and of what surrounds it, as columns and rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub tile: (usize, usize),
    pub gap: (usize, usize),
    /// The rows of tray above and below the tiles.
    pub rim: usize,
}

/// From the roomiest to the tightest. Gaps go last: without them equal neighbours fuse.
const SHAPES: [Shape; 10] = [
    Shape {
        tile: (7, 3),
        gap: (2, 1),
        rim: 1,
    },
    Shape {
        tile: (7, 3),
        gap: (2, 1),
        rim: 0,
    },
    Shape {
        tile: (6, 3),
        gap: (1, 1),
        rim: 1,
    },
    Shape {
        tile: (6, 2),
        gap: (1, 1),
        rim: 1,
    },
    Shape {
        tile: (6, 1),
        gap: (1, 1),
        rim: 1,
    },
    Shape {
        tile: (6, 1),
        gap: (1, 1),
        rim: 0,
    },
    Shape {
        tile: (6, 1),
        gap: (1, 0),
        rim: 0,
    },
    Shape {
        tile: (4, 1),
        gap: (1, 1),
        rim: 0,
    },
    Shape {
        tile: (4, 1),
        gap: (1, 0),
        rim: 0,
    },
    Shape {
        tile: (3, 1),
        gap: (1, 0),
        rim: 0,
    },
];

impl Shape {
    pub fn width(self, size: usize) -> usize {
        size * (self.tile.0 + self.gap.0) + self.gap.0
    }

    pub fn height(self, size: usize) -> usize {
        size * (self.tile.1 + self.gap.1) - self.gap.1 + 2 * self.rim
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub colour: bool,
    /// The columns that anything is drawn in.
    pub left: usize,
    pub width: usize,
    pub size: usize,
    pub shape: Shape,
    pub board_left: usize,
    /// The rows of the board and what stands beside it. Above them is a row of scores if there is no panel.
    pub body: Range<usize>,
    pub beside: Beside,
    /// The standings, during a race.
    pub strip: Range<usize>,
    pub message: Range<usize>,
    pub feed: Range<usize>,
    pub prompt_row: usize,
    /// Whether the whole board is in the window. If not, none of it is shown.
    pub fits: bool,
    /// Parts overlap, so that none can be painted alone.
    pub cramped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beside {
    Nothing,
    Panel { left: usize, width: usize },
    Rival { left: usize },
}

impl Layout {
    pub fn of(view: &View) -> Self {
        let (columns, rows) = (view.window.columns(), view.window.rows());
        let size = board::own(view)
            .map_or(Variant::default(), |position| position.variant)
            .size();
        let racing = view.race_status() == Some(RaceStatus::Running);
        // A grid of lines has one column between tiles.
        let shapes = SHAPES.map(|shape| {
            if view.window.colour {
                shape
            } else {
                Shape {
                    gap: (1, shape.gap.1),
                    ..shape
                }
            }
        });
        let has_panel = |shape: Shape| {
            !racing
                && shape.width(size) + PANEL_GAP + PANEL_WIDTHS.start <= columns
                && rows >= FIXED_ROWS + SHORTEST_PANEL
        };
        let fits = |&shape: &Shape| {
            shape.width(size) <= columns
                && FIXED_ROWS + usize::from(!has_panel(shape)) + shape.height(size) <= rows
        };
        let fitting = shapes.into_iter().find(fits);
        let shape = fitting.unwrap_or(shapes[SHAPES.len() - 1]);
        let (board_width, panel) = (shape.width(size), has_panel(shape));

        let beside_left = board_width + PANEL_GAP;
        let wanted = if panel {
            beside_left + PANEL_WIDTHS.end
        } else {
            board_width
        };
        let width = wanted.max(USUAL_WIDTH).min(columns);
        let left = (columns - width) / 2;
        let beside = match () {
            _ if panel => Beside::Panel {
                left: left + beside_left,
                width: (width - beside_left).min(PANEL_WIDTHS.end),
            },
            _ if racing && beside_left + board_width <= width => Beside::Rival {
                left: left + width - board_width,
            },
            _ => Beside::Nothing,
        };
        let board_left = left
            + if beside == Beside::Nothing {
                width.saturating_sub(board_width) / 2
            } else {
                0
            };

        let top = if panel { 1 } else { 2 };
        let height = shape.height(size).max(if panel {
            PANEL_HEIGHT.min(rows - FIXED_ROWS)
        } else {
            0
        });
        let prompt_row = prompt_row(view.window, top + height);
        let body = top..top + height;
        let spare = prompt_row.saturating_sub(body.end + 1);
        let racers = view
            .race()
            .filter(|_| racing)
            .map_or(0, |race| race.standings.len());
        let strip = body.end..body.end + racers.div_ceil(4).min(spare);

        // A long message takes rows from the feed, and then from the board, until the next key.
        let wrapped = view
            .texts
            .message
            .as_ref()
            .map_or(1, |message| term::wrap(&message.0, width).count());
        let message_rows = wrapped.clamp(1, MOST_MESSAGE_ROWS);
        let message_end = (strip.end + message_rows).min(prompt_row);
        let message = message_end
            .saturating_sub(message_rows)
            .max(1)
            .min(message_end)..message_end;
        let (fits, cramped) = (
            fitting.is_some(),
            message.start < strip.end || fitting.is_none(),
        );
        let (colour, feed) = (view.window.colour, message_end..prompt_row);
        Self {
            colour,
            left,
            width,
            size,
            shape,
            board_left,
            body,
            beside,
            strip,
            message,
            feed,
            prompt_row,
            fits,
            cramped,
        }
    }
}

/// The columns and rows that a page has: all between the title and the row above the prompt.
pub fn page_size(window: Window) -> (usize, usize) {
    (
        window.columns().min(USUAL_WIDTH),
        prompt_row(window, 0).saturating_sub(2).max(1),
    )
}

/// It moves for no message and no race: a terminal that does its own echo may be showing half a line there.
/// And it is never the last row, where Enter would scroll.
fn prompt_row(window: Window, body_end: usize) -> usize {
    (body_end.max(2 + PANEL_HEIGHT) + 1 + MOST_FEED_ROWS).min(window.rows().saturating_sub(2))
}
