//! A square of tiles, and the ways to point into it.

/// A tile's code: a larger code is a larger tile. Each game's `Rules::value` says what number it shows.
pub type Tile = u8;
pub const EMPTY: Tile = 0;
pub const MAX_SIZE: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Up,
    Left,
    Down,
    Right,
}

impl Direction {
    /// In the order of `w a s d`.
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Down, Self::Right];

    pub fn letter(self) -> char {
        ['w', 'a', 's', 'd'][self as usize]
    }

    pub fn word(self) -> &'static str {
        ["up", "left", "down", "right"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: u8,
    tiles: [Tile; MAX_SIZE * MAX_SIZE],
}

impl Board {
    pub fn empty(size: usize) -> Self {
        Self {
            size: size.min(MAX_SIZE) as u8,
            tiles: [EMPTY; MAX_SIZE * MAX_SIZE],
        }
    }

    pub fn size(&self) -> usize {
        usize::from(self.size)
    }

    /// Row by row.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles[..self.size() * self.size()]
    }

    pub fn tiles_mut(&mut self) -> &mut [Tile] {
        let count = self.size() * self.size();
        &mut self.tiles[..count]
    }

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
        Cells(
            self.tiles()
                .iter()
                .rev()
                .fold(0, |bits, &tile| bits << 1 | u128::from(wanted(tile))),
        )
    }

    /// The cell of `line` that lies `depth` cells from the wall that `direction` pushes against.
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

/// A set of cells, which iterates from the lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells(u128);

impl Cells {
    pub fn insert(&mut self, cell: usize) {
        self.0 |= 1 << cell;
    }
}

impl Iterator for Cells {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(lowest)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count_ones() as usize;
        (count, Some(count))
    }
}

impl ExactSizeIterator for Cells {}
