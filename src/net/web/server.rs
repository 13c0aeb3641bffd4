//! [`WebServer`]: serves connections to the web port, and moves them between threads.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use hyper::Method;
use tokio::net::TcpStream;
use tokio::runtime::Handle;
use tokio_util::task::TaskTracker;

use super::headers::client_address;
use super::pages::Call;
use super::socket::{self, Upgrade};
use super::{responses, routes};
use crate::clock::Now;
use crate::hub::{Hub, Slot};
use crate::lock::Lock;
use crate::net::http::{self, HttpOptions, Request, Response};
use crate::net::refusal::{close_gracefully, http_status, reason};

const HTTP_OPTIONS: HttpOptions = HttpOptions {
    methods: &[Method::GET, Method::HEAD, Method::POST],
    head_timeout: Duration::from_secs(5),
    keep_alive_for: Some(Duration::from_secs(30)),
};

/// What all connections to the web port share.
pub struct WebServer {
    hub: Arc<Hub>,
    page_thread: Handle,
    key_threads: Handle,
    /// WebSocket tasks are tracked here, so that shutdown waits for their last message.
    tasks: TaskTracker,
}

/// What the requests of one connection share.
struct Client {
    peer: IpAddr,
    slot: Lock<Slot>,
    upgrade: Lock<Option<Upgrade>>,
}

impl WebServer {
    /// Call this on the threads that answer keys. WebSockets will run on the calling runtime.
    pub fn new(hub: Arc<Hub>, page_thread: Handle, tasks: TaskTracker) -> Arc<Self> {
        Arc::new(Self {
            hub,
            page_thread,
            key_threads: Handle::current(),
            tasks,
        })
    }

    /// Moves a connection to the thread that renders pages, and serves it there.
    pub fn take_over(self: Arc<Self>, stream: TcpStream, peer: IpAddr, slot: Slot) {
        let Ok(stream) = stream.into_std() else {
            return;
        };
        let client = Client {
            peer,
            slot: Lock::new(slot),
            upgrade: Lock::new(None),
        };
        self.page_thread.clone().spawn(async move {
            if let Ok(stream) = TcpStream::from_std(stream) {
                self.serve(stream, client).await;
            }
        });
    }

    async fn serve(&self, mut stream: TcpStream, client: Client) {
        let respond =
            async |request| responses::with_standard_headers(self.respond(request, &client).await);
        let is_orderly = HTTP_OPTIONS.serve(&mut stream, respond).await;
        let Some(upgrade) = client.upgrade.with(Option::take).filter(|_| is_orderly) else {
            return close_gracefully(stream, !is_orderly).await;
        };
        let Ok(stream) = stream.into_std() else {
            return;
        };
        let hub = self.hub.clone();
        let slot = client.slot;
        let serve = async move {
            if let Ok(stream) = TcpStream::from_std(stream) {
                socket::serve(hub, stream, upgrade).await;
            }
            drop(slot);
        };
        self.tasks.spawn_on(serve, &self.key_threads);
    }

    async fn respond(&self, request: Request, client: &Client) -> Response {
        let now = Now::read();
        let address = client_address(&request, client.peer, &self.hub.config());
        if let Err(denial) = client.slot.with(|slot| slot.admit(address, now)) {
            self.hub.metrics.refused(denial.limit());
            return http::text(http_status(denial), &reason(denial));
        }
        let call = Call {
            hub: self.hub.clone(),
            request,
            address,
            now,
        };
        let answer = if call.request.uri().path() == "/ws" {
            routes::admit(&call).map(|()| {
                let (response, upgrade) = socket::agree(&call);
                client.upgrade.with(|agreed| *agreed = upgrade);
                response
            })
        } else {
            routes::answer(&call).await
        };
        answer.unwrap_or_else(|refusal| call.show_refusal(&refusal))
    }
}
