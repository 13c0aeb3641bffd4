//! Terminals: keys from bytes, lines from keys, a grid of cells, and two grids into few bytes. It
//! knows no game.

mod block;
mod cell;
mod diff;
mod editor;
mod geometry;
mod grid;
mod key;
mod key_parser;
mod large;
mod layouts;
mod line;
mod style;
mod terminal;
mod wrap;
mod writer;

pub use block::Block;
pub use diff::{Changes, Cursor, place_cursor, repaint};
pub use editor::{Editor, Typed, retype};
pub use geometry::{Point, Rect, Size};
pub use grid::{Grid, Pen};
pub use key::Key;
pub use key_parser::KeyParser;
pub use large::{LARGE_ROWS, large_text, large_width};
pub use layouts::{is_hebrew, qwerty_letter};
pub use line::{LineBuffer, LineFault, MAX_LINE_BYTES};
pub use style::{Colour, Style};
pub use terminal::{Sends, Terminal, TerminalKind, WindowSize};
pub use wrap::{first_columns, last_columns, width, wrap};
pub use writer::Surface;
