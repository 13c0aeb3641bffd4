//! Terminal input and output: parsing keys, editing lines, painting on a grid of cells, and sending
//! the difference between two grids. This module knows nothing about games.

mod cell;
mod diff;
mod editor;
mod geometry;
mod glyph;
mod grid;
mod key;
mod key_parser;
mod label;
mod large;
mod layouts;
mod patch;

mod packed;
mod style;
mod terminal;
mod wrap;
mod writer;

pub use diff::{Changes, Cursor, place_cursor, repaint};
pub use editor::{Editor, LineFault, MAX_LINE_BYTES, Typed, retype};
pub use geometry::{Point, Rect, Size};
pub use glyph::DOT;
pub use grid::{Grid, MAX_COLUMNS, Pen};
pub use key::Key;
pub use key_parser::KeyParser;
pub use large::{LARGE_ROWS, large_text, large_width};
pub use layouts::{is_hebrew, qwerty_letter};
pub use patch::Patch;

pub use style::{Colour, Style};
pub use terminal::{InputMode, Terminal, TerminalKind, WindowSize};
pub use wrap::{first_columns, last_columns, width, wrap};
pub use writer::Surface;
