//! The list of games, and `Variant`, which selects a game and a board size.

use std::fmt;

use super::classic::Classic;
use super::duo::Duo;
use super::threes::Threes;
use super::{About, Rules};
use crate::game::Board;
use crate::game::{EMPTY, Tile};

/// Every game. The store identifies them by name, so the order may change. A new player starts with
/// the first.
static GAMES: &[&dyn Rules] = &[&Classic, &Threes, &Duo];

const DEFAULT_SIZE: u8 = 4;
const RACE_GOALS: std::ops::RangeInclusive<u32> = 6..=131_072;

/// A game at a size that it can be played at. Each has its own leaderboard.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variant {
    /// An index into `GAMES`.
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

    /// The game with this name or title, in any case, at its usual size.
    pub fn named(name: &str) -> Option<Self> {
        let is_called = |about: &About| {
            name.eq_ignore_ascii_case(about.name) || name.eq_ignore_ascii_case(about.title)
        };
        Self::games().find(|variant| is_called(variant.about()))
    }

    /// The same game at another size, if it can be played at that size.
    pub fn sized(self, size: u8) -> Option<Self> {
        if !self.about().sizes.contains(&size) {
            return None;
        }
        Some(Self { size, ..self })
    }

    /// The same game at each of its sizes.
    pub fn sizes(self) -> impl Iterator<Item = Self> {
        self.about()
            .sizes
            .clone()
            .map(move |size| Self { size, ..self })
    }

    /// The variant as [`parse`](Self::parse) takes it.
    pub fn words(self) -> String {
        if self.has_default_size() {
            return self.name().into();
        }
        format!("{} {}", self.name(), self.size)
    }

    /// Parses `GAME [SIZE]`, where a size is `5` or `5x5`. The error is a message for the player.
    pub fn parse(name: &str, size: Option<&str>) -> Result<Self, String> {
        let Some(game) = Self::named(name) else {
            let names: Vec<_> = Self::games().map(Self::name).collect();
            return Err(format!(
                "No game {name}. The games are {}.",
                names.join(", ")
            ));
        };
        let Some(size) = size else { return Ok(game) };
        let side = match size.split_once(['x', 'X']) {
            Some((rows, columns)) if rows == columns => rows,
            _ => size,
        };
        let variant = side.parse().ok().and_then(|side| game.sized(side));
        variant.ok_or_else(|| no_such_size(game.about(), size))
    }

    /// The index of this variant's game in [`games`](Self::games).
    pub fn game_index(self) -> usize {
        usize::from(self.game)
    }

    pub fn rules(self) -> &'static dyn Rules {
        GAMES[self.game_index()]
    }

    pub fn about(self) -> &'static About {
        self.rules().about()
    }

    /// The game's name as it is typed and stored, without the size.
    pub fn name(self) -> &'static str {
        self.about().name
    }

    pub fn size(self) -> usize {
        usize::from(self.size)
    }

    pub fn has_default_size(self) -> bool {
        self.size == DEFAULT_SIZE
    }

    /// Merging to this tile wins.
    pub fn goal(self) -> Tile {
        self.rules().goal(self.size())
    }

    /// The numbers on a board's tiles row by row, with 0 for an empty cell.
    pub fn values(self, board: &Board) -> Vec<i64> {
        board.tiles().iter().map(|&tile| self.value(tile)).collect()
    }

    /// The games that have a daily board.
    pub fn dailies() -> impl Iterator<Item = Self> {
        Self::games().filter(|game| game.about().has_daily)
    }

    /// Checks that the game has a daily board. The error is a message for the player.
    pub fn check_has_daily(self) -> Result<(), String> {
        if Self::dailies().any(|daily| daily == self) {
            return Ok(());
        }
        let names: Vec<_> = Self::dailies().map(Self::name).collect();
        Err(format!(
            "{self} has no daily board. Those that do are {}.",
            names.join(" and ")
        ))
    }

    /// The tile values that a race may have as its goal, in ascending order. They are too large to
    /// be in an opening position, and small enough to be made on this board.
    pub fn race_goals(self) -> impl Iterator<Item = u32> {
        let largest = usize::from(self.about().largest).min(self.size().pow(2) + 1);
        let values =
            (1..=largest).filter_map(move |tile| u32::try_from(self.value(tile as Tile)).ok());
        values.filter(|value| RACE_GOALS.contains(value))
    }

    /// A tile's number, or 0 for an empty cell.
    pub fn value(self, tile: Tile) -> i64 {
        if tile == EMPTY {
            0
        } else {
            self.rules().value(tile)
        }
    }

    /// The tile that has this number, if the game has one. The reverse of `value`.
    pub fn tile(self, value: i64) -> Option<Tile> {
        (EMPTY..=self.about().largest).find(|&tile| self.value(tile) == value)
    }
}

fn no_such_size(game: &About, size: &str) -> String {
    let title = game.title;
    let smallest = game.sizes.start();
    let largest = game.sizes.end();
    if smallest == largest {
        format!("No size {size}: {title} is played at size {smallest}.")
    } else {
        format!("No size {size}: {title} is played at sizes {smallest} to {largest}.")
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.about().title)?;
        if self.has_default_size() {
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
