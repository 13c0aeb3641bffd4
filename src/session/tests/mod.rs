//! Whole sessions on a hub, with a clock that is moved by hand.

mod contests;
mod costs;
mod daily;
mod dropped;
mod ghosts;
mod hosted;
mod interruptions;
mod lessons;
mod limits;
mod menu;
mod passwords;
mod past;
mod plain;
mod puzzles;
mod races;
mod screens;
mod seeing;
mod simulation;
mod talk;
mod timing;
mod typing;

use std::net::IpAddr;
use std::time::Duration;

use serde_json::Value;

use crate::rig::Rig;

const NO_LIMIT: &str = "[limits]\ninputs_per_second = 0\n";

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn window_report(columns: usize, rows: usize) -> Vec<u8> {
    let sides = [columns, rows]
        .map(|side| (side as u16).to_be_bytes())
        .concat();
    [b"\xff\xfa\x1f", &sides[..], b"\xff\xf0"].concat()
}

/// A telnet client and its terminal.
struct Person {
    client: usize,
    terminal: vt100::Parser,
}

impl Person {
    fn new(rig: &mut Rig, name: &str, size: (usize, usize)) -> Self {
        Self::from(rig, [127, 0, 0, 1].into(), name, size)
    }

    fn from(rig: &mut Rig, address: IpAddr, name: &str, (columns, rows): (usize, usize)) -> Self {
        let client = rig.connect_from(address);
        rig.advance(ms(250));
        rig.receive(client, |_| ());
        let mut person = Self {
            client,
            terminal: crate::testing::terminal(columns, rows),
        };
        let size = window_report(columns, rows);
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

    /// Presses a key after a second's quiet.
    fn pause_and_press(&mut self, rig: &mut Rig, keys: &str) -> String {
        rig.advance(ms(1000));
        self.press(rig, keys)
    }

    /// Presses each key by itself, at a typing's pace.
    fn type_slowly(&mut self, rig: &mut Rig, text: &str) -> String {
        for letter in text.chars() {
            self.press(rig, &letter.to_string());
            rig.advance(ms(150));
        }
        self.press(rig, "")
    }

    /// Presses Escape, and waits until that is known to be no arrow.
    fn escape(&mut self, rig: &mut Rig) -> String {
        self.press(rig, "\x1b");
        self.pause_and_press(rig, "")
    }

    fn resize(&mut self, rig: &mut Rig, (columns, rows): (usize, usize)) {
        self.press(rig, "");
        self.terminal = crate::testing::terminal(columns, rows);
        // So that the size changes even if it is the same, since the new terminal is blank.
        for size in [
            window_report(columns + 1, rows),
            window_report(columns, rows),
        ] {
            rig.advance(ms(100));
            rig.receive(self.client, |_| ());
            rig.send(self.client, &size);
        }
    }

    /// Plays until the screen says that the game is over.
    fn lose(&mut self, rig: &mut Rig) -> String {
        while !self.press(rig, "wasdwasdwasdwasd").contains("GAME OVER") {}
        self.pause_and_press(rig, "")
    }

    /// Lets the clock and the workers run until the screen shows `text`.
    fn wait_for(&mut self, rig: &mut Rig, text: &str) -> String {
        let deadline = std::time::Instant::now() + Duration::from_secs(60);
        loop {
            let screen = self.press(rig, "");
            if screen.contains(text) {
                return screen;
            }
            assert!(
                std::time::Instant::now() < deadline,
                "no {text:?} in\n{screen}"
            );
            std::thread::sleep(ms(20));
            rig.advance(ms(200));
        }
    }

    /// The number after `MOVES`.
    fn moves(&mut self, rig: &mut Rig) -> u32 {
        let screen = self.press(rig, "");
        let after = screen
            .split_once("MOVES")
            .unwrap_or_else(|| panic!("{screen}"))
            .1;
        after
            .split_whitespace()
            .next()
            .unwrap()
            .replace(',', "")
            .parse()
            .unwrap()
    }

    /// The row that has the cursor.
    fn prompt(&mut self, rig: &mut Rig, keys: &str) -> String {
        let screen = self.press(rig, keys);
        let row = self.terminal.screen().cursor_position().0;
        screen.lines().nth(row.into()).unwrap().trim().into()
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

    /// Plays the game in front to its end, and returns its last state.
    fn finish_game(self, rig: &mut Rig) -> Value {
        loop {
            let state = self.ask(rig, &"wasd".repeat(25));
            assert_eq!(state["type"], "state", "{state}");
            if state["over"] == true {
                return self.ask(rig, "/board");
            }
        }
    }

    /// The id of the player's latest finished game.
    fn last_id(self, rig: &mut Rig) -> String {
        text(&self.ask(rig, "/games")["games"][0]["id"]).into()
    }

    /// Asserts the error's code and that the game is as it was, and returns the message.
    #[track_caller]
    fn refused(self, rig: &mut Rig, line: &str, code: &str) -> String {
        let before = self.ask(rig, "/board");
        let reply = self.ask(rig, line);
        assert_eq!(reply["code"], code, "{line}: {reply}");
        assert_eq!(self.ask(rig, "/board"), before, "{line}");
        text(&reply["message"]).into()
    }
}

#[track_caller]
fn assert_shows(screen: &str, text: &str) {
    assert!(screen.contains(text), "no {text:?} in\n{screen}");
}

#[track_caller]
fn assert_lacks(screen: &str, text: &str) {
    assert!(!screen.contains(text), "{text:?} in\n{screen}");
}

/// A hall with one person in it, at 80x24.
fn alone() -> (Rig, Person) {
    let mut rig = Rig::new(NO_LIMIT);
    let ada = Person::new(&mut rig, "ada", (80, 24));
    (rig, ada)
}

#[track_caller]
fn text(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is no text"))
}

/// One field of each object in a list.
fn column(list: &Value, key: &str) -> Vec<Value> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|it| it[key].clone())
        .collect()
}
