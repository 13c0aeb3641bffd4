//! Tells moves apart from typed words and pastes, by which keys arrive and how
//! fast.

use std::time::{Duration, Instant};

use crate::term::{self, Key};

/// The menu key and the talk key work only after this long without a key, so
/// that neither acts in the middle of a password that is typed on the board.
const PAUSE: Duration = Duration::from_millis(500);
/// After this long without a key, earlier keys are forgotten.
const FRESH_START: Duration = Duration::from_secs(1);
/// After this many plain moves in a row, earlier signs of words are forgotten.
const WORD_LENGTH: u8 = 5;
/// Keys count as words once their weights add up to this. A key with no meaning
/// weighs 2, and a shortcut or a change between two sets of move letters weighs
/// 1, so no single slip is enough.
const WEIGHT_OF_WORDS: u8 = 3;
/// No word has this many move keys in a row, so they count as play again.
const MOVES_THAT_END_WORDS: u8 = 6;
/// The length of the shortest password, less the first letter, which was taken
/// as the talk key.
const SHORTEST_PASSWORD_TAIL: usize = 5;

/// What a key means on the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// A move by an arrow, which is no sign of words.
    Arrow,
    /// A move by one of the player's own four letters.
    Move,
    /// A move by one of `h j k l`.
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
    /// The keys came in one read, so they were not typed one by one.
    SameRead,
}

/// What the latest keys on the board look like.
#[derive(Clone, Copy, Default)]
struct Run {
    /// The total weight of the signs of words so far.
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
    /// One letter has followed the talk key at typing speed.
    FirstLetter,
    /// More letters followed without a pause, as if the talk key were the first
    /// letter of a word.
    LooksLikeOneWord,
}

/// Detects, from one person's single keys, whether they are playing, typing
/// words or pasting.
#[derive(Default)]
pub struct TypingDetector {
    last_key_at: Option<Instant>,
    gap: Gap,
    run: Run,
    talk_start: TalkStart,
    /// More input was already buffered after the last key.
    is_in_one_read: bool,
    /// The current read contained an Enter.
    follows_enter: bool,
    is_in_brackets: bool,
    /// The last letter was Hebrew.
    is_hebrew: bool,
}

impl TypingDetector {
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
            (TalkStart::Opened, Gap::SameRead) => TalkStart::LooksLikeOneWord,
            // A player who presses the talk key and then pastes means to talk.
            (TalkStart::Opened, Gap::Pause) | (TalkStart::FirstLetter, Gap::SameRead) => {
                TalkStart::Calm
            }
            (TalkStart::FirstLetter, _) => TalkStart::LooksLikeOneWord,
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

    /// Signals that no more input is buffered for now.
    pub fn input_drained(&mut self) {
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

    /// Whether the latest keys on the board look like words.
    pub fn is_writing(&self) -> bool {
        self.run.weight >= WEIGHT_OF_WORDS && self.run.has_more_than_shortcuts
    }

    /// Records a key on the board as evidence for or against words.
    pub fn record_key(&mut self, letter: char, meaning: Meaning) {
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

    /// Whether a chat line may be the rest of a password that began with the
    /// talk key: one word, typed without a pause after that key. This returns
    /// true only once for a line.
    pub fn may_be_password(&mut self, text: &str) -> bool {
        let is_one_word = text.chars().count() >= SHORTEST_PASSWORD_TAIL && !text.contains(' ');
        std::mem::take(&mut self.talk_start) == TalkStart::LooksLikeOneWord && is_one_word
    }
}
