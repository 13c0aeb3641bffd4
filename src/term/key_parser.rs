//! Parses bytes into keys. It handles line endings, escape sequences and UTF-8, and the input may
//! be split at any byte.

use std::time::Duration;

use super::Key;

const ESC: u8 = 0x1b;
/// A terminal sends the bytes of one key together. After a pause this long, an ESC byte is taken
/// for the Escape key, and ESC with one letter is taken for Alt with that letter.
const ESCAPE_TIMEOUT: Duration = Duration::from_millis(50);
/// A slow link may still split a sequence. After a pause this long, the sequence is abandoned.
const SEQUENCE_TIMEOUT: Duration = Duration::from_millis(700);

/// The parser's position within a key or an escape sequence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Ground,
    AfterCr,
    Escape,
    /// Escape was reported as a key. If `[` or `O` still follows, it began a sequence after all.
    LateEscape,
    /// After `ESC [` or `ESC O`. If `is_late`, a pause followed, and a new key may come next.
    AfterIntroducer {
        introducer: u8,
        is_late: bool,
    },
    /// Within a sequence's numeric parameters. Only the first two matter.
    Parameters {
        first: u8,
        second: Option<u8>,
    },
    /// Within a control string such as `ESC ]` or `ESC P`, which ends at BEL or `ESC \`.
    ControlString {
        is_empty: bool,
    },
    /// This many more bytes belong to the sequence, whatever they are.
    Skip(u8),
    Utf8 {
        bytes: [u8; 4],
        count: u8,
        has_alt: bool,
    },
}

/// Turns bytes into keys. An unknown sequence is ignored as a whole, since its last letter would
/// otherwise be a move. A pause ends any sequence, so an unfinished one cannot consume a later key.
#[derive(Debug, Default)]
pub struct KeyParser {
    state: State,
}

/// The next state, and the key that was completed, if any.
type Transition = (State, Option<Key>);

const IGNORED: Transition = (State::Ground, None);

fn key(key: Key) -> Transition {
    (State::Ground, Some(key))
}

impl KeyParser {
    /// Parses one byte. It yields two keys if it interrupts a UTF-8 sequence and is a key itself.
    pub fn push(&mut self, byte: u8) -> [Option<Key>; 2] {
        let is_broken = self.is_mid_character() && !(0x80..0xc0).contains(&byte);
        if is_broken {
            self.state = State::Ground;
        }
        let (state, key) = advance(self.state, byte);
        self.state = state;
        [is_broken.then_some(Key::Garbled), key]
    }

    /// Tells the parser that no byte has arrived for this long. That may complete the Escape key.
    pub fn pause(&mut self, idle: Duration) -> Option<Key> {
        if idle < ESCAPE_TIMEOUT {
            return None;
        }
        let key = (self.state == State::Escape).then_some(Key::Escape);
        self.state = match self.state {
            State::AfterCr | State::Utf8 { .. } => self.state,
            _ if idle >= SEQUENCE_TIMEOUT => State::Ground,
            State::ControlString { is_empty: true } | State::Skip(1) => State::Ground,
            State::Escape => State::LateEscape,
            State::AfterIntroducer { introducer, .. } => State::AfterIntroducer {
                introducer,
                is_late: true,
            },
            other => other,
        };
        key
    }

    /// The time after which [`pause`](Self::pause) would return a key, if it would at all.
    pub fn escape_timeout(&self) -> Option<Duration> {
        (self.state == State::Escape).then_some(ESCAPE_TIMEOUT)
    }

    /// Whether the bytes so far have begun an escape sequence and not ended it.
    pub fn is_mid_sequence(&self) -> bool {
        !matches!(
            self.state,
            State::Ground | State::AfterCr | State::Utf8 { .. }
        )
    }

    /// Whether the next byte is only the second half of an Enter.
    pub fn completes_enter(&self, byte: u8) -> bool {
        matches!((self.state, byte), (State::AfterCr, b'\n' | 0))
    }

    /// Whether the input so far ends inside a character.
    pub fn is_mid_character(&self) -> bool {
        matches!(self.state, State::Utf8 { .. })
    }
}

fn advance(state: State, byte: u8) -> Transition {
    match (state, byte) {
        (State::AfterCr, b'\n' | 0) | (State::ControlString { .. }, 0x07) => IGNORED,
        (State::Escape, 0x08 | 0x7f) => key(Key::EraseWord),
        // A control code ends any sequence, so a broken one can never block the keyboard.
        (_, ..0x20 | 0x7f) => control(byte),
        (State::Escape, _) => after_escape(byte),
        (State::LateEscape, b'[' | b'O') => (
            State::AfterIntroducer {
                introducer: byte,
                is_late: true,
            },
            None,
        ),
        (
            State::AfterIntroducer {
                is_late: false,
                introducer,
            },
            _,
        ) => after_introducer(introducer, byte),
        (State::AfterIntroducer { introducer, .. }, b'A'..=b'D' | b'F' | b'H' | b'0'..=b'9') => {
            after_introducer(introducer, byte)
        }
        (State::Parameters { first, second }, _) => parameters(first, second, byte),
        (State::ControlString { .. }, _) => (State::ControlString { is_empty: false }, None),
        (State::Skip(left @ 2..), _) => (State::Skip(left - 1), None),
        (State::Skip(_), _) => IGNORED,
        (
            State::Utf8 {
                bytes,
                count,
                has_alt,
            },
            _,
        ) => continue_character(bytes, count, has_alt, byte),
        (State::Ground | State::AfterCr | State::LateEscape | State::AfterIntroducer { .. }, _) => {
            begin_character(byte, false)
        }
    }
}

