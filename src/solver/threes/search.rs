//! Expectimax for Threes! on a packed board. It knows the tile that is shown and counts the deck.
//! Bonus tiles that are not yet shown are left out: they multiply the work and barely change the
//! play.

use std::sync::OnceLock;

use super::shape;
use crate::game::{Deck, Direction, Position, Tile, Variant};
use crate::solver::Effort;
use crate::solver::deepen::{self, Budget, Meter};
use crate::solver::memo::{Key, Memo};
use crate::solver::opinion::Opinion;
use crate::solver::packed::{self, LEFT, Packed, RIGHT, Row, SIDE};
use crate::solver::row_table::{self, RowTable};
use crate::solver::value::{NO_MOVE, higher};

const FRESH_DECK: Deck = [4; 3];
const TWELVE: Tile = 5;
/// The node budget, indexed by how many different tiles of 12 or more the board holds. Crowded
/// boards get the most, because that is where games are lost.
const NODES: [u64; 8] = [500, 500, 500, 700, 1200, 2000, 3500, 6000];

static TABLES: OnceLock<Tables> = OnceLock::new();

/// Evaluates each move. Returns `None` if no move changes the board.
pub fn opinion(board: Packed, position: &Position, effort: Effort) -> Option<Opinion> {
    let tables = TABLES.get_or_init(|| Tables::new(position.variant));
    let moves = Direction::ALL
        .into_iter()
        .zip(tables.pushes(board))
        .filter(|(_, push)| push.entries != 0);
    // The search values a win on the next move as highly as a win now, so it might postpone winning
    // for ever.
    for (direction, push) in moves.clone() {
        if winning_tiles(push.board) > winning_tiles(board) {
            return Some(Opinion::only(direction));
        }
    }
    let nodes = NODES[(board.kinds_from(TWELVE) as usize).min(NODES.len() - 1)];
    let depth = match effort {
        Effort::Glance => 1,
        Effort::Casual => 3,
        Effort::Full => 12,
    };
    let budget = Budget {
        nodes,
        depth,
        margin: shape::MARGIN.into(),
    };
    let shown = position.supply.shown();
    let deck = position.supply.deck;
    Memo::with_empty(|memo| {
        deepen::choose(moves, budget, |&push, depth, meter| {
            let mut search = Search {
                tables,
                memo,
                meter,
            };
            let total: f32 = shown
                .clone()
                .map(|tile| search.before_entry(push, tile, deck, depth - 1))
                .sum();
            f64::from(total) / shown.len() as f64
        })
    })
}

fn winning_tiles(board: Packed) -> usize {
    board
        .tiles()
        .filter(|&tile| tile == shape::WINNING_TILE)
        .count()
}

/// A board pushed along its rows. Up and down are pushes of the transposed board, which is never
/// transposed back: it has the same value and the same future.
#[derive(Clone, Copy)]
struct Push {
    board: Packed,
    /// The lowest bit of each cell where the new tile may enter; none if nothing moved.
    entries: u64,
}

/// Lookup tables with an entry for every possible row.
struct Tables {
    pushed: RowTable<[Row; 2]>,
    values: RowTable<f32>,
}

impl Tables {
    fn new(variant: Variant) -> Self {
        let values = RowTable::new(|row| shape::line_value(packed::tiles(row)));
        Self {
            pushed: row_table::pushed_rows(variant),
            values,
        }
    }

    fn push(&self, board: Packed, side: usize) -> Push {
        const ROW_TOPS: u64 = 0x8000_8000_8000_8000;
        let pushed = Packed::from_rows(board.rows().map(|row| self.pushed[row][side]));
        let changes = pushed.0 ^ board.0;
        // Any changed bit of a row carries into its top one.
        let changed_rows = (((changes & !ROW_TOPS) + !ROW_TOPS) | changes) & ROW_TOPS;
        // The new tile enters at the far end of each changed row.
        let to_far_end = if side == LEFT { 3 } else { 15 };
        Push {
            board: pushed,
            entries: changed_rows >> to_far_end,
        }
    }

    /// The board after each push, in the order of `Direction::ALL`.
    fn pushes(&self, board: Packed) -> [Push; 4] {
        let columns = board.transposed();
        [
            self.push(columns, LEFT),
            self.push(board, LEFT),
            self.push(columns, RIGHT),
            self.push(board, RIGHT),
        ]
    }

    fn is_lost(&self, board: Packed) -> bool {
        board.vacancies() == 0
            && self.push(board, LEFT).entries | self.push(board.transposed(), LEFT).entries == 0
    }

    /// The penalty if the board is lost, and otherwise 0.
    fn penalty(&self, board: Packed) -> f32 {
        if self.is_lost(board) {
            shape::LOST
        } else {
            0.0
        }
    }

    fn value(&self, board: Packed) -> f32 {
        self.values.sum_of_lines(board) - self.penalty(board)
    }

