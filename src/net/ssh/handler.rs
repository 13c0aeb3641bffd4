//! What an SSH client may do: log in as anyone, open one channel at a time, and start one session on
//! each. The library refuses every request that is not handled here, such as forwarding.

use russh::keys::ssh_key::public::KeyData;
use russh::keys::{Algorithm, Certificate, HashAlg};
use russh::server::{
    self, Auth, ChannelOpenHandle, Msg, PublicKeyOffer, Response, Session, VerifiedPublicKey,
};
use russh::{Channel, ChannelId, Pty};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use super::pipe::{CurrentPipe, Pipe};
use crate::door::ssh::{LatestSize, Request};
use crate::model::Fingerprint;
use crate::term::WindowSize;

/// This user name always gets a new guest, whatever keys the client has.
const GUEST: &str = "guest";
const MAX_TERMINAL_NAME: usize = 40;

type Answer<T = ()> = Result<T, russh::Error>;

/// What is known about a client when it requests its session.
pub struct Start {
    pub channel: ChannelId,
    /// The key that the client authenticated with, if any.
    pub key: Option<Fingerprint>,
    pub request: Request,
    pub size: LatestSize,
}

/// A client's request for a channel. Dropping it refuses the channel.
pub struct ChannelRequest {
    pub reply: ChannelOpenHandle,
    pub pipe: Pipe,
    /// This fails if the client closes the channel without asking for a session.
    pub start: oneshot::Receiver<Start>,
}

/// Answers one client's requests.
pub struct Handler {
    pipe: CurrentPipe,
    /// This token is cancelled when the client has logged in.
    logging_in: CancellationToken,
    requests: mpsc::Sender<ChannelRequest>,
    key: Option<Fingerprint>,
    channel: Option<OpenChannel>,
}

/// The client's latest channel.
struct OpenChannel {
    id: ChannelId,
    pipe: Pipe,
    /// `None` once the session has started.
    start: Option<oneshot::Sender<Start>>,
    terminal: Option<String>,
    size: LatestSize,
}

impl OpenChannel {
    fn resize(&self, columns: u32, rows: u32) {
        let cells = |count: u32| u16::try_from(count).unwrap_or(u16::MAX);
        let reported = WindowSize::reported(cells(columns), cells(rows));
        self.size.with(|size| *size = reported);
        self.pipe.wake_session();
    }
}

impl Drop for OpenChannel {
    fn drop(&mut self) {
        self.pipe.mark_disconnected();
    }
}

pub fn fingerprint(key: &KeyData) -> Fingerprint {
    let digest = key.fingerprint(HashAlg::Sha256);
    let bytes = digest.as_bytes();
    Fingerprint(std::array::from_fn(|index| bytes[index]))
}

impl Handler {
    pub fn new(
        pipe: CurrentPipe,
        logging_in: CancellationToken,
        requests: mpsc::Sender<ChannelRequest>,
    ) -> Self {
        Self {
            pipe,
            logging_in,
            requests,
            key: None,
            channel: None,
        }
    }

    /// Call this only for a key whose signature has been verified.
    fn accept_key(&mut self, user: &str, key: &KeyData) -> Auth {
        if user != GUEST {
            self.key = Some(fingerprint(key));
        }
        Auth::Accept
    }

    /// `None` for an earlier channel, for which messages may still be on their way.
    fn channel(&mut self, id: ChannelId) -> Option<&mut OpenChannel> {
        self.channel.as_mut().filter(|channel| channel.id == id)
    }

    fn start(&mut self, id: ChannelId, command: Option<&[u8]>, session: &mut Session) -> Answer {
        let key = self.key;
        let Some(channel) = self.channel(id) else {
            return session.channel_failure(id);
        };
        let Some(start) = channel.start.take() else {
            return session.channel_failure(id);
        };
        let request = Request {
            terminal: channel.terminal.take(),
            command: command.map(Vec::from),
        };
        let _ = start.send(Start {
            channel: id,
            key,
            request,
            size: channel.size.clone(),
        });
        session.channel_success(id)
    }
}

impl server::Handler for Handler {
    type Error = russh::Error;

    /// Every client tries the `none` method first, so accepting it would turn players who have a
    /// key into guests.
    async fn auth_none(&mut self, user: &str) -> Answer<Auth> {
        Ok(if user == GUEST {
            Auth::Accept
        } else {
            Auth::reject()
        })
    }

