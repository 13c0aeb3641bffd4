//! The evaluations want the large tiles at the top left. A board built in another corner is
//! searched in a mirror.

use crate::game::{Board, Direction};

/// A reflection of boards and directions. Applied twice, it changes nothing.
#[derive(Clone, Copy)]
pub struct Mirror {
    swaps_left_and_right: bool,
    swaps_top_and_bottom: bool,
}

impl Mirror {
    /// The mirror that brings the weight of the tiles nearest to the top left.
    pub fn facing(board: &Board) -> Self {
        let size = board.size();
        let middle = (size as f64 - 1.0) / 2.0;
        let mut rightward = 0.0;
        let mut downward = 0.0;
        for (row, tiles) in board.tiles().chunks(size).enumerate() {
            for (column, &tile) in tiles.iter().enumerate() {
                let weight = (1u64 << tile.min(63)) as f64;
                rightward += weight * (column as f64 - middle);
                downward += weight * (row as f64 - middle);
            }
        }
        Self {
            swaps_left_and_right: rightward > 0.0,
            swaps_top_and_bottom: downward > 0.0,
        }
    }

    /// The board as the mirror shows it.
    pub fn board(self, mut board: Board) -> Board {
        let size = board.size();
        if self.swaps_top_and_bottom {
            // This swaps left and right as well.
            board.tiles_mut().reverse();
        }
        if self.swaps_left_and_right != self.swaps_top_and_bottom {
            for row in board.tiles_mut().chunks_mut(size) {
                row.reverse();
            }
        }
        board
    }

    /// The direction as the mirror shows it.
    pub fn direction(self, direction: Direction) -> Direction {
        match direction {
            Direction::Left if self.swaps_left_and_right => Direction::Right,
            Direction::Right if self.swaps_left_and_right => Direction::Left,
            Direction::Up if self.swaps_top_and_bottom => Direction::Down,
            Direction::Down if self.swaps_top_and_bottom => Direction::Up,
            _ => direction,
        }
    }
}