    /// For each of the cards 1, 2 and 3, the mean `value` once it has entered. Most of the time
    /// goes here, so only the row and the column that the card joins are looked up again.
    #[inline(always)]
    fn estimate(&self, Push { board, entries }: Push) -> [f32; 3] {
        if entries == 0 {
            return [NO_MOVE; 3];
        }
        let values = &self.values;
        let transposed = board.transposed();
        let column_index = entries.trailing_zeros() / 4 % SIDE as u32;
        let column = (transposed.0 >> (16 * column_index)) as Row;
        let mut gains = [0.0; 3];
        let mut count = 0.0;
        for cell in packed::each_bit(entries) {
            let row_index = cell.trailing_zeros() / 16;
            let row = (board.0 >> (16 * row_index)) as Row;
            for (gain, card) in gains.iter_mut().zip(1..) {
                *gain += values[row | card << (4 * column_index)]
                    + values[column | card << (4 * row_index)]
                    - values[row];
            }
            count += 1.0;
        }
        // Only a card that fills the last empty cell can lose the game.
        if board.vacancies().is_power_of_two() {
            for (gain, card) in gains.iter_mut().zip(1..) {
                *gain -= self.penalty(Packed(board.0 | (entries * card)));
            }
        }
        let others = values.sum_of_rows(board) + values.sum_of_rows(transposed) - values[column];
        gains.map(|gain| others + gain / count)
    }
}

/// One pass of the search below one move.
struct Search<'a> {
    tables: &'a Tables,
    memo: &'a mut Memo,
    meter: &'a mut Meter,
}

impl Search<'_> {
    /// The expected value of a push that is followed by `tile`, searched `depth` moves ahead.
    fn before_entry(&mut self, push: Push, tile: Tile, deck: Deck, depth: u8) -> f32 {
        let mut total = 0.0;
        let mut count = 0.0;
        for cell in packed::each_bit(push.entries) {
            total += self.before_draw(push.board.with_tile(cell, tile), deck, depth);
            count += 1.0;
        }
        total / count
    }

    /// The expected value of a board whose next card is still to be drawn. The card is shown first,
    /// so each one gets the move that suits it best.
    fn before_draw(&mut self, board: Packed, deck: Deck, depth: u8) -> f32 {
        self.meter.spend(1);
        let tables = self.tables;
        if depth == 0 || self.meter.is_exhausted() || tables.is_lost(board) {
            return tables.value(board);
        }
        let deck = if deck == [0; 3] { FRESH_DECK } else { deck };
        let context = deck.iter().fold(u16::from(depth), |bits, &count| {
            bits << 3 | u16::from(count)
        });
        let key = Key {
            board: board.0,
            context,
        };
        if let Some(value) = self.memo.get(key) {
            return value;
        }
        let pushes = tables.pushes(board);
        let mut estimates = [[NO_MOVE; 3]; 4];
        for (estimate, push) in estimates.iter_mut().zip(pushes) {
            *estimate = tables.estimate(push);
        }
        let mut total = 0.0;
        let mut cards = 0.0;
        for card in (0..deck.len()).filter(|&card| deck[card] > 0) {
            let mut best = estimates
                .iter()
                .map(|estimate| estimate[card])
                .fold(NO_MOVE, higher);
            if depth > 1 {
                let floor = best - shape::MARGIN;
                let mut rest = deck;
                rest[card] -= 1;
                best = NO_MOVE;
                for (&push, estimate) in pushes.iter().zip(&estimates) {
                    if estimate[card] >= floor {
                        let value = self.before_entry(push, card as Tile + 1, rest, depth - 1);
                        best = higher(best, value);
                    }
                }
            }
            total += f32::from(deck[card]) * best;
            cards += f32::from(deck[card]);
        }
        let value = total / cards;
        self.memo.put(key, value);
        value
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::solver::tests::{position, tiles_up_to};

    fn tables() -> &'static Tables {
        TABLES.get_or_init(|| Tables::new(Variant::named("threes").unwrap()))
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn packed_pushes_and_entries_agree_with_the_rules(tiles in tiles_up_to(15, 16)) {
            let position = position("threes", &tiles);
            let board = Packed::new(&position.board).unwrap();
            prop_assert_eq!(tables().is_lost(board), position.over);
            for (direction, push) in Direction::ALL.into_iter().zip(tables().pushes(board)) {
                let is_vertical = matches!(direction, Direction::Up | Direction::Down);
                let upright = |bits| if is_vertical { Packed(bits).transposed() } else { Packed(bits) };
                let packed = (push.entries != 0).then(|| (upright(push.board.0), upright(push.entries).0));
                let expected = position.slide(direction, |_| ()).map(|slid| {
                    (Packed::new(&slid.board).unwrap(), slid.entries.map(|cell| 1u64 << (4 * cell)).sum())
                });
                prop_assert_eq!(packed, expected);
            }
        }

        #[test]
        fn an_estimate_is_the_mean_value_of_the_boards_it_stands_for(tiles in tiles_up_to(13, 16)) {
            let board = Packed::new(&position("threes", &tiles).board).unwrap();
            for push in tables().pushes(board).into_iter().filter(|push| push.entries != 0) {
                for (estimate, card) in tables().estimate(push).into_iter().zip(1..) {
                    let boards = packed::each_bit(push.entries).map(|cell| Packed(push.board.0 | (cell * card)));
                    let total: f32 = boards.map(|board| tables().value(board)).sum();
                    prop_assert!((estimate - total / push.entries.count_ones() as f32).abs() < 0.1);
                }
            }
        }
    }

    #[test]
    fn the_deck_and_the_goal_are_those_of_the_rules() {
        let threes = Variant::named("threes").unwrap();
        assert_eq!(
            threes.rules().odds(),
            (1..).zip(FRESH_DECK).collect::<Vec<_>>()
        );
        assert_eq!(threes.goal(), shape::WINNING_TILE);
    }
}
