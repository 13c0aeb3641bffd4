//! Who gets in, and how often one address may do what costs something.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Hub;
use super::sanctions::Sanctions;
use crate::clock::Now;
use crate::config::{Config, Network};
use crate::limit::{Bucket, Rate};
use crate::metrics::Limit;
use crate::model::{Cause, PlayerId, Refusal};
use crate::store::Sanction;

const HOUR: Duration = Duration::from_secs(3600);
/// At this size a table forgets all that it can.
const MAX_ENTRIES: usize = 200_000;
const GUESSES: Rate = Rate {
    refill: Duration::from_secs(3),
    burst: 5,
};
/// An address that would have to wait longer than this for its next guess is refused.
const LONGEST_ADDRESS_WAIT: Duration = Duration::from_secs(6);
/// A name is only ever slowed, and by no more than this, so strangers cannot lock its owner out.
const LONGEST_NAME_WAIT: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
struct Usage {
    connections: u32,
    guests: Bucket,
    registrations: Bucket,
    guesses: Bucket,
}

pub struct Gate {
    pub(super) config: Arc<Config>,
    pub(super) sanctions: Sanctions,
    pub(super) open: u32,
    addresses: HashMap<Network, Usage>,
    guessed_names: HashMap<PlayerId, Bucket>,
}

impl Gate {
    pub(super) fn new(config: Arc<Config>, sanctions: Vec<Sanction>) -> Self {
        let (addresses, guessed_names) = Default::default();
        Self {
            config,
            sanctions: Sanctions(sanctions),
            open: 0,
            addresses,
            guessed_names,
        }
    }

    pub fn is_trusted_proxy(&self, address: IpAddr) -> bool {
        self.config
            .trusted_proxies
            .iter()
            .any(|network| network.contains(address))
    }

    pub(super) fn is_exempt(&self, address: IpAddr) -> bool {
        self.config
            .limits
            .exempt
            .iter()
            .any(|network| network.contains(address))
    }

    /// `None` for an exempt address.
    fn usage(&mut self, address: IpAddr) -> Option<&mut Usage> {
        if self.addresses.len() >= MAX_ENTRIES + self.open as usize {
            self.addresses.retain(|_, usage| usage.connections > 0);
        }
        (!self.is_exempt(address)).then(|| self.addresses.entry(Network::of(address)).or_default())
    }

    /// Charges a guess before it is checked, so that parallel ones queue up. Returns how long it must wait.
    pub(super) fn begin_guess(
        &mut self,
        address: IpAddr,
        name: Option<PlayerId>,
        now: Instant,
    ) -> Option<Duration> {
        let mut wait = Duration::ZERO;
        if let Some(Usage { guesses, .. }) = self.usage(address) {
            wait = Some(guesses.wait(GUESSES, now)).filter(|&wait| wait <= LONGEST_ADDRESS_WAIT)?;
            guesses.spend(GUESSES.refill, now);
        }
        if let Some(player) = name.filter(|_| self.guessed_names.len() < MAX_ENTRIES) {
            let guesses = self.guessed_names.entry(player).or_default();
            let name_wait = guesses.wait(GUESSES, now);
            if name_wait <= LONGEST_ADDRESS_WAIT {
                guesses.spend(GUESSES.refill, now);
            }
            wait = wait.max(name_wait.min(LONGEST_NAME_WAIT));
        }
        Some(wait)
    }

    /// A right guess costs nothing.
    pub(super) fn forgive_guess(&mut self, address: IpAddr, name: Option<PlayerId>) {
        if let Some(usage) = self.usage(address) {
            usage.guesses.refund(GUESSES.refill);
        }
        if let Some(guesses) = name.and_then(|player| self.guessed_names.get_mut(&player)) {
            guesses.refund(GUESSES.refill);
        }
    }

    /// Drops the entries that no longer limit anyone.
    pub(super) fn prune(&mut self, now: Instant) {
        self.addresses.retain(
            |_,
             Usage {
                 connections,
                 guests,
                 registrations,
                 guesses,
             }| {
                *connections > 0
                    || ![guests, registrations, guesses]
                        .iter()
                        .all(|bucket| bucket.is_full(now))
            },
        );
        self.guessed_names
            .retain(|_, guesses| !guesses.is_full(now));
        self.addresses.shrink_to(self.addresses.len() * 2);
    }

    pub(super) fn tracked_addresses(&self) -> usize {
        self.addresses.len()
    }
}

/// One connection's place within the limits, given back when it is dropped.
pub struct Slot {
    hub: Arc<Hub>,
    counted: Option<Network>,
}

