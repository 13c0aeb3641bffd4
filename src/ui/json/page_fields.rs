//! What a state gains at the web door, so that a page needs no rules.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::game::{Direction, Position};
use crate::model::GameState;

/// The further fields of a `state`.
#[derive(Serialize)]
pub struct PageFields {
    id: String,
    title: String,
    /// By the letter of each move that changes the board. A position has no dice, so these cannot
    /// tell what would arrive.
    slides: BTreeMap<char, Vec<Motion>>,
    /// Whether tiles move one cell at a time, so that a half-made swipe can show a move.
    one_cell: bool,
    /// The move that led here.
    last: Option<char>,
    /// The game's clock.
    ms: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

impl PageFields {
    pub fn new(state: &GameState, message: Option<String>) -> Self {
        let position = &state.position;
        let slide =
            |direction: Direction| Some((direction.letter(), motions(position, direction)?));
        Self {
            id: state.id.0.to_string(),
            title: position.variant.to_string(),
            slides: Direction::ALL.into_iter().filter_map(slide).collect(),
            one_cell: position.variant.about().enters_behind(),
            last: position.last.map(|last| last.direction.letter()),
            ms: state.timing.map(|timing| timing.played_ms),
            message,
        }
    }
}

/// One tile going from cell to cell.
#[derive(Serialize)]
pub struct Motion {
    from: usize,
    to: usize,
    /// What it makes with the tile that is there.
    merged: Option<i64>,
}

/// The tiles that a move takes elsewhere, each line's from the wall outward. `None` if the move
/// cannot be made.
pub fn motions(position: &Position, direction: Direction) -> Option<Vec<Motion>> {
    if position.over {
        return None;
    }
    let mut motions = Vec::new();
    position.slide(direction, |motion| {
        if motion.from != motion.to {
            motions.push(Motion {
                from: motion.from,
                to: motion.to,
                merged: motion.merged.map(|tile| position.variant.value(tile)),
            });
        }
    })?;
    Some(motions)
}
