//! How fast, and how slowly, a connection may type.

use std::time::{Duration, Instant};

use crate::clock::Now;
use crate::config::Limits;
use crate::game::Position;
use crate::hub::Seat;
use crate::limit::{Bucket, Rate};

/// How many inputs may come at once before the rate holds.
const BURST: u32 = 500;
const LONGEST_WARNING: Duration = Duration::from_secs(60);

/// A new connection waits no longer than this for what its address owes.
const LONGEST_INHERITED_WAIT: Duration = Duration::from_secs(2);
/// After this much work a connection lets the others have their turn.
const WORK_PER_TURN: Cost = Cost::INPUT.times(4);
/// A reply or a frame of up to this size comes with the input that caused it.
const FREE_OUTPUT_BYTES: usize = 1024;

/// What something counts as against `inputs_per_second`, in 1024ths of an input. One input stands
/// for about the time that a move and its frame take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost(u32);

impl Cost {
    /// A key, or a line.
    pub const INPUT: Self = Self(1024);
    /// Each move of a line after its first.
    pub const MOVE_IN_LINE: Self = Self(64);
    /// Each byte that is read, so that nothing comes free.
    pub const BYTE: Self = Self(1);

    pub const fn times(self, count: u32) -> Self {
        Self(self.0.saturating_mul(count))
    }

    /// Of making a reply or a frame: an input for each KiB beyond the first.
    pub fn of_output(bytes: usize) -> Self {
        Self(
            bytes
                .saturating_sub(FREE_OUTPUT_BYTES)
                .try_into()
                .unwrap_or(u32::MAX),
        )
    }

    /// Of playing a game's steps again, to reach an earlier position.
    pub fn of_steps(steps: u32, position: &Position) -> Self {
        let cells = position.board.tiles().len() as u32;
        Self(steps.saturating_mul(cells) / 4)
    }

    fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

/// Holds a connection back while it is over its rate of input. Nothing is dropped: the input waits
/// in the socket.
pub struct Throttle {
    inputs_per_second: u32,
    bucket: Bucket,
    /// Less than one input, which the bucket has not been charged yet.
    owed: Cost,
    work_this_turn: Cost,
    held_until: Option<Instant>,
    has_told: bool,
}

impl Throttle {
    /// It starts with what earlier connections from the seat's address have left unpaid.
    pub fn new(limits: &Limits, seat: &Seat, now: Now) -> Self {
        let mut throttle = Self {
            inputs_per_second: limits.inputs_per_second,
            bucket: Bucket::default(),
            owed: Cost::default(),
            work_this_turn: Cost::default(),
            held_until: None,
            has_told: false,
        };
        if let Some(rate) = throttle.rate() {
            let most = rate.refill * BURST + LONGEST_INHERITED_WAIT;
            throttle.spend(seat.take_input_debt(most, now), rate, now.instant);
        }
        throttle
    }

    /// Leaves what is unpaid to the next connections from the seat's address.
    pub fn close(&mut self, seat: &Seat, now: Now) {
        let debt = self.bucket.hand_over(Duration::MAX, now.instant);
        if !debt.is_zero() {
            seat.leave_input_debt(debt, now);
        }
    }

    pub fn configure(&mut self, limits: &Limits) {
        self.inputs_per_second = limits.inputs_per_second;
    }

    /// Counts input as it is read.
    pub fn charge(&mut self, cost: Cost, now: Instant) {
        let owed = self.owed.plus(cost).0;
        let inputs = owed / Cost::INPUT.0;
        self.owed = Cost(owed % Cost::INPUT.0);
        if inputs > 0
            && let Some(rate) = self.rate()
        {
            self.spend(rate.refill * inputs, rate, now);
        }
    }

    /// Counts work that input has caused. That also uses up the connection's turn, even where the
    /// rate has no limit.
    pub fn charge_work(&mut self, cost: Cost, now: Instant) {
        self.work_this_turn = self.work_this_turn.plus(cost);
        self.charge(cost, now);
    }

    /// Whether the other connections should now go first.
    pub fn has_had_its_turn(&self) -> bool {
        self.work_this_turn >= WORK_PER_TURN
    }

    pub fn end_turn(&mut self) {
        self.work_this_turn = Cost::default();
    }

    /// When input may be read again, if it may not now.
    pub fn held_until(&self) -> Option<Instant> {
        self.held_until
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

    /// Lets go if the wait is over.
    pub fn tick(&mut self, now: Instant) {
        self.held_until.take_if(|until| *until <= now);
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

/// Counts a silence up to `idle_minutes`.
pub struct IdleTimer {
    minutes: u32,
    active_at: Instant,
    has_warned: bool,
}

/// What a silence has come to.
pub enum Idle {
    /// The connection will be closed in this long.
    Soon(Duration),
    Now,
}

impl IdleTimer {
    pub fn new(limits: &Limits, now: Instant) -> Self {
        Self {
            minutes: limits.idle_minutes,
            active_at: now,
            has_warned: false,
        }
    }

    pub fn configure(&mut self, limits: &Limits) {
        self.minutes = limits.idle_minutes;
    }

    /// Starts the count again.
    pub fn reset(&mut self, now: Instant) {
        self.active_at = now;
        self.has_warned = false;
    }

    pub fn has_warned(&self) -> bool {
        self.has_warned
    }

    pub fn active_at(&self) -> Instant {
        self.active_at
    }

    /// When [`tick`](Self::tick) next has something to say. Never, if there is no limit.
    pub fn deadline(&self) -> Option<Instant> {
        if self.minutes == 0 {
            return None;
        }
        let silence = if self.has_warned {
            self.limit()
        } else {
            self.limit() - self.warning()
        };
        self.active_at.checked_add(silence)
    }

    pub fn tick(&mut self, now: Instant) -> Option<Idle> {
        if now < self.deadline()? {
            return None;
        }
        if self.has_warned {
            return Some(Idle::Now);
        }
        self.has_warned = true;
        // The whole time of warning is given, even if the limit has just been lowered.
        let silence = self.limit() - self.warning();
        self.active_at = now.checked_sub(silence).unwrap_or(now);
        Some(Idle::Soon(self.warning()))
    }

    fn limit(&self) -> Duration {
        Duration::from_secs(u64::from(self.minutes) * 60)
    }

    /// How long before the limit the warning comes.
    fn warning(&self) -> Duration {
        LONGEST_WARNING.min(self.limit() / 2)
    }
}
