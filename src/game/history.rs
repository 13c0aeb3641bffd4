//! A game as its seed and steps: playing on, taking back, rebuilding and replaying.

use super::{Direction, Position, Step, Variant};

/// How many steps can be taken back, counted from the furthest turn that a game has reached.
pub const UNDO_DEPTH: u32 = 1000;
/// The large boards never fill by themselves, so a game ends when its log holds this many bytes. A
/// move takes one.
pub const MAX_LOG_BYTES: usize = 2_000_000;
/// Going back replays from a checkpoint, so it costs at most this many steps.
const CHECKPOINT_EVERY: u32 = 250;

/// A position from which the rest of a log can be replayed.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Checkpoint {
    position: Position,
    /// How much of the log leads up to it.
    log_bytes: usize,
}

/// A game in play: its seed, the log of its steps, and the position that they lead to. The log
/// holds legal steps only, so the variant, the seed and the log are all that need be stored.
#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    seed: u64,
    log: Vec<u8>,
    position: Position,
    checkpoints: Vec<Checkpoint>,
    /// The earliest turn that `undo` may return to.
    undo_limit: u32,
}

impl Game {
    pub fn new(variant: Variant, seed: u64) -> Self {
        Self {
            seed,
            log: Vec::new(),
            position: Position::opening(variant, seed),
            checkpoints: Vec::new(),
            undo_limit: 0,
        }
    }

    /// Plays a stored log again. `None` if it is not a legal game.
    pub fn rebuild(variant: Variant, seed: u64, log: &[u8]) -> Option<Self> {
        Self::rebuild_visiting(variant, seed, log, |_| ())
    }

    /// As `rebuild`, and shows `visit` the game after each step.
    fn rebuild_visiting(
        variant: Variant,
        seed: u64,
        log: &[u8],
        mut visit: impl FnMut(&Self),
    ) -> Option<Self> {
        let mut game = Self::new(variant, seed);
        while game.log.len() < log.len() {
            let next = Step::decode(&log[game.log.len()..], variant.size())?;
            if !game.apply(&next.step) {
                return None;
            }
            visit(&game);
        }
        Some(game)
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The steps so far, in their stored form.
    pub fn log(&self) -> &[u8] {
        &self.log
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Takes a step, or returns false and changes nothing.
    pub fn apply(&mut self, step: &Step) -> bool {
        if self.log.len() >= MAX_LOG_BYTES || !self.position.apply(step, self.seed) {
            return false;
        }
        step.encode(&mut self.log);
        self.position.over |= self.log.len() >= MAX_LOG_BYTES;
        let deepest_undo = self.position.turn.saturating_sub(UNDO_DEPTH);
        self.undo_limit = self.undo_limit.max(deepest_undo);
        if let Some(checkpoint) = self.due_checkpoint() {
            self.checkpoints
                .retain(|old| old.position.turn + CHECKPOINT_EVERY > self.undo_limit);
            self.checkpoints.push(checkpoint);
        }
        true
    }

    /// Takes back the last step. Returns false and changes nothing if there is none within
    /// `UNDO_DEPTH` of the furthest turn reached.
    pub fn undo(&mut self) -> bool {
        if self.position.turn <= self.undo_limit {
            return false;
        }
        let turn = self.position.turn - 1;
        let earlier = self.seek(&self.checkpoints, turn);
        self.checkpoints.retain(|kept| kept.position.turn <= turn);
        self.log.truncate(earlier.log_bytes);
        self.position = earlier.position;
        true
    }

    /// The present position as a checkpoint, if one should be kept at this turn.
    fn due_checkpoint(&self) -> Option<Checkpoint> {
        if !self.position.turn.is_multiple_of(CHECKPOINT_EVERY) {
            return None;
        }
        Some(Checkpoint {
            position: self.position,
            log_bytes: self.log.len(),
        })
    }

    /// Replays the log up to `turn`, or to its end, from the nearest of `checkpoints`.
    fn seek(&self, checkpoints: &[Checkpoint], turn: u32) -> Checkpoint {
        let variant = self.position.variant;
        let nearest = checkpoints
            .iter()
            .rfind(|checkpoint| checkpoint.position.turn <= turn)
            .copied();
        let mut at = nearest.unwrap_or_else(|| Checkpoint {
            position: Position::opening(variant, self.seed),
            log_bytes: 0,
        });
        while at.position.turn < turn
            && let Some(next) = Step::decode(&self.log[at.log_bytes..], variant.size())
        {
            at.position.apply(&next.step, self.seed);
            at.log_bytes += next.length;
        }
        at
    }
}

/// A whole game, with checkpoints all through it, so that any turn is quick to reach.
#[derive(Debug)]
pub struct Recording {
    game: Game,
    checkpoints: Vec<Checkpoint>,
}

impl Recording {
    /// `None` if the log is not a legal game.
    pub fn new(variant: Variant, seed: u64, log: &[u8]) -> Option<Self> {
        let mut checkpoints = Vec::new();
        let game = Game::rebuild_visiting(variant, seed, log, |game| {
            if let Some(checkpoint) = game.due_checkpoint() {
                checkpoints.push(checkpoint);
            }
        })?;
        Some(Self { game, checkpoints })
    }

    /// The game at its end.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The position after `turn` steps, or the last one if there are fewer.
    pub fn at(&self, turn: u32) -> Position {
        self.game.seek(&self.checkpoints, turn).position
    }

    /// The moves as `wasd` letters. This is right only for a game without edits, and no other is
    /// replayed.
    pub fn letters(&self) -> String {
        let directions = self
            .game
            .log
            .iter()
            .filter_map(|&byte| Direction::ALL.get(usize::from(byte)));
        directions.map(|direction| direction.letter()).collect()
    }
}
