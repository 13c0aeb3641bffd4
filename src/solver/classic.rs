//! Expectimax for 2048 on a packed board.

use std::sync::LazyLock;

use super::deepen::{self, Budget, Meter};
use super::memo::{Key, Memo};
use super::opinion::Opinion;
use super::packed::{self, LEFT, Packed, RIGHT, Row, SIDE};
use super::row_table::{self, RowTable};
use super::value::{NO_MOVE, higher};
use super::{Effort, shape};
use crate::game::{Direction, Tile, Variant};

/// The 2 and the 4, each with its chance.
const ARRIVALS: [(Tile, f32); 2] = [(1, 0.9), (2, 0.1)];
const SIXTEEN: Tile = 4;
/// The node budget, indexed by how many different tiles of 16 or more the board holds. Crowded
/// boards get the most, because that is where games are lost.
const NODES: [u64; 10] = [
    1000, 1000, 1000, 1000, 1500, 2500, 5000, 10_000, 20_000, 40_000,
];

static TABLES: LazyLock<Tables> = LazyLock::new(Tables::new);

/// Evaluates each move. Returns `None` if no move changes the board.
pub fn opinion(board: Packed, effort: Effort) -> Option<Opinion> {
    let nodes = NODES[(board.kinds_from(SIXTEEN) as usize).min(NODES.len() - 1)];
    let depth = match effort {
        Effort::Glance => 1,
        Effort::Casual => 3,
        Effort::Full => 16,
    };
    let budget = Budget {
        nodes,
        depth,
        margin: shape::MARGIN,
    };
    let tables = &*TABLES;
    let moves = Direction::ALL
        .into_iter()
        .zip(tables.pushes(board))
        .filter(|&(_, pushed)| pushed != board);
    // The evaluation can prefer losing to spoiling a well-ordered board, but a hint must not, so
    // certain losses are excluded.
    let can_survive = moves.clone().any(|(_, pushed)| !tables.is_doomed(pushed));
    let moves = moves.filter(|&(_, pushed)| !(can_survive && tables.is_doomed(pushed)));
    Memo::with_empty(|memo| {
        deepen::choose(moves, budget, |&pushed, depth, meter| {
            let mut search = Search {
                tables,
                memo,
                meter,
            };
            search.before_tile(pushed, depth - 1).into()
        })
    })
}

/// One row, pushed left and pushed right.
struct PushedRow {
    /// Each result laid out as the first column of a board, so that four of them make the pushed
    /// board, transposed.
    columns: [u64; 2],
    /// The value of each result.
    values: [f32; 2],
}

/// Lookup tables with an entry for every possible row.
struct Tables {
    pushed: RowTable<PushedRow>,
    values: RowTable<f32>,
}

impl Tables {
    fn new() -> Self {
        let rows = row_table::pushed_rows(Variant::default());
        let values = RowTable::new(|row| shape::line_value(packed::tiles(row)));
        let pushed = RowTable::new(|row| PushedRow {
            columns: rows[row].map(|pushed| Packed(pushed.into()).transposed().0),
            values: rows[row].map(|pushed| values[pushed]),
        });
        Self { pushed, values }
    }

    /// The board pushed to one side, and transposed.
    fn push(&self, board: Packed, side: usize) -> Packed {
        let mut bits = 0;
        for &row in board.rows().iter().rev() {
            bits = bits << 4 | self.pushed[row].columns[side];
        }
        Packed(bits)
    }

    /// The board after each push, in the order of `Direction::ALL`.
    fn pushes(&self, board: Packed) -> [Packed; 4] {
        let columns = board.transposed();
        let left = self.push(board, LEFT);
        let right = self.push(board, RIGHT);
        [
            self.push(columns, LEFT),
            left.transposed(),
            self.push(columns, RIGHT),
            right.transposed(),
        ]
    }

    /// Whether the game is lost, whichever tile lands on this pushed board.
    fn is_doomed(&self, board: Packed) -> bool {
        let vacancies = board.vacancies();
        let has_one_vacancy = vacancies.is_power_of_two();
        has_one_vacancy
            && ARRIVALS.iter().all(|&(tile, _)| {
                let full = board.with_tile(vacancies, tile);
                self.pushes(full) == [full; 4]
            })
    }

    /// Returns `best`, the value of the board's best push. If the board has no legal push, returns
    /// the value of losing there.
    fn or_lost(&self, best: f32, board: Packed) -> f32 {
        if best == NO_MOVE {
            self.values.sum_of_lines(board) - shape::LOST as f32
        } else {
            best
        }
    }
}

/// A board pushed left and pushed right, before its new tile.
///
/// Most of the time goes into the last move of each line of play. A new tile changes only one row,
/// so that move is evaluated by correcting one row of this, instead of pushing the whole board
/// again.
struct RowPushes {
    /// The rows before the push.
    rows: [Row; SIDE],
    /// The board before the push, transposed.
    transposed: Packed,
    /// The board after each push, transposed.
    pushed: [Packed; 2],
    /// The summed values of the rows after each push.
    row_values: [f32; 2],
}

impl RowPushes {
    fn new(tables: &Tables, board: Packed, transposed: Packed) -> Self {
        let rows = board.rows();
        let row_values = |side: usize| {
            let [a, b, c, d] = rows.map(|row| tables.pushed[row].values[side]);
            (a + b) + (c + d)
        };
        let pushed = [tables.push(board, LEFT), tables.push(board, RIGHT)];
        Self {
            rows,
            transposed,
            pushed,
            row_values: [row_values(LEFT), row_values(RIGHT)],
        }
    }

