//! Expectimax for 2048 on a packed board.

use std::sync::LazyLock;

use super::deepen::{self, Budget, Meter};
use super::memo::{Key, Memo};
use super::packed::{self, Packed, Row, RowTable};
use super::{Effort, shape};
use crate::game::{Direction, Position, Variant};

static PUSHED: LazyLock<RowTable<[Row; 2]>> = LazyLock::new(|| packed::pushed_rows(Variant::default()));
static VALUES: LazyLock<RowTable<f32>> =
    LazyLock::new(|| RowTable::new(|row| shape::line_value(Variant::default().rules(), &packed::tiles(row))));

pub fn best_move(board: Packed, _position: &Position, effort: Effort) -> Option<Direction> {
    let budget = match effort {
        Effort::Casual => Budget { nodes: 1000, depth: 2 },
        Effort::Full => Budget { nodes: 10_000, depth: 12 },
    };
    let moves = Direction::ALL.into_iter().zip(pushes(board)).filter(|&(_, after)| after != board);
    Memo::with_empty(|memo| deepen::choose(moves, budget, |&after, depth, meter| expect(after, depth, memo, meter)))
}

fn pushes(board: Packed) -> [Packed; 4] {
    let push = |board: Packed, side: usize| Packed::from_rows(board.rows().map(|row| PUSHED[row][side]));
    let columns = board.transposed();
    [push(columns, 0).transposed(), push(board, 0), push(columns, 1).transposed(), push(board, 1)]
}

fn expect(board: Packed, depth: u8, memo: &mut Memo, meter: &mut Meter) -> f32 {
    meter.spend(1);
    if depth == 0 || meter.is_exhausted() {
        return board.rows().into_iter().chain(board.transposed().rows()).map(|row| VALUES[row]).sum();
    }
    let key = Key { board: board.0, context: depth.into() };
    if let Some(value) = memo.get(key) {
        return value;
    }
    let mut total = 0.0;
    for cell in packed::each_bit(board.vacancies()) {
        for (tile, chance) in [(1, 0.9), (2, 0.1)] {
            let dealt = Packed(board.0 | (cell * u64::from(tile)));
            let moves = pushes(dealt).into_iter().filter(|&after| after != dealt);
            let values = moves.map(|after| expect(after, depth.saturating_sub(tile), memo, meter));
            total += chance * values.reduce(f32::max).unwrap_or(4.0 * shape::LOST);
        }
    }
    let value = total / board.vacancies().count_ones() as f32;
    memo.put(key, value);
    value
}
