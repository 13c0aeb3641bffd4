//! What a player who counts cards can know about the coming tiles.

use std::ops::Range;

use super::{Dice, Tile};

/// How many cards a deck holds of each of the tile codes 1, 2 and 3.
pub type Deck = [u8; 3];

/// What is known of the coming tiles: the cards left in the deck, and what is shown as next. In a
/// game with no deck it stays at its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Supply {
    /// The cards not yet drawn. Drawing at random from counts is equivalent to dealing from a
    /// shuffled deck, and leaves no order for the solver to see.
    pub deck: Deck,
    first_shown: Tile,
    shown_count: u8,
}

impl Supply {
    /// The tiles that the next one may be; empty in a game that does not show it.
    pub fn shown(&self) -> Range<Tile> {
        self.first_shown..self.first_shown + self.shown_count
    }

    /// The first tile that is shown, or else the smallest.
    pub fn likeliest_next(&self) -> Tile {
        self.shown().next().unwrap_or(1)
    }

    /// All of its state, as five small numbers.
    pub fn numbers(&self) -> [u8; 5] {
        let [ones, twos, threes] = self.deck;
        [ones, twos, threes, self.first_shown, self.shown_count]
    }

    /// The reverse of `numbers`.
    pub fn from_numbers([ones, twos, threes, first_shown, shown_count]: [u8; 5]) -> Self {
        Self {
            deck: [ones, twos, threes],
            first_shown,
            shown_count,
        }
    }

    /// Shows that the next tile is one of the `count` codes from `first` up.
    pub(super) fn show(&mut self, first: Tile, count: u8) {
        self.first_shown = first;
        self.shown_count = count;
    }

    /// Draws a card, from a `fresh` deck if this one has run out.
    pub(super) fn draw(&mut self, fresh: Deck, dice: &mut Dice) -> Tile {
        if self.deck == [0; 3] {
            self.deck = fresh;
        }
        let [ones, twos, threes] = self.deck;
        let card = dice.below(usize::from(ones + twos + threes)) as u8;
        let kind = usize::from(card >= ones) + usize::from(card >= ones + twos);
        self.deck[kind] -= 1;
        kind as Tile + 1
    }
}
