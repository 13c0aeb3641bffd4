//! The static evaluation of one line in 2048 or duo. In a good line the tiles get smaller from the
//! first cell on, in small steps.
//!
//! The numbers were tuned by playing endgames. Tiles are given here by rank, which is their power
//! of two. A rise is a tile that stands nearer the corner than a larger neighbour.

use crate::game::EMPTY;

/// The penalty for a board on which nothing moves. If it were much larger, the search would wreck a
/// good board to avoid a small risk.
pub const LOST: f64 = 35_000.0;
/// A move that looks this much worse than another is not searched.
pub const MARGIN: f64 = 15_000.0;

/// The multiplier for a tile's weight in each cell of a line.
const PLACES: [f64; 4] = [1.0, 1.0, 0.5, 0.0];
/// The penalty for a rise, per unit of height between its tiles.
const RISE: f64 = 18.0;
/// The penalty for a rise, whatever its height.
const ANY_RISE: f64 = 105.0;
/// A rise from an empty cell is easier to fix, so its penalty is scaled by this.
const RISE_FROM_EMPTY: f64 = 0.74;
/// The reward for two neighbours that merge, per unit of one tile's weight.
const MERGE: f64 = 2.0;
/// The reward for two neighbours that merge, whatever their weight.
const ANY_MERGE: f64 = 275.0;
/// The penalty for two neighbours that do not merge, per rank between them.
const EACH_RANK_APART: f64 = 18.0;

/// A tile's size as the evaluation sees it: 1000 for a 128. It more than doubles with each rank, so
/// that a merge is a gain.
fn height(rank: u8) -> f64 {
    if rank == EMPTY {
        0.0
    } else {
        1000.0 * 2.15f64.powi(i32::from(rank) - 7)
    }
}

/// What a well placed tile is worth: its height, with large tiles favoured a little more.
fn weight(rank: u8) -> f64 {
    height(rank) * (f64::from(rank) / 7.0).sqrt()
}

/// The value of two neighbours, of which `first` is nearer the corner.
fn pair(first: u8, second: u8, merges: bool) -> f64 {
    let order = if first >= second {
        weight(first) + weight(second)
    } else {
        let penalty = RISE * (height(second) - height(first)) + ANY_RISE;
        -penalty * if first == EMPTY { RISE_FROM_EMPTY } else { 1.0 }
    };
    if first == EMPTY || second == EMPTY {
        order
    } else if merges {
        order + MERGE * weight(first) + ANY_MERGE
    } else {
        order - EACH_RANK_APART * f64::from(first.abs_diff(second))
    }
}

/// The value of a row or column of four, given from the corner outward.
pub fn line_value(line: [u8; 4]) -> f32 {
    let places: f64 = line
        .iter()
        .zip(PLACES)
        .map(|(&rank, place)| place * weight(rank))
        .sum();
    let pairs: f64 = line
        .windows(2)
        .map(|two| pair(two[0], two[1], two[0] == two[1]))
        .sum();
    (places + pairs) as f32
}

/// The value of two neighbours on a board of any size. Summed along a line, it is close to
/// `line_value`.
pub fn neighbours_value(first: u8, second: u8, merges: bool) -> f64 {
    weight(first) + pair(first, second, merges)
}
