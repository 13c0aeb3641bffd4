//! Slowing a connection that sends too much, or causes too much work.

use std::time::{Duration, Instant};

use crate::clock::Now;
use crate::config::Limits;
use crate::hub::Seat;
use crate::limit::{Bucket, Rate};

/// How many inputs may come at once before the rate holds.
const BURST: u32 = 500;
/// The time that one input pays for. A move and its frame take a fraction of this, in an
/// optimised build and in a debug build, which is some twenty times slower.
pub const WORK_PER_INPUT: Duration =
    Duration::from_micros(if cfg!(debug_assertions) { 2000 } else { 100 });
/// A line counts as one input, and as one more for each of this many further moves in it.
const MOVES_PER_INPUT: u32 = 16;
/// This many bytes count as one input, whatever they mean. Everything else is counted in bytes too.
const BYTES_PER_INPUT: u32 = 1024;
/// The most inputs that one turn counts as. A longer turn was probably descheduled by the system.
const MOST_INPUTS_FOR_WORK: u32 = 20;
/// A new connection waits no longer than this for what earlier ones from its address have used.
const LONGEST_INHERITED_WAIT: Duration = Duration::from_secs(2);

/// Holds a connection back while it is over `inputs_per_second`. Nothing is dropped: the input waits
/// in the socket.
pub struct Throttle {
    inputs_per_second: u32,
    bucket: Bucket,
    /// What has been counted in this turn, whose work is paid for.
    bytes_this_turn: u32,
    /// Less than one input, which the bucket has not been charged for yet.
    bytes_left_over: u32,
    held_until: Option<Instant>,
    has_told: bool,
    /// The wait for the address's allowance of the store.
    slowed_until: Option<Instant>,
    has_told_of_store: bool,
}

impl Throttle {
    /// The throttle inherits this address's recent use of the rate limit, so
    /// that reconnecting earns no new burst.
    pub fn new(limits: &Limits, seat: &Seat, now: Now) -> Self {
        let mut throttle = Self {
            inputs_per_second: limits.inputs_per_second,
            bucket: Bucket::default(),
            bytes_this_turn: 0,
            bytes_left_over: 0,
            held_until: None,
            has_told: false,
            slowed_until: None,
            has_told_of_store: false,
        };
        if let Some(rate) = throttle.rate() {
            let most = rate.refill * BURST + LONGEST_INHERITED_WAIT;
            let debt = seat
                .hub()
                .gate
                .inherit_input_use(seat.entrance.address, most, now.instant);
            throttle.spend(debt, rate, now.instant);
        }
        throttle
    }

    /// Leaves this connection's recent use to the next connections from its address.
    pub fn close(&mut self, seat: &Seat, now: Now) {
        let debt = std::mem::take(&mut self.bucket).debt(now.instant);
        if !debt.is_zero() {
            seat.hub()
                .gate
                .remember_input_use(seat.entrance.address, debt, now.instant);
        }
    }

    pub fn configure(&mut self, limits: &Limits) {
        self.inputs_per_second = limits.inputs_per_second;
    }

    /// Counts a key or a line.
    pub fn count_input(&mut self, now: Instant) {
        self.count_bytes(BYTES_PER_INPUT, now);
    }

    pub fn count_further_moves(&mut self, moves: usize, now: Instant) {
        let moves = u32::try_from(moves).unwrap_or(u32::MAX);
        self.count_bytes(moves.saturating_mul(BYTES_PER_INPUT / MOVES_PER_INPUT), now);
    }

    /// Counts bytes as they are read, including those that never become an
    /// input.
    pub fn count_bytes(&mut self, bytes: u32, now: Instant) {
        self.bytes_this_turn = self.bytes_this_turn.saturating_add(bytes);
        let total = self.bytes_left_over.saturating_add(bytes);
        self.bytes_left_over = total % BYTES_PER_INPUT;
        if total >= BYTES_PER_INPUT
            && let Some(rate) = self.rate()
        {
            self.spend(rate.refill * (total / BYTES_PER_INPUT), rate, now);
        }
    }

    /// Ends a turn that took this much time. What its inputs have not paid for counts as
    /// more inputs, whichever command caused it.
    pub fn charge_turn(&mut self, work: Duration, now: Instant) {
        let as_bytes = work.div_duration_f64(WORK_PER_INPUT) * f64::from(BYTES_PER_INPUT);
        let unpaid = (as_bytes as u32).saturating_sub(self.bytes_this_turn);
        self.count_bytes(unpaid.min(MOST_INPUTS_FOR_WORK * BYTES_PER_INPUT), now);
        self.bytes_this_turn = 0;
    }

    /// When input may be read again, if it may not now.
    pub fn held_until(&self) -> Option<Instant> {
        self.held_until.max(self.slowed_until)
    }

    /// Holds input back until the address may add to the store again. Returns what to tell the player,
    /// the first time.
    pub fn wait_for_store(&mut self, until: Instant) -> Option<&'static str> {
        self.slowed_until = Some(until);
        let has_told = std::mem::replace(&mut self.has_told_of_store, true);
        (!has_told).then_some("Your address has used its daily share of the server's storage (megabytes_per_address_per_day), so your input is slowed. None of it is lost.")
    }

    /// What to tell the player, the first time that they are held back.
    pub fn take_notice(&mut self) -> Option<String> {
        if self.held_until.is_none() || self.has_told {
            return None;
        }
        self.has_told = true;
        Some(format!(
            "Your input is slowed to {} a second (inputs_per_second). None of it is lost.",
            self.inputs_per_second
        ))
    }

    /// Releases the connection if the wait is over.
    pub fn tick(&mut self, now: Instant) {
        self.held_until.take_if(|until| *until <= now);
        self.slowed_until.take_if(|until| *until <= now);
    }

    /// `None` if there is no limit.
    fn rate(&self) -> Option<Rate> {
        Rate::per(Duration::from_secs(1), self.inputs_per_second, BURST)
    }

    fn spend(&mut self, time: Duration, rate: Rate, now: Instant) {
        self.bucket.spend(time, now);
        let wait = self.bucket.wait(rate, now);
        self.held_until = (!wait.is_zero()).then(|| now + wait);
    }
}
