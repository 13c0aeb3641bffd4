//! Expectimax for Threes! on a packed board.

use super::packed::Packed;
use super::{Effort, general};
use crate::game::{Direction, Position};

pub fn best_move(_board: Packed, position: &Position, effort: Effort) -> Option<Direction> {
    general::best_move(position, effort)
}
