//! Bytes into keys: line endings, escape sequences and UTF-8, resumable at any byte.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// An arrow key is its arrow, `↑ ← ↓ →`, so that it can sit in a line as a cooked terminal sends it.
    Char(char),
    Enter,
    Erase,
    /// Ctrl-U.
    EraseLine,
    /// Ctrl-L.
    Redraw,
    /// Ctrl-C or Ctrl-D.
    Quit,
    /// Bytes that are not UTF-8.
    Garbled,
}

impl Key {
    /// Up, left, down, right.
    pub const ARROWS: [char; 4] = ['↑', '←', '↓', '→'];

    pub fn is_arrow(self) -> bool {
        matches!(self, Self::Char(letter) if Self::ARROWS.contains(&letter))
    }
}

#[derive(Clone, Copy, Debug, Default)]
enum State {
    #[default]
    Ground,
    AfterCr,
    Escape,
    /// `ESC [` or `ESC O`, with nothing after it yet.
    Introducer,
    Parameters,
    /// `ESC ]`, `ESC P` and their kin, which run to BEL or `ESC \`.
    String,
    /// This many more bytes belong to the sequence, whatever they are.
    Skip(u8),
    Utf8 {
        bytes: [u8; 4],
        have: u8,
    },
}

#[derive(Debug, Default)]
pub struct KeyParser {
    state: State,
}

const ESC: u8 = 0x1b;

impl KeyParser {
    /// A byte gives two keys when it breaks off a UTF-8 sequence and is a key itself.
    pub fn push(&mut self, byte: u8) -> [Option<Key>; 2] {
        let broken = matches!(self.state, State::Utf8 { .. }) && !(0x80..0xc0).contains(&byte);
        if broken {
            self.state = State::Ground;
        }
        let (state, key) = advance(self.state, byte);
        self.state = state;
        [broken.then_some(Key::Garbled), key]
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

fn advance(state: State, byte: u8) -> (State, Option<Key>) {
    use State::*;
    let key = |key| (Ground, Some(key));
    match (state, byte) {
        (AfterCr, b'\n' | 0) | (String, 0x07) => (Ground, None),
        // A control code ends any sequence, so a broken one can never hold the keyboard.
        (_, ESC) => (Escape, None),
        (_, b'\r') => (AfterCr, Some(Key::Enter)),
        (_, b'\n') => key(Key::Enter),
        (_, 0x03 | 0x04) => key(Key::Quit),
        (_, 0x08 | 0x7f) => key(Key::Erase),
        (_, 0x0c) => key(Key::Redraw),
        (_, 0x15) => key(Key::EraseLine),
        (Ground | AfterCr, b'\t') => key(Key::Char(' ')),
        (AfterCr, ..0x20) => (Ground, None),
        (_, ..0x20) => (state, None),

        (Escape, b'[' | b'O') => (Introducer, None),
        (Escape, b']' | b'P' | b'X' | b'^' | b'_') => (String, None),
        (Escape, b'N' | b'(' | b')' | b'#' | b'%') => (Skip(1), None),
        // After a lone Escape these two still open the command line and the help. Neither is ever a move.
        (Escape, b'/' | b'?') => key(Key::Char(byte.into())),
        (Introducer, b'A') => key(Key::Char(Key::ARROWS[0])),
        (Introducer, b'D') => key(Key::Char(Key::ARROWS[1])),
        (Introducer, b'B') => key(Key::Char(Key::ARROWS[2])),
        (Introducer, b'C') => key(Key::Char(Key::ARROWS[3])),
        // The Linux console's function keys, and a mouse report.
        (Introducer, b'[') => (Skip(1), None),
        (Introducer, b'M') => (Skip(3), None),
        // rxvt ends shifted keys with `$`, which is no final byte.
        (Parameters, b'$') => (Ground, None),
        (Introducer | Parameters, ..0x40 | 0x80..) => (Parameters, None),
        (String, _) => (String, None),
        (Skip(left @ 2..), _) => (Skip(left - 1), None),
        (Escape, ..0x80) | (Introducer | Parameters | Skip(_), _) => (Ground, None),

        (Utf8 { mut bytes, have }, _) => {
            bytes[usize::from(have)] = byte;
            match std::str::from_utf8(&bytes[..=usize::from(have)]).map(|text| text.chars().next())
            {
                Ok(Some('\u{9b}')) => (Parameters, None),
                Ok(letter) => (
                    Ground,
                    letter.filter(|letter| !letter.is_control()).map(Key::Char),
                ),
                Err(error) if error.error_len().is_none() => (
                    Utf8 {
                        bytes,
                        have: have + 1,
                    },
                    None,
                ),
                Err(_) => key(Key::Garbled),
            }
        }
        (_, ..0x80) => key(Key::Char(byte.into())),
        (_, 0xc2..=0xf4) => (
            Utf8 {
                bytes: [byte, 0, 0, 0],
                have: 1,
            },
            None,
        ),
        // The 8-bit form of `ESC [`.
        (_, 0x9b) => (Parameters, Some(Key::Garbled)),
        _ => key(Key::Garbled),
    }
}

#[cfg(test)]
mod tests {
    use super::Key::*;
    use super::*;

    fn keys(bytes: &[u8]) -> Vec<Key> {
        let mut parser = KeyParser::default();
        bytes
            .iter()
            .flat_map(|&byte| parser.push(byte))
            .flatten()
            .collect()
    }

    #[test]
    fn bytes_and_their_keys() {
        let table: &[(&[u8], &[Key])] = &[
            (b"\r\n\r\0\r\r\n\n", &[Enter; 5]),
            (
                b"\x7f\x08\x03\x04\x0c\x15",
                &[Erase, Erase, Quit, Quit, Redraw, EraseLine],
            ),
            (b"\x1b[D\x1bOD\x1b[6~D", &[Char('←'), Char('←'), Char('D')]),
            (b"\x1b[A\x1b[B\x1b[C", &[Char('↑'), Char('↓'), Char('→')]),
            (b"\x1b\x1b[A\x1b/", &[Char('↑'), Char('/')]),
            (b"\x1b[12\rw", &[Enter, Char('w')]),
            ("é界🎲".as_bytes(), &[Char('é'), Char('界'), Char('🎲')]),
            (b"\xe7\x95\n", &[Garbled, Enter]),
            (b"\xed\xa0\xc0\x9bD", &[Garbled; 3]),
        ];
        for (bytes, expected) in table {
            assert_eq!(keys(bytes), *expected, "{bytes:?}");
        }
    }

    #[test]
    fn other_sequences_are_swallowed_whole() {
        let sequences: &[&[u8]] = &[
            b"\x1b[1;5D",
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
        ];
        for sequence in sequences {
            assert_eq!(
                keys(&[sequence, &b"x"[..]].concat()),
                [Char('x')],
                "{sequence:?}"
            );
        }
    }
}
