//! [`WebServer`]: serves connections to the web port, and moves them between threads.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use hyper::{Method, StatusCode};
use rustls::ServerConfig;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::runtime::Handle;
use tokio::sync::SemaphorePermit;
use tokio::time::timeout;
use tokio_util::either::Either;
use tokio_util::task::TaskTracker;

use super::advice::{NAME_THE_CLIENT, PASS_THE_HOST, RAISE_THE_LIMIT, ThrottledWarning};
use super::call::RequestContext;
use super::client::{self, UNNAMED_CLIENTS};
use super::socket::{self, Upgrade};
use super::stream::{self, WebStream};
use super::{cookie, responses, routes, tls};
use crate::clock::Now;
use crate::door_kind::DoorKind;
use crate::hub::{ConnectionPermit, Denial, Hub};
use crate::lock::Lock;
use crate::metrics::Limit;
use crate::model::Refusal;
use crate::net::http::{self, HttpOptions, Request, Response};
use crate::net::refusal::{self, LINGER, http_status, reason};

const HTTP_OPTIONS: HttpOptions = HttpOptions {
    methods: &[Method::GET, Method::HEAD, Method::POST],
    head_timeout: Duration::from_secs(5),
    keep_alive_for: Some(Duration::from_secs(30)),
};
const SOCKET_PATH: &str = "/ws";
const COOKIE_PATH: &str = "/cookie";
const FOREIGN_ORIGIN: &str = "Refused: the server does not know this site as its own. Its operator has to pass \
    the Host header through the proxy, or set web_url.";

/// What all connections to the web port share.
pub struct WebServer {
    hub: Arc<Hub>,
    /// `None` if the port speaks plain HTTP.
    tls: Option<Arc<ServerConfig>>,
    /// Makes pages, and does the TLS handshakes.
    page_thread: Handle,
    key_threads: Handle,
    /// WebSocket tasks are tracked here, so that shutdown waits for their last message.
    tasks: TaskTracker,
    name_the_client: ThrottledWarning,
    pass_the_host: ThrottledWarning,
    raise_the_limit: ThrottledWarning,
}

/// What the requests of one connection share.
struct Client {
    peer: IpAddr,
    slot: Lock<ConnectionPermit>,
    upgrade: Lock<Option<Upgrade>>,
}

impl WebServer {
    /// Call this on the threads that answer keys. WebSockets will run on the calling runtime.
    pub fn new(
        hub: Arc<Hub>,
        tls: Option<ServerConfig>,
        page_thread: Handle,
        tasks: TaskTracker,
    ) -> Arc<Self> {
        Arc::new(Self {
            hub,
            tls: tls.map(Arc::new),
            page_thread,
            key_threads: Handle::current(),
            tasks,
            name_the_client: ThrottledWarning::new(NAME_THE_CLIENT),
            pass_the_host: ThrottledWarning::new(PASS_THE_HOST),
            raise_the_limit: ThrottledWarning::new(RAISE_THE_LIMIT),
        })
    }

    pub fn has_tls(&self) -> bool {
        self.tls.is_some()
    }

    /// Moves a connection to the thread that renders pages, and serves it there.
    pub fn take_over(self: Arc<Self>, socket: TcpStream, peer: IpAddr, slot: ConnectionPermit) {
        let client = Client {
            peer,
            slot: Lock::new(slot),
            upgrade: Lock::new(None),
        };
        self.page_thread.clone().spawn(async move {
            let gate = &self.hub.gate;
            let delay = || gate.queue_handshake(DoorKind::Web, peer, Instant::now());
            if let Some(stream) = self.open(socket, delay).await {
                self.serve(stream, client).await;
            }
        });
    }

    /// Tells a client of the HTTPS port why it is refused, which takes a handshake. The `permit`
    /// limits how many of those run at once.
    pub fn refuse(
        self: Arc<Self>,
        socket: TcpStream,
        denial: Denial,
        permit: SemaphorePermit<'static>,
    ) {
        self.page_thread.clone().spawn(async move {
            let telling = async {
                let mut stream = self.open(socket, || Duration::ZERO).await?;
                let answer = refusal::message(DoorKind::Web, denial);
                stream.write_all(answer.as_bytes()).await.ok()?;
                Some(stream)
            };
            if let Ok(Some(stream)) = timeout(LINGER, telling).await {
                stream::close(stream, false).await;
            }
            drop(permit);
        });
    }

