//! Choosing the search that suits a position.

use super::mirror::Mirror;
use super::packed::Packed;
use super::{Effort, classic, general, threes};
use crate::game::{Direction, Position};

/// A fast search written for one game.
struct PackedSearch {
    game: &'static str,
    best_move: fn(Packed, &Position, Effort) -> Option<Direction>,
}

/// The games with a search of their own, used whenever the board can be packed.
const PACKED_SEARCHES: [PackedSearch; 2] = [
    PackedSearch {
        game: "2048",
        best_move: classic::best_move,
    },
    PackedSearch {
        game: "threes",
        best_move: threes::best_move,
    },
];

/// The solver's move, or `None` if the game is over or no move changes the board. The answer
/// depends on the arguments alone.
pub fn best_move(position: &Position, effort: Effort) -> Option<Direction> {
    if position.over {
        return None;
    }
    let mirror = Mirror::facing(&position.board);
    let mirrored = Position {
        board: mirror.board(position.board),
        ..*position
    };
    let choice = search(&mirrored, effort)?;
    Some(mirror.direction(choice))
}

fn search(position: &Position, effort: Effort) -> Option<Direction> {
    let game = position.variant.name();
    if let Some(search) = PACKED_SEARCHES.iter().find(|search| search.game == game)
        && let Some(board) = Packed::new(&position.board)
    {
        return (search.best_move)(board, position, effort);
    }
    general::best_move(position, effort)
}
