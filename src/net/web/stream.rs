//! A connection to the web port, with or without TLS.

use std::io;

use socket2::SockRef;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio_rustls::server::TlsStream;
use tokio_util::either::Either;

use crate::net::refusal::{LINGER, close_gracefully};

/// TLS is boxed, so that a plain connection does not pay for its size.
pub type WebStream = Either<TcpStream, Box<TlsStream<TcpStream>>>;

/// Makes the calling runtime wait for the stream's socket, in place of the one that has so far.
pub fn move_to_this_runtime(stream: &mut WebStream) -> io::Result<()> {
    let socket = match stream {
        Either::Left(socket) => socket,
        Either::Right(tls) => tls.get_mut().0,
    };
    // TLS cannot be taken apart and put together again, so its socket is replaced by a duplicate.
    *socket = TcpStream::from_std(SockRef::from(&*socket).try_clone()?.into())?;
    Ok(())
}

/// Ends TLS if it is in use, and then does as [`close_gracefully`].
pub async fn close(stream: WebStream, reset: bool) {
    let socket = match stream {
        Either::Left(socket) => socket,
        Either::Right(mut tls) => {
            let _ = tokio::time::timeout(LINGER, tls.shutdown()).await;
            tls.into_inner().0
        }
    };
    close_gracefully(socket, reset).await;
}
