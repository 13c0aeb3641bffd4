//! The board: a square grid of tiles.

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
        // The cells beyond the board's size are empty, and a loop of fixed length can be
        // vectorised.
        self.tiles.into_iter().fold(EMPTY, Tile::max)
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

    /// How to walk the board from the wall that `direction` pushes against.
    pub(super) fn lines(&self, direction: Direction) -> Lines {
        let size = self.size() as isize;
        let (first, along_wall, from_wall) = match direction {
            Direction::Up => (0, 1, size),
            Direction::Left => (0, size, 1),
            Direction::Down => (size * (size - 1), 1, -size),
            Direction::Right => (size - 1, size, -1),
        };
        Lines {
            first,
            along_wall,
            from_wall,
        }
    }
}

/// A board's columns in a push up or down, and its rows in a push left or right.
#[derive(Clone, Copy)]
pub(super) struct Lines {
    /// The index of the first line's cell at the wall.
    first: isize,
    /// How much a cell's index changes for one step along the wall, and for one step away from it.
    along_wall: isize,
    from_wall: isize,
}

impl Lines {
    /// The cell of a line that lies `depth` cells from the wall.
    pub fn cell(self, line: usize, depth: usize) -> usize {
        (self.first + line as isize * self.along_wall + depth as isize * self.from_wall) as usize
    }
}
