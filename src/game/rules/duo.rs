//! Duo: 2048 with two kinds of 2, which merge only with each other.

use super::{About, Reach, Rules};
use crate::game::supply::Supply;
use crate::game::{Deck, Dice, Tile};

/// The rules of Duo. Code 1 is a black 2, code 2 a white 2, and code 3 a 4.
pub struct Duo;

const BLACK: Tile = 1;
const WHITE: Tile = 2;
const FOUR: Tile = 3;
/// Tiles come from a deck because independent draws would let one colour's surplus drift until it
/// fills the board.
const DECK: Deck = [4, 4, 1];

static ABOUT: About = About {
    name: "duo",
    title: "Duo",
    summary: "black and white 2s merge only with each other",
    rule: "A black 2 and a white 2 merge into a 4.",
    text: &[
        "Tiles slide and score as in 2048, but there are black 2s and white 2s. A 2 merges only with one of the \
         other colour, and they make a grey 4. From 4 up, equal tiles double.",
        "A black 2 is drawn as #2# and a white one as (2), and /place takes them as -2 and 2.",
        "Tiles come from a shuffled deck of nine: four black, four white and one 4. The next one is shown.",
        "Making 512 wins, and you may play on. The game is over when no move changes the board.",
    ],
    sizes: 4..=4,
    opening_tiles: 2,
    reach: Reach::Wall,
    largest: 63,
    ends_on_win: false,
    has_daily: false,
};

impl Rules for Duo {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn value(&self, tile: Tile) -> i64 {
        if tile == BLACK { -2 } else { 1 << (tile - 1) }
    }

    fn merge(&self, a: Tile, b: Tile) -> Option<Tile> {
        match (a, b) {
            (BLACK, WHITE) | (WHITE, BLACK) => Some(FOUR),
            _ if a == b && (FOUR..ABOUT.largest).contains(&a) => Some(a + 1),
            _ => None,
        }
    }

    fn goal(&self, _size: usize) -> Tile {
        10
    }

    fn prepare(&self, supply: &mut Supply, _top: Tile, dice: &mut Dice) {
        let card = supply.draw(DECK, dice);
        supply.show(card, 1);
    }

    fn odds(&self) -> &'static [(Tile, u8)] {
        &[(BLACK, DECK[0]), (WHITE, DECK[1]), (FOUR, DECK[2])]
    }
}
