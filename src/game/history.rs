//! A game as its seed and steps, with undo.

use super::{Board, Position, Step, Variant};

/// How many steps can be undone, counted from the furthest turn that a game has reached.
pub const UNDO_DEPTH: u32 = 1000;
/// A game on a large board may never end by itself, so it ends when its log holds this many bytes.
/// A move takes one byte.
pub const MAX_LOG_BYTES: usize = 2_000_000;
/// An undo replays from the last checkpoint, so it costs at most this many steps.
const CHECKPOINT_EVERY: u32 = 250;

/// A position from which the rest of a log can be replayed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Checkpoint {
    pub position: Position,
    /// The length of the log at this position.
    log_bytes: usize,
}

/// A game in play: its seed, the log of its steps, and the position that they lead to. The log
/// holds legal steps only, so the variant, the seed, the opening and the log are all that need be stored.
#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    seed: u64,
    /// The position before the first step, unless the seed gives it.
    start: Option<Box<Position>>,
    log: Vec<u8>,
    position: Position,
    checkpoints: Box<[Checkpoint]>,
    /// The earliest turn that `undo` may return to.
    undo_limit: u32,
}

impl Game {
    pub fn new(variant: Variant, seed: u64) -> Self {
        Self {
            seed,
            start: None,
            log: Vec::new(),
            position: Position::opening(variant, seed),
            checkpoints: Box::default(),
            undo_limit: 0,
        }
    }

    /// A game that starts from `opening`, if there is one.
    pub fn with_opening(variant: Variant, seed: u64, opening: Option<Board>) -> Self {
        match opening {
            Some(board) => Self::from_position(Position::from_board(variant, board), seed),
            None => Self::new(variant, seed),
        }
    }

    /// Continues from a position with a new seed. Undo cannot go back beyond that position.
    pub fn from_position(position: Position, seed: u64) -> Self {
        Self {
            seed,
            start: Some(Box::new(position)),
            log: Vec::new(),
            position,
            checkpoints: Box::default(),
            undo_limit: position.turn,
        }
    }

    /// The same game before its first step.
    pub fn at_start(&self) -> Self {
        match &self.start {
            Some(start) => Self::from_position(**start, self.seed),
            None => Self::new(self.position.variant, self.seed),
        }
    }

    /// The first board, unless the seed gives it.
    pub fn opening(&self) -> Option<Board> {
        self.start.as_ref().map(|start| start.board)
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The steps so far, in their stored form.
    pub fn log(&self) -> &[u8] {
        &self.log
    }

    /// The length of the log in bytes. A game ends long before this could overflow.
    pub fn log_length(&self) -> u32 {
        self.log.len() as u32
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
        if self.position.turn.is_multiple_of(CHECKPOINT_EVERY) {
            let old = self.checkpoints.iter().copied();
            let needed = old.filter(|it| it.position.turn + CHECKPOINT_EVERY > self.undo_limit);
            self.checkpoints = needed.chain([self.checkpoint()]).collect();
        }
        true
    }

    /// Undoes the last step. Returns false and changes nothing if there is none within `UNDO_DEPTH`
    /// of the furthest turn reached.
    pub fn undo(&mut self) -> bool {
        if self.position.turn <= self.undo_limit {
            return false;
        }
        let turn = self.position.turn - 1;
        let earlier = self.seek(&self.checkpoints, turn);
        let old = self.checkpoints.iter().copied();
        self.checkpoints = old.filter(|it| it.position.turn <= turn).collect();
        self.log.truncate(earlier.log_bytes);
        self.position = earlier.position;
        true
    }

    /// The present position as a checkpoint.
    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            position: self.position,
            log_bytes: self.log.len(),
        }
    }

    /// Replays the log up to `turn`, or to its end, from the nearest of `checkpoints`.
    pub(super) fn seek(&self, checkpoints: &[Checkpoint], turn: u32) -> Checkpoint {
        let variant = self.position.variant;
        let earlier = checkpoints.partition_point(|checkpoint| checkpoint.position.turn <= turn);
        let nearest = checkpoints[..earlier].last().copied();
        let mut at = nearest.unwrap_or_else(|| Checkpoint {
            position: self
                .start
                .as_deref()
                .copied()
                .unwrap_or_else(|| Position::opening(variant, self.seed)),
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
