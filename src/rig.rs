//! Sessions on one hub with no sockets and a clock that is moved by hand, for tests and the fuzzer.
#![expect(clippy::unwrap_used, reason = "a failure here is a finding")]

use std::sync::Arc;
use std::task::{Context, Waker};
use std::time::{Duration, Instant};

use tokio_util::bytes::BytesMut;
use tokio_util::codec::Decoder;

use crate::clock::Now;
use crate::config::Config;
use crate::hub::{Hub, WriterThread, ticker};
use crate::session::{Session, Turn};
use crate::wire::TelnetDecoder;

pub struct Rig {
    pub hub: Arc<Hub>,
    pub now: Now,
    /// How often each client's doorbell has rung.
    pub rings: Vec<u32>,
    clients: Vec<Client>,
    writer: Option<WriterThread>,
    runtime: tokio::runtime::Runtime,
}

struct Client {
    session: Session,
    decoder: TelnetDecoder,
    unread: BytesMut,
    output: Vec<u8>,
}

impl Rig {
    pub fn new(settings: &str) -> Self {
        let now = Now::read();
        let (hub, writer) = Hub::open(Config::parse(settings).unwrap(), None, now).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_time()
            .build()
            .unwrap();
        Self {
            hub,
            now,
            rings: Vec::new(),
            clients: Vec::new(),
            writer: Some(writer),
            runtime,
        }
    }

    pub fn connect(&mut self) -> usize {
        let session = Session::new(self.hub.clone(), [127, 0, 0, 1].into(), self.now).unwrap();
        self.clients.push(Client {
            session,
            decoder: Default::default(),
            unread: BytesMut::new(),
            output: Vec::new(),
        });
        self.rings.push(0);
        self.clients.len() - 1
    }

    pub fn send(&mut self, client: usize, bytes: &[u8]) {
        self.clients[client].unread.extend_from_slice(bytes);
        self.serve(client);
        self.answer_bells();
    }

    /// The link drops.
    pub fn disconnect(&mut self, client: usize) {
        self.clients[client].session.end(self.now);
        self.answer_bells();
    }

    pub fn has_ended(&self, client: usize) -> bool {
        self.clients[client].session.has_ended()
    }

    #[cfg(test)]
    pub fn deadline(&self, client: usize) -> Option<Instant> {
        self.clients[client].session.deadline()
    }

    /// Hands `read` all that the client was sent since the last call.
    pub fn receive<T>(&mut self, client: usize, read: impl FnOnce(&[u8]) -> T) -> T {
        let result = read(&self.clients[client].output);
        self.clients[client].output.clear();
        result
    }

    /// Moves the clock, stopping at every deadline on the way.
    pub fn advance(&mut self, span: Duration) {
        let end = self.now.instant + span;
        while self.now.instant < end {
            let sessions = self
                .clients
                .iter()
                .filter(|client| !client.session.has_ended());
            let deadlines = sessions.filter_map(|client| client.session.deadline());
            let next = deadlines
                .chain(self.runtime.block_on(ticker::tick(&self.hub, self.now)))
                .fold(end, Instant::min);
            self.now = self.now
                + next
                    .saturating_duration_since(self.now.instant)
                    .max(Duration::from_millis(1));
            self.runtime.block_on(ticker::tick(&self.hub, self.now));
            for client in 0..self.clients.len() {
                if self.clients[client]
                    .session
                    .deadline()
                    .is_some_and(|deadline| deadline <= self.now.instant)
                {
                    self.serve(client);
                }
            }
            self.answer_bells();
        }
    }

    pub fn save_all(&self) {
        self.runtime.block_on(self.hub.save_all()).unwrap();
    }

    fn answer_bells(&mut self) {
        let context = Context::from_waker(Waker::noop());
        while let Some(rung) = self
            .clients
            .iter()
            .position(|client| client.session.bell().poll_rung(&context).is_ready())
        {
            self.rings[rung] += 1;
            let Client {
                session, output, ..
            } = &mut self.clients[rung];
            if !session.has_ended() {
                session.wake(&mut Turn {
                    now: self.now,
                    out: output,
                });
                self.serve(rung);
            }
        }
    }

    /// What the connection loop does, until the session has nothing more to do at this moment.
    fn serve(&mut self, client: usize) {
        let Client {
            session,
            decoder,
            unread,
            output,
        } = &mut self.clients[client];
        let turn = &mut Turn {
            now: self.now,
            out: output,
        };
        while !session.has_ended() {
            if let Some(job) = session.job() {
                let rest = self.runtime.block_on(job);
                session.resume(rest, turn);
            } else if let Some(frame) = session
                .wants_input()
                .then(|| decoder.decode(unread).unwrap())
                .flatten()
            {
                session.input(frame, turn);
            } else {
                session.settle(turn);
                if session.job().is_none() && (unread.is_empty() || !session.wants_input()) {
                    return;
                }
            }
        }
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        let deadline = Instant::now() + Duration::from_secs(30);
        let stopped = self
            .writer
            .take()
            .map(|writer| self.runtime.block_on(self.hub.stop(writer, deadline)));
        assert!(
            std::thread::panicking() || stopped == Some(Ok(())),
            "{stopped:?}"
        );
    }
}
