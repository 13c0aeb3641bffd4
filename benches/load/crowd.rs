//! Thousands of clients on one thread: telnet players or browsers who press keys at a steady pace,
//! or bots that never pause.

use std::io::{Read, Write};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use mio::net::TcpStream;
use mio::{Events, Interest, Poll, Token};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

/// What the clients of a crowd are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Telnet { columns: u8, rows: u8 },
    Bots,
    Browsers,
}

impl Kind {
    pub const USUAL: Self = Self::Telnet {
        columns: 80,
        rows: 24,
    };
    pub const LARGE: Self = Self::Telnet {
        columns: 160,
        rows: 48,
    };

    /// What a client sends before it has heard anything.
    fn opening(self) -> &'static [u8] {
        match self {
            Self::Telnet { .. } => b"",
            Self::Bots => b"/json\n",
            Self::Browsers => {
                b"GET /ws HTTP/1.1\r\nHost: hall\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
            Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
            }
        }
    }

    /// The bytes that send these keys.
    fn wrap(self, keys: &[u8]) -> Vec<u8> {
        match self {
            Self::Telnet { .. } => keys.into(),
            Self::Bots => [keys, b"\n"].concat(),
            // One short text frame, whose mask is all zeros.
            Self::Browsers => [&[0x81, 0x80 | keys.len() as u8, 0, 0, 0, 0], keys].concat(),
        }
    }

    fn shows_the_end(self, bytes: &[u8]) -> bool {
        match self {
            Self::Telnet { .. } => shows_the_end(bytes),
            Self::Bots | Self::Browsers => contains(bytes, b"\"over\":true"),
        }
    }

    fn answers_a_key(self, bytes: &[u8]) -> bool {
        match self {
            Self::Telnet { .. } => answers_a_key(bytes),
            Self::Bots => true,
            Self::Browsers => contains(bytes, b"\"moved\""),
        }
    }
}

/// DO ECHO, DO SGA, WILL NAWS with the size, and WILL TTYPE.
fn telnet_replies(columns: u8, rows: u8) -> Vec<u8> {
    let opening = b"\xff\xfd\x01\xff\xfd\x03\xff\xfb\x1f\xff\xfa\x1f";
    [opening, &[0, columns, 0, rows][..], b"\xff\xf0\xff\xfb\x18"].concat()
}

/// It is sent once it is asked for.
const TERMINAL_TYPE: &[u8] = b"\xff\xfa\x18\x00xterm-256color\xff\xf0";
const GIVE_UP_AFTER: Duration = Duration::from_secs(60);

struct Client {
    stream: TcpStream,
    greeted: bool,
    over: bool,
    last_key: u8,
    pressed_at: Option<Instant>,
}

#[derive(Default)]
pub struct Tally {
    pub keys: u64,
    pub bytes: u64,
    pub waits: Vec<Duration>,
}

impl Tally {
    /// Keys that got no frame count as the slowest.
    pub fn percentile(&mut self, percent: f64) -> Duration {
        self.waits.sort();
        self.waits
            .get((self.keys as f64 * percent / 100.0) as usize)
            .copied()
            .unwrap_or(Duration::MAX)
    }
}

pub struct Crowd {
    poll: Poll,
    events: Events,
    clients: Vec<Client>,
    kind: Kind,
    rng: SmallRng,
    tally: Tally,
    /// The clients heard from in the last `listen`.
    answered: Vec<usize>,
}

/// A frame that only brings talk or ranks answers no key. It starts with the terminal's own colours.
pub fn answers_a_key(frame: &[u8]) -> bool {
    contains(frame, b"48;5;") || contains(frame, b"\x1b[1m")
}

/// The card's heading may be drawn in large letters, or in parts. The key under it is always text.
pub fn shows_the_end(frame: &[u8]) -> bool {
    contains(frame, b"GAME OVER") || contains(frame, b"review")
}

pub fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

