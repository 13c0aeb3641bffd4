//! A `/json` client.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::Value;

use super::server::{Deadline, Server};

pub struct Bot {
    pub stream: BufReader<TcpStream>,
    pub hello: Value,
    /// Those that came before the last reply, and have not been asked for.
    pub events: VecDeque<Value>,
}

impl Server {
    pub fn bot(&self) -> Bot {
        Bot::over(self.connect())
    }

    pub fn bot_named(&self, name: &str) -> Bot {
        let mut bot = self.bot();
        bot.hello = bot.ok(&format!("/name {name}"));
        bot
    }

    pub fn account(&self, name: &str) -> Bot {
        let mut bot = self.bot();
        bot.hello = bot.ok(&format!("/register {name} {name}-secret"));
        bot
    }

    pub fn resume(&self, code: &str) -> Bot {
        let mut bot = self.bot();
        bot.hello = bot.ok(&format!("/resume {code}"));
        bot
    }
}

impl Bot {
    pub fn over(stream: TcpStream) -> Self {
        let mut bot = Self {
            stream: BufReader::new(stream),
            hello: Value::Null,
            events: VecDeque::new(),
        };
        bot.hello = bot.ok("/json");
        bot
    }

    pub fn code(&self) -> String {
        self.hello["code"].as_str().unwrap().into()
    }

    /// `None` once the connection has ended.
    fn read(&mut self) -> Option<Value> {
        let deadline = Deadline::start();
        loop {
            deadline.check("a line of JSON comes");
            let mut line = Vec::new();
            self.stream
                .read_until(b'\n', &mut line)
                .ok()
                .filter(|_| line.ends_with(b"\n"))?;
            if line.starts_with(b"{") {
                return Some(serde_json::from_slice(&line).unwrap());
            }
        }
    }

    pub fn try_ask(&mut self, line: &str) -> Option<Value> {
        self.stream
            .get_mut()
            .write_all(format!("{line}\n").as_bytes())
            .ok()?;
        let deadline = Deadline::start();
        loop {
            deadline.check("the reply comes");
            match self.read()? {
                event if event["type"] == "event" => self.events.push_back(event),
                reply => return Some(reply),
            }
        }
    }

    #[track_caller]
    pub fn ok(&mut self, line: &str) -> Value {
        let reply = self.try_ask(line).unwrap();
        assert_ne!(reply["type"], "error", "{line}: {reply}");
        reply
    }

    /// Asserts the error's code, and returns its message.
    #[track_caller]
    pub fn refused(&mut self, line: &str, code: &str) -> String {
        let reply = self.try_ask(line).unwrap();
        assert_eq!(reply["code"], code, "{line}: {reply}");
        reply["message"].as_str().unwrap().into()
    }

    /// The next event of this name. Those before it are dropped.
    #[track_caller]
    pub fn event(&mut self, name: &str) -> Value {
        let deadline = Deadline::start();
        loop {
            deadline.check(name);
            let event = self
                .events
                .pop_front()
                .or_else(|| self.read())
                .unwrap_or_else(|| panic!("no {name} came"));
            if event["event"] == name {
                return event;
            }
        }
    }

    /// Plays until the game has a score.
    pub fn score_some(&mut self) -> Value {
        self.repeat_until("wasdwasd", |state| state["score"] != 0)
    }

    pub fn play_to_the_end(&mut self) -> Value {
        self.repeat_until(&"wasd".repeat(25), |state| state["over"] == true);
        self.ok("/board")
    }

    /// Sends a line again and again, and returns the first reply that is `wanted`.
    pub fn repeat_until(&mut self, line: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        let deadline = Deadline::start();
        let replies = std::iter::repeat_with(|| self.ok(line));
        replies
            .inspect(|_| deadline.check("the wanted reply comes"))
            .find(wanted)
            .unwrap()
    }
}
