//! Tables with an entry for every possible row of a packed board.

use std::ops::Index;

use super::packed::{self, LARGEST, Packed, Row, SIDE};
use crate::game::{Board, Direction, Position, Variant};

/// One entry for each of the 65,536 rows. The length is in the type, so that a look-up needs no
/// bounds check.
pub struct RowTable<T>(Box<[T; 1 << Row::BITS]>);

impl<T> RowTable<T> {
    pub fn new(entry: impl FnMut(Row) -> T) -> Self {
        let entries: Box<[T]> = (0..=Row::MAX).map(entry).collect();
        match entries.try_into() {
            Ok(entries) => Self(entries),
            Err(_) => unreachable!("there is one entry for each row"),
        }
    }
}

impl<T> Index<Row> for RowTable<T> {
    type Output = T;

    fn index(&self, row: Row) -> &T {
        &self.0[usize::from(row)]
    }
}

impl RowTable<f32> {
    /// The sum of the entries for a board's four rows.
    pub fn sum_of_rows(&self, board: Packed) -> f32 {
        let [a, b, c, d] = board.rows().map(|row| self[row]);
        (a + b) + (c + d)
    }

    /// The sum of the entries for a board's four rows and four columns.
    pub fn sum_of_lines(&self, board: Packed) -> f32 {
        self.sum_of_rows(board) + self.sum_of_rows(board.transposed())
    }
}

/// Every row pushed left and pushed right, by the rules of `variant`. A merge that would make a
/// tile too large to pack makes `LARGEST`.
pub fn pushed_rows(variant: Variant) -> RowTable<[Row; 2]> {
    let mut position = Position {
        board: Board::empty(SIDE),
        ..Position::opening(variant, 0)
    };
    RowTable::new(|row| {
        position.board.tiles_mut()[..SIDE].copy_from_slice(&packed::tiles(row));
        [Direction::Left, Direction::Right].map(|direction| {
            match position.slide(direction, |_| ()) {
                Some(slid) => top_row(&slid.board),
                None => row,
            }
        })
    })
}

fn top_row(board: &Board) -> Row {
    let mut row = 0;
    for &tile in board.tiles()[..SIDE].iter().rev() {
        row = row << 4 | Row::from(tile.min(LARGEST));
    }
    row
}
