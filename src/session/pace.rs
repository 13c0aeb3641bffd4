//! How fast and how slowly a connection may type.

use std::time::{Duration, Instant};

use super::{Session, Turn};
use crate::config::Limits;
use crate::limit::{Bucket, Rate};
use crate::model::Farewell;
use crate::wire::Client;

const BURST: u32 = 500;
/// Costs, in parts of one input. Bytes and the moves of a line cost a little, so that neither comes free.
pub const INPUT: u32 = 1024;
pub const MOVE_IN_LINE: u32 = 64;
pub const BYTE: u32 = 1;
/// So that `echo /top | nc` returns even with an nc that never closes its side.
const PASSING_SILENCE: Duration = Duration::from_secs(2);
const LONGEST_WARNING: Duration = Duration::from_secs(60);

pub struct Pace {
    inputs_per_second: u32,
    idle_minutes: u32,
    bucket: Bucket,
    /// Parts of an input that the bucket has not been charged yet.
    owed: u32,
    held_until: Option<Instant>,
    active_at: Instant,
    warned: bool,
    /// The connection has changed something, or waits for events.
    pub stays: bool,
}

impl Pace {
    pub fn new(
        &Limits {
            inputs_per_second,
            idle_minutes,
            ..
        }: &Limits,
        now: Instant,
    ) -> Self {
        let bucket = Bucket::default();
        Self {
            inputs_per_second,
            idle_minutes,
            bucket,
            owed: 0,
            held_until: None,
            active_at: now,
            warned: false,
            stays: false,
        }
    }

    pub fn configure(&mut self, limits: &Limits) {
        (self.inputs_per_second, self.idle_minutes) =
            (limits.inputs_per_second, limits.idle_minutes);
    }

    pub fn charge(&mut self, parts: u32, now: Instant) {
        self.owed += parts;
        if self.owed < INPUT {
            return;
        }
        let inputs = self.owed / INPUT;
        self.owed %= INPUT;
        if let Some(rate) = Rate::per(Duration::from_secs(1), self.inputs_per_second, BURST) {
            self.bucket.spend(rate.refill * inputs, now);
            self.held_until = Some(now + self.bucket.wait(rate, now)).filter(|&until| until > now);
        }
    }

    pub fn is_held(&self) -> bool {
        self.held_until.is_some()
    }

    /// The connection is not idle.
    pub fn stir(&mut self, now: Instant) {
        (self.active_at, self.warned) = (now, false);
    }

    /// How long a silence may last, and how long before its end the warning comes.
    fn idle_limit(&self) -> Option<(Duration, Duration)> {
        let limit = Duration::from_secs(u64::from(self.idle_minutes) * 60);
        (!limit.is_zero()).then_some((limit, LONGEST_WARNING.min(limit / 2)))
    }

    pub fn deadline(&self, passing: bool) -> Option<Instant> {
        let idle = self
            .idle_limit()
            .map(|(limit, warning)| if self.warned { limit } else { limit - warning });
        let silence = if passing { Some(PASSING_SILENCE) } else { idle };
        self.held_until
            .or(silence.and_then(|silence| self.active_at.checked_add(silence)))
    }
}

impl Session {
    /// A script that has only looked.
    pub(super) fn is_passing(&self) -> bool {
        self.keyboard.client() == Client::Script && !self.pace.stays
    }

    pub(super) fn tick_pace(&mut self, turn: &mut Turn) {
        let now = turn.now.instant;
        if self
            .pace
            .deadline(self.is_passing())
            .is_none_or(|deadline| now < deadline)
        {
            return;
        }
        match self.pace.idle_limit() {
            _ if self.pace.held_until.take().is_some() => {}
            _ if self.is_passing() => self.end_of_input(turn),
            Some((limit, warning)) if !self.pace.warned => {
                // The whole warning time is given, even if the limit has just been lowered.
                (self.pace.warned, self.pace.active_at) =
                    (true, now.checked_sub(limit - warning).unwrap_or(now));
                let seconds = warning.as_secs();
                self.notice(
                    format!("You are idle, and will be disconnected in {seconds} s. Your games are kept."),
                    turn,
                );
            }
            _ => self.dismiss(Farewell::Idle, turn),
        }
    }
}
