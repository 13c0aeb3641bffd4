//! Waking many players at once.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::audiences::Audiences;
use super::roster::Roster;
use crate::model::PlayerId;

/// A crowd up to this size is woken at once, and a larger one this many at a step.
const AT_ONCE: usize = 32;
const STEP: Duration = Duration::from_millis(4);
/// The time between the steps of a refresh, which is not urgent.
const REFRESH_STEP: Duration = Duration::from_secs(1);

/// Players who are woken together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crowd {
    Everyone,
    WatchersOf(PlayerId),
}

impl Crowd {
    fn members(self, roster: &Roster, audiences: &Audiences) -> Vec<PlayerId> {
        match self {
            Self::Everyone => roster.names().online().collect(),
            Self::WatchersOf(player) => audiences.watchers_of(player),
        }
    }
}

/// One pass through a crowd.
#[derive(Debug)]
struct Round {
    crowd: Crowd,
    waiting: Vec<PlayerId>,
    /// Whether something has changed since the pass began, so that it must
    /// start over when it ends.
    again: bool,
}

impl Round {
    /// Wakes the next few. Returns the round, unless that was the last of it.
    fn step(mut self, roster: &Roster, audiences: &Audiences) -> Option<Self> {
        if self.waiting.is_empty() && self.again {
            self.again = false;
            self.waiting = self.crowd.members(roster, audiences);
        }
        let staying = self.waiting.len().saturating_sub(AT_ONCE);
        for player in self.waiting.drain(staying..) {
            roster.notify(player);
        }
        (self.again || !self.waiting.is_empty()).then_some(self)
    }
}

/// Crowds that are being woken a few at a time. Each woken session draws a frame, and thousands at
/// once would hold up everyone's keys. Whatever happens meanwhile is picked up in the same frame.
#[derive(Debug)]
pub struct Wakeups {
    /// The rounds advance in turn, one step each.
    rounds: VecDeque<Round>,
    next_step: Instant,
    refresh: Option<Round>,
    next_refresh_step: Instant,
}

impl Wakeups {
    pub fn new(now: Instant) -> Self {
        Self {
            rounds: VecDeque::new(),
            next_step: now,
            refresh: None,
            next_refresh_step: now,
        }
    }

    /// Wakes a crowd as soon as it can.
    pub fn wake(&mut self, crowd: Crowd, roster: &Roster, audiences: &Audiences) {
        match self.rounds.iter_mut().find(|round| round.crowd == crowd) {
            Some(round) => round.again = true,
            None => self.wake_members(crowd, crowd.members(roster, audiences), roster),
        }
    }

    /// Wakes these, who are or were in `crowd`.
    pub fn wake_members(&mut self, crowd: Crowd, members: Vec<PlayerId>, roster: &Roster) {
        if members.len() > AT_ONCE {
            self.rounds.push_back(Round {
                crowd,
                waiting: members,
                again: false,
            });
            return;
        }
        for player in members {
            roster.notify(player);
        }
    }

    /// Wakes everyone slowly, for changes that are not urgent: the number
    /// online, ranks and the feed.
    pub fn schedule_refresh(&mut self) {
        let refresh = self.refresh.get_or_insert(Round {
            crowd: Crowd::Everyone,
            waiting: Vec::new(),
            again: false,
        });
        refresh.again = true;
    }

    /// When `advance` has something to do.
    pub fn next_due(&self) -> Option<Instant> {
        let step = self.rounds.front().map(|_| self.next_step);
        let refresh = self.refresh.as_ref().map(|_| self.next_refresh_step);
        step.into_iter().chain(refresh).min()
    }

    pub fn advance(&mut self, now: Instant, roster: &Roster, audiences: &Audiences) {
        if self.next_step <= now
            && let Some(round) = self.rounds.pop_front()
        {
            self.rounds.extend(round.step(roster, audiences));
            self.next_step = now + STEP;
        }
        if self.next_refresh_step <= now
            && let Some(round) = self.refresh.take()
        {
            self.refresh = round.step(roster, audiences);
            self.next_refresh_step = now + REFRESH_STEP;
        }
    }
}