fn control(byte: u8) -> Transition {
    match byte {
        ESC => (State::Escape, None),
        b'\r' => (State::AfterCr, Some(Key::Enter)),
        b'\n' => key(Key::Enter),
        b'\t' => key(Key::Tab),
        0x01 => key(Key::Home),
        0x03 => key(Key::Interrupt),
        0x04 => key(Key::Quit),
        0x05 => key(Key::End),
        0x08 | 0x7f => key(Key::Erase),
        0x0b => key(Key::EraseToEnd),
        0x0c => key(Key::Redraw),
        0x15 => key(Key::EraseToStart),
        0x17 => key(Key::EraseWord),
        _ => IGNORED,
    }
}

/// Handles the byte after ESC. It is usually a letter with Alt, which is never a move.
fn after_escape(byte: u8) -> Transition {
    match byte {
        b'[' | b'O' => (
            State::AfterIntroducer {
                introducer: byte,
                is_late: false,
            },
            None,
        ),
        b']' | b'P' | b'X' | b'^' | b'_' => (State::ControlString { is_empty: true }, None),
        b'N' | b'(' | b')' | b'#' | b'%' => (State::Skip(1), None),
        b'b' => key(Key::WordLeft),
        b'f' => key(Key::WordRight),
        // Right after Escape, these two still open the command line and the help.
        b'/' | b'?' => key(Key::Char(byte.into())),
        0x80.. => begin_character(byte, true),
        _ => IGNORED,
    }
}

fn after_introducer(introducer: u8, byte: u8) -> Transition {
    match (introducer, byte) {
        (_, b'A') => key(Key::Up),
        (_, b'B') => key(Key::Down),
        (_, b'C') => key(Key::Right),
        (_, b'D') => key(Key::Left),
        // The Linux console's function keys, and a mouse report.
        (b'[', b'[') => (State::Skip(1), None),
        (b'[', b'M') => (State::Skip(3), None),
        // A keypad in application mode. Its digits and operators are their characters plus 0x40.
        (b'O', b'M') => key(Key::Enter),
        (b'O', b'j'..=b'y') => key(Key::Char((byte - 0x40).into())),
        _ => parameters(0, None, byte),
    }
}

fn parameters(first: u8, second: Option<u8>, byte: u8) -> Transition {
    let with_digit = |number: u8| number.saturating_mul(10).saturating_add(byte - b'0');
    let keep_reading = |first, second| (State::Parameters { first, second }, None);
    // The second parameter gives the modifiers: 3 is Alt, and 5 is Ctrl.
    match (byte, first, second) {
        (b'0'..=b'9', _, None) => keep_reading(with_digit(first), None),
        (b'0'..=b'9', _, Some(second)) => keep_reading(first, Some(with_digit(second))),
        (b';', _, None) => keep_reading(first, Some(0)),
        // rxvt ends shifted keys with `$`, which is not a standard final byte.
        (b'$', ..) => IGNORED,
        (..0x40 | 0x80.., ..) => keep_reading(first, second),
        (b'D', 1, Some(3 | 5)) => key(Key::WordLeft),
        (b'C', 1, Some(3 | 5)) => key(Key::WordRight),
        (b'H', 0, None) | (b'~', 1 | 7, None) => key(Key::Home),
        (b'F', 0, None) | (b'~', 4 | 8, None) => key(Key::End),
        (b'~', 3, None) => key(Key::Delete),
        (b'~', 5, None) => key(Key::PageUp),
        (b'~', 6, None) => key(Key::PageDown),
        (b'~', 200, None) => key(Key::PasteStart),
        (b'~', 201, None) => key(Key::PasteEnd),
        _ => IGNORED,
    }
}

fn begin_character(byte: u8, has_alt: bool) -> Transition {
    match byte {
        ..0x80 => key(Key::Char(byte.into())),
        0xc2..=0xf4 => (
            State::Utf8 {
                bytes: [byte, 0, 0, 0],
                count: 1,
                has_alt,
            },
            None,
        ),
        // The 8-bit form of `ESC [`.
        0x9b => (
            State::Parameters {
                first: 0,
                second: None,
            },
            Some(Key::Garbled),
        ),
        _ => key(Key::Garbled),
    }
}

