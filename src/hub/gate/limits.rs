//! The rate limits by address.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::state::{MAX_ENTRIES, State, Usage};
use crate::config::Config;
use crate::door_kind::DoorKind;
use crate::hub::sanctions::Sanctions;
use crate::limit::Rate;
use crate::lock::Lock;
use crate::metrics::{Limit, Metrics};
use crate::model::{Cause, PlayerId, Refusal};

const HOUR: Duration = Duration::from_secs(3600);
const DAY: Duration = Duration::from_secs(86_400);
const GUESSES: Rate = Rate {
    refill: Duration::from_secs(3),
    burst: 5,
};
/// Wrong guesses at a name delay its next login by at most this much and never block it, so
/// strangers cannot lock its owner out.
const MAX_NAME_WAIT: Duration = Duration::from_secs(2);

/// Wrong guesses at a name stop adding up at this much, so that the delay ends soon after they
/// stop.
const MAX_NAME_DEBT: Duration = Duration::from_secs(21);
/// The longest delay before starting a game, however far an address is over its limit.
const MAX_GAME_WAIT: Duration = Duration::from_secs(60);
/// The same for an address that has added too much to the store.
const MAX_STORE_WAIT: Duration = Duration::from_secs(600);
const REPORTS_PER_HOUR: u32 = 10;
/// How much use of the input rate limit an address remembers from its closed connections.
const MAX_INPUT_DEBT: Duration = Duration::from_secs(600);

/// An SSH handshake costs as much as about thirty moves.
const SSH_HANDSHAKES: Rate = Rate {
    refill: Duration::from_millis(50),
    burst: 64,
};
/// A TLS handshake costs a tenth of that, and a class that opens the page makes some hundreds.
const TLS_HANDSHAKES: Rate = Rate {
    refill: Duration::from_millis(20),
    burst: 512,
};
const MAX_HANDSHAKE_WAIT: Duration = Duration::from_secs(5);

/// An office that shows a leaderboard on every screen stays well within this rate.
const REQUESTS: Rate = Rate {
    refill: Duration::from_millis(50),
    burst: 200,
};

/// Makes the password and code guesses from one address run one at a time.
pub type GuessLock = Arc<tokio::sync::Mutex<()>>;

/// The limits on connections and addresses, and the bans. It has a lock of its own.
pub struct Gate {
    pub(super) state: Lock<State>,
    metrics: Arc<Metrics>,
}

impl Gate {
    pub(in crate::hub) fn new(
        config: Arc<Config>,
        sanctions: Arc<Sanctions>,
        metrics: Arc<Metrics>,
    ) -> Self {
        let state = State {
            config,
            sanctions,
            connections: Default::default(),
            addresses: HashMap::new(),
            guessed_names: HashMap::new(),
        };
        Self {
            state: Lock::new(state),
            metrics,
        }
    }

    pub fn is_trusted_proxy(&self, address: IpAddr) -> bool {
        self.state.with(|state| {
            state
                .config
                .trusted_proxies
                .iter()
                .any(|network| network.contains(address))
        })
    }

    pub(in crate::hub) fn config(&self) -> Arc<Config> {
        self.state.with(|state| state.config.clone())
    }

    pub(in crate::hub) fn reconfigure(&self, config: Arc<Config>) {
        self.state.with(|state| state.config = config);
    }

    pub(in crate::hub) fn sanctions(&self) -> Arc<Sanctions> {
        self.state.with(|state| state.sanctions.clone())
    }

    pub(in crate::hub) fn set_sanctions(&self, sanctions: Arc<Sanctions>) {
        self.state.with(|state| state.sanctions = sanctions);
    }

    /// The number of open connections, indexed by door.
    pub(in crate::hub) fn count_connections(&self) -> [u32; DoorKind::ALL.len()] {
        self.state.with(|state| state.connections)
    }

    /// Counts a request for a page, and says whether its address is within its rate.
    pub fn admit_request(&self, address: IpAddr, now: Instant) -> bool {
        self.with_usage(address, |usage| usage.requests.try_take(REQUESTS, now))
            .unwrap_or(true)
    }

