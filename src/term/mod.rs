//! Terminals: keys from bytes, lines from keys, a grid of cells, and two grids into few bytes. It
//! knows no game.

mod block;
mod cell;
mod diff;
mod geometry;
mod grid;
mod keys;
mod line;
mod piece;
mod style;
mod terminal;
mod wrap;
mod writer;

pub use block::Block;
pub use diff::{Changes, Cursor, place_cursor, repaint};
pub use geometry::{Point, Size};
pub use grid::{Grid, MAX_COLUMNS, Pen};
pub use keys::{Key, KeyParser};
pub use line::{LineEditor, LineFault, MAX_LINE_BYTES, retype};
pub use style::{Colour, Style};
pub use terminal::{Sends, Terminal, TerminalKind, WindowSize};
pub use wrap::{last_columns, width, wrap};
