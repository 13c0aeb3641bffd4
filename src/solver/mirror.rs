//! The evaluation functions expect the large tiles at the top left, so a board that is built in
//! another corner is mirrored before it is searched.

use crate::game::{Board, Direction};

/// A reflection of boards and directions. Applied twice, it changes nothing.
#[derive(Clone, Copy)]
pub struct Mirror {
    swaps_left_and_right: bool,
    swaps_top_and_bottom: bool,
}

impl Mirror {
    /// The reflection that brings the large tiles nearest to the top left.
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

    /// Reflects a board.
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

    /// Reflects a direction.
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
