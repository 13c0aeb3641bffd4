//! What the gate remembers: open connections, and what each address has used.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Weak};
use std::time::Instant;

use crate::config::{Config, Network};
use crate::door_kind::DoorKind;
use crate::hub::sanctions::Sanctions;
use crate::limit::Bucket;
use crate::model::PlayerId;

/// The size limit of the tables below. At this size, addresses with no open connection are
/// forgotten, and no further guessed names are recorded.
pub const MAX_ENTRIES: usize = 200_000;

/// What a connection is for. Each kind is counted apart, so that loading pages leaves room to play.
#[derive(Clone, Copy)]
pub enum Purpose {
    Player,
    Page,
}

/// What one address has used.
#[derive(Debug, Default)]
pub struct Usage {
    /// Indexed by [`Purpose`].
    pub connections: [u32; 2],
    pub guests: Bucket,
    pub registrations: Bucket,
    pub games: Bucket,
    pub stored_bytes: Bucket,
    pub reports: Bucket,
    pub ssh_handshakes: Bucket,
    pub tls_handshakes: Bucket,
    pub requests: Bucket,
    /// Only wrong guesses count.
    pub guesses: Bucket,
    /// The lock exists only while someone waits for it or holds it.
    pub guess_lock: Weak<tokio::sync::Mutex<()>>,
    /// Closed connections' recent use of the input rate limit, which new connections inherit.
    pub input: Bucket,
}

impl Usage {
    pub fn is_connected(&self) -> bool {
        self.connections != [0, 0]
    }

    pub fn is_unused(&self, now: Instant) -> bool {
        let buckets = [
            self.guests,
            self.registrations,
            self.games,
            self.stored_bytes,
            self.reports,
            self.ssh_handshakes,
            self.tls_handshakes,
            self.requests,
            self.guesses,
            self.input,
        ];
        !self.is_connected() && buckets.iter().all(|bucket| bucket.is_full(now))
    }
}

pub struct State {
    pub config: Arc<Config>,
    pub sanctions: Arc<Sanctions>,
    /// The number of open connections, indexed by door.
    pub connections: [u32; DoorKind::ALL.len()],
    pub addresses: HashMap<Network, Usage>,
    pub guessed_names: HashMap<PlayerId, Bucket>,
}

impl State {
    pub fn all_connections(&self) -> u32 {
        self.connections.iter().sum()
    }

    /// Subtracts one from an address's connection count.
    pub fn remove_connection(&mut self, counted: Option<(Network, Purpose)>) {
        if let Some((network, purpose)) = counted
            && let Some(usage) = self.addresses.get_mut(&network)
        {
            usage.connections[purpose as usize] -= 1;
        }
    }

    /// The usage record of an address, or `None` if the address is exempt.
    pub fn usage(&mut self, address: IpAddr) -> Option<&mut Usage> {
        if self.config.limits.exempts(address) {
            return None;
        }
        if self.addresses.len() >= MAX_ENTRIES + self.all_connections() as usize {
            self.addresses.retain(|_, usage| usage.is_connected());
        }
        Some(self.addresses.entry(Network::of(address)).or_default())
    }
}
