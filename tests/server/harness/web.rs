//! A client of the web door: plain requests, and a WebSocket.

use std::collections::VecDeque;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use serde_json::Value;
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

use super::server::{Deadline, Server, connect_from};

pub struct Response {
    pub status: u16,
    pub head: String,
    pub bytes: Vec<u8>,
}

impl Response {
    /// Sends `request` as it is, and reads until the connection ends.
    pub fn to(mut stream: impl Read + Write, request: &str) -> Self {
        let mut bytes = Vec::new();
        // A refusal may come before all is written.
        let _ = stream.write_all(request.as_bytes());
        let _ = stream.read_to_end(&mut bytes);
        let end = bytes.windows(4).position(|it| it == b"\r\n\r\n").unwrap();
        let head = String::from_utf8(bytes[..end].into()).unwrap();
        Self {
            status: head[9..12].parse().unwrap(),
            head,
            bytes: bytes.split_off(end + 4),
        }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        let mut fields = self.head.lines().filter_map(|line| line.split_once(": "));
        fields
            .find(|field| field.0.eq_ignore_ascii_case(name))
            .map(|field| field.1)
    }

    /// The first cookie that it sets, as that is sent back.
    pub fn cookie(&self) -> String {
        self.header("set-cookie")
            .unwrap()
            .split(';')
            .next()
            .unwrap()
            .into()
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.bytes).unwrap()
    }
}

/// What a page is to the server.
pub struct Tab {
    pub socket: WebSocket<TcpStream>,
    /// As it is sent back: `NAME=SECRET`. It is empty if none was set.
    pub cookie: String,
    pub hello: Value,
    /// Those that came before the last reply, and have not been asked for.
    pub events: VecDeque<Value>,
}

impl Server {
    pub fn web_address(&self) -> SocketAddr {
        self.logged_after("web on ").parse().unwrap()
    }

    pub fn connect_to_web(&self) -> TcpStream {
        connect_from([127, 0, 0, 1], self.web_address())
    }

    pub fn get(&self, path: &str) -> Response {
        self.request(&format!("GET {path}"), &[])
    }

    /// `line` is the method and the path.
    pub fn request(&self, line: &str, headers: &[(&str, &str)]) -> Response {
        let headers: String = headers
            .iter()
            .map(|(name, value)| format!("{name}: {value}\r\n"))
            .collect();
        let request =
            format!("{line} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{headers}\r\n");
        Response::to(self.connect_to_web(), &request)
    }

    /// A browser that has not been here.
    pub fn tab(&self) -> Tab {
        self.open_socket("/ws", &[]).unwrap()
    }

    pub fn tab_with(&self, cookie: &str) -> Tab {
        self.open_socket("/ws", &[("cookie", cookie)]).unwrap()
    }

    /// Fetches a tab's new cookie, as the page does when it is sent a ticket.
    pub fn fetch_cookie(&self, tab: &mut Tab) {
        let ticket = tab.event("cookie")["ticket"].take();
        let headers = [
            ("tilehall-ticket", ticket.as_str().unwrap()),
            ("cookie", &tab.cookie),
        ];
        tab.cookie = self.request("POST /cookie", &headers).cookie();
    }

    /// The error is the status of the refusal.
    pub fn open_socket(&self, path: &str, headers: &[(&'static str, &str)]) -> Result<Tab, u16> {
        let mut request = format!("ws://localhost{path}")
            .into_client_request()
            .unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        let (socket, response) = match tungstenite::client(request, self.connect_to_web()) {
            Ok(opened) => opened,
            Err(tungstenite::HandshakeError::Failure(tungstenite::Error::Http(response))) => {
                return Err(response.status().as_u16());
            }
            Err(error) => panic!("{error}"),
        };
        let cookie = response
            .headers()
            .get("set-cookie")
            .map_or("", |it| it.to_str().unwrap());
        let mut tab = Tab {
            socket,
            cookie: cookie.split(';').next().unwrap().into(),
            hello: Value::Null,
            events: VecDeque::new(),
        };
        tab.hello = tab.read().unwrap();
        Ok(tab)
    }
}

impl Tab {
    /// The error is the code with which the server has closed.
    pub fn read(&mut self) -> Result<Value, u16> {
        loop {
            match self.socket.read() {
                Ok(Message::Text(text)) => return Ok(serde_json::from_str(&text).unwrap()),
                Ok(Message::Close(frame)) => return Err(frame.unwrap().code.into()),
                Ok(_) => {}
                Err(_) => return Err(1006),
            }
        }
    }

    pub fn try_ask(&mut self, line: &str) -> Option<Value> {
        self.socket.send(Message::text(line)).ok()?;
        let deadline = Deadline::start();
        loop {
            deadline.check("the reply comes");
            match self.read().ok()? {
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

    #[track_caller]
    pub fn refused(&mut self, line: &str, code: &str) {
        let reply = self.try_ask(line).unwrap();
        assert_eq!(reply["code"], code, "{line}: {reply}");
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
                .unwrap_or_else(|| self.read().unwrap());
            if event["event"] == name {
                return event;
            }
        }
    }

    /// Reads up to the server's closing frame, and returns its code.
    pub fn closing_code(&mut self) -> u16 {
        let deadline = Deadline::start();
        std::iter::repeat_with(|| self.read())
            .inspect(|_| deadline.check("the socket is closed"))
            .find_map(Result::err)
            .unwrap()
    }

    pub fn play_to_the_end(&mut self) -> Value {
        let deadline = Deadline::start();
        std::iter::repeat_with(|| self.ok(&"wasd".repeat(25)))
            .inspect(|_| deadline.check("the game is over"))
            .find(|state| state["over"] == true)
            .unwrap()
    }
}
