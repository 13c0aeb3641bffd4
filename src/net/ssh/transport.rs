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
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::handler::{Handler, Start};
use super::pipe::Pipe;
use super::player_task;
use super::socket::{MAX_PACKET_BYTES, Socket};
use crate::hub::Hub;
use crate::limit::Bucket;
use crate::metrics::Limit;
use crate::net::connection::STALL_LIMIT;
use crate::net::lane::Lane;

const VERSION_TIMEOUT: Duration = Duration::from_secs(10);
/// A person may have to accept the host key and type a passphrase in this time.
const LOGIN_TIMEOUT: Duration = Duration::from_secs(45);
const SESSION_TIMEOUT: Duration = Duration::from_secs(10);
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
}

impl Transport {
    pub async fn serve(self, stream: TcpStream) {
        let wait = self.hub.gate.queue_handshake(self.address, Instant::now());
        if !wait.is_zero() {
            self.hub.metrics.refused(Limit::SshHandshakes);
            sleep(wait).await;
        }
        let pipe = Pipe::default();
        let logging_in = CancellationToken::new();
        let work = Box::pin(self.run(stream, &pipe, &logging_in));
        let paced = self.pace(work, &pipe, &logging_in);
        if AssertUnwindSafe(paced).catch_unwind().await.is_err() {
            self.hub.metrics.panics.inc();
        }
    }

    /// Runs the protocol until the client disconnects, a timeout expires or the session ends.
    async fn run(&self, stream: TcpStream, pipe: &Pipe, logging_in: &CancellationToken) {
        let oversize = CancellationToken::new();
        let socket = Socket {
            stream,
            pipe: pipe.clone(),
            oversize: oversize.clone(),
        };
        let (start_sender, start) = oneshot::channel();
        let handler = Handler::new(pipe.clone(), logging_in.clone(), start_sender);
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
            match self.await_start(logging_in, start).await {
                Ok(start) => self.serve_session(start, pipe, &handle).await,
                Err(reason) => {
                    self.hub.metrics.refused(Limit::SshTimeout);
                    disconnect(&handle, reason).await;
                }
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

    /// Waits for the client to log in and request a session. The error says which step timed out.
    async fn await_start(
        &self,
        logging_in: &CancellationToken,
        start: oneshot::Receiver<Start>,
    ) -> Result<Start, String> {
        if timeout(LOGIN_TIMEOUT, logging_in.cancelled())
            .await
            .is_err()
        {
            return Err(format!("No login within {} s.", LOGIN_TIMEOUT.as_secs()));
        }
        match timeout(SESSION_TIMEOUT, start).await {
            Ok(Ok(start)) => Ok(start),
            _ => Err(format!(
                "No session within {} s. This is a game, and has no shell, files or forwarding.",
                SESSION_TIMEOUT.as_secs()
            )),
        }
    }

    /// Starts the player's task and sends its output. When the task ends, the client gets time to
    /// read the rest and disconnect, because it would report a failure if the server closed the
    /// socket first.
    async fn serve_session(&self, start: Start, pipe: &Pipe, handle: &Handle) {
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
        let Ok(Some(status)) = ended else {
            return;
        };
        let close = async {
            if !sending.is_terminated() {
                sending.await;
            }
            let _ = handle.exit_status_request(channel, status).await;
            let _ = handle.eof(channel).await;
            let _ = handle.close(channel).await;
        };
        let _ = timeout(STALL_LIMIT, close).await;
        sleep(STALL_LIMIT).await;
    }

    /// Runs `work`, and pauses it whenever it has used more than its share of the thread.
    async fn pace(
        &self,
        mut work: impl Future<Output = ()> + Unpin,
        pipe: &Pipe,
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
            if pipe.has_backlog() {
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

async fn disconnect(handle: &Handle, reason: String) {
    let said = handle.disconnect(Disconnect::ByApplication, reason, String::new());
    let _ = timeout(DISCONNECT_TIMEOUT, said).await;
    sleep(DISCONNECT_TIMEOUT).await;
}
