//! Decodes bytes into telnet frames. The state has a fixed size, and decoding can resume at any
//! byte.

use std::io;

use tokio_util::bytes::{Buf, BytesMut};
use tokio_util::codec::Decoder;

use super::codes::{DONT, EC, EL, EOF, IAC, IP, SB, SE, TERMINAL_TYPE, WILL, WINDOW_SIZE};
use crate::door::contract::READ_BYTES;
use crate::term::TerminalKind;

/// RFC 1091 allows 40 characters in a terminal type, but the first few are enough to classify it.
const KEPT_BYTES: usize = 24;
const MAX_SUBNEGOTIATION_BYTES: u16 = 1024;

/// One piece of a telnet stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame {
    Data {
        byte: u8,
        /// Whether an LF follows in the same read, as it does when a terminal in cooked mode sends
        /// a line.
        before_lf: bool,
    },
    /// WILL, WONT, DO or DONT.
    Option {
        verb: u8,
        option: u8,
    },
    /// The window size as the client sent it, where 0 means unknown.
    Window {
        columns: u16,
        rows: u16,
    },
    Terminal(TerminalKind),
    /// Ctrl-C, from a client that sends lines.
    Interrupt,
    /// A subnegotiation is longer than any real one. The rest of it is skipped.
    Overlong,
    /// Input that was ignored. It is reported as a frame so that the rate limit counts it.
    Skipped {
        bytes: u16,
    },
}

impl Frame {
    /// About how many bytes it took, for the limits on input.
    pub fn bytes(self) -> u32 {
        match self {
            Self::Data { .. } => 1,
            Self::Skipped { bytes } => bytes.into(),
            _ => 8,
        }
    }
}

/// Where the decoder is: in data, after IAC, after a verb, in a subnegotiation, or after an IAC
/// in one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Data,
    Command,
    Verb(u8),
    Sub,
    SubCommand,
}

/// Splits a stream into [`Frame`]s. The frames are the same however the stream is divided into
/// reads.
#[derive(Debug, Default)]
pub struct TelnetDecoder {
    state: State,
    /// The start of the subnegotiation as it was sent: the option, then its bytes with 255s still doubled.
    sub: [u8; KEPT_BYTES],
    sub_length: u16,
}

impl TelnetDecoder {
    fn push(&mut self, byte: u8) -> Option<Frame> {
        let data = |byte| {
            Some(Frame::Data {
                byte,
                before_lf: false,
            })
        };
        let (state, frame) = match (self.state, byte) {
            (State::Data, IAC) => (State::Command, None),
            (State::Data, _) | (State::Command, IAC) => (State::Data, data(byte)),
            (State::Command | State::SubCommand, WILL..=DONT) => (State::Verb(byte), None),
            (State::Command, SB) => {
                self.sub_length = 0;
                (State::Sub, None)
            }
            (State::Command, IP) => (State::Data, Some(Frame::Interrupt)),
            (State::Command, EOF) => (State::Data, data(0x04)),
            (State::Command, EC) => (State::Data, data(0x08)),
            (State::Command, EL) => (State::Data, data(0x15)),
            (State::Command, _) => (State::Data, None),
            (State::Verb(verb), option) => (State::Data, Some(Frame::Option { verb, option })),
            (State::Sub, IAC) => (State::SubCommand, None),
            (State::Sub, _) => (State::Sub, self.keep(byte)),
            (State::SubCommand, SE) => (State::Data, self.subnegotiation()),
            // busybox does not double 255 in a window size, so this IAC may be the one before SE.
            (State::SubCommand, IAC) if self.kept().first() == Some(&WINDOW_SIZE) => {
                (State::SubCommand, self.keep(IAC))
            }
            (State::SubCommand, _) => (State::Sub, self.keep(IAC).or(self.keep(byte))),
        };
        self.state = state;
        frame
    }

    fn kept(&self) -> &[u8] {
        &self.sub[..KEPT_BYTES.min(self.sub_length.into())]
    }

    fn keep(&mut self, byte: u8) -> Option<Frame> {
        if let Some(slot) = self.sub.get_mut(usize::from(self.sub_length)) {
            *slot = byte;
        }
        self.sub_length = self.sub_length.saturating_add(1);
        (self.sub_length == MAX_SUBNEGOTIATION_BYTES).then_some(Frame::Overlong)
    }

    fn subnegotiation(&self) -> Option<Frame> {
        match self.kept() {
            [TERMINAL_TYPE, 0, name @ ..] => Some(Frame::Terminal(TerminalKind::named(name))),
            [WINDOW_SIZE, sent @ ..] => {
                let [a, b, c, d] = sent
                    .try_into()
                    .ok()
                    .or_else(|| undouble(sent).try_into().ok())?;
                Some(Frame::Window {
                    columns: u16::from_be_bytes([a, b]),
                    rows: u16::from_be_bytes([c, d]),
                })
            }
            _ => None,
        }
    }
}

