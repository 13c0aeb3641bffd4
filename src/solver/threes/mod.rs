//! The Threes! solver: its search, and its evaluation of a line.

mod search;
mod shape;

pub use search::opinion;
pub use shape::line_value;
