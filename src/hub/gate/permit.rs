//! Counting a connection against the limits for as long as it is open.

use std::net::IpAddr;
use std::sync::Arc;

use super::limits::Gate;
use super::state::Purpose;
use crate::clock::Now;
use crate::config::Network;
use crate::door_kind::DoorKind;
use crate::metrics::Limit;
use crate::model::SanctionLength;

/// A browser opens this many connections to load a page.
const PAGE_CONNECTIONS_PER_PLAYER: u32 = 6;

/// Whether `count` has reached `limit`. A limit of 0 means no limit.
fn is_reached(limit: u32, count: u32) -> bool {
    limit != 0 && count >= limit
}

/// Why a connection is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Denial {
    Limit(Limit),
    Banned(SanctionLength),
}

impl Denial {
    /// The cause under which the metrics count this refusal.
    pub fn limit(self) -> Limit {
        match self {
            Self::Limit(limit) => limit,
            Self::Banned(_) => Limit::Banned,
        }
    }
}

impl From<Limit> for Denial {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

/// Counts one connection against the limits until it is dropped.
pub struct ConnectionPermit {
    gate: Arc<Gate>,
    /// The address that it counts against, once that is known and unless it is exempt.
    counted: Option<(Network, Purpose)>,
    door: DoorKind,
}

impl ConnectionPermit {
    /// Counts a new connection. `descriptors` is how many the process can hold.
    pub fn reserve(gate: &Arc<Gate>, door: DoorKind, descriptors: u64) -> Result<Self, Limit> {
        gate.state.with(|state| {
            if is_reached(state.config.limits.connections, state.all_connections()) {
                return Err(Limit::Connections);
            }
            if u64::from(state.all_connections()) >= descriptors {
                return Err(Limit::Descriptors);
            }
            state.connections[door as usize] += 1;
            Ok(())
        })?;
        Ok(Self {
            gate: gate.clone(),
            counted: None,
            door,
        })
    }

    /// Counts the connection against its address, which behind a proxy is known only after the
    /// header. A web proxy reuses connections, so this may be called again for each of its clients.
    pub fn admit_player(&mut self, address: IpAddr, now: Now) -> Result<(), Denial> {
        self.admit(Purpose::Player, address, now)
    }

    /// Like [`admit_player`](Self::admit_player), for a connection that only fetches pages.
    pub fn admit_page(&mut self, address: IpAddr, now: Now) -> Result<(), Denial> {
        self.admit(Purpose::Page, address, now)
    }

    fn admit(&mut self, purpose: Purpose, address: IpAddr, now: Now) -> Result<(), Denial> {
        self.counted = self.gate.state.with(|state| {
            state.remove_connection(self.counted.take());
            let players = state.config.limits.connections_per_address;
            let max = match purpose {
                Purpose::Player => players,
                Purpose::Page => players.saturating_mul(PAGE_CONNECTIONS_PER_PLAYER),
            };
            let ban = state.sanctions.ban_on_address(address, now);
            let Some(usage) = state.usage(address) else {
                return Ok(None);
            };
            if let Some(term) = ban {
                return Err(Denial::Banned(term));
            }
            if is_reached(max, usage.connections[purpose as usize]) {
                return Err(Limit::ConnectionsPerAddress.into());
            }
            usage.connections[purpose as usize] += 1;
            Ok(Some((Network::of(address), purpose)))
        })?;
        Ok(())
    }

    /// Counts the connection as SSH, once its protocol has been detected.
    pub fn admit_ssh(&mut self) -> Result<(), Denial> {
        self.gate.state.with(|state| {
            if is_reached(
                state.config.limits.ssh_connections,
                state.connections[DoorKind::Ssh as usize],
            ) {
                return Err(Limit::SshConnections);
            }
            state.connections[self.door as usize] -= 1;
            state.connections[DoorKind::Ssh as usize] += 1;
            Ok(())
        })?;
        self.door = DoorKind::Ssh;
        Ok(())
    }
}

impl Drop for ConnectionPermit {
    fn drop(&mut self) {
        self.gate.state.with(|state| {
            state.connections[self.door as usize] -= 1;
            state.remove_connection(self.counted);
        });
    }
}