impl Crowd {
    /// Returns once every client has been greeted.
    pub fn connect(address: SocketAddr, count: usize, kind: Kind) -> Self {
        let (poll, events, rng) = (
            Poll::new().unwrap(),
            Events::with_capacity(1024),
            SmallRng::seed_from_u64(1),
        );
        let mut crowd = Self {
            poll,
            events,
            clients: Vec::new(),
            kind,
            rng,
            tally: Tally::default(),
            answered: Vec::new(),
        };
        for index in 0..count {
            let mut stream = std::net::TcpStream::connect(address).unwrap();
            stream
                .set_nodelay(true)
                .and_then(|()| stream.set_nonblocking(true))
                .unwrap();
            stream.write_all(kind.opening()).unwrap();
            let mut stream = TcpStream::from_std(stream);
            crowd
                .poll
                .registry()
                .register(&mut stream, Token(index), Interest::READABLE)
                .unwrap();
            crowd.clients.push(Client {
                stream,
                greeted: false,
                over: false,
                last_key: 0,
                pressed_at: None,
            });
            crowd.listen(Duration::ZERO);
        }
        let deadline = Instant::now() + GIVE_UP_AFTER;
        while crowd.clients.iter().any(|client| !client.greeted) {
            assert!(Instant::now() < deadline, "not everyone was greeted");
            crowd.rest(Duration::from_millis(10));
        }
        crowd
    }

    fn listen(&mut self, timeout: Duration) {
        let _ = self.poll.poll(&mut self.events, Some(timeout));
        self.answered.clear();
        let mut buffer = [0; 16 << 10];
        for event in &self.events {
            let client = &mut self.clients[event.token().0];
            while let Ok(count @ 1..) = client.stream.read(&mut buffer) {
                let (bytes, now) = (&buffer[..count], Instant::now());
                if !std::mem::replace(&mut client.greeted, true)
                    && let Kind::Telnet { columns, rows } = self.kind
                {
                    client
                        .stream
                        .write_all(&telnet_replies(columns, rows))
                        .unwrap();
                } else if contains(&bytes[..count.min(32)], b"\xff\xfa\x18\x01") {
                    client.stream.write_all(TERMINAL_TYPE).unwrap();
                }
                client.over |= self.kind.shows_the_end(bytes);
                let answers = self.kind.answers_a_key(bytes);
                self.tally
                    .waits
                    .extend(client.pressed_at.take_if(|_| answers).map(|at| now - at));
                self.tally.bytes += count as u64;
                self.answered.push(event.token().0);
                if count < buffer.len() {
                    break;
                }
            }
        }
    }

    /// Reads whatever comes for this long.
    pub fn rest(&mut self, span: Duration) {
        let end = Instant::now() + span;
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            self.listen(left);
        }
    }

    pub fn send(&mut self, client: usize, bytes: &[u8]) {
        self.clients[client].stream.write_all(bytes).unwrap();
        self.listen(Duration::ZERO);
    }

    /// Any move but the last one again, which could change nothing on the screen; or a new game.
    fn next_key(&mut self, client: usize) -> u8 {
        let client = &mut self.clients[client];
        client.last_key = (client.last_key + self.rng.random_range(1..4)) % 4;
        if std::mem::take(&mut client.over) {
            b'n'
        } else {
            b"wasd"[usize::from(client.last_key)]
        }
    }

    /// Gives each client so many moves, all at once.
    pub fn fast_forward(&mut self, moves: std::ops::RangeInclusive<usize>) {
        for client in 0..self.clients.len() {
            let keys: Vec<u8> = (0..self.rng.random_range(moves.clone()))
                .map(|_| self.next_key(client))
                .collect();
            if !keys.is_empty() {
                self.send(client, &self.kind.wrap(&keys));
            }
        }
    }

    fn press(&mut self, client: usize) {
        let line = self.kind.wrap(&[self.next_key(client)]);
        let client = &mut self.clients[client];
        client.pressed_at = Some(Instant::now());
        client.stream.write_all(&line).unwrap();
        self.tally.keys += 1;
    }

    /// Each client presses a key a second, evenly spread, to the millisecond that epoll can wait.
    pub fn play(&mut self, seconds: u32) -> Tally {
        self.tally = Tally::default();
        let (start, count) = (Instant::now(), self.clients.len() as u32);
        for key in 0..seconds * count {
            let due = start + Duration::from_secs(1) * key / count;
            self.rest(due.saturating_duration_since(Instant::now()));
            self.press((key % count) as usize);
            if key % 32 == 0 {
                self.listen(Duration::ZERO);
            }
        }
        self.rest(Duration::from_millis(200));
        std::mem::take(&mut self.tally)
    }

    /// Each client sends its next move as soon as it has an answer.
    pub fn saturate(&mut self, span: Duration) -> Tally {
        self.tally = Tally::default();
        let (end, mut ready) = (
            Instant::now() + span,
            (0..self.clients.len()).collect::<Vec<_>>(),
        );
        while Instant::now() < end {
            ready.drain(..).for_each(|client| self.press(client));
            self.listen(Duration::from_millis(10));
            ready.append(&mut self.answered);
        }
        std::mem::take(&mut self.tally)
    }
}
