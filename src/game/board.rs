//! A square of tiles.

use super::{Cells, Direction};

/// A tile's code: a larger code is a larger tile. Each game's `Rules::value` says what number it
/// shows.
pub type Tile = u8;
/// The code of a cell with no tile.
pub const EMPTY: Tile = 0;
/// The side of the largest board.
pub const MAX_SIZE: usize = 10;

/// A square of cells, numbered row by row from the top left. It never allocates, and knows no
/// rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: u8,
    tiles: [Tile; MAX_SIZE * MAX_SIZE],
}

impl Board {
    /// A board of `size` by `size` empty cells. A size above `MAX_SIZE` is cut down to it.
    pub fn empty(size: usize) -> Self {
        Self {
            size: size.min(MAX_SIZE) as u8,
            tiles: [EMPTY; MAX_SIZE * MAX_SIZE],
        }
    }

    /// The number of cells along one side.
    pub fn size(&self) -> usize {
        usize::from(self.size)
    }

    /// Every cell, row by row.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles[..self.size() * self.size()]
    }

    pub fn tiles_mut(&mut self) -> &mut [Tile] {
        let count = self.size() * self.size();
        &mut self.tiles[..count]
    }

    /// The largest tile, or `EMPTY` if there is none.
    pub fn top(&self) -> Tile {
        self.tiles().iter().copied().max().unwrap_or(EMPTY)
    }

    pub fn vacant(&self) -> Cells {
        self.cells_where(|tile| tile == EMPTY)
    }

    pub fn occupied(&self) -> Cells {
        self.cells_where(|tile| tile != EMPTY)
    }

    fn cells_where(&self, wanted: impl Fn(Tile) -> bool) -> Cells {
        let mut bits = 0;
        for &tile in self.tiles().iter().rev() {
            bits = bits << 1 | u128::from(wanted(tile));
        }
        Cells::from_bits(bits)
    }

    /// The cell that lies `depth` cells from the wall that `direction` pushes against. `line` is
    /// its column in a push up or down, and its row in a push left or right.
    pub(super) fn cell(&self, direction: Direction, line: usize, depth: usize) -> usize {
        let size = self.size();
        match direction {
            Direction::Up => depth * size + line,
            Direction::Left => line * size + depth,
            Direction::Down => (size - 1 - depth) * size + line,
            Direction::Right => line * size + size - 1 - depth,
        }
    }
}
