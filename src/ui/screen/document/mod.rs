//! Any document as rows of styled text, at the width of its card.

mod blocks;
mod menu;
pub mod outcomes;
mod rows;
mod spans;
mod table;

pub use blocks::block_rows;
pub use rows::DocumentRows;
pub use spans::styled;
pub use table::table_rows;
