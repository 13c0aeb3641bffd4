//! Replays a stored game, and seeks to any turn in it.

use std::ops::RangeInclusive;

use super::history::{Checkpoint, Game};
use super::{Direction, Position, Step};

/// These two limits set the spacing of checkpoints. Seeking stays quick, and the checkpoints of the
/// longest game take about a megabyte.
const MAX_CHECKPOINTS: usize = 8192;
const MIN_CHECKPOINT_SPACING: usize = 16;

/// A log holds a step that the rules do not allow.
#[derive(Debug, PartialEq, Eq)]
pub struct IllegalStep;

/// A stored game that is being replayed from its seed. The longest game takes a second, so this is
/// done a slice at a time.
pub struct Playback {
    log: Vec<u8>,
    recording: Recording,
    checkpoint_every: u32,
}

impl Playback {
    /// `start` is the game before its first step.
    pub fn new(start: Game, log: Vec<u8>) -> Self {
        Self {
            checkpoint_every: (log.len() / MAX_CHECKPOINTS).max(MIN_CHECKPOINT_SPACING) as u32,
            recording: Recording {
                game: start,
                checkpoints: Vec::new(),
                milestones: Vec::new(),
            },
            log,
        }
    }

    /// Replays up to `steps` more steps. Returns the recording once there are none left, and then
    /// resets to the start.
    pub fn advance(&mut self, steps: usize) -> Result<Option<Recording>, IllegalStep> {
        let Recording {
            game,
            checkpoints,
            milestones,
        } = &mut self.recording;
        let variant = game.position().variant;
        for _ in 0..steps {
            let rest = &self.log[game.log().len()..];
            if rest.is_empty() {
                let empty = Recording {
                    game: game.at_start(),
                    checkpoints: Vec::new(),
                    milestones: Vec::new(),
                };
                return Ok(Some(std::mem::replace(&mut self.recording, empty)));
            }
            let next = Step::decode(rest, variant.size()).ok_or(IllegalStep)?;
            let top_before = game.position().top_value();
            if !game.apply(&next.step) {
                return Err(IllegalStep);
            }
            let top = game.position().top_value();
            // Edits can take the top tile away and bring it back.
            if top > milestones.last().map_or(top_before, |last| last.tile) {
                milestones.push(Milestone {
                    tile: top,
                    moves: game.position().moves,
                });
            }
            if game.position().turn.is_multiple_of(self.checkpoint_every) {
                checkpoints.push(game.checkpoint());
            }
        }
        Ok(None)
    }
}

/// A whole game, with checkpoints all through it, so that any turn is quick to reach.
#[derive(Debug)]
pub struct Recording {
    game: Game,
    checkpoints: Vec<Checkpoint>,
    milestones: Vec<Milestone>,
}

/// The move that brought a game a new top tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Milestone {
    /// The number on the tile.
    pub tile: u64,
    pub moves: u32,
}

impl Recording {
    /// The game at its end.
    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn into_game(self) -> Game {
        self.game
    }

    /// The position after `turn` steps, or the last one if there are fewer.
    pub fn at(&self, turn: u32) -> Position {
        self.game.seek(&self.checkpoints, turn).position
    }

    /// The positions after each of these numbers of steps, as far as the game goes.
    pub fn positions(&self, turns: RangeInclusive<u32>) -> Vec<Position> {
        let mut at = self.game.seek(&self.checkpoints, *turns.start());
        let mut positions = vec![at.position];
        for turn in *turns.start()..self.length().min(*turns.end()) {
            at = self.game.seek(&[at], turn + 1);
            positions.push(at.position);
        }
        positions
    }

    /// How many steps the game has.
    pub fn length(&self) -> u32 {
        self.game.position().turn
    }

    /// The direction of a move, counted from 1. `None` if there is no such step, or it was an edit.
    pub fn direction_of(&self, number: u32) -> Option<Direction> {
        let after = self.at(number);
        let last = after.last.filter(|_| after.turn == number)?;
        Some(last.direction)
    }

    /// The milestones, in the order in which they were reached.
    pub fn milestones(&self) -> &[Milestone] {
        &self.milestones
    }

    /// The moves after the first `skip`, as `wasd` letters. This is correct only for a game without
    /// edits, and only such games are stored.
    pub fn letters(&self, skip: usize) -> impl Iterator<Item = char> {
        let log = self.game.log().iter().skip(skip);
        let directions = log.filter_map(|&byte| Direction::ALL.get(usize::from(byte)));
        directions.map(|direction| direction.letter())
    }
}
