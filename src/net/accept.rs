//! The accept loop of the admin socket and the metrics port.

use std::io;
use std::task::{Context, Poll};
use std::time::Duration;

use futures::{StreamExt, stream};

/// Keeps a persistent accept error from spinning a core.
pub const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(50);
const MAX_CONCURRENT: usize = 4;

/// Answers a few connections at a time, until it is dropped. The rest wait in the backlog.
pub async fn answer_each<S, A, F: Future<Output = ()>>(
    mut poll_accept: impl FnMut(&mut Context) -> Poll<io::Result<(S, A)>>,
    answer: impl Fn(S) -> F,
) {
    let accepted = stream::poll_fn(|task| poll_accept(task).map(Some));
    let answer_one = async |accepted: io::Result<(S, A)>| match accepted {
        Ok((stream, _)) => answer(stream).await,
        Err(_) => tokio::time::sleep(PAUSE_AFTER_ERROR).await,
    };
    accepted
        .for_each_concurrent(MAX_CONCURRENT, answer_one)
        .await;
}
