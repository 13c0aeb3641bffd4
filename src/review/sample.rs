//! A scripted player and its games, for the tests and the benchmark.
//!
//! The player shares nothing with the review's own but the rules, so that it can check the review.
//! Do not tune the review against it.

#![expect(
    clippy::unwrap_used,
    reason = "a sample that cannot be made should stop"
)]

use super::reviewer::Reviewer;
use crate::game::{Board, Dice, Direction, Game, Playback, Position, Recording, Step, Variant};
use crate::model::Review;

/// A player who keeps the large tiles at the bottom right, and like ones together.
#[derive(Clone, Copy)]
pub struct ScriptedPlayer {
    /// One move in this many is made at random. With 1, they all are.
    pub slips_one_in: usize,
}

impl ScriptedPlayer {
    /// Plays until the game is over or has `max_moves`.
    pub fn play(self, variant: Variant, seed: u64, max_moves: u32) -> Recording {
        let mut dice = Dice::new(seed, u32::MAX);
        record(variant, seed, max_moves, |position| {
            self.choose(position, &mut dice)
        })
    }

    /// Whether the player makes `tile` after the move `first`.
    #[cfg(feature = "internals")]
    pub fn makes(self, tile: u64, mut position: Position, first: Direction, seed: u64) -> bool {
        let mut dice = Dice::new(seed, u32::MAX);
        position.apply(&Step::Move(first), seed);
        while !position.over && position.top_value() < tile {
            position.apply(&Step::Move(self.choose(&position, &mut dice)), seed);
        }
        position.top_value() >= tile
    }

    fn choose(self, position: &Position, dice: &mut Dice) -> Direction {
        let open = Direction::ALL.into_iter().filter(|&it| position.allows(it));
        if dice.below(self.slips_one_in) == 0 {
            return dice.pick(open.collect::<Vec<_>>().into_iter()).unwrap();
        }
        open.max_by_key(|&direction| outlook(position, direction))
            .unwrap()
    }
}

/// The mean worth of the best reply, over the cells where a small tile may land.
fn outlook(position: &Position, direction: Direction) -> i64 {
    const STUCK: i64 = -(1 << 40);
    let slid = position.slide(direction, |_| ()).unwrap();
    let best_reply = |cell: usize| {
        let mut next = Position {
            board: slid.board,
            ..*position
        };
        next.board.tiles_mut()[cell] = position.supply.likeliest_next();
        let replies = Direction::ALL
            .into_iter()
            .filter_map(|it| next.slide(it, |_| ()));
        replies
            .map(|reply| worth(&reply.board))
            .max()
            .unwrap_or(STUCK)
    };
    slid.entries.map(best_reply).sum::<i64>() / slid.entries.len() as i64
}

/// Rewards large tiles along the bottom row and towards its right, and empty cells. Penalises
/// neighbours that differ.
fn worth(board: &Board) -> i64 {
    let size = board.size();
    let bulk = |cell: usize| (1i64 << board.tiles()[cell]) - 1;
    let mut total = 40 * board.vacant().len() as i64;
    for cell in board.occupied() {
        let (row, column) = (cell / size, cell % size);
        total += bulk(cell) * (row * row * 2 + row * column) as i64;
        for neighbour in [(column > 0).then(|| cell - 1), cell.checked_sub(size)]
            .into_iter()
            .flatten()
        {
            total -=
                (bulk(neighbour) - bulk(cell)).abs() + 3 * (bulk(neighbour) - bulk(cell)).max(0);
        }
    }
    total
}

/// Plays a game with the moves that `choose` gives, until it is over or has `max_moves`.
pub fn record(
    variant: Variant,
    seed: u64,
    max_moves: u32,
    mut choose: impl FnMut(&Position) -> Direction,
) -> Recording {
    let mut game = Game::new(variant, seed);
    while !game.position().over && game.position().moves < max_moves {
        game.apply(&Step::Move(choose(game.position())));
    }
    let mut playback = Playback::new(Game::new(variant, seed), game.log().to_vec());
    playback.advance(usize::MAX).unwrap().unwrap()
}

/// Runs a whole review. `each_slice` is shown the review after every slice.
pub fn review(recording: &Recording, mut each_slice: impl FnMut(&Review)) -> Review {
    let mut reviewer = Reviewer::new(recording);
    loop {
        reviewer.advance(recording);
        let review = reviewer.review();
        each_slice(&review);
        if review.is_finished() {
            return review;
        }
    }
}
