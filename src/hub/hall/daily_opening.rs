//! The position from which everyone starts a day's daily.

use crate::clock::Day;
use crate::game::{Board, Position, Step, Variant};
use crate::secret::DailyKey;
use crate::solver::Corner;

/// An opening leaves this many cells empty, so that no first move is fatal.
const EMPTY_CELLS: usize = 6;
/// It comes from the start of one of this many games by a beginner's strategy.
const GAMES: u64 = 8;
const MOST_MOVES: u32 = 150;

/// The furthest position with room to play that those games reach. It cannot be worked out in
/// advance without the key.
pub fn daily_opening(variant: Variant, day: Day, key: &DailyKey) -> Board {
    let first_seed = key.seed(day, variant.name());
    let mut best = Position::opening(variant, first_seed);
    for seed in (0..GAMES).map(|index| first_seed.wrapping_add(index)) {
        let mut position = Position::opening(variant, seed);
        let mut strategy = Corner::default();
        while position.moves < MOST_MOVES
            && let Some(direction) = strategy.next_move(&position)
        {
            position.apply(&Step::Move(direction), seed);
            if position.board.vacant().len() >= EMPTY_CELLS && position.moves > best.moves {
                best = position;
            }
        }
    }
    best.board
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_day_has_its_own_opening_some_way_into_a_game_with_room_to_play() {
        for variant in Variant::dailies() {
            let opening = |day| daily_opening(variant, Day(day), &DailyKey([7; 32]));
            let boards: HashSet<Board> = (0..100).map(opening).collect();
            assert_eq!(boards.len(), 100);
            for board in boards {
                let position = Position::from_board(variant, board);
                assert!(position.top_value() >= 24, "{board:?}");
                assert!(board.vacant().len() >= EMPTY_CELLS && !position.over);
            }
        }
    }
}