fn continue_character(mut bytes: [u8; 4], count: u8, has_alt: bool, byte: u8) -> Transition {
    bytes[usize::from(count)] = byte;
    let count = count + 1;
    match std::str::from_utf8(&bytes[..usize::from(count)]).map(|text| text.chars().next()) {
        Ok(Some('\u{9b}')) => (
            State::Parameters {
                first: 0,
                second: None,
            },
            None,
        ),
        Ok(Some(letter)) if !letter.is_control() && !has_alt => key(Key::Char(letter)),
        Ok(_) => IGNORED,
        Err(error) if error.error_len().is_none() => (
            State::Utf8 {
                bytes,
                count,
                has_alt,
            },
            None,
        ),
        Err(_) => key(Key::Garbled),
    }
}

#[cfg(test)]
mod tests {
    use super::Key::*;
    use super::*;

    /// Parses reads that arrive `idle` milliseconds apart.
    fn keys(reads: &[&[u8]], idle: u64) -> Vec<Key> {
        let mut parser = KeyParser::default();
        let mut keys = Vec::new();
        for read in reads {
            keys.extend(read.iter().flat_map(|&byte| parser.push(byte)).flatten());
            keys.extend(parser.pause(Duration::from_millis(idle)));
        }
        keys
    }

    #[test]
    fn known_sequences_are_parsed_as_their_keys() {
        let table: &[(&[u8], &[Key])] = &[
            (b"\r\n\r\0\r\r\n\n\x1bOM", &[Enter; 6]),
            (
                b"\x7f\x08\x03\x04\x0c\t",
                &[Erase, Erase, Interrupt, Quit, Redraw, Tab],
            ),
            (
                b"\x15\x0b\x17\x1b\x7f",
                &[EraseToStart, EraseToEnd, EraseWord, EraseWord],
            ),
            (b"\x1b[D\x1bOD\x1b[6~D", &[Left, Left, PageDown, Char('D')]),
            (
                b"\x1b[A\x1b[B\x1b[C\x1b[3~\x1b[5~",
                &[Up, Down, Right, Delete, PageUp],
            ),
            (b"\x01\x1b[H\x1bOH\x1b[1~\x1b[7~", &[Home; 5]),
            (b"\x05\x1b[F\x1bOF\x1b[4~\x1b[8~", &[End; 5]),
            (
                b"\x1b[1;5D\x1bb\x1b[1;3C\x1bf",
                &[WordLeft, WordLeft, WordRight, WordRight],
            ),
            (
                b"\x1bOo\x1bOp\x1bOy\x1bOMw",
                &[Char('/'), Char('0'), Char('9'), Enter, Char('w')],
            ),
            (b"\x1b[200~a\x1b[201~", &[PasteStart, Char('a'), PasteEnd]),
            (b"\x1b\x1b[A\x1b/", &[Up, Char('/')]),
            (b"\x1b[12\rw", &[Enter, Char('w')]),
            ("é界🎲".as_bytes(), &[Char('é'), Char('界'), Char('🎲')]),
            (b"\xe7\x95\n", &[Garbled, Enter]),
            (b"\xed\xa0\xc0\x9bD", &[Garbled; 3]),
        ];
        for (bytes, expected) in table {
            assert_eq!(keys(&[bytes], 0), *expected, "{bytes:?}");
        }
    }

    const OTHER_SEQUENCES: &[&[u8]] = &[
        b"\x1b[1;2D",
        b"\x1b[24;80R",
        b"\x1b[?1;2c",
        b"\x1b[[A",
        b"\x1b[Masd",
        b"\x1b[<0;3;4M",
        b"\x1b[3$",
        b"\x1b[a",
        b"\x1bOS",
        b"\x1bd",
        b"\x1b(A",
        b"\x1b]11;rgb:dada/dada/dada\x07",
        b"\x1bP1$rwasd\x1b\\",
        b"\xc2\x9b2A",
        b"\x1b\xd1\x84",
        b"\x13",
        b"\x1b[97;5u",
    ];

    #[test]
    fn other_sequences_are_ignored_as_a_whole() {
        for sequence in OTHER_SEQUENCES {
            assert_eq!(keys(&[sequence, b"x"], 0), [Char('x')], "{sequence:?}");
        }
    }

    #[test]
    fn no_part_of_a_sequence_consumes_a_later_key() {
        for sequence in OTHER_SEQUENCES {
            for length in 1..=sequence.len() {
                let part = &sequence[..length];
                assert_eq!(
                    keys(&[part, b"a"], 1500).last(),
                    Some(&Char('a')),
                    "{part:?}"
                );
            }
        }
        for letter in b' '..=b'~' {
            let after_alt = keys(&[&[ESC, letter], b"a"], 100);
            assert_eq!(
                after_alt.last(),
                Some(&Char('a')),
                "Alt-{}",
                char::from(letter)
            );
        }
    }

    #[test]
    fn escape_is_a_key_and_a_slow_arrow_is_still_an_arrow() {
        assert_eq!(keys(&[b"\x1b", b"a"], 60), [Escape, Char('a')]);
        assert_eq!(keys(&[b"\x1b", b"[D"], 400), [Escape, Left]);
        assert_eq!(keys(&[b"\x1b[", b"D"], 400), [Left]);
        assert_eq!(keys(&[b"\x1b", b"[", b"D"], 20), [Left]);
    }
}
