//! Playing a stored game back, and opening it at any turn.

use super::history::{Checkpoint, Game};
use super::{Direction, Position, Step, Variant};

/// Checkpoints are as close as these two allow: seeking is quick, and the longest game's take about
/// a megabyte.
const MOST_CHECKPOINTS: usize = 8192;
const CLOSEST_CHECKPOINTS: usize = 16;

/// A log holds a step that the rules do not allow.
#[derive(Debug, PartialEq, Eq)]
pub struct IllegalStep;

/// A stored game that is being played from its seed. The longest takes a second, so it is done a
/// slice at a time.
pub struct Playback {
    log: Vec<u8>,
    recording: Recording,
    checkpoint_every: u32,
}

impl Playback {
    pub fn new(variant: Variant, seed: u64, log: Vec<u8>) -> Self {
        Self {
            checkpoint_every: (log.len() / MOST_CHECKPOINTS).max(CLOSEST_CHECKPOINTS) as u32,
            recording: Recording {
                game: Game::new(variant, seed),
                checkpoints: Vec::new(),
            },
            log,
        }
    }

    /// Plays up to so many more steps. Returns the recording once there are none left, after which
    /// it starts over.
    pub fn advance(&mut self, steps: usize) -> Result<Option<Recording>, IllegalStep> {
        let Recording { game, checkpoints } = &mut self.recording;
        let variant = game.position().variant;
        for _ in 0..steps {
            let rest = &self.log[game.log().len()..];
            if rest.is_empty() {
                let empty = Recording {
                    game: Game::new(variant, game.seed()),
                    checkpoints: Vec::new(),
                };
                return Ok(Some(std::mem::replace(&mut self.recording, empty)));
            }
            let next = Step::decode(rest, variant.size()).ok_or(IllegalStep)?;
            if !game.apply(&next.step) {
                return Err(IllegalStep);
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

    /// How many steps [`at`](Self::at) replays to reach `turn`.
    pub fn steps_to(&self, turn: u32) -> u32 {
        let spacing = self.checkpoints.first().map(|first| first.position.turn);
        spacing.map_or(turn, |spacing| turn % spacing)
    }

    /// The moves after the first `skip`, as `wasd` letters. This is right only for a game without
    /// edits, and no other is replayed.
    pub fn letters(&self, skip: usize) -> impl Iterator<Item = char> {
        let log = self.game.log().iter().skip(skip);
        let directions = log.filter_map(|&byte| Direction::ALL.get(usize::from(byte)));
        directions.map(|direction| direction.letter())
    }
}
