//! [`Activity`]: what each thing that a player can be doing must provide.

use std::any::Any;
use std::time::Instant;

use crate::clock::Now;
use crate::game::{Direction, Game};
use crate::hub::Replay;
use crate::hub::hall::moves::Played;
use crate::hub::hall::{Edit, Hall};
use crate::model::{Cause, PlayerId, Refusal};
use crate::session::answer::Continuation;
use crate::ui::Scene;

/// A finished game that an activity is about.
pub struct SourceGame {
    pub replay: Replay,
    /// The move at which its review should open, if not at the turning point.
    pub at_move: Option<u32>,
}

/// One thing that a player is doing, such as their own game, a race or a replay. A player has exactly
/// one, which the hall keeps with them. It decides what they are shown and what their moves do.
///
/// To add one, implement the first two methods, and write a command that calls `activities::begin`.
/// It then works on the screen, in plain text, in JSON and in a browser, and `/leave` ends it.
///
/// Every method runs under the hall's lock, so none may take long. `me` is the player, who may be on
/// a read-only connection: call `Roster::check_may_change` before changing anything that is stored.
pub trait Activity: Any + Send {
    /// The board, and all that is shown on and around it.
    fn scene(&self, hall: &Hall, me: PlayerId, now: Now) -> Result<Scene, Refusal>;

    /// Makes one move, or refuses it.
    fn play(
        &mut self,
        _hall: &mut Hall,
        _me: PlayerId,
        _direction: Direction,
        _now: Now,
    ) -> Result<Played, Refusal> {
        Err(self.refusal())
    }

    /// The error for a command that this activity does not allow.
    fn refusal(&self) -> Refusal {
        Cause::NotAllowed.because("That is not possible here. /leave returns to your game.")
    }

    /// What a screen reader says before the board, in place of what a screen shows around it.
    fn commentary(&self, _hall: &Hall, _me: PlayerId, _now: Now) -> Vec<String> {
        Vec::new()
    }

    /// Lets an activity use the move keys for something else, as a replay does to go back and forth.
    /// If it returns true, [`play`](Self::play) is not called.
    fn step(&mut self, _directions: &[Direction]) -> bool {
        false
    }

    /// `/new`.
    fn start_again(
        &mut self,
        _hall: &mut Hall,
        _me: PlayerId,
        _seed: Option<u64>,
        _now: Now,
    ) -> Result<(), Refusal> {
        Err(self.refusal())
    }

    /// `/practice`.
    fn begin_practice(
        &mut self,
        _hall: &mut Hall,
        _me: PlayerId,
        _now: Now,
    ) -> Result<(), Refusal> {
        Err(self.refusal())
    }

    /// The game, if hints and edits are allowed in it.
    fn practice_game<'a>(&'a self, _hall: &'a Hall, _me: PlayerId) -> Result<&'a Game, Refusal> {
        Err(self.refusal())
    }

    /// Lets an activity answer `/hint` by changing its scene. If it returns true, the solver is not asked.
    fn hint(&mut self, _hall: &mut Hall, _me: PlayerId, _now: Now) -> Result<bool, Refusal> {
        Ok(false)
    }

    /// `/undo` and the other edits of practice.
    fn edit(
        &mut self,
        _hall: &mut Hall,
        _me: PlayerId,
        _edit: Edit,
        _now: Now,
    ) -> Result<(), Refusal> {
        Err(self.refusal())
    }

    /// Whether a bot could go on with it. If not, `/json` ends it.
    fn is_available_in_json(&self) -> bool {
        true
    }

    /// The finished game that this activity shows or started from. `/review`
    /// and `/share` default to it.
    fn source_game(&self) -> Option<SourceGame> {
        None
    }

    /// `/continue`.
    fn resume_play(&mut self, _now: Now) {}

    /// When [`advance`](Self::advance) should next be called, if the activity
    /// runs by itself.
    fn due(&self) -> Option<Instant> {
        None
    }

    /// Does what is due. It may return what to tell the player, which runs once the hall is unlocked.
    fn advance(&mut self, _now: Now) -> Option<Continuation> {
        None
    }

    /// `/leave`. Afterwards the activity is dropped.
    fn leave(&mut self, _hall: &mut Hall, _me: PlayerId, _now: Now) -> Result<(), Refusal> {
        Ok(())
    }
}
