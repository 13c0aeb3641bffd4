//! The hall behind its lock.

use std::time::Instant;

use tokio::sync::Notify;

use super::hall::racing::SolverTurn;
use super::hall::{Hall, deadlines};

use crate::clock::Now;
use crate::lock::Lock;

/// The one [`Hall`]. Whenever a change gives it a deadline sooner than the ticker knows of, this
/// wakes the ticker, so no part of the hall has to remember to.
pub struct SharedHall {
    state: Lock<State>,
    ticker: Notify,
}

struct State {
    hall: Hall,
    /// When the ticker will next come by itself, if it will.
    planned_tick: Option<Instant>,
}

impl SharedHall {
    pub fn new(hall: Hall) -> Self {
        Self {
            state: Lock::new(State {
                hall,
                planned_tick: None,
            }),
            ticker: Notify::new(),
        }
    }

    /// Runs `act` under the hall's lock.
    pub fn with<T>(&self, act: impl FnOnce(&mut Hall) -> T) -> T {
        self.state.with(|state| {
            let result = act(&mut state.hall);
            if let Some(due) = state.hall.next_tick()
                && state.planned_tick.is_none_or(|planned| due < planned)
            {
                state.planned_tick = Some(due);
                self.ticker.notify_one();
            }
            result
        })
    }

    /// Runs `look` under the hall's lock. It can change nothing, so no deadline moves.
    pub fn look<T>(&self, look: impl FnOnce(&Hall) -> T) -> T {
        self.state.with(|state| look(&state.hall))
    }

    /// Runs [`deadlines::tick`]. The ticker must call this again at the time that it returns.
    pub fn tick(&self, now: Now) -> (Vec<SolverTurn>, Option<Instant>) {
        self.state.with(|state| {
            let turns = deadlines::tick(&mut state.hall, now);
            state.planned_tick = state.hall.next_tick();
            (turns, state.planned_tick)
        })
    }

    /// Completes when the ticker must come sooner than it had planned.
    pub async fn deadline_moved(&self) {
        self.ticker.notified().await;
    }
}
