//! The task that runs the SSH protocol for one connection: its stages, their timeouts, and its CPU
//! limit.

use std::future::poll_fn;
use std::net::IpAddr;
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::future::FusedFuture;
use russh::server::{self, Config, Handle};
use russh::{ChannelId, Disconnect};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::handler::{ChannelRequest, Handler, Start};
use super::pipe::{CurrentPipe, Pipe};
use super::player_task;
use super::socket::{MAX_PACKET_BYTES, Socket};
use crate::clock::Now;
use crate::door_kind::DoorKind;
use crate::hub::{ConnectionPermit, Denial, Hub};
use crate::limit::Bucket;
use crate::lock::Lock;
use crate::metrics::Limit;
use crate::net::connection::STALL_LIMIT;
use crate::net::lane::Lane;
use crate::net::refusal;

const VERSION_TIMEOUT: Duration = Duration::from_secs(10);
/// A person may have to accept the host key and type a passphrase in this time. OpenSSH's own
/// server allows as long.
const LOGIN_TIMEOUT: Duration = Duration::from_secs(120);
const SESSION_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a connection is kept between two sessions, as `ControlPersist` asks for.
const REUSE_TIMEOUT: Duration = Duration::from_secs(600);
/// The library keeps a few KiB for each channel that the server has closed, until the connection
/// ends.
const MAX_CHANNELS: usize = 64;
/// How long a client has to read why it is disconnected.
const DISCONNECT_TIMEOUT: Duration = Duration::from_secs(1);

/// The protocol may use a twentieth of a thread for one connection, after a burst. This bounds the
/// work that the input limit does not see, such as rekeying or ignored packets.
const WORK_SHARE: u32 = 20;
const WORK_BURST: Duration = Duration::from_millis(250);
/// A poll that takes this long counts as slow. Relaying a key or a frame takes far less, and a key
/// exchange takes more.
const SLOW_POLL: Duration = Duration::from_micros(500);
/// While input is piling up, the client may send only a few bytes at a time. They are read at most
/// this often.
const TRICKLE_EVERY: Duration = Duration::from_millis(5);

/// Handshakes, and connections whose last poll was slow, take turns here.
static SLOW_LANE: Lane = Lane::new();

/// One SSH connection, from the client's version line to its socket's close.
pub struct Transport {
    pub hub: Arc<Hub>,
    pub config: Arc<Config>,
    pub tasks: TaskTracker,
    pub address: IpAddr,
    pub slot: Lock<ConnectionPermit>,
}

/// Why the server ends a connection.
enum Dismissal {
    /// The client is told this, and it counts as a refusal.
    Refused(Limit, String),
    /// It has stopped reading, or its session has failed.
    Silent,
}

impl From<Denial> for Dismissal {
    fn from(denial: Denial) -> Self {
        Self::Refused(denial.limit(), refusal::reason(denial))
    }
}

impl Transport {
    pub async fn serve(self, stream: TcpStream) {
        self.queue_handshake().await;
        let pipe = CurrentPipe::default();
        let logging_in = CancellationToken::new();
        let work = Box::pin(self.run(stream, &pipe, &logging_in));
        let paced = self.pace(work, &pipe, &logging_in);
        if AssertUnwindSafe(paced).catch_unwind().await.is_err() {
            self.hub.metrics.panics.inc();
        }
    }

    /// Waits for as long as the address's rate of handshakes requires.
    async fn queue_handshake(&self) {
        let wait = self
            .hub
            .gate
            .queue_handshake(DoorKind::Ssh, self.address, Instant::now());
        if !wait.is_zero() {
            self.hub.metrics.refused(Limit::SshHandshakes);
            sleep(wait).await;
        }
    }

    /// Runs the protocol until the client disconnects or is dismissed.
    async fn run(&self, stream: TcpStream, pipe: &CurrentPipe, logging_in: &CancellationToken) {
        let oversize = CancellationToken::new();
        let (stream, writer) = stream.into_split();
        let reader = Socket {
            stream,
            pipe: pipe.clone(),
            oversize: oversize.clone(),
        };
        let socket = tokio::io::join(reader, writer);
        let (request_sender, requests) = mpsc::channel(1);
        let handler = Handler::new(pipe.clone(), logging_in.clone(), request_sender);
        let opening = async {
            let (handle, protocol) =
                server::start_stream(self.config.clone(), socket, handler).await?;
            Ok::<_, russh::Error>((handle, Box::pin(protocol)))
        };
        let (handle, protocol) = match timeout(VERSION_TIMEOUT, Box::pin(opening)).await {
            Ok(Ok(opened)) => opened,
            Ok(Err(_)) => return,
            Err(_) => return self.hub.metrics.refused(Limit::SshTimeout),
        };
        let session = async {
            let served = self.serve_channels(logging_in, requests, &handle).await;
            if let Err(Dismissal::Refused(limit, reason)) = served {
                self.hub.metrics.refused(limit);
                disconnect(&handle, reason).await;
            }
        };
        let refuse_oversize = async {
            oversize.cancelled().await;
            self.hub.metrics.refused(Limit::Flood);
            let reason = format!("A packet is too long: the limit is {MAX_PACKET_BYTES} bytes.");
            disconnect(&handle, reason).await;
        };
        // Poll in this order, so that output is queued before the protocol checks for it.
        tokio::select! {
            biased;
            () = session => {}
            () = refuse_oversize => {}
            // An error message may quote the client, so log the debug form, which escapes it.
            ending = protocol => tracing::debug!(?ending, "ssh has ended"),
        }
    }

