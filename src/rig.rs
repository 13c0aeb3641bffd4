//! A test harness for tests and the fuzzer: sessions on one hub, with no
//! sockets and a manual clock.
#![expect(clippy::unwrap_used, reason = "a failure here is a finding")]

use std::future::poll_fn;
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::task::{Context, Waker};
use std::time::{Duration, Instant};

use tokio_util::bytes::BytesMut;
use tokio_util::codec::Decoder;

use crate::clock::Now;
use crate::config::Config;
use crate::door::Door;
use crate::door::telnet::TelnetDoor;
use crate::hub::{Hub, WriterThread, ticker};
use crate::session::Turn;

/// Noon on Wednesday, 3 June 2026. The daily's tiles depend on the date, so tests fix it.
const START_MS: i64 = 1_780_488_000_000;

/// A hub, and clients that connect through the telnet door. A client is
/// identified by its index.
pub struct Rig {
    pub hub: Arc<Hub>,
    pub now: Now,
    /// How often each client has been notified.
    pub notifications: Vec<u32>,
    clients: Vec<Client>,
    writer: Option<WriterThread>,
    runtime: tokio::runtime::Runtime,
    #[cfg(test)]
    folder: Option<PathBuf>,
}

struct Client {
    door: TelnetDoor,
    decoder: <TelnetDoor as Door>::Decoder,
    unread: BytesMut,
    output: Vec<u8>,
}

impl Rig {
    pub fn new(settings: &str) -> Self {
        Self::with_store(settings, None)
    }

    /// A rig whose store is in `folder`, or else in memory.
    pub fn with_store(settings: &str, folder: Option<PathBuf>) -> Self {
        let now = Now {
            unix_ms: START_MS,
            ..Now::read()
        };
        let (hub, writer) =
            Hub::open(Config::parse(settings).unwrap(), folder.as_deref(), now).unwrap();
        hub.make_repeatable(0);
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_time()
            .build()
            .unwrap();
        Self {
            hub,
            now,
            notifications: Vec::new(),
            clients: Vec::new(),
            writer: Some(writer),
            runtime,
            #[cfg(test)]
            folder,
        }
    }

    pub fn connect(&mut self) -> usize {
        self.connect_from([127, 0, 0, 1].into())
    }

    pub fn connect_from(&mut self, address: IpAddr) -> usize {
        self.clients.push(Client {
            door: TelnetDoor::new(self.hub.clone(), address, self.now),
            decoder: Default::default(),
            unread: BytesMut::new(),
            output: Vec::new(),
        });
        self.notifications.push(0);
        self.clients.len() - 1
    }

    pub fn send(&mut self, client: usize, bytes: &[u8]) {
        self.clients[client].unread.extend_from_slice(bytes);
        self.serve(client);
        self.serve_notified();
    }

    /// Drops a client's connection.
    pub fn disconnect(&mut self, client: usize) {
        if let Some(session) = self.clients[client].door.session() {
            session.end(self.now);
        }
        self.serve_notified();
    }

    /// Drops every connection, and numbers new clients from zero again.
    #[cfg(feature = "internals")]
    pub fn drop_clients(&mut self) {
        for client in 0..self.clients.len() {
            self.disconnect(client);
        }
        self.clients.clear();
        self.notifications.clear();
    }

    pub fn has_ended(&self, client: usize) -> bool {
        self.clients[client].door.has_ended()
    }

    /// Charges a client for a turn that took this much time, as the connection loop does.
    #[cfg(test)]
    pub fn charge_turn(&mut self, client: usize, work: Duration) {
        self.clients[client]
            .door
            .session()
            .unwrap()
            .charge_turn(work, self.now);
    }

    #[cfg(test)]
    pub fn deadline(&self, client: usize) -> Option<Instant> {
        self.clients[client].door.deadline()
    }

    /// Whether some of what the client has sent is still waiting.
    #[cfg(test)]
    pub fn has_unread(&self, client: usize) -> bool {
        !self.clients[client].unread.is_empty()
    }

    /// Calls `read` with all that the client was sent since the last call.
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
                .filter(|client| !client.door.has_ended());
            let deadlines = sessions.filter_map(|client| client.door.deadline());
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
                    .door
                    .deadline()
                    .is_some_and(|deadline| deadline <= self.now.instant)
                {
                    self.serve(client);
                }
            }
            self.serve_notified();
        }
    }

    /// Stops the server as SIGTERM does, and starts it again. The old clients can still be read.
    #[cfg(test)]
    pub fn restart(&mut self) {
        self.hub.close(self.now);
        self.serve_notified();
        assert_eq!(self.stop(), Some(Ok(())));
        let config = Config::clone(&self.hub.config());
        let (hub, writer) = Hub::open(config, self.folder.as_deref(), self.now).unwrap();
        hub.make_repeatable(0);
        self.hub = hub;
        self.writer = Some(writer);
    }

    pub fn block_on<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime.block_on(work)
    }

    fn stop(&mut self) -> Option<Result<(), String>> {
        let deadline = Instant::now() + Duration::from_secs(30);
        let writer = self.writer.take()?;
        Some(self.block_on(self.hub.stop(writer, deadline)))
    }

    pub fn save_all(&self) {
        self.block_on(self.hub.save_all()).unwrap();
    }

    fn serve_notified(&mut self) {
        while let Some(client) = (0..self.clients.len()).find(|&client| self.was_notified(client)) {
            self.notifications[client] += 1;
            self.serve(client);
        }
    }

    fn was_notified(&mut self, client: usize) -> bool {
        let Client { door, output, .. } = &mut self.clients[client];
        let task = Context::from_waker(Waker::noop());
        let turn = &mut Turn {
            now: self.now,
            out: output,
        };
        door.session()
            .is_some_and(|session| session.poll_notifier(&task, turn).is_ready())
    }

    /// What the connection loop does, until the client has nothing more to do at this moment.
    fn serve(&mut self, client: usize) {
        let Client {
            door,
            decoder,
            unread,
            output,
        } = &mut self.clients[client];
        let turn = &mut Turn {
            now: self.now,
            out: output,
        };
        while !door.has_ended() {
            if let Some(session) = door.session().filter(|session| session.has_job()) {
                self.runtime
                    .block_on(poll_fn(|task| session.poll_job(task, turn)));
            } else if door.wants_input()
                && let Some(frame) = decoder.decode(unread).unwrap()
            {
                door.receive(frame, turn);
            } else {
                if door.wants_input() {
                    door.input_drained(turn);
                }
                door.finish_turn(turn);
                let has_job = door.session().is_some_and(|session| session.has_job());
                if !has_job && (unread.is_empty() || !door.wants_input()) {
                    return;
                }
            }
        }
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        let stopped = self.stop();
        assert!(
            std::thread::panicking() || stopped == Some(Ok(())),
            "{stopped:?}"
        );
    }
}
