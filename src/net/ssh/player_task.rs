//! The task that runs the player's session for an SSH connection.

use std::future::poll_fn;
use std::net::IpAddr;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::task::Poll;

use futures::FutureExt;

use super::handler::Start;
use super::pipe::{ChannelStream, Pipe};
use crate::clock::Now;
use crate::door::ssh::{SshDoor, Visit};
use crate::hub::{Accounts, Hub};
use crate::net::connection::{Connection, Ending};

/// Looks up the key's owner, and serves them. Returns the exit status, or `None` if the client has
/// disconnected or stopped reading.
pub async fn serve(hub: Arc<Hub>, address: IpAddr, start: Start, pipe: Pipe) -> Option<u32> {
    let waker = poll_fn(|task| Poll::Ready(task.waker().clone())).await;
    let stream = ChannelStream::new(pipe, waker);
    let key = match start.key {
        Some(key) => Accounts::new(hub.clone(), address)
            .claim_key(key)
            .await
            .map(Some),
        None => Ok(None),
    };
    let metrics = hub.metrics.clone();
    let visit = Visit {
        hub,
        address,
        key,
        request: start.request,
        size: start.size,
    };
    let mut connection = Connection::new(stream, SshDoor::new(visit, Now::read()), metrics);
    let ending = AssertUnwindSafe(connection.serve()).catch_unwind().await;
    let ending = ending.unwrap_or(Ending::Panicked);
    let status = connection.door().exit_status();
    connection.finish(ending);
    (ending == Ending::Orderly).then_some(status)
}