impl Slot {
    /// Counts the connection against its address, which behind a proxy is known only after the header.
    pub fn admit(&mut self, address: IpAddr, now: Now) -> Result<(), Limit> {
        self.counted = self.hub.gate(|gate| {
            if !gate.is_exempt(address) && gate.sanctions.bans_address(address, now.unix_ms) {
                return Err(Limit::Banned);
            }
            let most = gate.config.limits.connections_per_address;
            let Some(usage) = gate.usage(address) else {
                return Ok(None);
            };
            if most != 0 && usage.connections >= most {
                return Err(Limit::ConnectionsPerAddress);
            }
            usage.connections += 1;
            Ok(Some(Network::of(address)))
        })?;
        Ok(())
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.hub.gate(|gate| {
            gate.open -= 1;
            if let Some(usage) = self
                .counted
                .and_then(|network| gate.addresses.get_mut(&network))
            {
                usage.connections -= 1;
            }
        });
    }
}

impl Hub {
    /// `descriptors` is how many connections the process can hold.
    pub fn reserve_slot(self: &Arc<Self>, descriptors: u64) -> Result<Slot, Limit> {
        self.gate(|gate| {
            match gate.config.limits.connections {
                most @ 1.. if gate.open >= most => return Err(Limit::Connections),
                _ if u64::from(gate.open) >= descriptors => return Err(Limit::Descriptors),
                _ => gate.open += 1,
            }
            Ok(Slot {
                hub: self.clone(),
                counted: None,
            })
        })
    }

    /// Counts a guest's first move, which is what makes the store keep them.
    pub fn admit_guest(&self, address: IpAddr, now: Instant) -> Result<(), Refusal> {
        let refusal = "Too many new guests from your address (guests_per_address_per_hour). \
                       Try later, or /resume or /login.";
        self.hourly(Limit::Guests, refusal, address, now)
    }

    pub(super) fn admit_registration(&self, address: IpAddr, now: Instant) -> Result<(), Refusal> {
        let refusal = "Too many registrations from your address (registrations_per_address_per_hour). Try later.";
        self.hourly(Limit::Registrations, refusal, address, now)
    }

    fn hourly(
        &self,
        limit: Limit,
        refusal: &'static str,
        address: IpAddr,
        now: Instant,
    ) -> Result<(), Refusal> {
        let allowed = self.gate(|gate| {
            let limits = &gate.config.limits;
            let (guests, registrations) = (
                limits.guests_per_address_per_hour,
                limits.registrations_per_address_per_hour,
            );
            let Some(usage) = gate.usage(address) else {
                return true;
            };
            let (most, bucket) = match limit {
                Limit::Guests => (guests, &mut usage.guests),
                _ => (registrations, &mut usage.registrations),
            };
            Rate::per(HOUR, most, most).is_none_or(|rate| bucket.try_take(rate, now))
        });
        if allowed {
            return Ok(());
        }
        self.metrics.refused(limit);
        Cause::RateLimited.refuse(refusal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ADA: Option<PlayerId> = Some(PlayerId(1));

    fn address(last: u8) -> IpAddr {
        [192, 0, 2, last].into()
    }

    #[test]
    fn wrong_guesses_slow_an_address_and_then_stop_it() {
        let (mut gate, now) = (Gate::new(Arc::default(), Vec::new()), Instant::now());
        let waits: Vec<_> = (0..8)
            .map(|_| {
                gate.begin_guess(address(1), None, now)
                    .map(|wait| wait.as_secs())
            })
            .collect();
        assert_eq!(
            waits,
            [
                Some(0),
                Some(0),
                Some(0),
                Some(0),
                Some(0),
                Some(3),
                Some(6),
                None
            ]
        );
        assert_eq!(
            gate.begin_guess(address(2), None, now),
            Some(Duration::ZERO)
        );
    }

    #[test]
    fn strangers_can_slow_a_name_but_not_lock_it() {
        let (mut gate, now) = (Gate::new(Arc::default(), Vec::new()), Instant::now());
        assert!((1..200).all(|stranger| gate.begin_guess(address(stranger), ADA, now).is_some()));
        assert_eq!(
            gate.begin_guess(address(200), ADA, now),
            Some(LONGEST_NAME_WAIT)
        );
        gate.prune(now + Duration::from_secs(30));
        assert_eq!((gate.addresses.len(), gate.guessed_names.len()), (0, 0));
    }

    #[test]
    fn right_guesses_never_add_up() {
        let (mut gate, now) = (Gate::new(Arc::default(), Vec::new()), Instant::now());
        for _ in 0..50 {
            assert_eq!(gate.begin_guess(address(1), ADA, now), Some(Duration::ZERO));
            gate.forgive_guess(address(1), ADA);
        }
    }
}
