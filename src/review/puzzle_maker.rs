//! Making a puzzle, by playing games like a person's until one of their positions is one.

use super::puzzle_check::{Checked, PuzzleCheck};
use crate::game::{Dice, Direction, Position, Step, Variant};
use crate::model::{PositionCode, Puzzle};
use crate::solver::{self, Effort};

/// The games are the steady player's, with one more move in this many at random.
const SLIP_ONE_IN: usize = 30;
/// Only a board with so few empty cells can be an escape.
const MAX_VACANT_IN_ESCAPE: usize = 2;
/// A position is played out only if the solver puts every other move this far behind its own.
const MIN_SHORTFALL: f64 = 1.5;
/// After a failed check, the next few positions are too like it to try.
const MOVES_AFTER_FAILURE: u32 = 8;
const MOVES_PER_SLICE: u32 = 100;
/// Looking at one position costs about as much as this many moves of a play-out.
const WORK_PER_POSITION: u64 = 100;
/// The same for finding the risks of a crowded board.
const WORK_PER_CHECK: u64 = 3000;
/// After this much work, which takes some tenths of a second, the other kind of puzzle is looked for.
/// After twice as much, an escape of any difficulty will do.
const WORK_BEFORE_FALLBACK: u64 = 2_000_000;

/// How hard a puzzle is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difficulty {
    /// The move that looks best at a glance is right.
    Easy,
    /// The same, among three moves or four.
    Medium,
    /// Among three moves or four, the one that looks best at a glance is wrong.
    Hard,
}

impl Difficulty {
    /// For a player who has solved `run` puzzles in a row.
    pub fn for_run(run: u32) -> Self {
        match run {
            0..3 => Self::Easy,
            3..8 => Self::Medium,
            _ => Self::Hard,
        }
    }

    pub fn of(position: &Position, best: Direction) -> Option<Self> {
        let has_many_moves = Direction::ALL
            .iter()
            .filter(|&&it| position.allows(it))
            .count()
            > 2;
        let is_obvious = solver::best_move(position, Effort::Glance) == Some(best);
        match (has_many_moves, is_obvious) {
            (false, true) => Some(Self::Easy),
            (true, true) => Some(Self::Medium),
            (true, false) => Some(Self::Hard),
            (false, false) => None,
        }
    }
}

/// The search for one puzzle. The same arguments give the same puzzle.
pub struct PuzzleMaker {
    difficulty: Difficulty,
    wants_escape: bool,
    dice: Dice,
    /// The game that is being played, and its seed.
    position: Position,
    seed: u64,
    /// How many moves are played before the next position is looked at.
    moves_to_skip: u32,
    check: Option<PuzzleCheck>,
    work: u64,
}

impl PuzzleMaker {
    /// `variant` is a game at its usual size.
    pub fn new(variant: Variant, difficulty: Difficulty, wants_escape: bool, seed: u64) -> Self {
        let mut dice = Dice::new(seed, u32::MAX);
        Self {
            difficulty,
            wants_escape,
            // So that puzzles come from every stage of a game.
            moves_to_skip: dice.below(1000) as u32,
            dice,
            position: Position::opening(variant, seed),
            seed,
            check: None,
            work: 0,
        }
    }

    /// Does one slice, which takes some milliseconds.
    pub fn advance(&mut self) -> Option<Puzzle> {
        let Some(check) = &mut self.check else {
            self.check = (0..MOVES_PER_SLICE).find_map(|_| self.play_and_look());
            return None;
        };
        match check.advance() {
            Checked::NotYet => {}
            Checked::Puzzle(puzzle) => return Some(*puzzle),
            Checked::NoPuzzle => {
                self.work += check.work;
                self.check = None;
                self.moves_to_skip = MOVES_AFTER_FAILURE;
            }
        }
        None
    }

    /// Makes one move, and begins to check the new position if it is promising.
    fn play_and_look(&mut self) -> Option<PuzzleCheck> {
        self.play();
        if self.moves_to_skip > 0 {
            self.moves_to_skip -= 1;
            return None;
        }
        let Position { variant, board, .. } = self.position;
        if board.top() + 2 < variant.rules().skilled_tile(board.size()) {
            return None;
        }
        self.work += WORK_PER_POSITION;
        let wants_escape = match self.work / WORK_BEFORE_FALLBACK {
            0 => self.wants_escape,
            1 => !self.wants_escape,
            _ => true,
        };
        let is_promising = match wants_escape {
            true => board.vacant().len() <= MAX_VACANT_IN_ESCAPE,
            false => has_one_good_move(&self.position),
        };
        let position = is_promising.then(|| self.in_any_corner())??;
        self.work += WORK_PER_CHECK;
        let check = PuzzleCheck::new(&position)?;
        let difficulty = Difficulty::of(&position, check.best)?;
        let is_suitable = difficulty == self.difficulty || self.work >= 2 * WORK_BEFORE_FALLBACK;
        (is_suitable && check.is_decided_by_risk == wants_escape).then_some(check)
    }

    fn play(&mut self) {
        let direction = match self.dice.below(SLIP_ONE_IN) {
            0 => self.dice.pick(Direction::ALL.into_iter()),
            _ => solver::steady_move(&self.position, Dice::new(!self.seed, self.position.turn)),
        };
        let direction = direction.filter(|_| !self.position.over);
        if let Some(direction) = direction {
            self.position.apply(&Step::Move(direction), self.seed);
        } else {
            self.seed = self.seed.wrapping_add(1);
            self.position = Position::opening(self.position.variant, self.seed);
        }
    }

    /// The position as a puzzle starts from it. It is mirrored at random, since people build in
    /// every corner.
    fn in_any_corner(&mut self) -> Option<Position> {
        let mut position = self.position;
        let size = position.board.size();
        let tiles = position.board.tiles_mut();
        if self.dice.below(2) == 0 {
            tiles.reverse();
        }
        if self.dice.below(2) == 0 {
            tiles.chunks_mut(size).for_each(<[_]>::reverse);
        }
        PositionCode::of(&position).position()
    }
}

fn has_one_good_move(position: &Position) -> bool {
    solver::opinion(position, Effort::Casual).is_some_and(|opinion| {
        let mut others = Direction::ALL
            .into_iter()
            .filter(|&it| it != opinion.best && position.allows(it));
        others.all(|direction| opinion.shortfall(direction) >= MIN_SHORTFALL)
    })
}