    /// The value of the better push once `tile` has landed, or `NO_MOVE` if neither moves anything.
    #[inline(always)]
    fn best_with(&self, tables: &Tables, tile: Tile, row: usize, column: usize) -> f32 {
        let old = &tables.pushed[self.rows[row]];
        let new = &tables.pushed[self.rows[row] | Row::from(tile) << (4 * column)];
        let unmoved = self.transposed.0 | u64::from(tile) << (16 * column + 4 * row);
        let value = |side: usize| {
            let pushed = self.pushed[side].0 ^ (old.columns[side] ^ new.columns[side]) << (4 * row);
            let along = self.row_values[side] - old.values[side] + new.values[side];
            if pushed == unmoved {
                NO_MOVE
            } else {
                along + tables.values.sum_of_rows(Packed(pushed))
            }
        };
        higher(value(LEFT), value(RIGHT))
    }
}

/// One pass of the search below one move.
struct Search<'a> {
    tables: &'a Tables,
    memo: &'a mut Memo,
    meter: &'a mut Meter,
}

impl Search<'_> {
    /// The expected value of a pushed board, searched `depth` moves ahead.
    ///
    /// A new 4 counts as two moves of depth. That keeps its unlikely branches small. They also end
    /// with the same sum of tiles as the other branches, so they can share entries in the
    /// transposition table.
    fn before_tile(&mut self, board: Packed, depth: u8) -> f32 {
        if depth == 0 || self.meter.is_exhausted() {
            return self.tables.values.sum_of_lines(board);
        }
        let key = Key {
            board: board.0,
            context: depth.into(),
        };
        if let Some(value) = self.memo.get(key) {
            return value;
        }
        let mut total = 0.0;
        for (tile, chance) in ARRIVALS {
            let sum = if depth <= tile {
                self.sum_of_last_moves(board, tile)
            } else {
                packed::each_bit(board.vacancies())
                    .map(|cell| self.before_move(board.with_tile(cell, tile), depth - tile))
                    .sum()
            };
            total += chance * sum;
        }
        let cells = board.vacancies().count_ones();
        self.meter.spend(cells.into());
        let value = total / cells as f32;
        self.memo.put(key, value);
        value
    }

    /// The value of the best move. A move whose static value is far below another's is not
    /// searched.
    fn before_move(&mut self, board: Packed, depth: u8) -> f32 {
        let pushes = self.tables.pushes(board);
        let estimate = |pushed| {
            if pushed == board {
                NO_MOVE
            } else {
                self.tables.values.sum_of_lines(pushed)
            }
        };
        let estimates = [
            estimate(pushes[0]),
            estimate(pushes[1]),
            estimate(pushes[2]),
            estimate(pushes[3]),
        ];
        let floor = estimates.into_iter().fold(NO_MOVE, higher) - shape::MARGIN as f32;
        let mut best = NO_MOVE;
        for (pushed, estimate) in pushes.into_iter().zip(estimates) {
            if pushed != board && estimate >= floor {
                best = higher(best, self.before_tile(pushed, depth));
            }
        }
        self.tables.or_lost(best, board)
    }

    /// The value of the best move, summed over every cell that `tile` may land on.
    fn sum_of_last_moves(&self, board: Packed, tile: Tile) -> f32 {
        let tables = self.tables;
        let transposed = board.transposed();
        let across = RowPushes::new(tables, board, transposed);
        let down = RowPushes::new(tables, transposed, board);
        let mut total = 0.0;
        for cell in packed::each_bit(board.vacancies()) {
            let index = cell.trailing_zeros() as usize / 4;
            let row = index / SIDE % SIDE;
            let column = index % SIDE;
            let best = higher(
                across.best_with(tables, tile, row, column),
                down.best_with(tables, tile, column, row),
            );
            total += tables.or_lost(best, board.with_tile(cell, tile));
        }
        total
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::solver::tests::{position, tiles_up_to};

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn packed_pushes_agree_with_the_rules(tiles in tiles_up_to(14, 16)) {
            let position = position("2048", &tiles);
            let board = Packed::new(&position.board).unwrap();
            for (direction, pushed) in Direction::ALL.into_iter().zip(TABLES.pushes(board)) {
                let expected = position.slide(direction, |_| ()).map_or(position.board, |slid| slid.board);
                prop_assert_eq!(Some(pushed), Packed::new(&expected));
            }
        }

        #[test]
        fn correcting_one_row_gives_the_same_value_as_a_whole_push(tiles in tiles_up_to(8, 16), tile in 1..=2u8) {
            let board = Packed::new(&position("2048", &tiles).board).unwrap();
            let mut meter = Meter::unlimited();
            let (corrected, afresh) = Memo::with_empty(|memo| {
                let mut search = Search { tables: &TABLES, memo, meter: &mut meter };
                let boards = packed::each_bit(board.vacancies()).map(|cell| board.with_tile(cell, tile));
                let afresh: f32 = boards.map(|dealt| search.before_move(dealt, 0)).sum();
                (search.sum_of_last_moves(board, tile), afresh)
            });
            prop_assert!((corrected - afresh).abs() < 2.0, "{corrected} against {afresh}");
        }
    }

    #[test]
    fn arrivals_are_those_of_the_rules() {
        let odds = Variant::default()
            .rules()
            .odds()
            .iter()
            .map(|&(tile, weight)| (tile, f32::from(weight) / 10.0));
        assert_eq!(odds.collect::<Vec<_>>(), ARRIVALS);
    }
}
