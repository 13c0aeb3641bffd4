//! What makes one game differ from another, and the table of games.

mod classic;
mod duo;
mod threes;

use std::fmt;
use std::ops::RangeInclusive;

use super::supply::Supply;
use super::{Board, Dice, EMPTY, Tile};

/// Every game. The store knows them by name, so the order is free; the first is what a newcomer plays.
static GAMES: &[&dyn Rules] = &[&classic::Classic, &threes::Threes, &duo::Duo];

const DEFAULT_SIZE: u8 = 4;

pub struct About {
    /// What is typed after `/play`, and stored.
    pub name: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    /// The `/rules` page, a paragraph each.
    pub text: &'static [&'static str],
    pub sizes: RangeInclusive<u8>,
    pub opening_tiles: usize,
    pub reach: Reach,
    pub largest: Tile,
    pub ends_on_win: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Tiles slide all the way, and the new one may land on any empty cell.
    Wall,
    /// Tiles advance one cell, and the new one enters behind a line that moved.
    OneCell,
}

pub trait Rules: Sync {
    fn about(&self) -> &'static About;

    /// The number that stands for a tile in commands and in JSON.
    fn value(&self, tile: Tile) -> i64;

    /// What two tiles make, in either order.
    fn merge(&self, a: Tile, b: Tile) -> Option<Tile>;

    /// Merging to this tile wins.
    fn goal(&self, size: usize) -> Tile;

    /// The score, in a game that scores its board. The others score each merge by its value.
    fn board_score(&self, _board: &Board) -> Option<u64> {
        None
    }

    /// Chooses what to show as the next tile, in a game that shows it.
    fn prepare(&self, _supply: &mut Supply, _board: &Board, _dice: &mut Dice) {}

    /// The tiles that may arrive when none is shown, each with its weight.
    fn odds(&self) -> &'static [(Tile, u8)];

    /// The tile that arrives now.
    fn deal(&self, supply: &Supply, dice: &mut Dice) -> Tile {
        if !supply.shown().is_empty() {
            return dice.pick(supply.shown()).unwrap_or(EMPTY);
        }
        let mut tickets = self
            .odds()
            .iter()
            .flat_map(|&(tile, weight)| std::iter::repeat_n(tile, weight.into()));
        tickets
            .nth(dice.below(tickets.clone().count()))
            .unwrap_or(EMPTY)
    }
}

/// A game at one size: the thing that has a leaderboard.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variant {
    game: u8,
    size: u8,
}

impl Default for Variant {
    fn default() -> Self {
        Self {
            game: 0,
            size: DEFAULT_SIZE,
        }
    }
}

impl Variant {
    /// Each game at its usual size.
    pub fn games() -> impl Iterator<Item = Self> {
        (0..GAMES.len() as u8).map(|game| Self {
            game,
            size: DEFAULT_SIZE,
        })
    }

    pub fn named(name: &str) -> Option<Self> {
        let is_called = |about: &About| {
            name.eq_ignore_ascii_case(about.name) || name.eq_ignore_ascii_case(about.title)
        };
        Self::games().find(|variant| is_called(variant.about()))
    }

    pub fn sized(self, size: u8) -> Option<Self> {
        self.about()
            .sizes
            .contains(&size)
            .then_some(Self { size, ..self })
    }

    /// Reads `GAME [SIZE]` as typed. The error is a sentence for whoever typed it.
    pub fn parse(name: &str, size: Option<&str>) -> Result<Self, String> {
        let Some(game) = Self::named(name) else {
            let names: Vec<_> = Self::games().map(Self::name).collect();
            return Err(format!(
                "No game {name}. The games are {}.",
                names.join(", ")
            ));
        };
        let Some(size) = size else { return Ok(game) };
        let side = size
            .split_once(['x', 'X'])
            .filter(|(rows, columns)| rows == columns)
            .map_or(size, |(side, _)| side);
        side.parse()
            .ok()
            .and_then(|side| game.sized(side))
            .ok_or_else(|| {
                let (title, smallest, largest) = (
                    game.about().title,
                    game.about().sizes.start(),
                    game.about().sizes.end(),
                );
                match smallest == largest {
                    true => format!("No size {size}: {title} is played at size {smallest}."),
                    false => format!(
                        "No size {size}: {title} is played at sizes {smallest} to {largest}."
                    ),
                }
            })
    }

    pub fn rules(self) -> &'static dyn Rules {
        GAMES[usize::from(self.game)]
    }

    pub fn about(self) -> &'static About {
        self.rules().about()
    }

    pub fn name(self) -> &'static str {
        self.about().name
    }

    pub fn size(self) -> usize {
        usize::from(self.size)
    }

    pub fn has_usual_size(self) -> bool {
        self.size == DEFAULT_SIZE
    }

    pub fn goal(self) -> Tile {
        self.rules().goal(self.size())
    }

    /// A tile's number, or 0 for an empty cell.
    pub fn value(self, tile: Tile) -> i64 {
        if tile == EMPTY {
            0
        } else {
            self.rules().value(tile)
        }
    }

    pub fn tile(self, value: i64) -> Option<Tile> {
        (EMPTY..=self.about().largest).find(|&tile| self.value(tile) == value)
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.about().title)?;
        if self.has_usual_size() {
            Ok(())
        } else {
            write!(f, " {0}x{0}", self.size)
        }
    }
}

impl fmt::Debug for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
