//! The trait that each game implements. Sliding, scoring and undo are shared by all games.

use std::ops::RangeInclusive;

use crate::game::supply::Supply;
use crate::game::{Board, Dice, EMPTY, Tile};

/// Stored with every game. A change to what a seed and its steps produce needs a new number, and
/// the old rules must stay for the games stored under them.
pub const RULES_VERSION: u32 = 1;

/// The constant properties of one game.
pub struct About {
    /// What is typed after `/play`, and stored.
    pub name: &'static str,
    /// The name as it is shown.
    pub title: &'static str,
    /// A few words for the list of games.
    pub summary: &'static str,
    /// How tiles merge, in a sentence of at most 40 characters.
    pub rule: &'static str,
    /// The paragraphs that `/rules` shows.
    pub text: &'static [&'static str],
    /// The allowed side lengths of the board.
    pub sizes: RangeInclusive<u8>,
    /// How many tiles are dealt before the first move.
    pub opening_tiles: usize,
    pub reach: Reach,
    /// No tile has a higher code, and two of these do not merge.
    pub largest: Tile,
    /// Whether making the goal tile ends the game.
    pub ends_on_win: bool,
    /// Whether it has a daily board.
    pub has_daily: bool,
}

impl About {
    /// Whether a new tile enters behind a line that moved, and not on any empty cell.
    pub fn enters_behind(&self) -> bool {
        self.reach == Reach::OneCell
    }
}

/// How far a move takes the tiles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Tiles slide all the way, and the new one may land on any empty cell.
    Wall,
    /// Tiles advance one cell, and the new one enters behind a line that moved.
    OneCell,
}

/// The rules of one game. They hold no state and take all randomness from the `Dice` that they are
/// given, so a seed and its steps always make the same game.
pub trait Rules: Sync {
    fn about(&self) -> &'static About;

    /// The number that stands for a tile in commands and in JSON.
    fn value(&self, tile: Tile) -> i64;

    /// The tile that two tiles merge into, in either order. `None` if they do not merge.
    fn merge(&self, a: Tile, b: Tile) -> Option<Tile>;

    /// Merging to this tile wins, on a board of `size`.
    fn goal(&self, size: usize) -> Tile;

    /// The smallest tile that takes some skill to make, on a board of `size`.
    fn skilled_tile(&self, size: usize) -> Tile {
        self.goal(size) - 1
    }

    /// What a tile is worth, in a game that scores its board. The others score each merge by its
    /// value.
    fn tile_score(&self, _tile: Tile) -> Option<u64> {
        None
    }

    /// The sum of `tile_score` over a board.
    fn board_score(&self, board: &Board) -> Option<u64> {
        board
            .tiles()
            .iter()
            .map(|&tile| self.tile_score(tile))
            .sum()
    }

    /// Chooses what to show as the next tile, in a game that shows it. `top` is the largest tile
    /// on the board.
    fn prepare(&self, _supply: &mut Supply, _top: Tile, _dice: &mut Dice) {}

    /// The tiles that may arrive when none is shown, each with its weight. In a game with a deck,
    /// these are the cards of a full deck.
    fn odds(&self) -> &'static [(Tile, u8)];

    /// The tile that arrives now: one of those shown, or else one drawn by the `odds`.
    fn deal(&self, supply: &Supply, dice: &mut Dice) -> Tile {
        if !supply.shown().is_empty() {
            return dice.pick(supply.shown()).unwrap_or(EMPTY);
        }
        let mut lots = self
            .odds()
            .iter()
            .flat_map(|&(tile, weight)| std::iter::repeat_n(tile, weight.into()));
        let drawn = dice.below(lots.clone().count());
        lots.nth(drawn).unwrap_or(EMPTY)
    }
}
