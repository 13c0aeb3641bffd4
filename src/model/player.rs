//! A player, as others and the store see them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{League, Mode, Rating};
use crate::game::{Direction, Variant};
use crate::name::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PlayerId(pub u64);

/// A name as it is shown: a guest's has `~` before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    pub name: Name,
    pub guest: bool,
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.name.as_str();
        let padding = f
            .width()
            .unwrap_or(0)
            .saturating_sub(name.len() + usize::from(self.guest));
        [if self.guest { "~" } else { "" }, name]
            .into_iter()
            .chain(std::iter::repeat_n(" ", padding))
            .try_for_each(|part| f.write_str(part))
    }
}

/// Stored as JSON, so a new setting needs no migration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// `None` leaves it to the terminal's type.
    pub theme: Option<Theme>,
    pub keys: KeySet,
    pub animation: bool,
    pub pause_on_win: bool,
    pub chat: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: None,
            keys: KeySet::Wasd,
            animation: false,
            pause_on_win: true,
            chat: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    Color,
    Mono,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum KeySet {
    Wasd,
    Azerty,
    Dvorak,
}

impl KeySet {
    /// Up, left, down, right.
    pub fn letters(self) -> &'static str {
        match self {
            Self::Wasd => "wasd",
            Self::Azerty => "zqsd",
            Self::Dvorak => ",aoe",
        }
    }

    pub fn direction(self, letter: char) -> Option<Direction> {
        self.letters()
            .find(letter.to_ascii_lowercase())
            .map(|index| Direction::ALL[index])
    }
}

/// Someone who is online.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Presence {
    pub handle: Handle,
    pub bot: bool,
    pub doing: Doing,
    pub variant: Variant,
    pub mode: Mode,
    pub score: u64,
    pub tile: u64,
    pub moves: u32,
    pub watchers: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doing {
    Playing,
    Finished,
    Watching,
    Racing,
}

impl Doing {
    pub fn word(self) -> &'static str {
        ["playing", "finished", "watching", "racing"][self as usize]
    }
}

/// One player's finished games of one variant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameStats {
    pub variant: Variant,
    pub played: u64,
    pub won: u64,
    pub best: u64,
    pub total_score: u64,
    pub moves: u64,
    pub played_ms: u64,
    /// Each top tile, smallest first, and how many games ended with it.
    pub top_tiles: Vec<(u64, u64)>,
}

impl GameStats {
    pub fn mean(&self) -> u64 {
        (self.total_score + self.played / 2)
            .checked_div(self.played)
            .unwrap_or(0)
    }
}

/// What anyone may know about a player.
#[derive(Clone, Debug, PartialEq)]
pub struct Dossier {
    pub handle: Handle,
    pub presence: Option<Presence>,
    pub seen_at: i64,
    pub ratings: Vec<(League, Rating)>,
}
