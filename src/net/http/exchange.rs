//! Requests and responses on one connection, within bounds of size and time.

use std::convert::Infallible;
use std::future::poll_fn;
use std::pin::Pin;
use std::time::Duration;

use futures::FutureExt;
use hyper::body::{Body, Incoming};
use hyper::header::{ALLOW, CONNECTION};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::response::{Response, set_header, text};

/// The request line and the headers together. Other sites on the same host may have set cookies.
const MAX_HEAD_BYTES: usize = 16 << 10;
const ONE_REQUEST_WITHIN: Duration = Duration::from_secs(2);

/// No request has a body.
pub type Request = hyper::Request<()>;

/// The terms on which a connection is served.
pub struct Exchanges {
    pub methods: &'static [Method],
    /// How long a request's head may take, counted from the end of the last response.
    pub head_within: Duration,
    /// After this long the connection takes no further request, and after twice that it is dropped.
    /// With none it takes only one.
    pub kept_for: Option<Duration>,
}

impl Exchanges {
    /// Answers until the connection is over or has switched protocols. Says whether all was sent, and
    /// nothing was read beyond the last request.
    pub async fn serve<F>(&self, stream: &mut TcpStream, respond: impl Fn(Request) -> F) -> bool
    where
        F: Future<Output = Response> + Send,
    {
        let service = service_fn(|request: hyper::Request<Incoming>| {
            let answer = match self.refusal(&request) {
                Some(refusal) => std::future::ready(refusal).left_future(),
                None => respond(request.map(drop)).right_future(),
            };
            Box::pin(answer.map(Ok::<_, Infallible>))
        });
        let mut connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(self.head_within)
            .max_buf_size(MAX_HEAD_BYTES)
            .keep_alive(self.kept_for.is_some())
            // As `printf ... | nc -N` does.
            .half_close(true)
            .title_case_headers(true)
            .serve_connection(TokioIo::new(stream), service);
        let stage = self.kept_for.unwrap_or(self.head_within);
        let mut outcome = timeout(
            stage,
            poll_fn(|task| connection.poll_without_shutdown(task)),
        )
        .await;
        if outcome.is_err() {
            Pin::new(&mut connection).graceful_shutdown();
            outcome = timeout(
                stage,
                poll_fn(|task| connection.poll_without_shutdown(task)),
            )
            .await;
        }
        matches!(outcome, Ok(Ok(()))) && connection.into_parts().read_buf.is_empty()
    }

    fn refusal(&self, request: &hyper::Request<Incoming>) -> Option<Response> {
        let mut response = if !self.methods.contains(request.method()) {
            let methods: Vec<&str> = self.methods.iter().map(Method::as_str).collect();
            let mut response = text(
                StatusCode::METHOD_NOT_ALLOWED,
                &format!("only {}", methods.join(" and ")),
            );
            set_header(&mut response, ALLOW, &methods.join(", "));
            response
        } else if !request.body().is_end_stream() {
            text(StatusCode::PAYLOAD_TOO_LARGE, "no request here has a body")
        } else {
            return None;
        };
        set_header(&mut response, CONNECTION, "close");
        Some(response)
    }
}

/// For a port that answers at once, and one request to a connection.
pub async fn answer_once(stream: &mut TcpStream, respond: impl Fn(&Request) -> Response) {
    let terms = Exchanges {
        methods: &[Method::GET, Method::HEAD],
        head_within: ONE_REQUEST_WITHIN,
        kept_for: None,
    };
    terms
        .serve(stream, |request| std::future::ready(respond(&request)))
        .await;
}