    /// `delay` says how long a TLS handshake must wait for its turn.
    async fn open(&self, socket: TcpStream, delay: impl FnOnce() -> Duration) -> Option<WebStream> {
        let socket = TcpStream::from_std(socket.into_std().ok()?).ok()?;
        match &self.tls {
            Some(config) => tls::accept(socket, config.clone(), delay(), &self.hub).await,
            None => Some(Either::Left(socket)),
        }
    }

    async fn serve(&self, mut stream: WebStream, client: Client) {
        let respond =
            async |request| responses::with_standard_headers(self.respond(request, &client).await);
        let is_orderly = HTTP_OPTIONS.serve(&mut stream, respond).await;
        let Some(upgrade) = client.upgrade.with(Option::take).filter(|_| is_orderly) else {
            return stream::close(stream, !is_orderly).await;
        };
        let hub = self.hub.clone();
        let slot = client.slot;
        let serve = async move {
            if stream::move_to_this_runtime(&mut stream).is_ok() {
                socket::serve(hub, stream, upgrade).await;
            }
            drop(slot);
        };
        self.tasks.spawn_on(serve, &self.key_threads);
    }

    async fn respond(&self, request: Request, client: &Client) -> Response {
        let config = self.hub.config();
        let is_https = self.has_tls() || client::has_used_https(&request);
        let call = RequestContext {
            hub: self.hub.clone(),
            address: client::address(&request, client.peer, &config),
            cookie: cookie::kind_for(is_https, &config),
            request,
            now: Now::read(),
        };
        if call.address == UNNAMED_CLIENTS {
            self.name_the_client.give(call.now.instant);
        }
        if let Some(refusal) = self.check(&call, client) {
            return refusal;
        }
        let answer = self.answer(&call, client).await;
        answer.unwrap_or_else(|refusal| call.show_refusal(&refusal))
    }

    /// Returns the response to a request that is refused. A page cannot see why its WebSocket was
    /// refused, so the route for its cookie makes the same checks, and gives the reason.
    fn check(&self, call: &RequestContext, client: &Client) -> Option<Response> {
        let path = call.request.uri().path();
        let is_for_a_socket = [SOCKET_PATH, COOKIE_PATH].contains(&path);
        let admitted = client.slot.with(|slot| {
            // Whoever brings a ticket has a socket already.
            if is_for_a_socket && (path == SOCKET_PATH || cookie::ticket(call).is_none()) {
                slot.admit_player(call.address, call.now)?;
            }
            if path != SOCKET_PATH {
                slot.admit_page(call.address, call.now)?;
            }
            Ok::<(), Denial>(())
        });
        if let Err(denial) = admitted {
            if denial.limit() == Limit::ConnectionsPerAddress {
                self.raise_the_limit.give(call.now.instant);
            }
            self.hub.metrics.refused(denial.limit());
            return Some(http::text_and_close(http_status(denial), &reason(denial)));
        }
        if is_for_a_socket && !client::is_own_origin(&call.request, &self.hub.config()) {
            self.pass_the_host.give(call.now.instant);
            return Some(http::text_and_close(StatusCode::FORBIDDEN, FOREIGN_ORIGIN));
        }
        None
    }

    async fn answer(&self, call: &RequestContext, client: &Client) -> Result<Response, Refusal> {
        match call.request.uri().path() {
            SOCKET_PATH => {
                routes::admit(call)?;
                let (response, upgrade) = socket::agree(call).await?;
                client.upgrade.with(|agreed| *agreed = upgrade);
                Ok(response)
            }
            COOKIE_PATH if call.request.method() == Method::POST => match routes::admit(call) {
                Ok(()) => cookie::fetch(call).await,
                Err(refusal) => Ok(http::text(
                    StatusCode::TOO_MANY_REQUESTS,
                    &format!("Refused: {}", refusal.message),
                )),
            },
            _ => routes::answer(call).await,
        }
    }
}
