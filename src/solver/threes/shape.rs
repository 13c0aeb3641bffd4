//! The static evaluation of one line in Threes!. A good line has empty cells, adjacent tiles that
//! merge, and no tile trapped between larger ones.
//!
//! The numbers were tuned by playing whole games.

use crate::game::{EMPTY, Tile};

/// The penalty for a board on which nothing moves.
pub const LOST: f32 = 20_000.0;
/// A move that looks this much worse than another is not searched.
pub const MARGIN: f32 = 500.0;
/// The code of 12288, which ends the game.
pub const WINNING_TILE: Tile = 15;

const THREE: Tile = 3;
const WON: f64 = 1_000_000.0;

/// The weights for a cell's contents, which depend on its place in the line.
#[derive(Clone, Copy)]
struct Place {
    /// The reward for being empty.
    vacancy: f64,
    /// The penalty for a tile, which is multiplied by the square of its size.
    bulk: f64,
}

const MIDDLE: Place = Place {
    vacancy: 92.0,
    bulk: 130.0,
};
const END: Place = Place {
    vacancy: 37.0,
    bulk: 190.0,
};
/// The extra penalty for a 1 or a 2.
const ONE_OR_TWO: f64 = 48.0;

// Rewards and penalties for a tile's neighbours. Partners are two tiles that merge.
const ONE_BESIDE_TWO: f64 = 310.0;
const SAME_ONE_OR_TWO: f64 = 175.0;
const MERGE: f64 = 60.0;
const MERGE_EACH_RANK: f64 = 51.0;
const HALF_OF_NEIGHBOUR: f64 = 52.0;
const PARTNERS_KEPT_APART: f64 = 47.0;

/// The penalty for a tile that stands nearer the corner than a larger neighbour.
const RISE: f64 = 455.0;
const RISE_POWER: f64 = 2.7;
/// A rise from an empty cell is easier to fix, so its penalty is scaled by this.
const RISE_FROM_EMPTY: f64 = 0.6;
const BETWEEN_LARGER: f64 = 108.0;
const BETWEEN_LARGER_EACH_RANK: f64 = 25.0;
const BETWEEN_WALL_AND_LARGER: f64 = 102.0;

/// 1 for a 1 or a 2, 2 for a 3, and one more for each doubling.
fn rank(tile: Tile) -> f64 {
    f64::from(if tile < THREE { tile.min(1) } else { tile - 1 })
}

/// The rank, on a scale where a 48 is 1.
fn size(tile: Tile) -> f64 {
    rank(tile) / 6.0
}

fn are_partners(a: Tile, b: Tile) -> bool {
    matches!((a, b), (1, 2) | (2, 1)) || (a == b && a >= THREE)
}

/// Whether `tile` has to grow before it can merge with `larger`.
fn traps(larger: Tile, tile: Tile) -> bool {
    tile != EMPTY && larger >= THREE && larger > tile
}

/// The value of one cell by itself.
fn cell(tile: Tile, place: Place) -> f64 {
    let bulk = place.bulk * size(tile) * size(tile);
    match tile {
        EMPTY => place.vacancy,
        1 | 2 => -ONE_OR_TWO - bulk,
        WINNING_TILE => WON,
        _ => -bulk,
    }
}

/// The value of two neighbours, of which `first` is nearer the corner.
fn pair(first: Tile, second: Tile) -> f64 {
    let affinity = match (first.min(second), first.max(second)) {
        (1, 2) => ONE_BESIDE_TWO,
        (1, 1) | (2, 2) => -SAME_ONE_OR_TWO,
        (low @ THREE.., high) if high == low => MERGE + MERGE_EACH_RANK * rank(low),
        (low @ THREE.., high) if high == low + 1 => HALF_OF_NEIGHBOUR,
        _ => 0.0,
    };
    let rise = (size(second).powf(RISE_POWER) - size(first).powf(RISE_POWER)).max(0.0);
    affinity - RISE * rise * if first == EMPTY { RISE_FROM_EMPTY } else { 1.0 }
}

/// The value of three adjacent cells. There is one penalty if the middle tile is trapped, and
/// another if it keeps partners apart.
fn triple(first: Tile, middle: Tile, last: Tile) -> f64 {
    let lower = first.min(last);
    let trap = BETWEEN_LARGER + BETWEEN_LARGER_EACH_RANK * (rank(lower) - rank(middle));
    -f64::from(traps(lower, middle)) * trap
        - f64::from(are_partners(first, last)) * PARTNERS_KEPT_APART
}

/// The value of a row or column, given from the corner outward.
pub fn line_value([a, b, c, d]: [Tile; 4]) -> f32 {
    let cells = cell(a, END) + cell(b, MIDDLE) + cell(c, MIDDLE) + cell(d, END);
    let pairs = pair(a, b) + pair(b, c) + pair(c, d);
    let walled_in = f64::from(traps(b, a)) + f64::from(traps(c, d));
    (cells + pairs + triple(a, b, c) + triple(b, c, d) - BETWEEN_WALL_AND_LARGER * walled_in) as f32
}
