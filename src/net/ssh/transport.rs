//! The protocol's task of an SSH connection: its stages, their deadlines, and its share of a thread.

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
use super::socket::{MAX_PACKET_BYTES, Socket};
use super::visit;
use crate::hub::Hub;
use crate::limit::Bucket;
use crate::metrics::Limit;
use crate::net::connection::STALL_LIMIT;
use crate::net::lane::Lane;

const VERSION_WITHIN: Duration = Duration::from_secs(10);
/// A person may have to accept the host key and type a passphrase in this time.
const LOGIN_WITHIN: Duration = Duration::from_secs(45);
const SESSION_WITHIN: Duration = Duration::from_secs(10);
/// How long a client has to read why it is cut off.
const REASON_WITHIN: Duration = Duration::from_secs(1);

/// The protocol's work for one connection may take a twentieth of a thread, after a burst. That
/// bounds whatever a client can ask of it that is no input: new keys, say, or packets to ignore.
const WORK_SHARE: u32 = 20;
const WORK_BURST: Duration = Duration::from_millis(250);
/// Passing on a key or a frame takes far less than this, and exchanging keys more.
const LONG_TURN: Duration = Duration::from_micros(500);
/// While input piles up the client may send only a trickle, which is read no more often than this.
const TRICKLE_EVERY: Duration = Duration::from_millis(5);

/// For handshakes, and for whoever has just had a long turn.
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

    /// Runs the protocol until the client leaves, or has no more business here.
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
        let (handle, protocol) = match timeout(VERSION_WITHIN, Box::pin(opening)).await {
            Ok(Ok(opened)) => opened,
            Ok(Err(_)) => return,
            Err(_) => return self.hub.metrics.refused(Limit::SshTimeout),
        };
        let business = async {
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
        // In this order, so that output is queued before the protocol looks for any.
        tokio::select! {
            biased;
            () = business => {}
            () = refuse_oversize => {}
            // An error's text may quote the client, and its debug form escapes that.
            ending = protocol => tracing::debug!(?ending, "ssh has ended"),
        }
    }

    /// Waits for the client to log in and ask for a session, or says what it was too slow for.
    async fn await_start(
        &self,
        logging_in: &CancellationToken,
        start: oneshot::Receiver<Start>,
    ) -> Result<Start, String> {
        if timeout(LOGIN_WITHIN, logging_in.cancelled()).await.is_err() {
            return Err(format!("No login within {} s.", LOGIN_WITHIN.as_secs()));
        }
        match timeout(SESSION_WITHIN, start).await {
            Ok(Ok(start)) => Ok(start),
            _ => Err(format!(
                "No session within {} s. This is a game, and has no shell, files or forwarding.",
                SESSION_WITHIN.as_secs()
            )),
        }
    }

    /// Starts the player's task and sends its output. After its end the client has a while to read
    /// the rest and leave: closing the socket first would make it report a failure.
    async fn serve_session(&self, start: Start, pipe: &Pipe, handle: &Handle) {
        let channel = start.channel;
        let visit = visit::serve(self.hub.clone(), self.address, start, pipe.clone());
        let visit = self.tasks.spawn(visit);
        let mut sending = pin!(send_output(pipe, handle, channel).fuse());
        let mut visit = pin!(visit);
        let ended = loop {
            tokio::select! {
                () = &mut sending => {}
                ended = &mut visit => break ended,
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

    /// Runs `work`, but makes it wait whenever it has had more than its share.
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
            // Until `work` has more to do. Whatever wakes it meanwhile is seen by the next poll.
            futures::pending!();
            let mut wait = used
                .debt(Instant::now())
                .saturating_sub(WORK_BURST * WORK_SHARE);
            if pipe.is_crowded() {
                wait = wait.max(TRICKLE_EVERY);
            }
            if !wait.is_zero() {
                sleep(wait).await;
            }
            if spent >= LONG_TURN || !logging_in.is_cancelled() {
                SLOW_LANE.pass().await;
            }
        }
    }
}

/// Completes when the session has gone, and the library has been given all that it wrote.
async fn send_output(pipe: &Pipe, handle: &Handle, channel: ChannelId) {
    while let Some(bytes) = poll_fn(|task| pipe.poll_output(task)).await {
        if handle.data(channel, bytes).await.is_err() {
            return;
        }
    }
}

async fn disconnect(handle: &Handle, reason: String) {
    let said = handle.disconnect(Disconnect::ByApplication, reason, String::new());
    let _ = timeout(REASON_WITHIN, said).await;
    sleep(REASON_WITHIN).await;
}
