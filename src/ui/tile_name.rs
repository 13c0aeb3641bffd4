//! What a tile is called.

use std::fmt;

use crate::game::{Tile, Variant};

/// A tile as a person knows it. It displays as it is written in a sentence.
///
/// Where a game has a tile with a negative value, that one is black, and the one with the same
/// number and no sign is white.
#[derive(Clone, Copy)]
pub enum TileName {
    Number(u64),
    Black(u64),
    White(u64),
}

impl TileName {
    pub fn of(variant: Variant, tile: Tile) -> Self {
        /// Codes rise with their values, so if any tile is negative, this one is.
        const LOWEST: Tile = 1;
        let value = variant.value(tile);
        let number = value.unsigned_abs();
        if value < 0 {
            Self::Black(number)
        } else if variant.value(LOWEST) == -value {
            Self::White(number)
        } else {
            Self::Number(number)
        }
    }
}

impl fmt::Display for TileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Black(number) => write!(f, "black {number}"),
            Self::White(number) => write!(f, "white {number}"),
        }
    }
}