    /// Counts an SSH or TLS handshake, and returns how long the address's rate limit delays it.
    pub fn queue_handshake(&self, door: DoorKind, address: IpAddr, now: Instant) -> Duration {
        let wait = self.with_usage(address, |usage| {
            let (handshakes, rate) = match door {
                DoorKind::Web => (&mut usage.tls_handshakes, TLS_HANDSHAKES),
                _ => (&mut usage.ssh_handshakes, SSH_HANDSHAKES),
            };
            let wait = handshakes.wait(rate, now);
            if wait < MAX_HANDSHAKE_WAIT {
                handshakes.spend(rate.refill, now);
            }
            wait
        });
        wait.unwrap_or_default()
    }

    pub(in crate::hub) fn count_addresses(&self) -> usize {
        self.state.with(|state| state.addresses.len())
    }

    /// Counts a new guest against their address. Call it at their first move, since they are stored
    /// from then on.
    pub(in crate::hub) fn admit_guest(&self, address: IpAddr, now: Instant) -> Result<(), Refusal> {
        let max = self.config().limits.guests_per_address_per_hour;
        if self.with_hourly(max, address, |it, rate| it.guests.try_take(rate, now)) == Some(false) {
            self.metrics.refused(Limit::Guests);
            return Cause::RateLimited.refuse(
                "Too many new guests from your address (guests_per_address_per_hour). \
                 Try later, or /resume or /login.",
            );
        }
        Ok(())
    }

    pub(in crate::hub) fn admit_registration(
        &self,
        address: IpAddr,
        now: Instant,
    ) -> Result<(), Refusal> {
        let max = self.config().limits.registrations_per_address_per_hour;
        if self.with_hourly(max, address, |it, rate| {
            it.registrations.try_take(rate, now)
        }) == Some(false)
        {
            self.metrics.refused(Limit::Registrations);
            return Cause::RateLimited.refuse(
                "Too many registrations from your address (registrations_per_address_per_hour). \
                 Try later.",
            );
        }
        Ok(())
    }

    /// Counts a new game against an address. Call it at the first move, since the game is stored
    /// from then on.
    pub(in crate::hub) fn count_game(&self, address: IpAddr, now: Instant) {
        let max = self.config().limits.games_per_address_per_hour;
        self.with_hourly(max, address, |usage, rate| {
            if usage.games.wait(rate, now) < MAX_GAME_WAIT {
                usage.games.spend(rate.refill, now);
            }
        });
    }

    /// How long an address must wait before it starts another game.
    pub fn game_wait(&self, address: IpAddr, now: Instant) -> Duration {
        let max = self.config().limits.games_per_address_per_hour;
        let wait = self.with_hourly(max, address, |usage, rate| usage.games.wait(rate, now));
        wait.unwrap_or_default().min(MAX_GAME_WAIT)
    }

    /// Counts bytes that an address has added to the store, and returns how long it must now wait.
    pub(in crate::hub) fn count_stored_bytes(
        &self,
        address: IpAddr,
        bytes: u32,
        now: Instant,
    ) -> Duration {
        let megabytes = self.config().limits.megabytes_per_address_per_day;
        if megabytes == 0 {
            return Duration::ZERO;
        }
        let cost = DAY.mul_f64(f64::from(bytes) / (f64::from(megabytes) * 1e6));
        let wait = self.with_usage(address, |usage| {
            usage.stored_bytes.spend(cost, now);
            usage.stored_bytes.debt(now).saturating_sub(DAY)
        });
        wait.unwrap_or_default().min(MAX_STORE_WAIT)
    }

    pub(in crate::hub) fn admit_report(
        &self,
        address: IpAddr,
        now: Instant,
    ) -> Result<(), Refusal> {
        if self.with_hourly(REPORTS_PER_HOUR, address, |it, rate| {
            it.reports.try_take(rate, now)
        }) == Some(false)
        {
            return Cause::RateLimited.refuse("Too many reports from your address. Try later.");
        }
        Ok(())
    }

    /// Remembers a closing connection's recent use of the input rate limit.
    pub fn remember_input_use(&self, address: IpAddr, debt: Duration, now: Instant) {
        self.with_usage(address, |usage| {
            let room = MAX_INPUT_DEBT.saturating_sub(usage.input.debt(now));
            usage.input.spend(debt.min(room), now);
        });
    }

    /// Lets a new connection inherit up to `max` of its address's recent use of the input rate
    /// limit.
    pub fn inherit_input_use(&self, address: IpAddr, max: Duration, now: Instant) -> Duration {
        self.with_usage(address, |usage| usage.input.hand_over(max, now))
            .unwrap_or_default()
    }

