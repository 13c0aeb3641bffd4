//! A game as its seed and steps: playing on, taking back, rebuilding and replaying.

use super::{Position, Step, Variant};

pub const UNDO_DEPTH: u32 = 1000;
/// The large boards never fill by themselves, so a game ends when its log holds this many bytes, one a move.
pub const MAX_LOG_BYTES: usize = 2_000_000;
/// Going back replays from a checkpoint, so it costs at most this many steps.
const CHECKPOINT_EVERY: u32 = 250;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Checkpoint {
    position: Position,
    log_bytes: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    seed: u64,
    log: Vec<u8>,
    position: Position,
    checkpoints: Vec<Checkpoint>,
    /// The earliest turn that `undo` may return to.
    floor: u32,
}

impl Game {
    pub fn new(variant: Variant, seed: u64) -> Self {
        Self {
            seed,
            log: Vec::new(),
            position: Position::opening(variant, seed),
            checkpoints: Vec::new(),
            floor: 0,
        }
    }

    /// `None` if the log is not a legal game.
    pub fn rebuild(variant: Variant, seed: u64, log: &[u8]) -> Option<Self> {
        Self::rebuild_with(variant, seed, log, |_| ())
    }

    fn rebuild_with(
        variant: Variant,
        seed: u64,
        log: &[u8],
        mut visit: impl FnMut(&Self),
    ) -> Option<Self> {
        let mut game = Self::new(variant, seed);
        while game.log.len() < log.len() {
            let (step, _) = Step::decode(&log[game.log.len()..], variant.size())?;
            game.apply(&step).then_some(())?;
            visit(&game);
        }
        Some(game)
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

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
        self.floor = self
            .floor
            .max(self.position.turn.saturating_sub(UNDO_DEPTH));
        if let Some(checkpoint) = self.due_checkpoint() {
            self.checkpoints
                .retain(|old| old.position.turn + CHECKPOINT_EVERY > self.floor);
            self.checkpoints.push(checkpoint);
        }
        true
    }

    /// Takes back the last step, if there is one within `UNDO_DEPTH` of the furthest point reached.
    pub fn undo(&mut self) -> bool {
        let Some(turn) = self
            .position
            .turn
            .checked_sub(1)
            .filter(|&turn| turn >= self.floor)
        else {
            return false;
        };
        let earlier = self.seek(&self.checkpoints, turn);
        self.checkpoints.retain(|kept| kept.position.turn <= turn);
        self.log.truncate(earlier.log_bytes);
        self.position = earlier.position;
        true
    }

    fn due_checkpoint(&self) -> Option<Checkpoint> {
        let due = self.position.turn.is_multiple_of(CHECKPOINT_EVERY);
        due.then_some(Checkpoint {
            position: self.position,
            log_bytes: self.log.len(),
        })
    }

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
            && let Some((step, length)) = Step::decode(&self.log[at.log_bytes..], variant.size())
        {
            at.position.apply(&step, self.seed);
            at.log_bytes += length;
        }
        at
    }
}

/// A whole game that can be opened at any turn.
#[derive(Debug)]
pub struct Recording {
    game: Game,
    checkpoints: Vec<Checkpoint>,
}

impl Recording {
    /// `None` if the log is not a legal game.
    pub fn new(variant: Variant, seed: u64, log: &[u8]) -> Option<Self> {
        let mut checkpoints = Vec::new();
        let game = Game::rebuild_with(variant, seed, log, |game| {
            checkpoints.extend(game.due_checkpoint())
        })?;
        Some(Self { game, checkpoints })
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn at(&self, turn: u32) -> Position {
        self.game.seek(&self.checkpoints, turn).position
    }

    /// The moves as `wasd` letters. Only games without edits are replayed.
    pub fn letters(&self) -> String {
        let directions = self
            .game
            .log
            .iter()
            .filter_map(|&byte| super::Direction::ALL.get(usize::from(byte)));
        directions.map(|direction| direction.letter()).collect()
    }
}
