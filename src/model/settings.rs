//! What a player chooses with `/set`.

use serde::{Deserialize, Serialize};

use crate::game::Direction;

/// A player's settings. They are stored as JSON, so a new one needs no migration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Until the player has chosen one, the terminal's type decides.
    pub theme: Option<Theme>,
    pub keys: KeySet,
    pub animation: bool,
    pub pause_on_win: bool,
    pub chat: bool,
    pub blocks: Blocks,
    /// Whether `/plain` leaves out the board after each move, for a person.
    pub brief: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: None,
            keys: KeySet::Wasd,
            animation: false,
            pause_on_win: true,
            chat: true,
            blocks: Blocks::Auto,
            brief: false,
        }
    }
}

/// Whether the screen uses colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    Color,
    Mono,
}

/// Whether the screen uses block characters and coloured erases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Blocks {
    /// The terminal's type decides.
    Auto,
    On,
    Off,
}

/// The four letters that move, for a keyboard layout.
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
