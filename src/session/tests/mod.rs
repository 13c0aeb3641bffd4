//! Whole sessions on a hub, with a clock that is moved by hand.

mod costs;
mod limits;
mod races;
mod screens;
mod simulation;
mod timing;

use std::time::Duration;

use serde_json::Value;

use crate::rig::Rig;

const NO_LIMIT: &str = "[limits]\ninputs_per_second = 0\n";

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// A telnet client and its terminal.
struct Person {
    client: usize,
    terminal: vt100::Parser,
}

impl Person {
    fn new(rig: &mut Rig, name: &str, (columns, rows): (usize, usize)) -> Self {
        let client = rig.connect();
        rig.advance(ms(250));
        rig.receive(client, |_| ());
        let mut person = Self {
            client,
            terminal: crate::testing::terminal(columns, rows),
        };
        let size = [0xff, 0xfa, 31, 0, columns as u8, 0, rows as u8, 0xff, 0xf0];
        rig.send(
            client,
            &[
                b"\xff\xfd\x01\xff\xfd\x03\xff\xfa\x18\x00xterm\xff\xf0",
                &size[..],
            ]
            .concat(),
        );
        person.press(rig, &format!("/name {name}\r\r"));
        person
    }

    /// Returns the screen afterwards.
    fn press(&mut self, rig: &mut Rig, keys: &str) -> String {
        rig.send(self.client, keys.as_bytes());
        rig.receive(self.client, |bytes| self.terminal.process(bytes));
        let columns = self.terminal.screen().size().1.get();
        self.terminal
            .screen()
            .rows(0, columns)
            .map(|row| row.trim_end().to_owned() + "\n")
            .collect()
    }
}

#[derive(Clone, Copy)]
struct Bot(usize);

impl Bot {
    fn new(rig: &mut Rig, name: &str) -> Self {
        let bot = Self(rig.connect());
        bot.ask(rig, "/json");
        assert_eq!(bot.ask(rig, &format!("/name {name}"))["name"], name);
        bot
    }

    /// The one reply. Events that came with it are dropped.
    fn ask(self, rig: &mut Rig, line: &str) -> Value {
        rig.send(self.0, format!("{line}\n").as_bytes());
        let mut replies: Vec<_> = self
            .received(rig)
            .into_iter()
            .filter(|message| message["type"] != "event")
            .collect();
        assert_eq!(replies.len(), 1, "{line}: {replies:?}");
        replies.remove(0)
    }

    fn received(self, rig: &mut Rig) -> Vec<Value> {
        rig.receive(self.0, |bytes| {
            serde_json::Deserializer::from_slice(bytes)
                .into_iter()
                .map(Result::unwrap)
                .collect()
        })
    }

    fn event(self, rig: &mut Rig, name: &str) -> Option<Value> {
        self.received(rig)
            .into_iter()
            .find(|message| message["event"] == name)
    }
}

#[track_caller]
fn assert_shows(screen: &str, text: &str) {
    assert!(screen.contains(text), "no {text:?} in\n{screen}");
}
