//! An SSH client that needs no outside program.

use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, LazyLock, Mutex};

use russh::client::{self, DisconnectReason, Handle, KeyboardInteractiveAuthResponse, Msg};
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{HashAlg, PrivateKey, PrivateKeyWithHashAlg, PublicKeyOrCertificate};
use russh::{Channel, ChannelMsg};
use tokio::runtime::{Builder, Runtime};

use super::bot::Bot;
use super::server::{PATIENCE, Server};
use super::terminal::Terminal;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    Builder::new_multi_thread()
        .worker_threads(1)
        .enable_all()
        .build()
        .unwrap()
});

/// Waits for something of the client's.
#[track_caller]
pub fn wait<T>(work: impl Future<Output = T>) -> T {
    RUNTIME
        .block_on(async { tokio::time::timeout(PATIENCE, work).await })
        .unwrap()
}

/// Runs something of the client's in the background.
pub fn spawn(work: impl Future<Output = ()> + Send + 'static) {
    RUNTIME.spawn(work);
}

/// A throwaway key, the same for the same number.
pub fn key(number: u8) -> PrivateKey {
    Ed25519Keypair::from_seed(&[number; 32]).into()
}

pub fn fingerprint(number: u8) -> String {
    key(number).fingerprint(HashAlg::Sha256).to_string()
}

/// What the server has said outside any channel.
#[derive(Default)]
pub struct Heard {
    pub host_key: String,
    /// Once the connection has ended.
    pub ending: Option<String>,
}

pub struct Listener(Arc<Mutex<Heard>>);

impl client::Handler for Listener {
    type Error = russh::Error;

    async fn check_server_key(
        &mut self,
        key: &PublicKeyOrCertificate,
    ) -> Result<bool, russh::Error> {
        if let PublicKeyOrCertificate::PublicKey { key, .. } = key {
            self.0.lock().unwrap().host_key = key.fingerprint(HashAlg::Sha256).to_string();
        }
        Ok(true)
    }

    async fn disconnected(
        &mut self,
        reason: DisconnectReason<russh::Error>,
    ) -> Result<(), russh::Error> {
        self.0.lock().unwrap().ending = Some(format!("{reason:?}"));
        Ok(())
    }
}

pub struct Ssh {
    pub handle: Handle<Listener>,
    pub heard: Arc<Mutex<Heard>>,
}

impl Server {
    /// Logged in with the key of this number.
    pub fn ssh(&self, key: u8) -> Ssh {
        Ssh::over(self.connect()).with_key("anyone", key)
    }
}

impl Ssh {
    /// Not logged in yet.
    pub fn over(stream: TcpStream) -> Self {
        Self::configured(stream, client::Config::default())
    }

    pub fn configured(stream: TcpStream, config: client::Config) -> Self {
        stream.set_nonblocking(true).unwrap();
        let heard = Arc::<Mutex<Heard>>::default();
        let handle = wait(async {
            let stream = tokio::net::TcpStream::from_std(stream).unwrap();
            client::connect_stream(config.into(), stream, Listener(heard.clone())).await
        });
        Self {
            handle: handle.unwrap(),
            heard,
        }
    }

    pub fn with_key(mut self, user: &str, number: u8) -> Self {
        let key = PrivateKeyWithHashAlg::new(key(number).into(), None);
        assert!(
            wait(self.handle.authenticate_publickey(user, key))
                .unwrap()
                .success()
        );
        self
    }

    /// Logs in as clients with no key do.
    pub fn without_key(mut self) -> Self {
        let answer = wait(
            self.handle
                .authenticate_keyboard_interactive_start("anyone", None),
        );
        assert!(matches!(
            answer,
            Ok(KeyboardInteractiveAuthResponse::Success)
        ));
        self
    }

    /// Starts the session: with a terminal of 80x24 if that is named, and a command if one is given.
    pub fn open(&self, terminal: Option<&str>, command: Option<&str>) -> Channel<Msg> {
        wait(async {
            let channel = self.handle.channel_open_session().await?;
            if let Some(name) = terminal {
                channel.request_pty(true, name, 80, 24, 0, 0, &[]).await?;
            }
            match command {
                Some(command) => channel.exec(true, command).await?,
                None => channel.request_shell(true).await?,
            }
            Ok::<_, russh::Error>(channel)
        })
        .unwrap()
    }

    /// As `ssh HOST COMMAND` with its input left open. Returns the exit status and the output.
    pub fn run(self, command: &str) -> (u32, String) {
        wait(read_to_end(self.open(None, Some(command)).split().0))
    }

    /// As `printf INPUT | ssh HOST`.
    pub fn pipe(self, input: impl AsRef<[u8]>) -> (u32, String) {
        let (reader, writer) = self.open(None, None).split();
        let write = async {
            // The server may end the session before it has read all.
            let _ = writer.data(input.as_ref()).await;
            let _ = writer.eof().await;
            std::future::pending().await
        };
        wait(async {
            tokio::select! {
                ended = read_to_end(reader) => ended,
                never = write => never,
            }
        })
    }

    pub fn bot(self) -> Bot {
        Bot::over(self.bridge(None, None))
    }

    /// A person, with the first board on their screen.
    pub fn person(self) -> Terminal {
        let mut terminal = Terminal::over(self.bridge(Some("xterm-256color"), None));
        terminal.wait_for("? help");
        terminal
    }

    /// A socket that carries the session's plain bytes, for the helpers that read sockets.
    pub fn bridge(self, terminal: Option<&str>, command: Option<&str>) -> TcpStream {
        let mut channel = self.open(terminal, command).into_stream();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let near = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let (far, _) = listener.accept().unwrap();
        near.set_read_timeout(Some(PATIENCE)).unwrap();
        far.set_nonblocking(true)
            .and_then(|()| far.set_nodelay(true))
            .unwrap();
        RUNTIME.spawn(async move {
            let mut far = tokio::net::TcpStream::from_std(far).unwrap();
            let _ = tokio::io::copy_bidirectional(&mut far, &mut channel).await;
            drop(self);
        });
        near
    }
}

/// The exit status and the output of a channel.
pub async fn read_to_end(mut channel: russh::ChannelReadHalf) -> (u32, String) {
    let mut output = Vec::new();
    let mut status = None;
    while let Some(message) = channel.wait().await {
        match message {
            ChannelMsg::Data { data } => output.extend(&data[..]),
            ChannelMsg::ExitStatus { exit_status } => status = Some(exit_status),
            _ => {}
        }
    }
    let output = String::from_utf8(output).unwrap();
    (
        status.unwrap_or_else(|| panic!("no exit status after {output:.300}")),
        output,
    )
}
