//! What a reply says, in a form that does not depend on the display.
//!
//! A reply builds one [`Document`]. Four back ends can show any document: `text` for scripts,
//! `speech` for screen readers, `html` for browsers, and `ui::screen::document` for the screen.

mod blocks;
mod chance_chart;
mod controls;
pub mod html;
mod outcome;
mod rich_text;
pub mod speech;
mod table;
pub mod text;

pub use blocks::{Bar, Block, Document};
pub use chance_chart::ChanceChart;
pub use outcome::MoveOutcome;
pub use rich_text::{Emphasis, Span, Text};
pub use table::{Column, Readers, Table, TableRow};
