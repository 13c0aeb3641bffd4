//! A board and a move in plain text. Scripts rely on the board's rows and its `score` line.

use super::tile_name::TileName;
use crate::game::Position;
use crate::model::{GameState, Mode};

/// The next tile if the game shows it, a line for each row, and the score.
pub fn board(position: &Position) -> Vec<String> {
    let Position {
        variant,
        board,
        score,
        moves,
        ..
    } = *position;
    let mut lines = Vec::from_iter(next_tile(position));
    let width = variant.value(board.top()).to_string().len().max(4);
    for row in board.tiles().chunks(board.size()) {
        let numbers: Vec<String> = row
            .iter()
            .map(|&tile| format!("{:>width$}", variant.value(tile)))
            .collect();
        lines.push(numbers.join(" "));
    }
    lines.push(format!("score {score}  moves {moves}"));
    lines
}

/// `None` in a game that does not show its next tile.
pub fn next_tile(position: &Position) -> Option<String> {
    let name = |tile| TileName::of(position.variant, tile).to_string();
    let candidates: Vec<String> = position.supply.shown().map(name).collect();
    (!candidates.is_empty() && !position.over)
        .then(|| format!("Next tile: {}.", candidates.join(" or ")))
}

/// Describes the move from `before` to `after`, or returns `None` if the change
/// was an edit.
pub fn last_move(before: &Position, after: &Position) -> Option<String> {
    let last = after.last?;
    let variant = after.variant;
    let size = after.board.size();
    let place = |cell: usize| format!("row {} column {}", cell / size + 1, cell % size + 1);
    let mut parts = Vec::new();
    before.slide(last.direction, |motion| {
        if let Some(made) = motion.merged {
            let name = TileName::of(variant, made);
            parts.push(format!("merged to {name} at {}", place(motion.to)));
        }
    });
    if let Some(cell) = last.spawned.map(usize::from) {
        let name = TileName::of(variant, after.board.tiles()[cell]);
        parts.push(format!("new {name} at {}", place(cell)));
    }
    Some(format!(
        "Moved {}: {}.",
        last.direction.word(),
        parts.join("; ")
    ))
}

/// `None` while the game goes on.
pub fn ending(state: &GameState) -> Option<String> {
    let top = state.position.top_value();
    let replay = match state.mode {
        Mode::Solo => format!(" Its replay is {}.", state.id.0),
        _ => String::new(),
    };
    state
        .position
        .over
        .then(|| format!("Game over, with a top tile of {top}.{replay}"))
}
