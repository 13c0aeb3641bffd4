//! Choosing the search that suits a position.

use super::mirror::Mirror;
use super::opinion::Opinion;
use super::packed::Packed;
use super::{Effort, classic, general, threes};
use crate::game::{Direction, Position};

/// The solver's move, or `None` if the game is over or no move changes the board. The answer
/// depends on the arguments alone.
pub fn best_move(position: &Position, effort: Effort) -> Option<Direction> {
    Some(opinion(position, effort)?.best)
}

/// Like [`best_move`], but also returns how the other moves compare.
pub fn opinion(position: &Position, effort: Effort) -> Option<Opinion> {
    if position.over {
        return None;
    }
    let mirror = Mirror::facing(&position.board);
    let mirrored = Position {
        board: mirror.board(position.board),
        ..*position
    };
    let opinion = search(&mirrored, effort)?;
    Some(opinion.reflected(|direction| mirror.direction(direction)))
}

/// Two games have a fast search of their own, which is used whenever the board can be packed.
fn search(position: &Position, effort: Effort) -> Option<Opinion> {
    match (position.variant.name(), Packed::new(&position.board)) {
        ("2048", Some(board)) => classic::opinion(board, effort),
        ("threes", Some(board)) => threes::opinion(board, position, effort),
        _ => general::opinion(position, effort),
    }
}
