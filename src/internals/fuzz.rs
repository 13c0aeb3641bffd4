//! The fuzz targets. Each panics when something that must always hold does not.
#![expect(clippy::unwrap_used, reason = "a failure here is a finding")]

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::time::Duration;

use tokio_util::bytes::BytesMut;
use tokio_util::codec::Decoder;

use crate::door::telnet::{Frame, Negotiation, TelnetDecoder};
use crate::hub::hall::held::HELD_FOR;
use crate::rig::Rig;
use crate::term::{Editor, Key, KeyParser, MAX_LINE_BYTES};

const SETTINGS: &str = "[limits]\ninputs_per_second = 0\n[race]\ngoal = 16\nseconds = 3\nlobby_seconds = 1\ncountdown_seconds = 1";
const TELNET_REPLIES: &[u8] = b"\xff\xfd\x01\xff\xfd\x03";

/// Any split into reads gives the same frames, and negotiation answers no more than it is asked.
pub fn telnet(input: &[u8]) {
    let frames = |read_bytes: usize| {
        let (mut decoder, mut frames) = (TelnetDecoder::default(), Vec::new());
        for mut read in input.chunks(read_bytes).map(BytesMut::from) {
            frames.extend(
                std::iter::from_fn(|| decoder.decode(&mut read).unwrap()).filter_map(|frame| {
                    match frame {
                        Frame::Skipped { .. } => None,
                        Frame::Data { byte, .. } => Some(Frame::Data {
                            byte,
                            before_lf: false,
                        }),
                        other => Some(other),
                    }
                }),
            );
        }
        frames
    };
    let whole = frames(128);
    assert_eq!(whole, frames(1));
    let (mut negotiation, mut answers) = (Negotiation::default(), Vec::new());
    negotiation.offer(&mut Vec::new());
    for frame in whole {
        if let Frame::Option { verb, option } = frame {
            negotiation.receive(verb, option, &mut answers);
        }
    }
    assert!(answers.len() <= 2 * input.len() + 6);
}

/// Checks that no control character becomes text, no line outgrows its limit,
/// and Enter always resets the parser.
pub fn keys(input: &[u8]) {
    let (mut parser, mut editor) = (KeyParser::default(), Editor::default());
    let mut edited = Editor::default();
    for key in input
        .iter()
        .chain(b"\n")
        .flat_map(|&byte| parser.push(byte))
        .flatten()
    {
        assert!(!matches!(key, Key::Char(letter) if letter.is_control()));
        editor.push(key);
        let _ = edited.edit(key);
        assert!(edited.text().len() <= MAX_LINE_BYTES);
        assert!(edited.text().starts_with(edited.before_cursor()));
        assert!(editor.text().len() <= MAX_LINE_BYTES);
    }
    assert!(editor.is_empty());
    assert_eq!(parser.push(b'w'), [None, Some(Key::Char('w'))]);
}

/// Each line that a bot sends gets exactly one reply, and that is JSON.
pub fn commands(input: &[u8]) {
    with_rig(|rig| send_lines(rig, input));
}

fn send_lines(rig: &mut Rig, input: &[u8]) {
    let bot = rig.connect();
    rig.send(bot, b"/json\n");
    rig.receive(bot, |_| ());
    for line in String::from_utf8_lossy(input).split('\n') {
        let line: String = line.chars().filter(|letter| !letter.is_control()).collect();
        let leaves_json = ["screen", "plain"]
            .iter()
            .any(|word| line.to_lowercase().contains(word));
        if line.is_empty() || leaves_json || rig.has_ended(bot) {
            continue;
        }
        rig.send(bot, format!("{line}\n").as_bytes());
        let replies = rig.receive(bot, |bytes| {
            let lines = std::str::from_utf8(bytes).unwrap().lines();
            lines
                .filter(|line| {
                    serde_json::from_str::<serde_json::Value>(line).unwrap()["type"] != "event"
                })
                .count()
        });
        assert_eq!(replies, 1, "{line:?}");
    }
}

/// A telnet player, an nc player and a bot on one server. The byte 0x1c
/// switches to the next of them, and 0x1d lets time pass.
pub fn session(input: &[u8]) {
    with_rig(|rig| play_together(rig, input));
}

fn play_together(rig: &mut Rig, input: &[u8]) {
    let clients = [rig.connect(), rig.connect(), rig.connect()];
    rig.send(clients[2], b"/json\n/name cc\n");
    rig.advance(Duration::from_millis(300));
    rig.send(clients[0], &[TELNET_REPLIES, b"/name aa\r"].concat());
    rig.send(clients[1], b"/name bb\n");
    for (&client, bytes) in clients
        .iter()
        .cycle()
        .zip(input.split(|&byte| byte == 0x1c))
    {
        for (index, burst) in bytes.split(|&byte| byte == 0x1d).enumerate() {
            rig.advance(Duration::from_millis(if index > 0 { 600 } else { 0 }));
            rig.send(client, burst);
        }
    }
}

/// Runs one input on a reused hub, since starting and stopping a hub takes far
/// longer than most inputs. Afterwards it checks that nothing is left in the
/// hall once the clients have gone for good.
fn with_rig(run: impl FnOnce(&mut Rig)) {
    const RUNS_A_HUB: u32 = 1000;
    thread_local! {
        // Not dropped with the thread, since stopping a hub needs tokio's own thread-locals.
        static KEPT: Cell<Option<ManuallyDrop<(Rig, u32)>>> = const { Cell::new(None) };
    }
    let kept = KEPT
        .take()
        .map(ManuallyDrop::into_inner)
        .filter(|&(_, runs)| runs < RUNS_A_HUB);
    let (mut rig, runs) = kept.unwrap_or_else(|| (Rig::new(SETTINGS), 0));
    run(&mut rig);
    rig.drop_clients();
    rig.advance(HELD_FOR + Duration::from_secs(1));
    rig.save_all();
    let status = rig.hub.status();
    assert_eq!(
        (
            status.online,
            status.players_in_memory,
            status.races,
            status.unsaved
        ),
        (0, 0, 0, 0)
    );
    KEPT.set(Some(ManuallyDrop::new((rig, runs + 1))));
}
