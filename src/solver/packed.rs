//! A 4x4 board in one word, four bits a cell.

use crate::game::{Board, Tile};

/// The side of a board that can be packed.
pub const SIDE: usize = 4;
/// The largest tile code that fits in four bits.
pub const LARGEST: Tile = 15;

/// The two ways to push a row, as indexes into the pairs that tables keep for each row.
pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;

/// Four tiles, the leftmost in the lowest bits.
pub type Row = u16;

/// A 4x4 board as four rows, the top one in the lowest bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Packed(pub u64);

impl Packed {
    /// `None` for another size, or a tile that needs a fifth bit.
    pub fn new(board: &Board) -> Option<Self> {
        if board.size() != SIDE || board.top() > LARGEST {
            return None;
        }
        let mut bits = 0;
        for &tile in board.tiles().iter().rev() {
            bits = bits << 4 | u64::from(tile);
        }
        Some(Self(bits))
    }

    /// The rows, from the top.
    pub fn rows(self) -> [Row; SIDE] {
        [
            self.0 as Row,
            (self.0 >> 16) as Row,
            (self.0 >> 32) as Row,
            (self.0 >> 48) as Row,
        ]
    }

    pub fn from_rows(rows: [Row; SIDE]) -> Self {
        let mut bits = 0;
        for &row in rows.iter().rev() {
            bits = bits << 16 | u64::from(row);
        }
        Self(bits)
    }

    /// The board with its rows as columns. Each 2x2 block is transposed, and then the blocks are.
    pub fn transposed(self) -> Self {
        let swap = |bits: u64, mask: u64, distance: u32| {
            let difference = (bits ^ bits >> distance) & mask;
            bits ^ difference ^ difference << distance
        };
        let within_blocks = swap(self.0, 0x0000_F0F0_0000_F0F0, 12);
        Self(swap(within_blocks, 0x0000_0000_FF00_FF00, 24))
    }

    /// The lowest bit of each empty cell.
    pub fn vacancies(self) -> u64 {
        let pairs = self.0 | self.0 >> 2;
        !(pairs | pairs >> 1) & 0x1111_1111_1111_1111
    }

    pub fn has(self, tile: Tile) -> bool {
        const EVERY_CELL: u64 = 0x1111_1111_1111_1111;
        Self(self.0 ^ (EVERY_CELL * u64::from(tile))).vacancies() != 0
    }

    /// The board with `tile` on an empty cell, which is given as its lowest bit.
    pub fn with_tile(self, cell: u64, tile: Tile) -> Self {
        Self(self.0 | (cell * u64::from(tile)))
    }

    /// Every cell, row by row.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        self.rows().into_iter().flat_map(tiles)
    }

    /// How many different tiles of at least `smallest` there are. Each occupies a cell for a long
    /// time, so the more there are, the harder the position.
    pub fn kinds_from(self, smallest: Tile) -> u32 {
        let kinds = self.tiles().fold(0u32, |kinds, tile| kinds | 1 << tile);
        (kinds >> smallest).count_ones()
    }
}

/// Yields each set bit as its own mask, from the lowest.
pub fn each_bit(mut bits: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let lowest = bits & bits.wrapping_neg();
        bits ^= lowest;
        if lowest == 0 { None } else { Some(lowest) }
    })
}

/// A row's tiles, from the left.
pub fn tiles(row: Row) -> [Tile; SIDE] {
    [0, 4, 8, 12].map(|shift| (row >> shift & 0xF) as Tile)
}