    /// Waits for the client to log in, and then serves its channels one after another.
    async fn serve_channels(
        &self,
        logging_in: &CancellationToken,
        mut requests: mpsc::Receiver<ChannelRequest>,
        handle: &Handle,
    ) -> Result<(), Dismissal> {
        if timeout(LOGIN_TIMEOUT, logging_in.cancelled())
            .await
            .is_err()
        {
            let reason = format!("No login within {} s.", LOGIN_TIMEOUT.as_secs());
            return Err(Dismissal::Refused(Limit::SshTimeout, reason));
        }
        let mut patience = SESSION_TIMEOUT;
        for number in 0..MAX_CHANNELS {
            let request = timeout(patience, requests.recv()).await;
            let request = request.ok().flatten().ok_or_else(|| no_session(patience))?;
            if number > 0 {
                // Keeping a connection must not get round a ban, or the rate of new sessions.
                self.queue_handshake().await;
                self.slot
                    .with(|slot| slot.admit_player(self.address, Now::read()))?;
            }
            request.reply.accept().await;
            let start = timeout(SESSION_TIMEOUT, request.start).await;
            if let Ok(start) = start.map_err(|_| no_session(SESSION_TIMEOUT))? {
                self.serve_session(start, &request.pipe, handle).await?;
                patience = REUSE_TIMEOUT;
            }
        }
        // Further channels are refused. The client gets time to read the rest and disconnect,
        // because it would report a failure if the server closed the socket first.
        drop(requests);
        sleep(STALL_LIMIT).await;
        Ok(())
    }

    /// Starts the player's task and sends its output. When the task ends, this closes the channel.
    async fn serve_session(
        &self,
        start: Start,
        pipe: &Pipe,
        handle: &Handle,
    ) -> Result<(), Dismissal> {
        let channel = start.channel;
        let player_task = player_task::serve(self.hub.clone(), self.address, start, pipe.clone());
        let player_task = self.tasks.spawn(player_task);
        let mut sending = pin!(send_output(pipe, handle, channel).fuse());
        let mut player_task = pin!(player_task);
        let ended = loop {
            tokio::select! {
                () = &mut sending => {}
                ended = &mut player_task => break ended,
            }
        };
        let status = match ended {
            Ok(Some(status)) => status,
            // The client has closed the channel, and may want another.
            Ok(None) if pipe.is_disconnected() => return Ok(()),
            _ => return Err(Dismissal::Silent),
        };
        let close = async {
            if !sending.is_terminated() {
                sending.await;
            }
            let _ = handle.exit_status_request(channel, status).await;
            let _ = handle.eof(channel).await;
            let _ = handle.close(channel).await;
        };
        timeout(STALL_LIMIT, close)
            .await
            .map_err(|_| Dismissal::Silent)
    }

    /// Runs `work`, and pauses it whenever it has used more than its share of the thread.
    async fn pace(
        &self,
        mut work: impl Future<Output = ()> + Unpin,
        pipe: &CurrentPipe,
        logging_in: &CancellationToken,
    ) {
        let is_limited = self.hub.config().limits.inputs_per_second != 0;
        let mut used = Bucket::default();
        loop {
            let started = Instant::now();
            if let Poll::Ready(()) = futures::poll!(&mut work) {
                return;
            }
            let spent = started.elapsed();
            if is_limited {
                used.spend(spent * WORK_SHARE, started);
            }
            // Wait until `work` is woken. The next poll sees any further wake-up in the meantime.
            futures::pending!();
            let mut wait = used
                .debt(Instant::now())
                .saturating_sub(WORK_BURST * WORK_SHARE);
            if pipe.get().has_backlog() {
                wait = wait.max(TRICKLE_EVERY);
            }
            if !wait.is_zero() {
                sleep(wait).await;
            }
            if spent >= SLOW_POLL || !logging_in.is_cancelled() {
                SLOW_LANE.pass().await;
            }
        }
    }
}

/// Completes when the session has ended and all of its output has been passed to the library.
async fn send_output(pipe: &Pipe, handle: &Handle, channel: ChannelId) {
    while let Some(bytes) = poll_fn(|task| pipe.poll_output(task)).await {
        if handle.data(channel, bytes).await.is_err() {
            return;
        }
    }
}

fn no_session(within: Duration) -> Dismissal {
    let reason = format!(
        "No session within {} s. This is a game, and has no shell, files or forwarding.",
        within.as_secs()
    );
    Dismissal::Refused(Limit::SshTimeout, reason)
}

async fn disconnect(handle: &Handle, reason: String) {
    let said = handle.disconnect(Disconnect::ByApplication, reason, String::new());
    let _ = timeout(DISCONNECT_TIMEOUT, said).await;
    sleep(DISCONNECT_TIMEOUT).await;
}