    /// Anyone can offer anyone's public key, so this only decides whether to ask for a signature.
    /// The library calls it before it verifies one.
    async fn auth_publickey_offered(&mut self, _: &str, offer: PublicKeyOffer<'_>) -> Answer<Auth> {
        let is_sha1 = *offer.algorithm == Algorithm::Rsa { hash: None };
        Ok(if is_sha1 {
            Auth::reject()
        } else {
            Auth::Accept
        })
    }

    async fn auth_publickey(&mut self, user: &str, key: VerifiedPublicKey<'_>) -> Answer<Auth> {
        Ok(self.accept_key(user, key.public_key.key_data()))
    }

    /// The certificate's signer does not matter here. The client has proved that it holds the key
    /// inside it.
    async fn auth_openssh_certificate(
        &mut self,
        user: &str,
        certificate: &Certificate,
    ) -> Answer<Auth> {
        Ok(self.accept_key(user, certificate.public_key()))
    }

    /// A client without a key falls back to this method, and is accepted with no prompt.
    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        _: &str,
        _: &str,
        _: Option<Response<'a>>,
    ) -> Answer<Auth> {
        Ok(Auth::Accept)
    }

    async fn auth_password(&mut self, _: &str, _: &str) -> Answer<Auth> {
        Ok(Auth::Accept)
    }

    async fn auth_succeeded(&mut self, _: &mut Session) -> Answer {
        self.logging_in.cancel();
        Ok(())
    }

    /// Drops the library's `Channel`, because the transport would stall once its unread queue
    /// filled. Dropping `reply` refuses the channel.
    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Answer {
        if self
            .channel
            .as_ref()
            .is_some_and(|it| !it.pipe.is_finished())
        {
            return Ok(());
        }
        let pipe = Pipe::default();
        let (start_sender, start) = oneshot::channel();
        let request = ChannelRequest {
            reply,
            pipe: pipe.clone(),
            start,
        };
        if self.requests.try_send(request).is_ok() {
            self.pipe.set(pipe.clone());
            self.channel = Some(OpenChannel {
                id: channel.id(),
                pipe,
                start: Some(start_sender),
                terminal: None,
                size: LatestSize::default(),
            });
        }
        Ok(())
    }

    async fn pty_request(
        &mut self,
        channel: ChannelId,
        name: &str,
        columns: u32,
        rows: u32,
        _: u32,
        _: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Answer {
        let Some(open) = self.channel(channel).filter(|it| it.start.is_some()) else {
            return session.channel_failure(channel);
        };
        open.terminal = Some(name.chars().take(MAX_TERMINAL_NAME).collect());
        open.resize(columns, rows);
        session.channel_success(channel)
    }

    async fn window_change_request(
        &mut self,
        id: ChannelId,
        columns: u32,
        rows: u32,
        _: u32,
        _: u32,
        _: &mut Session,
    ) -> Answer {
        if let Some(channel) = self.channel(id) {
            channel.resize(columns, rows);
        }
        Ok(())
    }

    async fn shell_request(&mut self, channel: ChannelId, session: &mut Session) -> Answer {
        self.start(channel, None, session)
    }

    /// Runs a tilehall command. No program is ever run.
    async fn exec_request(
        &mut self,
        channel: ChannelId,
        command: &[u8],
        session: &mut Session,
    ) -> Answer {
        self.start(channel, Some(command), session)
    }

    // By default the library ignores these three requests, and a client that expects a reply would
    // hang.

    async fn subsystem_request(
        &mut self,
        channel: ChannelId,
        _: &str,
        session: &mut Session,
    ) -> Answer {
        session.channel_failure(channel)
    }

    async fn env_request(
        &mut self,
        channel: ChannelId,
        _: &str,
        _: &str,
        session: &mut Session,
    ) -> Answer {
        session.channel_failure(channel)
    }

    async fn x11_request(
        &mut self,
        channel: ChannelId,
        _: bool,
        _: &str,
        _: &str,
        _: u32,
        session: &mut Session,
    ) -> Answer {
        session.channel_failure(channel)
    }

    async fn data(&mut self, id: ChannelId, bytes: &[u8], _: &mut Session) -> Answer {
        if let Some(channel) = self.channel(id) {
            channel.pipe.push_input(bytes);
        }
        Ok(())
    }

    fn adjust_window(&mut self, _: ChannelId, _: u32) -> u32 {
        self.pipe.get().window()
    }

    async fn channel_eof(&mut self, id: ChannelId, _: &mut Session) -> Answer {
        if let Some(channel) = self.channel(id) {
            channel.pipe.end_input();
        }
        Ok(())
    }

    async fn channel_close(&mut self, id: ChannelId, _: &mut Session) -> Answer {
        self.channel.take_if(|channel| channel.id == id);
        Ok(())
    }
}
