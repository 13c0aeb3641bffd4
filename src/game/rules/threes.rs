//! Threes!, by the rules that its public reimplementations agree on.

use super::{About, Reach, Rules};
use crate::game::supply::Supply;
use crate::game::{Deck, Dice, Tile};

/// The rules of Threes!. The codes 1, 2, 3, 4, 5 stand for the tiles 1, 2, 3, 6, 12.
pub struct Threes;

const THREE: Tile = 3;
const SIX: Tile = 4;
/// The code of 384.
const SKILLED_TILE: Tile = 10;
const DECK: Deck = [4, 4, 4];
/// Once the board allows a bonus, one tile in this many is one.
const BONUS_ONE_IN: usize = 21;
/// The largest bonus is an eighth of the top tile: three codes below it.
const BONUS_BELOW_TOP: Tile = 3;
/// A bonus is shown as at most this many tiles that it may be.
const BONUS_CANDIDATES: u8 = 3;

static ABOUT: About = About {
    name: "threes",
    title: "Threes!",
    summary: "one cell a move; 1 and 2 make 3",
    rule: "1 and 2 make 3; then equal tiles merge.",
    text: &[
        "A move shifts each line by one cell, if it can. 1 and 2 make 3; equal tiles of 3 or more double.",
        "The new tile enters behind a line that moved. It comes from a shuffled deck of four 1s, four 2s and four \
         3s, and the next one is shown.",
        "Once you hold a 48, one tile in 21 is a bonus, from 6 up to an eighth of your top tile. It is shown as up \
         to three candidates.",
        "The board is the score: a 3 is worth 3, and each doubling triples the worth. Making 12288 wins and ends \
         the game, which is also over when no move changes the board.",
    ],
    sizes: 4..=4,
    opening_tiles: 9,
    reach: Reach::OneCell,
    largest: 15,
    ends_on_win: true,
    has_daily: true,
};

impl Rules for Threes {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn value(&self, tile: Tile) -> i64 {
        if tile < THREE {
            tile.into()
        } else {
            3 << (tile - THREE)
        }
    }

    fn merge(&self, a: Tile, b: Tile) -> Option<Tile> {
        match (a, b) {
            (1, 2) | (2, 1) => Some(THREE),
            _ if a == b && (THREE..ABOUT.largest).contains(&a) => Some(a + 1),
            _ => None,
        }
    }

    fn goal(&self, _size: usize) -> Tile {
        ABOUT.largest
    }

    fn skilled_tile(&self, _size: usize) -> Tile {
        SKILLED_TILE
    }

    fn tile_score(&self, tile: Tile) -> Option<u64> {
        Some(if tile >= THREE {
            3u64.pow(u32::from(tile) - 2)
        } else {
            0
        })
    }

    fn prepare(&self, supply: &mut Supply, top: Tile, dice: &mut Dice) {
        let possible_bonuses = (top + 1).saturating_sub(BONUS_BELOW_TOP + SIX);
        if possible_bonuses > 0 && dice.below(BONUS_ONE_IN) == 0 {
            let count = possible_bonuses.min(BONUS_CANDIDATES);
            let skipped = dice.below(usize::from(possible_bonuses - count) + 1) as Tile;
            supply.show(SIX + skipped, count);
        } else {
            let card = supply.draw(DECK, dice);
            supply.show(card, 1);
        }
    }

    fn odds(&self) -> &'static [(Tile, u8)] {
        &[(1, DECK[0]), (2, DECK[1]), (THREE, DECK[2])]
    }
}
