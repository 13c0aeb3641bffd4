//! Serves HTTP requests on one connection, with limits on size and time.

use std::convert::Infallible;
use std::future::poll_fn;
use std::pin::Pin;
use std::time::Duration;

use futures::FutureExt;
use hyper::body::{Body, Incoming};
use hyper::header::ALLOW;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::response::{Response, set_header, text_and_close};

/// The limit for the request line and the headers together. It leaves room for cookies that other
/// sites on the same host have set.
const MAX_HEAD_BYTES: usize = 16 << 10;
const SINGLE_REQUEST_TIMEOUT: Duration = Duration::from_secs(2);

/// No request has a body.
pub type Request = hyper::Request<()>;

/// The methods and timeouts with which a connection is served.
pub struct HttpOptions {
    pub methods: &'static [Method],
    /// How long a request's head may take, counted from the end of the last response.
    pub head_timeout: Duration,
    /// After this long the connection accepts no further request, and after twice this long it is
    /// dropped. With `None` it accepts only one request.
    pub keep_alive_for: Option<Duration>,
}

impl HttpOptions {
    /// Answers requests until the connection ends or switches protocols. Returns true if every
    /// response was sent and nothing was read beyond the last request.
    pub async fn serve<S, F>(&self, stream: &mut S, respond: impl Fn(Request) -> F) -> bool
    where
        S: AsyncRead + AsyncWrite + Unpin,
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
            .header_read_timeout(self.head_timeout)
            .max_buf_size(MAX_HEAD_BYTES)
            .keep_alive(self.keep_alive_for.is_some())
            // `printf ... | nc -N` closes its sending side before it reads the response.
            .half_close(true)
            .title_case_headers(true)
            .serve_connection(TokioIo::new(stream), service);
        let stage = self.keep_alive_for.unwrap_or(self.head_timeout);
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
        if !self.methods.contains(request.method()) {
            let methods: Vec<&str> = self.methods.iter().map(Method::as_str).collect();
            let mut response = text_and_close(
                StatusCode::METHOD_NOT_ALLOWED,
                &format!("only {}", methods.join(" and ")),
            );
            set_header(&mut response, ALLOW, &methods.join(", "));
            return Some(response);
        }
        let has_body = !request.body().is_end_stream();
        has_body.then(|| {
            text_and_close(
                StatusCode::PAYLOAD_TOO_LARGE,
                "this server accepts no request body",
            )
        })
    }
}

/// Answers a single request, for a port whose responses need no waiting.
pub async fn answer_once(stream: &mut TcpStream, respond: impl Fn(&Request) -> Response) {
    let options = HttpOptions {
        methods: &[Method::GET, Method::HEAD],
        head_timeout: SINGLE_REQUEST_TIMEOUT,
        keep_alive_for: None,
    };
    options
        .serve(stream, |request| std::future::ready(respond(&request)))
        .await;
}
