//! 2048, as in Gabriele Cirulli's original.

use super::{About, Reach, Rules};
use crate::game::Tile;

/// The rules of 2048. A tile's code is its power of two.
pub struct Classic;

static ABOUT: About = About {
    name: "2048",
    title: "2048",
    summary: "slide and double, on 3x3 to 10x10",
    rule: "Slide the tiles: equal ones merge.",
    text: &[
        "A move slides every tile as far as it goes. Two equal tiles that meet become one of twice the value, \
         and score that value. Pairs form from the wall outward, and a tile merges once a move.",
        "After each move a 2 (nine times in ten) or a 4 appears on an empty cell. A move that changes nothing \
         brings no tile and is not counted.",
        "Making 2048 wins (256 on 3x3), and you may play on. The game is over when no move changes the board.",
    ],
    sizes: 3..=10,
    opening_tiles: 2,
    reach: Reach::Wall,
    // This is far beyond what the longest game can reach, and its value still fits in an `i64`.
    largest: 62,
    ends_on_win: false,
    has_daily: true,
};

impl Rules for Classic {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn value(&self, tile: Tile) -> i64 {
        1 << tile
    }

    fn merge(&self, a: Tile, b: Tile) -> Option<Tile> {
        if a == b && a < ABOUT.largest {
            Some(a + 1)
        } else {
            None
        }
    }

    fn goal(&self, size: usize) -> Tile {
        if size == 3 { 8 } else { 11 }
    }

    fn odds(&self) -> &'static [(Tile, u8)] {
        &[(1, 9), (2, 1)]
    }
}
