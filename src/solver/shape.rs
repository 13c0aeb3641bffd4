//! How promising one line of 2048 looks. It should fall away from its first cell, in small steps.
//!
//! The numbers were found by an evolution strategy that played endgames. Only their ratios mean anything.

use crate::game::{EMPTY, Tile};

/// Taken off a board on which nothing moves.
pub const LOST: f64 = 1_100_000.0;
/// A move that looks this much worse than another is not searched.
pub const MARGIN: f64 = 30_000.0;

/// What a tile's weight counts for in each cell of a line.
const PLACES: [f64; 4] = [1.1, 1.7, 0.45, -0.95];
/// What it costs for a tile to stand before a larger one, at each gap of a line.
const RISES: [f64; 3] = [13.0, 12.0, 7.0];
const ANY_RISE: f64 = 105.0;
/// A rise from an empty cell is easier to mend.
const RISE_FROM_EMPTY: f64 = 0.74;
const TWINS: f64 = 2.65;
const ANY_TWINS: f64 = 275.0;
const HALF_OF_NEIGHBOUR: f64 = 0.2;
const EACH_DOUBLING_APART: f64 = 18.0;
const BETWEEN_LARGER: f64 = 1.2;

/// It more than doubles with the tile, so that a merge is a gain. `rank` is the tile's power of two.
fn weight(rank: Tile) -> f64 {
    height(rank) * (f64::from(rank) / 7.0).sqrt()
}

fn height(rank: Tile) -> f64 {
    if rank == EMPTY { 0.0 } else { 1000.0 * 2.15f64.powi(i32::from(rank) - 7) }
}

/// Two neighbours, of which `first` is nearer the corner.
fn pair(first: Tile, second: Tile, merges: bool, rise: f64) -> f64 {
    let order = if first >= second {
        weight(first) + weight(second)
    } else {
        let cost = rise * (height(second) - height(first)) + ANY_RISE;
        -cost * if first == EMPTY { RISE_FROM_EMPTY } else { 1.0 }
    };
    if first == EMPTY || second == EMPTY {
        return order;
    }
    let kinship = match merges {
        true => TWINS * weight(first) + ANY_TWINS,
        false if first == second + 1 => HALF_OF_NEIGHBOUR * weight(second),
        false => 0.0,
    };
    order + kinship - EACH_DOUBLING_APART * f64::from(first.abs_diff(second))
}

pub fn line_value(line: [Tile; 4]) -> f32 {
    let places: f64 = line.iter().zip(PLACES).map(|(&tile, place)| place * weight(tile)).sum();
    let pairs: f64 = line.windows(2).zip(RISES).map(|(two, rise)| pair(two[0], two[1], two[0] == two[1], rise)).sum();
    let walls = line.windows(3).map(|three| (three[1], three[0].min(three[2])));
    let traps: f64 = walls.filter(|&(tile, wall)| tile != EMPTY && tile < wall).map(|(_, wall)| weight(wall)).sum();
    (places + pairs - BETWEEN_LARGER * traps) as f32
}

/// The part of `line_value` that carries over to a line of any length.
pub fn neighbours_value(first: Tile, second: Tile, merges: bool) -> f64 {
    PLACES[0] * weight(first) + pair(first, second, merges, RISES[1])
}
