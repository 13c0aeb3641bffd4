//! A 4x4 board in one word, four bits a cell, and tables with an entry for every possible row.

use std::ops::Index;

use crate::game::{Board, Direction, Position, Tile, Variant};

pub const SIDE: usize = 4;
pub const LARGEST: Tile = 15;

/// The two ways to push a row, as indexes.
pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;

/// Four tiles, the leftmost in the lowest bits.
pub type Row = u16;

/// Four rows, the top one in the lowest bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packed(pub u64);

impl Packed {
    /// `None` for another size, or a tile that needs a fifth bit.
    pub fn new(board: &Board) -> Option<Self> {
        let fits = board.size() == SIDE && board.top() <= LARGEST;
        fits.then(|| {
            Self(
                board
                    .tiles()
                    .iter()
                    .rev()
                    .fold(0, |bits, &tile| bits << 4 | u64::from(tile)),
            )
        })
    }

    pub fn rows(self) -> [Row; SIDE] {
        [
            self.0 as Row,
            (self.0 >> 16) as Row,
            (self.0 >> 32) as Row,
            (self.0 >> 48) as Row,
        ]
    }

    pub fn from_rows(rows: [Row; SIDE]) -> Self {
        Self(
            rows.iter()
                .rev()
                .fold(0, |bits, &row| bits << 16 | u64::from(row)),
        )
    }

    /// Mirrors each 2x2 block, and then the blocks.
    pub fn transposed(self) -> Self {
        let swap = |bits: u64, mask: u64, distance: u32| {
            let difference = (bits ^ bits >> distance) & mask;
            bits ^ difference ^ difference << distance
        };
        Self(swap(
            swap(self.0, 0x0000_F0F0_0000_F0F0, 12),
            0x0000_0000_FF00_FF00,
            24,
        ))
    }

    /// The lowest bit of each empty cell.
    pub fn vacancies(self) -> u64 {
        let pairs = self.0 | self.0 >> 2;
        !(pairs | pairs >> 1) & 0x1111_1111_1111_1111
    }

    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        self.rows().into_iter().flat_map(tiles)
    }

    /// How many different tiles there are from `smallest` up. Each holds a cell for long, so the more there are,
    /// the harder the position.
    pub fn kinds_from(self, smallest: Tile) -> u32 {
        (self.tiles().fold(0u32, |kinds, tile| kinds | 1 << tile) >> smallest).count_ones()
    }
}

/// Each set bit alone, from the lowest.
pub fn each_bit(mut bits: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let lowest = bits & bits.wrapping_neg();
        bits ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

pub fn tiles(row: Row) -> [Tile; SIDE] {
    [0, 4, 8, 12].map(|shift| (row >> shift & 0xF) as Tile)
}

/// Its length is in its type, so that a look-up needs no bounds check.
pub struct RowTable<T>(Box<[T; 1 << Row::BITS]>);

impl<T> RowTable<T> {
    pub fn new(entry: impl FnMut(Row) -> T) -> Self {
        let entries: Box<[T]> = (0..=Row::MAX).map(entry).collect();
        Self(
            entries
                .try_into()
                .unwrap_or_else(|_| unreachable!("there is one entry for each row")),
        )
    }
}

impl<T> Index<Row> for RowTable<T> {
    type Output = T;

    fn index(&self, row: Row) -> &T {
        &self.0[usize::from(row)]
    }
}

impl RowTable<f32> {
    pub fn sum_of_rows(&self, board: Packed) -> f32 {
        let [a, b, c, d] = board.rows().map(|row| self[row]);
        (a + b) + (c + d)
    }

    pub fn sum_of_lines(&self, board: Packed) -> f32 {
        self.sum_of_rows(board) + self.sum_of_rows(board.transposed())
    }
}

/// Every row pushed left and pushed right, as the rules answer. A tile too large to pack stays at `LARGEST`.
pub fn pushed_rows(variant: Variant) -> RowTable<[Row; 2]> {
    let mut position = Position {
        board: Board::empty(SIDE),
        ..Position::opening(variant, 0)
    };
    RowTable::new(|row| {
        position.board.tiles_mut()[..SIDE].copy_from_slice(&tiles(row));
        [Direction::Left, Direction::Right].map(|direction| {
            position.slide(direction, |_| ()).map_or(row, |slid| {
                slid.board.tiles()[..SIDE]
                    .iter()
                    .rev()
                    .fold(0, |bits, &tile| bits << 4 | Row::from(tile.min(LARGEST)))
            })
        })
    })
}
