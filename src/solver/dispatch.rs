//! Choosing the search that suits a position.

use super::mirror::Mirror;
use super::opinion::Opinion;
use super::packed::Packed;
use super::{Effort, classic, general, threes};
use crate::game::{Direction, Position};

/// A fast search written for one game.
struct PackedSearch {
    game: &'static str,
    opinion: fn(Packed, &Position, Effort) -> Option<Opinion>,
}

/// The games with a search of their own, used whenever the board can be packed.
const PACKED_SEARCHES: [PackedSearch; 2] = [
    PackedSearch {
        game: "2048",
        opinion: classic::opinion,
    },
    PackedSearch {
        game: "threes",
        opinion: threes::opinion,
    },
];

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

fn search(position: &Position, effort: Effort) -> Option<Opinion> {
    let game = position.variant.name();
    if let Some(search) = PACKED_SEARCHES.iter().find(|search| search.game == game)
        && let Some(board) = Packed::new(&position.board)
    {
        return (search.opinion)(board, position, effort);
    }
    general::opinion(position, effort)
}
