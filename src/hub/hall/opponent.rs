//! The racers that the server moves: the solver, and ghosts.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use crate::clock;
use crate::game::{Direction, Recording};
use crate::model::{Handle, League, Level, Timeline};
use crate::solver::Effort;

/// A bot's game may have had thousands of moves in a second. Its ghost makes this many at a step,
/// so that the hall's lock is never kept for long.
const GHOST_MOVES_AT_ONCE: u32 = 32;
const GHOST_STEP_MS: u64 = 30;

/// A finished game, to be raced on its seed and at its pace.
#[derive(Debug)]
pub struct Ghost {
    pub handle: Handle,
    pub league: League,
    pub recording: Arc<Recording>,
    pub timeline: Timeline,
}

/// The opponent of a player who races alone.
#[derive(Clone, Debug)]
pub enum Opponent {
    Solver(Level),
    Ghost(Arc<Ghost>),
}

/// An opponent in one race, and when it moves.
#[derive(Debug)]
pub struct OpponentTimer {
    pub opponent: Opponent,
    started: Instant,
    /// When it next moves or starts to think, if it is waiting for that.
    due: Option<Instant>,
    /// For the solver's pauses.
    pauses: SmallRng,
}

impl OpponentTimer {
    pub fn new(opponent: Opponent, seed: u64, now: Instant) -> Self {
        Self {
            opponent,
            started: now,
            due: None,
            pauses: SmallRng::seed_from_u64(seed),
        }
    }

    pub fn start(&mut self, now: Instant) {
        self.started = now;
        self.rest(now);
    }

    /// Sets the time of its next turn.
    pub fn rest(&mut self, now: Instant) {
        let pause_ms = match self.opponent {
            Opponent::Ghost(_) => GHOST_STEP_MS..GHOST_STEP_MS + 1,
            Opponent::Solver(Level::Easy) => 700..1300,
            // About two moves a second, as a practised person plays.
            Opponent::Solver(Level::Normal) => 350..750,
            Opponent::Solver(Level::Hard) => 150..300,
        };
        self.due = Some(now + Duration::from_millis(self.pauses.random_range(pause_ms)));
    }

    /// Returns the solver's effort if it should start thinking now. It gets no
    /// further turn until `rest` is called.
    pub fn take_solver_turn(&mut self, now: Instant) -> Option<Effort> {
        let Opponent::Solver(level) = self.opponent else {
            return None;
        };
        self.due.take_if(|due| *due <= now)?;
        Some(match level {
            Level::Easy => Effort::Glance,
            Level::Normal => Effort::Casual,
            Level::Hard => Effort::Full,
        })
    }

    /// The moves that a ghost should make now, given that it has already made
    /// `made`.
    pub fn take_ghost_moves(&mut self, made: u32, now: Instant) -> Vec<Direction> {
        let Opponent::Ghost(ghost) = &self.opponent else {
            return Vec::new();
        };
        if self.due.is_none_or(|due| due > now) {
            return Vec::new();
        }
        let ms = clock::millis(now.saturating_duration_since(self.started));
        let last = ghost.timeline.moves_by(ms.unsigned_abs());
        let numbers = made + 1..=last.min(made + GHOST_MOVES_AT_ONCE);
        let moves = numbers
            .filter_map(|it| ghost.recording.direction_of(it))
            .collect();
        self.rest(now);
        moves
    }

    /// Whether the opponent is a ghost that has no moves left after `made`.
    pub fn has_run_out(&self, made: u32) -> bool {
        matches!(&self.opponent, Opponent::Ghost(ghost) if made >= ghost.recording.length())
    }
}
