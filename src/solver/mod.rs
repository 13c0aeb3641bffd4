//! Strategies and search. They are given a `Position`, which holds no seed, so they cannot predict
//! new tiles.

mod boards;
mod classic;
mod corner;
mod deepen;
mod dispatch;
mod effort;
mod general;
mod memo;
mod mirror;
mod opinion;
mod packed;
mod playouts;
mod risk;
mod row_table;
mod shape;
#[cfg(test)]
mod tests;
mod threes;
mod value;

pub use corner::Corner;
pub use dispatch::{best_move, opinion};
pub use effort::Effort;
pub use playouts::{Playouts, steady_move};
pub use risk::{Assessment, assess};
