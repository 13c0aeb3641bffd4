//! Telling play from words and pastes, by which keys come and how fast.

use std::time::{Duration, Instant};

use crate::term::{self, Key};

/// The keys of the menu and of talk act only after this much quiet, so that neither acts in the
/// middle of a password that is typed on the board.
const PAUSE: Duration = Duration::from_millis(500);
/// After this much quiet, what came before says nothing about the next key.
const FRESH_START: Duration = Duration::from_secs(1);
/// Two keys that are no moves are words only if fewer than this many moves lie between them.
const WORD_LENGTH: u8 = 5;
/// No word has this many move keys in a row, so they are play again.
const MOVES_THAT_END_WORDS: u8 = 6;
/// With the letter that the talk key has taken, this is the shortest password.
const SHORTEST_DOUBTFUL: usize = 5;

/// What a key means on the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Move,
    /// A command's key, or the space bar.
    Shortcut,
    Nothing,
}

/// How a key follows the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Gap {
    #[default]
    Pause,
    Short,
    /// They came in one read, so no hand has typed them.
    SameRead,
}

/// What the latest keys on the board look like.
#[derive(Clone, Copy, Default)]
enum Run {
    #[default]
    Play,
    /// One of them was no move.
    Doubt {
        letter: char,
        meaning: Meaning,
        moves_since: u8,
    },
    Words {
        moves_in_a_row: u8,
    },
}

/// How a line of talk was begun.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum TalkStart {
    #[default]
    Calm,
    /// The talk key was the last key.
    Opened,
    /// Its first letter followed the talk key after this gap.
    After(Gap),
}

/// What one person's single keys have shown so far.
#[derive(Default)]
pub struct Typist {
    last_key_at: Option<Instant>,
    gap: Gap,
    run: Run,
    talk_start: TalkStart,
    /// The input has not run dry since the last key.
    is_in_one_read: bool,
    /// That read has held an Enter.
    follows_enter: bool,
    is_in_brackets: bool,
    /// The last letter was Hebrew.
    is_hebrew: bool,
}

impl Typist {
    /// Takes each key before it is acted on, and returns what to act on.
    pub fn take(&mut self, key: Key, now: Instant) -> Option<Key> {
        let quiet = self.last_key_at.map(|at| now.saturating_duration_since(at));
        self.last_key_at = Some(now);
        self.gap = if self.is_in_one_read {
            Gap::SameRead
        } else if quiet.is_some_and(|quiet| quiet < PAUSE) {
            Gap::Short
        } else {
            Gap::Pause
        };
        if !self.is_in_one_read && quiet.is_none_or(|quiet| quiet >= FRESH_START) {
            self.run = Run::Play;
            self.is_in_brackets = false;
        }
        self.is_in_one_read = true;
        if self.talk_start == TalkStart::Opened {
            self.talk_start = TalkStart::After(self.gap);
        }
        match key {
            Key::PasteStart | Key::PasteEnd => {
                self.is_in_brackets = key == Key::PasteStart;
                return None;
            }
            // A pasted line break sends nothing.
            Key::Enter | Key::Tab if self.is_in_brackets => return Some(Key::Char(' ')),
            Key::Char(letter) if letter.is_alphabetic() => self.is_hebrew = term::is_hebrew(letter),
            _ => {}
        }
        Some(key)
    }

    /// Call after an Enter has been acted on.
    pub fn note_enter(&mut self) {
        self.follows_enter = true;
        self.run = Run::Play;
    }

    /// The input has run dry.
    pub fn pause(&mut self) {
        self.is_in_one_read = false;
        self.follows_enter = false;
    }

    /// Whether the keys that come now were pasted, and so are text until shown to be moves.
    pub fn is_pasting(&self) -> bool {
        self.follows_enter || self.is_in_brackets
    }

    /// Whether half a second with no other key came before this one.
    pub fn has_paused(&self) -> bool {
        self.gap == Gap::Pause
    }

    /// The letter that a US keyboard has on this key, if the player's is not Latin.
    pub fn latin(&self, letter: char) -> char {
        if letter == '\'' && self.is_hebrew {
            return 'w';
        }
        term::qwerty_letter(letter).unwrap_or(letter)
    }

    /// Whether the keys on the board are plainly words just now.
    pub fn is_writing(&self) -> bool {
        matches!(self.run, Run::Words { .. })
    }

    /// Counts a letter on the board. One stray key is a slip. Two different keys close together
    /// that are no moves are words, unless both are shortcuts.
    pub fn judge(&mut self, letter: char, meaning: Meaning) {
        self.run = match (self.run, meaning) {
            (Run::Play, Meaning::Move) => Run::Play,
            (Run::Words { moves_in_a_row }, Meaning::Move)
                if moves_in_a_row + 1 == MOVES_THAT_END_WORDS =>
            {
                Run::Play
            }
            (Run::Words { moves_in_a_row }, Meaning::Move) => Run::Words {
                moves_in_a_row: moves_in_a_row + 1,
            },
            (Run::Words { .. }, _) => Run::Words { moves_in_a_row: 0 },
            (Run::Doubt { moves_since, .. }, Meaning::Move) if moves_since + 1 == WORD_LENGTH => {
                Run::Play
            }
            (
                Run::Doubt {
                    letter,
                    meaning,
                    moves_since,
                },
                Meaning::Move,
            ) => Run::Doubt {
                letter,
                meaning,
                moves_since: moves_since + 1,
            },
            (
                Run::Doubt {
                    letter: other,
                    meaning: earlier,
                    ..
                },
                _,
            ) if other != letter && [earlier, meaning].contains(&Meaning::Nothing) => {
                Run::Words { moves_in_a_row: 0 }
            }
            (Run::Play | Run::Doubt { .. }, _) => Run::Doubt {
                letter,
                meaning,
                moves_since: 0,
            },
        };
    }

    /// The talk key has opened a line.
    pub fn note_talk_key(&mut self) {
        self.talk_start = TalkStart::Opened;
    }

    /// Whether a line of talk may be the rest of a password that began with the talk key: one word
    /// that was pasted with that key, or followed it at once and has letters and digits. It says so
    /// only once.
    pub fn doubts_talk(&mut self, text: &str) -> bool {
        let is_one_word = text.chars().count() >= SHORTEST_DOUBTFUL && !text.contains(' ');
        let is_mixed = text.contains(char::is_alphabetic) && text.contains(char::is_numeric);
        match std::mem::take(&mut self.talk_start) {
            TalkStart::After(Gap::SameRead) => is_one_word,
            TalkStart::After(Gap::Short) => is_one_word && is_mixed,
            _ => false,
        }
    }
}
