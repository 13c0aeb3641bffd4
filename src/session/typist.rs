//! Telling play from words and pastes, by which keys come and how fast.

use std::time::{Duration, Instant};

use crate::term::{self, Key};

/// The keys of the menu and of talk act only after this much quiet, so that neither acts in the
/// middle of a password that is typed on the board.
const PAUSE: Duration = Duration::from_millis(500);
/// After this much quiet, what came before says nothing about the next key.
const FRESH_START: Duration = Duration::from_secs(1);
/// After this many plain moves in a row, earlier signs of words are forgotten.
const WORD_LENGTH: u8 = 5;
/// The weight of signs that makes words. A key that means nothing weighs 2, and a shortcut or a
/// change between two sets of move letters weighs 1. So no single slip is enough.
const WEIGHT_OF_WORDS: u8 = 3;
/// No word has this many move keys in a row, so they are play again.
const MOVES_THAT_END_WORDS: u8 = 6;
/// With the letter that the talk key has taken, this is the shortest password.
const SHORTEST_DOUBTFUL: usize = 5;

/// What a key means on the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// By an arrow, which says nothing of words.
    Arrow,
    /// By one of the player's own four letters.
    Move,
    /// By one of `h j k l`.
    ViMove,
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
struct Run {
    /// Of the signs of words so far.
    weight: u8,
    /// Shortcuts alone are never words.
    has_more_than_shortcuts: bool,
    /// The key of the last sign. Pressing it again adds nothing.
    last_sign: char,
    /// How many plain moves have followed that.
    moves_since: u8,
    /// Whether the last letter that moved was one of `h j k l`, once one has.
    was_vi: Option<bool>,
}

/// How a line of talk was begun.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum TalkStart {
    #[default]
    Calm,
    /// The talk key was the last key.
    Opened,
    /// One letter has followed it at a typist's pace.
    FirstLetter,
    /// The letters ran on from the talk key, as if that were the first of them.
    RanOn,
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
            self.run = Run::default();
            self.is_in_brackets = false;
        }
        self.is_in_one_read = true;
        self.talk_start = match (self.talk_start, self.gap) {
            (TalkStart::Opened, Gap::Short) => TalkStart::FirstLetter,
            (TalkStart::Opened, Gap::SameRead) => TalkStart::RanOn,
            // Whoever presses the key and then pastes means to talk.
            (TalkStart::Opened, Gap::Pause) | (TalkStart::FirstLetter, Gap::SameRead) => {
                TalkStart::Calm
            }
            (TalkStart::FirstLetter, _) => TalkStart::RanOn,
            (settled, _) => settled,
        };
        match key {
            Key::PasteStart | Key::PasteEnd => {
                self.is_in_brackets = key == Key::PasteStart;
                return None;
            }
            // A pasted line break sends nothing.
            Key::Enter | Key::Tab if self.is_in_brackets => return Some(Key::Char(' ')),
            Key::Escape => self.run = Run::default(),
            Key::Char(letter) if letter.is_alphabetic() => self.is_hebrew = term::is_hebrew(letter),
            _ => {}
        }
        Some(key)
    }

    /// Call after an Enter has been acted on.
    pub fn note_enter(&mut self) {
        self.follows_enter = true;
        self.run = Run::default();
    }

    /// The input has run dry.
    pub fn input_ran_dry(&mut self) {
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
        self.run.weight >= WEIGHT_OF_WORDS && self.run.has_more_than_shortcuts
    }

    /// Counts a key on the board for or against words.
    pub fn judge(&mut self, letter: char, meaning: Meaning) {
        let moves_to_forget = if self.is_writing() {
            MOVES_THAT_END_WORDS
        } else {
            WORD_LENGTH
        };
        let run = &mut self.run;
        let weight = match meaning {
            Meaning::Arrow => 0,
            Meaning::Move | Meaning::ViMove => {
                let is_vi = meaning == Meaning::ViMove;
                let was_vi = run.was_vi.replace(is_vi);
                u8::from(was_vi.is_some_and(|was_vi| was_vi != is_vi))
            }
            Meaning::Shortcut => 1,
            Meaning::Nothing => 2,
        };
        if weight == 0 {
            run.moves_since += 1;
            if run.moves_since >= moves_to_forget {
                *run = Run {
                    was_vi: run.was_vi,
                    ..Run::default()
                };
            }
            return;
        }
        run.moves_since = 0;
        if letter != run.last_sign {
            run.last_sign = letter;
            run.weight = run.weight.saturating_add(weight);
            run.has_more_than_shortcuts |= meaning != Meaning::Shortcut;
        }
    }

    /// The talk key has opened a line.
    pub fn note_talk_key(&mut self) {
        self.talk_start = TalkStart::Opened;
    }

    /// Whether a line of talk may be the rest of a password that began with the talk key: one word
    /// that ran on from that key. It says so only once.
    pub fn doubts_talk(&mut self, text: &str) -> bool {
        let is_one_word = text.chars().count() >= SHORTEST_DOUBTFUL && !text.contains(' ');
        std::mem::take(&mut self.talk_start) == TalkStart::RanOn && is_one_word
    }
}
