//! A range of a finished game's positions, for the web page that replays it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::state::{Motion, board_of, motions, next_of};
use crate::game::{Direction, Recording};
use crate::model::{Review, Risk};
use crate::ui::review_words;

/// How many positions one answer holds. The page's script has the same number.
const PER_BATCH: u32 = 64;

/// One position, and the move that came next.
#[derive(Serialize)]
struct ReplayPosition {
    board: Vec<i64>,
    score: u64,
    next: Option<Vec<i64>>,
    played: Option<Direction>,
    motions: Vec<Motion>,
    /// These two are null where there is no review.
    verdict: Option<String>,
    risks: Option<BTreeMap<char, ShownRisk>>,
}

#[derive(Serialize)]
struct ShownRisk {
    chance: f64,
    words: String,
}

/// A list that begins with the position after `from` moves.
pub fn replay_positions(recording: &Recording, review: Option<&Review>, from: u32) -> Vec<u8> {
    let positions = recording.positions(from..=from.saturating_add(PER_BATCH));
    let described =
        positions
            .iter()
            .take(PER_BATCH as usize)
            .enumerate()
            .map(|(index, position)| {
                let played = positions
                    .get(index + 1)
                    .and_then(|next| Some(next.last?.direction));
                let verdict = review.and_then(|review| review.verdict(position, played?));
                ReplayPosition {
                    board: board_of(position),
                    score: position.score,
                    next: next_of(position),
                    played,
                    motions: played
                        .and_then(|direction| motions(position, direction))
                        .unwrap_or_default(),
                    verdict: verdict.as_ref().map(review_words::verdict),
                    risks: verdict.map(|verdict| verdict.risks.iter().map(show_risk).collect()),
                }
            });
    serde_json::to_vec(&described.collect::<Vec<_>>()).unwrap_or_default()
}

fn show_risk((direction, risk): (Direction, Risk)) -> (char, ShownRisk) {
    let shown = ShownRisk {
        chance: risk.chance(),
        words: risk.to_string(),
    };
    (direction.letter(), shown)
}