fn undouble(mut sent: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    while let [IAC, byte @ IAC, rest @ ..] | [byte, rest @ ..] = sent {
        bytes.push(*byte);
        sent = rest;
    }
    bytes
}

impl Decoder for TelnetDecoder {
    type Item = Frame;
    type Error = io::Error;

    fn decode(&mut self, input: &mut BytesMut) -> io::Result<Option<Frame>> {
        if input.is_empty() {
            // This rewinds to the start of the same buffer, so that the next packet is read whole.
            input.reserve(READ_BYTES);
            return Ok(None);
        }
        let found = input
            .iter()
            .enumerate()
            .find_map(|(index, &byte)| Some((index + 1, self.push(byte)?)));
        let (used, mut frame) = found.unwrap_or((
            input.len(),
            Frame::Skipped {
                bytes: input.len() as u16,
            },
        ));
        input.advance(used);
        if let Frame::Data { before_lf, .. } = &mut frame {
            *before_lf = input.contains(&b'\n');
        }
        Ok(Some(frame))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn frames<'a>(reads: impl IntoIterator<Item = &'a [u8]>) -> Vec<Frame> {
        let (mut decoder, mut frames) = (TelnetDecoder::default(), Vec::new());
        for read in reads {
            let mut input = BytesMut::from(read);
            while let Some(frame) = decoder.decode(&mut input).unwrap() {
                match frame {
                    Frame::Skipped { .. } => {}
                    Frame::Data { byte, .. } => frames.push(data(byte)),
                    other => frames.push(other),
                }
            }
        }
        frames
    }

    fn data(byte: u8) -> Frame {
        Frame::Data {
            byte,
            before_lf: false,
        }
    }

    #[test]
    fn bytes_and_their_frames() {
        let window = |columns, rows| Some(Frame::Window { columns, rows });
        let table: &[(&[u8], Option<Frame>)] = &[
            (b"\xff\xff", Some(data(255))),
            (b"\xff\xf4", Some(Frame::Interrupt)),
            (b"\xff\xec", Some(data(4))),
            (b"\xff\xf1", None),
            (b"\xffw", None),
            (
                b"\xff\xfbw",
                Some(Frame::Option {
                    verb: WILL,
                    option: b'w',
                }),
            ),
            (b"\xff\xfa\x1f\x00\x50\x00\x18\xff\xf0", window(80, 24)),
            (b"\xff\xfa\x1f\x00\xff\xff\x00\x19\xff\xf0", window(255, 25)),
            (b"\xff\xfa\x1f\x00\xff\x00\x19\xff\xf0", window(255, 25)),
            (b"\xff\xfa\x1f\x00\x50\x00\xff\xff\xf0", window(80, 255)),
            (b"\xff\xfa\x1f\x00\x50\x00\xff\xff\xff\xf0", window(80, 255)),
            (
                b"\xff\xfa\x1f\x00\xff\xff\x00\xf0\xff\xf0",
                window(255, 240),
            ),
            (
                b"\xff\xfa\x1f\xff\xff\xff\xff\xff\xff\xff\xff\xff\xf0",
                window(65535, 65535),
            ),
            (b"\xff\xfa\x1f\x00\xff\xf0", None),
            (b"\xff\xfa\x1f\x00\x50\x00\xff\xf0", None),
            (
                b"\xff\xfa\x18\x00XTERM-256COLOR\xff\xf0",
                Some(Frame::Terminal(TerminalKind::Xterm)),
            ),
            (
                b"\xff\xfa\x18\x00screen\xff\xf0",
                Some(Frame::Terminal(TerminalKind::Screen)),
            ),
            (
                b"\xff\xfa\x18\x00VT100\xff\xf0",
                Some(Frame::Terminal(TerminalKind::Basic)),
            ),
            (
                b"\xff\xfa\x18\x00Mudlet\xff\xf0",
                Some(Frame::Terminal(TerminalKind::Dumb)),
            ),
            (b"\xff\xfa\x27wasd\xff\xff\xf0wasd\xff\xf0", None),
            (
                b"\xff\xfa\x27wasd\xff\xfd\x01",
                Some(Frame::Option {
                    verb: 253,
                    option: 1,
                }),
            ),
        ];
        for &(bytes, frame) in table {
            let expected: Vec<_> = frame.into_iter().chain([data(b'x')]).collect();
            assert_eq!(frames([bytes, b"x"]), expected, "{bytes:x?}");
        }
    }

    #[test]
    fn an_endless_subnegotiation_is_reported_once_and_yields_no_data() {
        assert_eq!(
            frames([b"\xff\xfa\x18", &[b'w'; 60_000][..], &[b'w'; 60_000][..]]),
            [Frame::Overlong]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn any_split_into_reads_gives_the_same_frames(
            reads in prop::collection::vec(prop::collection::vec(crate::testing::wire_byte(), 0..6), 0..30),
        ) {
            let (split, whole) = (frames(reads.iter().map(Vec::as_slice)), frames([&reads.concat()[..]]));

            prop_assert_eq!(split, whole);
        }
    }
}
