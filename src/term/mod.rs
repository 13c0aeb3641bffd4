//! Terminals: keys from bytes, lines from keys, a grid of cells, and two grids into few bytes. It knows no game.

mod block;
mod diff;
mod grid;
mod keys;
mod line;
mod wrap;
mod writer;

pub use block::Block;
pub use diff::{Changes, Cursor, place_cursor, repaint};
pub use grid::{Grid, MAX_COLUMNS, Pen, Style};
pub use keys::{Key, KeyParser};
pub use line::{LineEditor, LineFault, MAX_LINE_BYTES};
pub use wrap::{last_columns, width, wrap};
