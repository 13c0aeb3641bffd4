//! The task that runs the player's session for an SSH connection.

use std::future::poll_fn;
use std::net::IpAddr;
use std::sync::Arc;
use std::task::Poll;

use tokio::io::AsyncWriteExt;
use tokio::time::timeout;

use super::handler::Start;
use super::pipe::{ChannelStream, Pipe};
use crate::clock::Now;
use crate::door::ssh::SshDoor;
use crate::door_kind::DoorKind;
use crate::hub::{Accounts, Entrance, Hub, Seat, SignIn};
use crate::model::Refusal;
use crate::net::connection::{Connection, Ending, STALL_LIMIT};

/// Looks up the key's owner, and serves them. Returns the exit status, or `None` if the client has
/// disconnected or stopped reading.
pub async fn serve(hub: Arc<Hub>, address: IpAddr, start: Start, pipe: Pipe) -> Option<u32> {
    let waker = poll_fn(|task| Poll::Ready(task.waker().clone())).await;
    let mut stream = ChannelStream::new(pipe, waker);
    let metrics = hub.metrics.clone();
    // Loading a player takes 9 KiB of state, which the task should not keep afterwards.
    let seat = match Box::pin(take_seat(hub, address, &start)).await {
        Ok(seat) => seat,
        Err(refusal) => {
            let ending = if start.request.terminal.is_some() {
                "\r\n"
            } else {
                "\n"
            };
            let line = format!("Refused: {}{ending}", refusal.message);
            let written = timeout(STALL_LIMIT, stream.write_all(line.as_bytes())).await;
            return matches!(written, Ok(Ok(()))).then_some(1);
        }
    };
    let door = SshDoor::new(seat, &start.request, start.size, Now::read());
    let mut connection = Connection::new(stream, door, metrics);
    let ending = connection.serve().await;
    let status = connection.door().exit_status();
    connection.finish(ending);
    (ending == Ending::Orderly).then_some(status)
}

async fn take_seat(hub: Arc<Hub>, address: IpAddr, start: &Start) -> Result<Seat, Refusal> {
    let entrance = Entrance::new(DoorKind::Ssh, address);
    let Some(key) = start.key else {
        return Seat::take(hub, entrance, SignIn::Anonymous, Now::read());
    };
    let claim = Accounts::new(hub.clone(), address).claim_key(key).await?;
    let sign_in = if start.request.is_for_a_person() {
        SignIn::Key(&claim)
    } else {
        SignIn::YieldingKey(&claim)
    };
    Seat::take(hub, entrance, sign_in, Now::read())
}
