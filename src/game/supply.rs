//! The tiles still to come, as far as a player who counts can know them.

use std::ops::Range;

use super::{Dice, Tile};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Supply {
    /// How many of the tiles 1, 2 and 3 the deck still holds. Drawing at random from counts is the same as
    /// dealing from a shuffle, and leaves no order for the solver to see.
    pub deck: [u8; 3],
    first_shown: Tile,
    shown_count: u8,
}

impl Supply {
    /// The tiles that the next one may be; empty in a game that does not show it.
    pub fn shown(&self) -> Range<Tile> {
        self.first_shown..self.first_shown + self.shown_count
    }

    pub(super) fn show(&mut self, first: Tile, count: u8) {
        (self.first_shown, self.shown_count) = (first, count);
    }

    /// Draws a card, from a `fresh` deck if this one has run out.
    pub(super) fn draw(&mut self, fresh: [u8; 3], dice: &mut Dice) -> Tile {
        if self.deck == [0; 3] {
            self.deck = fresh;
        }
        let card = dice.below(self.deck.iter().sum::<u8>().into()) as u8;
        let kind =
            usize::from(card >= self.deck[0]) + usize::from(card >= self.deck[0] + self.deck[1]);
        self.deck[kind] -= 1;
        kind as Tile + 1
    }
}
