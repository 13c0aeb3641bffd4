//! Expectimax through the rules, for any game, size and tile.

use super::deepen::{self, Budget, Meter};
use super::{Effort, shape};
use crate::game::{Board, Cells, Direction, EMPTY, Position, Tile};

const MOST_ENTRIES: usize = 6;

pub fn best_move(position: &Position, effort: Effort) -> Option<Direction> {
    let budget = match effort {
        Effort::Casual => Budget { nodes: 8000, depth: 1 },
        Effort::Full => Budget { nodes: 16_000, depth: 8 },
    };
    let shown: Vec<_> = position.supply.shown().map(|tile| (tile, 1)).collect();
    let arrivals = if shown.is_empty() { position.variant.rules().odds() } else { &shown };
    let moves = Direction::ALL.into_iter().filter_map(|way| Some((way, position.slide(way, |_| ())?)));
    deepen::choose(moves, budget, |slid, depth, meter| {
        expect(&Position { board: slid.board, ..*position }, slid.entries, arrivals, depth, meter)
    })
}

fn expect(position: &Position, entries: Cells, arrivals: &[(Tile, u8)], depth: u8, meter: &mut Meter) -> f32 {
    meter.spend(position.board.tiles().len() as u64);
    if depth == 0 || meter.is_exhausted() {
        return evaluate(position, &position.board);
    }
    let (mut total, mut weights) = (0.0, 0.0);
    for cell in entries.step_by(entries.len().div_ceil(MOST_ENTRIES).max(1)) {
        for &(tile, weight) in arrivals {
            let mut dealt = *position;
            dealt.board.tiles_mut()[cell] = tile;
            let values = Direction::ALL.into_iter().filter_map(|way| dealt.slide(way, |_| ())).map(|slid| {
                let odds = position.variant.rules().odds();
                expect(&Position { board: slid.board, ..dealt }, slid.entries, odds, depth - 1, meter)
            });
            let best = values.reduce(f32::max).unwrap_or_else(|| evaluate(position, &dealt.board) + shape::LOST);
            total += f32::from(weight) * best;
            weights += f32::from(weight);
        }
    }
    total / weights
}

fn evaluate(position: &Position, board: &Board) -> f32 {
    let (size, rules) = (board.size(), position.variant.rules());
    let mut column = [EMPTY; 10];
    let mut value = 0.0;
    for (index, row) in board.tiles().chunks(size).enumerate() {
        column.iter_mut().zip(board.tiles()[index..].iter().step_by(size)).for_each(|(slot, &tile)| *slot = tile);
        value += shape::line_value(rules, row) + shape::line_value(rules, &column[..size]);
    }
    value
}
