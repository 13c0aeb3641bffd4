//! Stepping through a finished game.

use std::time::{Duration, Instant};

use super::pace::Cost;
use crate::game::{Direction, Position};
use crate::hub::Replay;
use crate::model::{GameState, Handle};
use crate::ui::{ReplayStep, Reply};

/// Between the moves of a game that plays by itself: about as fast as an eye can follow.
pub const MOVE_EVERY: Duration = Duration::from_millis(160);
/// Down and up jump through a replay by this part of its length.
const JUMPS: u32 = 10;

/// One player's place in a replay.
pub struct ReplayViewer {
    replay: Replay,
    position: Position,
    /// When the next move shows, while it plays by itself.
    due: Option<Instant>,
}

impl ReplayViewer {
    /// Opens paused, at the start.
    pub fn new(replay: Replay) -> Self {
        Self {
            position: replay.recording.at(0),
            replay,
            due: None,
        }
    }

    /// Whose game it is.
    pub fn player(&self) -> Handle {
        self.replay.player
    }

    pub fn state(&self) -> GameState {
        GameState {
            id: self.replay.id,
            position: self.position,
            mode: self.replay.mode,
        }
    }

    pub fn reply(&self) -> Reply {
        let earlier = self.position.turn.checked_sub(1);
        Reply::Step(Box::new(ReplayStep {
            state: self.state(),
            before: earlier.map(|turn| self.replay.recording.at(turn)),
            length: self.length(),
        }))
    }

    pub fn final_score(&self) -> u64 {
        self.replay.recording.game().position().score
    }

    /// How many moves the game has.
    pub fn length(&self) -> u32 {
        self.replay.recording.game().position().turn
    }

    /// When the next move shows, while it plays by itself.
    pub fn deadline(&self) -> Option<Instant> {
        self.due
    }

    /// Right and left step, and down and up jump. It pauses there, and returns what that has cost.
    pub fn seek(&mut self, directions: &[Direction]) -> Cost {
        let length = self.length();
        let jump = length.div_ceil(JUMPS);
        let mut turn = self.position.turn;
        for direction in directions {
            turn = match direction {
                Direction::Right => length.min(turn + 1),
                Direction::Left => turn.saturating_sub(1),
                Direction::Down => length.min(turn + jump),
                Direction::Up => turn.saturating_sub(jump),
            };
        }
        self.position = self.replay.recording.at(turn);
        self.due = None;
        // The reply finds the position before it too.
        Cost::of_steps(2 * self.replay.recording.steps_to(turn), &self.position)
    }

    /// Plays or pauses. At the end it starts over.
    pub fn toggle(&mut self, now: Instant) {
        if self.position.turn == self.length() {
            self.position = self.replay.recording.at(0);
        }
        self.due = match self.due {
            Some(_) => None,
            None => Some(now + MOVE_EVERY),
        };
    }

    /// Shows the next move, and plays on unless that was the last.
    pub fn play_on(&mut self, now: Instant) -> Cost {
        let cost = self.seek(&[Direction::Right]);
        if self.position.turn < self.length() {
            self.due = Some(now + MOVE_EVERY);
        }
        cost
    }
}
