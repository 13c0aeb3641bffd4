//! Keeps the keys that were meant for one board from moving another.

use std::time::{Duration, Instant};

use crate::model::{Cause, Refusal};

/// A person has seen the new board once they have pressed no move key for this long.
const PAUSE: Duration = Duration::from_secs(1);

/// Refuses moves for a moment after the board has changed without the player's doing.
#[derive(Default)]
pub struct MoveGuard {
    until: Option<Instant>,
}

impl MoveGuard {
    pub fn raise(&mut self, now: Instant) {
        self.until = Some(now + PAUSE);
    }

    /// A player who types a command knows where they are.
    pub fn lower(&mut self) {
        self.until = None;
    }

    /// Refuses a move while the guard is up. A person's every try keeps it up. A program's does
    /// not, since the program may never pause.
    pub fn check(&mut self, is_person: bool, now: Instant) -> Result<(), Refusal> {
        if self.until.is_none_or(|until| until <= now) {
            return Ok(());
        }
        if is_person {
            self.raise(now);
        }
        Cause::NotAllowed
            .refuse("This is your own game now. Pause for a second, and moves count again.")
    }
}
