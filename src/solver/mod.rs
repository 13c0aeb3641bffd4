//! Strategies and search. They are given a `Position`, which holds no seed, so they never see the dice.

mod classic;
mod corner;
mod deepen;
mod general;
mod memo;
mod mirror;
mod packed;
mod shape;
#[cfg(test)]
mod tests;
mod threes;

pub use corner::Corner;

use crate::game::{Direction, Position};
use mirror::Mirror;
use packed::Packed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// A glance, for an opponent that moves many times a second.
    Casual,
    Full,
}

type PackedSearch = fn(Packed, &Position, Effort) -> Option<Direction>;

/// The games with a search of their own, used whenever the board can be packed.
const PACKED_SEARCHES: [(&str, PackedSearch); 2] =
    [("2048", classic::best_move), ("threes", threes::best_move)];

/// `None` if the game is over or no move changes the board. The answer depends on the arguments alone.
pub fn best_move(position: &Position, effort: Effort) -> Option<Direction> {
    if position.over {
        return None;
    }
    let mirror = Mirror::facing(&position.board);
    let mirrored = Position {
        board: mirror.board(position.board),
        ..*position
    };
    let packed_search = PACKED_SEARCHES
        .iter()
        .find(|(game, _)| *game == position.variant.name());
    let choice = match packed_search.zip(Packed::new(&mirrored.board)) {
        Some(((_, search), board)) => search(board, &mirrored, effort),
        None => general::best_move(&mirrored, effort),
    };
    choice.map(|direction| mirror.direction(direction))
}

/// `f32::max` without its care for NaN, which costs several instructions in the innermost loops.
fn higher(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}
