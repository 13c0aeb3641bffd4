//! Waking many players. Each woken session draws a frame, and thousands at once would hold up everyone's keys,
//! so a crowd is woken a few at a time. Whatever happens meanwhile is picked up in the same frame.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::Hall;
use crate::model::PlayerId;

/// A crowd up to this size is woken at once, and a larger one this many at a step.
const AT_ONCE: usize = 32;
const STEP: Duration = Duration::from_millis(4);
/// The pace for what nobody waits for: the number online, others' ranks, the feed.
const GENTLE_STEP: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crowd {
    Everyone,
    Watchers(PlayerId),
}

#[derive(Debug)]
struct Sweep {
    crowd: Crowd,
    waiting: Vec<PlayerId>,
    /// There is news since the sweep began, so it starts over when it ends.
    again: bool,
}

impl Sweep {
    fn is_done(&self) -> bool {
        self.waiting.is_empty() && !self.again
    }
}

#[derive(Debug, Default)]
pub struct Sweeps {
    /// They take turns.
    prompt: VecDeque<Sweep>,
    prompt_due: Option<Instant>,
    gentle: Option<Sweep>,
    gentle_due: Option<Instant>,
}

impl Sweeps {
    pub fn next_due(&self, now: Instant) -> Option<Instant> {
        let prompt = (!self.prompt.is_empty()).then(|| self.prompt_due.unwrap_or(now));
        prompt
            .into_iter()
            .chain(self.gentle.as_ref().map(|_| self.gentle_due.unwrap_or(now)))
            .min()
    }
}

impl Hall {
    fn members(&self, crowd: Crowd) -> Vec<PlayerId> {
        match crowd {
            Crowd::Everyone => self.online.values().copied().collect(),
            Crowd::Watchers(id) => self
                .players
                .get(&id)
                .map(|player| player.seat.watchers.clone())
                .unwrap_or_default(),
        }
    }

    pub(super) fn ring_all(&self, players: impl IntoIterator<Item = PlayerId>) {
        players
            .into_iter()
            .filter_map(|id| self.players.get(&id))
            .for_each(|player| player.ring());
    }

    pub(super) fn stir(&mut self, crowd: Crowd) {
        if let Some(sweep) = self
            .sweeps
            .prompt
            .iter_mut()
            .find(|sweep| sweep.crowd == crowd)
        {
            sweep.again = true;
        } else {
            self.wake(crowd, self.members(crowd));
        }
    }

    /// Wakes `members` now, or starts a sweep of them.
    pub(super) fn wake(&mut self, crowd: Crowd, members: Vec<PlayerId>) {
        if members.len() <= AT_ONCE {
            return self.ring_all(members);
        }
        self.sweeps.prompt.push_back(Sweep {
            crowd,
            waiting: members,
            again: false,
        });
        self.ticker.ring();
    }

    pub(super) fn stir_gently(&mut self) {
        if self.sweeps.gentle.is_none() {
            self.ticker.ring();
        }
        self.sweeps
            .gentle
            .get_or_insert(Sweep {
                crowd: Crowd::Everyone,
                waiting: Vec::new(),
                again: true,
            })
            .again = true;
    }

    pub(super) fn advance_sweeps(&mut self, now: Instant) {
        if self.sweeps.prompt_due.is_none_or(|due| due <= now)
            && let Some(sweep) = self.sweeps.prompt.pop_front()
        {
            let unfinished = self.step(sweep);
            self.sweeps.prompt.extend(unfinished);
            self.sweeps.prompt_due = Some(now + STEP);
        }
        if self.sweeps.gentle_due.is_none_or(|due| due <= now)
            && let Some(sweep) = self.sweeps.gentle.take()
        {
            (self.sweeps.gentle, self.sweeps.gentle_due) =
                (self.step(sweep), Some(now + GENTLE_STEP));
        }
    }

    fn step(&self, mut sweep: Sweep) -> Option<Sweep> {
        if sweep.waiting.is_empty() && std::mem::take(&mut sweep.again) {
            sweep.waiting = self.members(sweep.crowd);
        }
        self.ring_all(
            sweep
                .waiting
                .drain(sweep.waiting.len().saturating_sub(AT_ONCE)..),
        );
        (!sweep.is_done()).then_some(sweep)
    }
}
