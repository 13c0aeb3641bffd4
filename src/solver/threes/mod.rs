//! The solver of Threes!: its search, and how it values a line.

mod search;
mod shape;

pub use search::opinion;
