//! Thousands of clients on one thread: telnet players or browsers who press keys at a steady pace,
//! or bots that never pause.

use std::io::{Read, Write};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use mio::net::TcpStream;
use mio::{Events, Interest, Poll, Token};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::tls;

/// The kind of client that a crowd consists of.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Kind {
    /// Telnet in an xterm of 80x24.
    Telnet,
    /// Telnet in an xterm of 160x48.
    LargeTelnet,
    /// A program that reads JSON lines.
    Bot,
    /// The web page's WebSocket.
    Browser,
    /// The same over TLS.
    SecureBrowser,
}

impl Kind {
    /// The columns and rows of a telnet client's window.
    fn window_size(self) -> Option<(u8, u8)> {
        match self {
            Self::Telnet => Some((80, 24)),
            Self::LargeTelnet => Some((160, 48)),
            Self::Bot | Self::Browser | Self::SecureBrowser => None,
        }
    }

    /// What a client sends as soon as it has connected.
    fn first_bytes(self) -> &'static [u8] {
        match self {
            Self::Telnet | Self::LargeTelnet => b"",
            Self::Bot => b"/json\n",
            Self::Browser | Self::SecureBrowser => {
                b"GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
            Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
            }
        }
    }

    /// The bytes that send these keys.
    fn encode(self, keys: &[u8]) -> Vec<u8> {
        match self {
            Self::Telnet | Self::LargeTelnet => keys.into(),
            Self::Bot => [keys, b"\n"].concat(),
            // One short text frame, whose mask is all zeros.
            Self::Browser | Self::SecureBrowser => {
                [&[0x81, 0x80 | keys.len() as u8, 0, 0, 0, 0], keys].concat()
            }
        }
    }

    fn shows_game_over(self, bytes: &[u8]) -> bool {
        match self {
            Self::Telnet | Self::LargeTelnet => shows_game_over(bytes),
            Self::Bot | Self::Browser | Self::SecureBrowser => contains(bytes, b"\"over\":true"),
        }
    }

    fn answers_a_key(self, bytes: &[u8]) -> bool {
        match self {
            Self::Telnet | Self::LargeTelnet => answers_a_key(bytes),
            Self::Bot => true,
            Self::Browser | Self::SecureBrowser => contains(bytes, b"\"moved\""),
        }
    }
}

/// The telnet replies DO ECHO, DO SGA, WILL NAWS with the size, and WILL TTYPE.
fn telnet_replies(columns: u8, rows: u8) -> Vec<u8> {
    let options = b"\xff\xfd\x01\xff\xfd\x03\xff\xfb\x1f\xff\xfa\x1f";
    [options, &[0, columns, 0, rows][..], b"\xff\xf0\xff\xfb\x18"].concat()
}

/// The reply to the server's request for the terminal type.
const TERMINAL_TYPE: &[u8] = b"\xff\xfa\x18\x00xterm-256color\xff\xf0";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(60);
/// How long a crowd waits for the answers to its last keys.
const LAST_ANSWERS: Duration = Duration::from_millis(200);

/// Where the server's certificate is left for the process of its crowd.
pub const CERTIFICATE_FILE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/load.pem");

trait Stream: Read + Write + Send {}
impl<S: Read + Write + Send> Stream for S {}

struct Client {
    stream: Box<dyn Stream>,
    greeted: bool,
    is_game_over: bool,
    last_key: u8,
    pressed_at: Option<Instant>,
}

/// The keys that clients pressed, and what they received.
#[derive(Default, Serialize, Deserialize)]
pub struct KeyStats {
    pub keys: u64,
    pub bytes: u64,
    /// For each key that was answered, the time until its frame arrived.
    pub latencies: Vec<Duration>,
}

impl KeyStats {
    pub fn add(&mut self, other: Self) {
        self.keys += other.keys;
        self.bytes += other.bytes;
        self.latencies.extend(other.latencies);
    }

    pub fn per_key(&self, total: Duration) -> Duration {
        total.div_f64(self.keys as f64)
    }

    pub fn latency_summary(&mut self) -> String {
        [50.0, 99.0, 99.9]
            .map(|percent| format!("p{percent} {:.2?}", self.percentile(percent)))
            .join(", ")
    }