    /// The lock that makes an address's guesses run one at a time. Each guess is then delayed by
    /// the wrong ones before it, so guessing in parallel gains nothing. An exempt address gets a
    /// new lock each time.
    pub(in crate::hub) fn guess_lock(&self, address: IpAddr) -> GuessLock {
        let shared = self.with_usage(address, |usage| {
            let lock = usage.guess_lock.upgrade().unwrap_or_default();
            usage.guess_lock = Arc::downgrade(&lock);
            lock
        });
        shared.unwrap_or_default()
    }

    /// How long an address's next guess is delayed because of its wrong guesses.
    pub(in crate::hub) fn guess_wait_of_address(&self, address: IpAddr, now: Instant) -> Duration {
        self.with_usage(address, |usage| usage.guesses.wait(GUESSES, now))
            .unwrap_or_default()
    }

    /// How long the next guess at a player's password is delayed because of wrong guesses at it.
    pub(in crate::hub) fn guess_wait_of_name(&self, player: PlayerId, now: Instant) -> Duration {
        let guesses = self
            .state
            .with(|state| state.guessed_names.get(&player).copied());
        guesses
            .unwrap_or_default()
            .wait(GUESSES, now)
            .min(MAX_NAME_WAIT)
    }

    /// Records a wrong guess. `name` is the player whose password was guessed, if any.
    pub(in crate::hub) fn count_wrong_guess(
        &self,
        address: IpAddr,
        name: Option<PlayerId>,
        now: Instant,
    ) {
        self.state.with(|state| {
            if let Some(usage) = state.usage(address) {
                usage.guesses.spend(GUESSES.refill, now);
            }
            if let Some(player) = name.filter(|_| state.guessed_names.len() < MAX_ENTRIES) {
                let guesses = state.guessed_names.entry(player).or_default();
                if guesses.debt(now) < MAX_NAME_DEBT {
                    guesses.spend(GUESSES.refill, now);
                }
            }
        });
    }

    /// Drops the entries that no longer limit anyone.
    pub(in crate::hub) fn prune(&self, now: Instant) {
        self.state.with(|state| {
            state.addresses.retain(|_, usage| !usage.is_unused(now));
            state.addresses.shrink_to(state.addresses.len() * 2);
            state
                .guessed_names
                .retain(|_, guesses| !guesses.is_full(now));
        });
    }

    /// Runs `act` on an address's usage. Returns `None` for an exempt address.
    fn with_usage<T>(&self, address: IpAddr, act: impl FnOnce(&mut Usage) -> T) -> Option<T> {
        self.state.with(|state| state.usage(address).map(act))
    }

    /// Runs `act` on an address's usage, with the rate that allows `max` an hour. Returns `None` if
    /// that does not limit the address.
    fn with_hourly<T>(
        &self,
        max: u32,
        address: IpAddr,
        act: impl FnOnce(&mut Usage, Rate) -> T,
    ) -> Option<T> {
        let rate = Rate::per(HOUR, max, max)?;
        self.with_usage(address, |usage| act(usage, rate))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ADA: PlayerId = PlayerId(1);

    fn address(last: u8) -> IpAddr {
        [192, 0, 2, last].into()
    }

    fn gate() -> Gate {
        Gate::new(Arc::default(), Arc::default(), Arc::default())
    }

    #[test]
    fn wrong_guesses_slow_their_address_alone() {
        let (gate, now) = (gate(), Instant::now());
        let mut waits = Vec::new();
        for _ in 0..8 {
            waits.push(gate.guess_wait_of_address(address(1), now).as_secs());
            gate.count_wrong_guess(address(1), None, now);
        }
        assert_eq!(waits, [0, 0, 0, 0, 0, 3, 6, 9]);
        assert_eq!(gate.guess_wait_of_address(address(2), now), Duration::ZERO);
    }

    #[test]
    fn strangers_can_slow_a_name_but_not_lock_it() {
        let (gate, now) = (gate(), Instant::now());
        for stranger in 1..200 {
            gate.count_wrong_guess(address(stranger), Some(ADA), now);
        }
        assert_eq!(gate.guess_wait_of_name(ADA, now), MAX_NAME_WAIT);
        gate.prune(now + Duration::from_secs(30));
        assert_eq!(
            gate.state
                .with(|state| (state.addresses.len(), state.guessed_names.len())),
            (0, 0)
        );
    }
}
