//! Any document as rows of styled text, at the width of its card.

mod blocks;
mod menu;
mod rows;
mod spans;
mod table;

pub use rows::DocumentRows;
