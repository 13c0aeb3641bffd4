//! What an SSH client may do: log in as anyone, open one channel, and start one session on it.
//! Whatever is not answered here, such as all forwarding, the library refuses.

use russh::keys::ssh_key::public::KeyData;
use russh::keys::{Algorithm, Certificate, HashAlg};
use russh::server::{
    self, Auth, ChannelOpenHandle, Msg, PublicKeyOffer, Response, Session, VerifiedPublicKey,
};
use russh::{Channel, ChannelId, Pty};
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::pipe::Pipe;
use crate::door::ssh::{LatestSize, Request};
use crate::model::Fingerprint;
use crate::term::WindowSize;

/// This user is a new guest, whatever keys the client has.
const GUEST: &str = "guest";
const LONGEST_TERMINAL_NAME: usize = 40;

type Answer<T = ()> = Result<T, russh::Error>;

/// What is known of a client when it asks for its session.
pub struct Start {
    pub channel: ChannelId,
    /// The key whose private half it has, if any.
    pub key: Option<Fingerprint>,
    pub request: Request,
    pub size: LatestSize,
}

/// Answers one client's requests.
pub struct Handler {
    pipe: Pipe,
    /// It is cancelled when the client has logged in.
    logging_in: CancellationToken,
    /// `None` once the session has started.
    start: Option<oneshot::Sender<Start>>,
    key: Option<Fingerprint>,
    has_channel: bool,
    terminal: Option<String>,
    size: LatestSize,
}

pub fn fingerprint(key: &KeyData) -> Fingerprint {
    let digest = key.fingerprint(HashAlg::Sha256);
    let bytes = digest.as_bytes();
    Fingerprint(std::array::from_fn(|index| bytes[index]))
}

impl Handler {
    pub fn new(pipe: Pipe, logging_in: CancellationToken, start: oneshot::Sender<Start>) -> Self {
        Self {
            pipe,
            logging_in,
            start: Some(start),
            key: None,
            has_channel: false,
            terminal: None,
            size: LatestSize::default(),
        }
    }

    /// Only for a key whose signature has been checked.
    fn accept_key(&mut self, user: &str, key: &KeyData) -> Auth {
        if user != GUEST {
            self.key = Some(fingerprint(key));
        }
        Auth::Accept
    }

    fn resize(&self, columns: u32, rows: u32) {
        let cells = |count: u32| u16::try_from(count).unwrap_or(u16::MAX);
        let reported = WindowSize::reported(cells(columns), cells(rows));
        self.size.with(|size| *size = reported);
        self.pipe.wake_session();
    }

    fn start(
        &mut self,
        channel: ChannelId,
        command: Option<&[u8]>,
        session: &mut Session,
    ) -> Answer {
        let Some(start) = self.start.take() else {
            return session.channel_failure(channel);
        };
        let request = Request {
            terminal: self.terminal.take(),
            command: command.map(Vec::from),
        };
        let _ = start.send(Start {
            channel,
            key: self.key,
            request,
            size: self.size.clone(),
        });
        session.channel_success(channel)
    }
}

impl Drop for Handler {
    fn drop(&mut self) {
        self.pipe.break_off();
    }
}

impl server::Handler for Handler {
    type Error = russh::Error;

    /// Every client tries this first, so accepting it would make guests of those who have a key.
    async fn auth_none(&mut self, user: &str) -> Answer<Auth> {
        Ok(if user == GUEST {
            Auth::Accept
        } else {
            Auth::reject()
        })
    }

    /// Anyone can offer anyone's public key, so this decides nothing but whether to ask for a
    /// signature. The library calls it before it checks any.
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

    /// Who has signed a certificate does not matter here: it is the key in it that is proved.
    async fn auth_openssh_certificate(
        &mut self,
        user: &str,
        certificate: &Certificate,
    ) -> Answer<Auth> {
        Ok(self.accept_key(user, certificate.public_key()))
    }

    /// A client that has no key comes to this, and gets in with no prompt.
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

    /// The library's own end of the channel is dropped, since filling it would stop the transport.
    /// Dropping `reply` refuses.
    async fn channel_open_session(
        &mut self,
        _: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Answer {
        if !self.has_channel {
            self.has_channel = true;
            reply.accept().await;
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
        if self.start.is_none() {
            return session.channel_failure(channel);
        }
        self.terminal = Some(name.chars().take(LONGEST_TERMINAL_NAME).collect());
        self.resize(columns, rows);
        session.channel_success(channel)
    }

    async fn window_change_request(
        &mut self,
        _: ChannelId,
        columns: u32,
        rows: u32,
        _: u32,
        _: u32,
        _: &mut Session,
    ) -> Answer {
        self.resize(columns, rows);
        Ok(())
    }

    async fn shell_request(&mut self, channel: ChannelId, session: &mut Session) -> Answer {
        self.start(channel, None, session)
    }

    /// The command is one of tilehall's. No program is ever run.
    async fn exec_request(
        &mut self,
        channel: ChannelId,
        command: &[u8],
        session: &mut Session,
    ) -> Answer {
        self.start(channel, Some(command), session)
    }

    // The library leaves these three unanswered, and a client that wants an answer would hang.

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

    async fn data(&mut self, _: ChannelId, bytes: &[u8], _: &mut Session) -> Answer {
        self.pipe.push_input(bytes);
        Ok(())
    }

    fn adjust_window(&mut self, _: ChannelId, _: u32) -> u32 {
        self.pipe.window()
    }

    async fn channel_eof(&mut self, _: ChannelId, _: &mut Session) -> Answer {
        self.pipe.end_input();
        Ok(())
    }

    async fn channel_close(&mut self, _: ChannelId, _: &mut Session) -> Answer {
        self.pipe.break_off();
        Ok(())
    }
}
