//! Keeps the keys that were meant for one board from moving another.

use std::time::{Duration, Instant};

use crate::model::{Cause, Refusal};

/// A person has seen the new board once they have pressed no move key for this long.
const PAUSE: Duration = Duration::from_secs(1);

/// Refuses moves for a moment after the board has changed without the player's doing.
#[derive(Default)]
pub struct MoveGuard(Option<Box<Raised>>);

struct Raised {
    until: Instant,
    /// A sentence that says what has ended.
    reason: String,
}

impl MoveGuard {
    pub fn raise(&mut self, reason: String, now: Instant) {
        let until = now + PAUSE;
        self.0 = Some(Box::new(Raised { until, reason }));
    }

    /// A player who types a command knows where they are.
    pub fn lower(&mut self) {
        self.0 = None;
    }

    /// Refuses a move while the guard is up. A person's every try keeps it up. A program's does
    /// not, since the program may never pause.
    pub fn check(&mut self, is_person: bool, now: Instant) -> Result<(), Refusal> {
        self.0.take_if(|raised| raised.until <= now);
        let Some(raised) = &mut self.0 else {
            return Ok(());
        };
        if is_person {
            raised.until = now + PAUSE;
        }
        Cause::NotAllowed.refuse(format!("{} Wait a second before you move.", raised.reason))
    }
}
