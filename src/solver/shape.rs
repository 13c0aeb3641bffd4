//! How promising one row or column looks.

use crate::game::{EMPTY, Rules, Tile};

pub const LOST: f32 = -1.6e6;

pub fn line_value(rules: &dyn Rules, line: &[Tile]) -> f32 {
    let cube = |tile: Tile| f32::from(tile).powi(3);
    let (mut value, mut rises, mut falls, mut previous) = (0.0, 0.0, 0.0, EMPTY);
    for &tile in line {
        value -= 35.0 * cube(tile);
        if tile == EMPTY {
            value += 270.0;
        } else {
            value += if previous != EMPTY && rules.merge(previous, tile).is_some() { 1000.0 } else { 0.0 };
            previous = tile;
        }
    }
    for pair in line.windows(2) {
        let step = cube(pair[1]) * f32::from(pair[1]) - cube(pair[0]) * f32::from(pair[0]);
        rises += step.max(0.0);
        falls -= step.min(0.0);
    }
    value - 47.0 * f32::min(rises, falls)
}