    /// Keys that got no frame count as the slowest.
    fn percentile(&mut self, percent: f64) -> Duration {
        self.latencies.sort();
        self.latencies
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
    stats: KeyStats,
    /// The clients that received something in the last `read_once`.
    answered: Vec<usize>,
}

/// Whether a frame may be the answer to a key, because it sets a background colour or bold text.
/// A frame that only adds a line of chat does neither.
pub fn answers_a_key(frame: &[u8]) -> bool {
    contains(frame, b"48;5;") || contains(frame, b"\x1b[1m")
}

/// Whether a frame shows the game-over card. Its heading may arrive in pieces, so this also looks
/// for the "review" hint under it.
pub fn shows_game_over(frame: &[u8]) -> bool {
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
            stats: KeyStats::default(),
            answered: Vec::new(),
        };
        let is_secure = matches!(kind, Kind::SecureBrowser);
        let trust =
            is_secure.then(|| tls::trusting(&std::fs::read_to_string(CERTIFICATE_FILE).unwrap()));
        for index in 0..count {
            let socket = std::net::TcpStream::connect(address).unwrap();
            socket.set_nodelay(true).unwrap();
            let secure = trust.clone().map(|trust| {
                tls::handshake(socket.try_clone().unwrap(), tls::DOMAIN, trust)
                    .unwrap()
                    .conn
            });
            socket.set_nonblocking(true).unwrap();
            let mut socket = TcpStream::from_std(socket);
            crowd
                .poll
                .registry()
                .register(&mut socket, Token(index), Interest::READABLE)
                .unwrap();
            let mut stream: Box<dyn Stream> = match secure {
                Some(secure) => Box::new(rustls::StreamOwned::new(secure, socket)),
                None => Box::new(socket),
            };
            stream.write_all(kind.first_bytes()).unwrap();
            crowd.clients.push(Client {
                stream,
                greeted: false,
                is_game_over: false,
                last_key: 0,
                pressed_at: None,
            });
            crowd.read_once(Duration::ZERO);
        }
        let deadline = Instant::now() + CONNECT_TIMEOUT;
        while crowd.clients.iter().any(|client| !client.greeted) {
            assert!(Instant::now() < deadline, "not everyone was greeted");
            crowd.read_for(Duration::from_millis(10));
        }
        crowd
    }

    fn read_once(&mut self, timeout: Duration) {
        let _ = self.poll.poll(&mut self.events, Some(timeout));
        self.answered.clear();
        let mut buffer = [0; 16 << 10];
        for event in &self.events {
            let client = &mut self.clients[event.token().0];
            while let Ok(count @ 1..) = client.stream.read(&mut buffer) {
                let (bytes, now) = (&buffer[..count], Instant::now());
                if !std::mem::replace(&mut client.greeted, true)
                    && let Some((columns, rows)) = self.kind.window_size()
                {
                    client
                        .stream
                        .write_all(&telnet_replies(columns, rows))
                        .unwrap();
                } else if contains(&bytes[..count.min(32)], b"\xff\xfa\x18\x01") {
                    client.stream.write_all(TERMINAL_TYPE).unwrap();
                }
                client.is_game_over |= self.kind.shows_game_over(bytes);
                let answers = self.kind.answers_a_key(bytes);
                self.stats
                    .latencies
                    .extend(client.pressed_at.take_if(|_| answers).map(|at| now - at));
                self.stats.bytes += count as u64;
                self.answered.push(event.token().0);
                // TLS may have read only part of what has come.
                if count < buffer.len() && !matches!(self.kind, Kind::SecureBrowser) {
                    break;
                }
            }
        }
    }

    /// Reads whatever the server sends during this time.
    pub fn read_for(&mut self, duration: Duration) {
        let end = Instant::now() + duration;
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            self.read_once(left);
        }
    }

    pub fn send(&mut self, client: usize, bytes: &[u8]) {
        self.clients[client].stream.write_all(bytes).unwrap();
        self.read_once(Duration::ZERO);
    }

    /// Picks a random move, or a new game if the game is over. It never repeats the last move,
    /// because that might change nothing on the screen and so get no frame.
    fn next_key(&mut self, client: usize) -> u8 {
        let client = &mut self.clients[client];
        client.last_key = (client.last_key + self.rng.random_range(1..4)) % 4;
        if std::mem::take(&mut client.is_game_over) {
            b'n'
        } else {
            b"wasd"[usize::from(client.last_key)]
        }
    }

    /// Sends a random number of moves from each client, all at once.
    pub fn fast_forward(&mut self, moves: std::ops::RangeInclusive<usize>) {
        for client in 0..self.clients.len() {
            let keys: Vec<u8> = (0..self.rng.random_range(moves.clone()))
                .map(|_| self.next_key(client))
                .collect();
            if !keys.is_empty() {
                self.send(client, &self.kind.encode(&keys));
            }
        }
    }

    fn press(&mut self, client: usize) {
        let line = self.kind.encode(&[self.next_key(client)]);
        let client = &mut self.clients[client];
        client.pressed_at = Some(Instant::now());
        client.stream.write_all(&line).unwrap();
        self.stats.keys += 1;
    }

    /// Has each client press a key a second. The keys are spread evenly over the second, to within
    /// epoll's resolution of a millisecond.
    pub fn play(&mut self, seconds: u32) -> KeyStats {
        self.stats = KeyStats::default();
        let (start, count) = (Instant::now(), self.clients.len() as u32);
        for key in 0..seconds * count {
            let due = start + Duration::from_secs(1) * key / count;
            self.read_for(due.saturating_duration_since(Instant::now()));
            self.press((key % count) as usize);
            if key % 32 == 0 {
                self.read_once(Duration::ZERO);
            }
        }
        self.read_for(LAST_ANSWERS);
        std::mem::take(&mut self.stats)
    }

    /// Has each client send its next move as soon as it has an answer.
    pub fn saturate(&mut self, seconds: u32) -> KeyStats {
        let (end, mut ready) = (
            Instant::now() + Duration::from_secs(seconds.into()),
            (0..self.clients.len()).collect::<Vec<_>>(),
        );
        while Instant::now() < end {
            ready.drain(..).for_each(|client| self.press(client));
            self.read_once(Duration::from_millis(10));
            ready.append(&mut self.answered);
        }
        self.read_for(LAST_ANSWERS);
        std::mem::take(&mut self.stats)
    }
}
