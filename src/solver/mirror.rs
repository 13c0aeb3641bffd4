//! The evaluations want the large tiles at the top left. A board built in another corner is searched in a mirror.

use crate::game::{Board, Direction};

#[derive(Clone, Copy)]
pub struct Mirror {
    swaps_sides: bool,
    swaps_ends: bool,
}

impl Mirror {
    /// The mirror that brings the weight of the tiles nearest to the top left.
    pub fn facing(board: &Board) -> Self {
        let size = board.size();
        let middle = (size as f64 - 1.0) / 2.0;
        let (mut rightward, mut downward) = (0.0, 0.0);
        for (row, tiles) in board.tiles().chunks(size).enumerate() {
            for (column, &tile) in tiles.iter().enumerate() {
                let weight = (1u64 << tile.min(63)) as f64;
                rightward += weight * (column as f64 - middle);
                downward += weight * (row as f64 - middle);
            }
        }
        Self {
            swaps_sides: rightward > 0.0,
            swaps_ends: downward > 0.0,
        }
    }

    pub fn board(self, mut board: Board) -> Board {
        let size = board.size();
        if self.swaps_ends {
            // This swaps the sides as well.
            board.tiles_mut().reverse();
        }
        if self.swaps_sides != self.swaps_ends {
            board.tiles_mut().chunks_mut(size).for_each(<[_]>::reverse);
        }
        board
    }

    pub fn direction(self, direction: Direction) -> Direction {
        match direction {
            Direction::Left if self.swaps_sides => Direction::Right,
            Direction::Right if self.swaps_sides => Direction::Left,
            Direction::Up if self.swaps_ends => Direction::Down,
            Direction::Down if self.swaps_ends => Direction::Up,
            _ => direction,
        }
    }
}
