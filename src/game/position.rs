//! The state of a game at one moment: everything that a player can see, and no random state.

use super::slide::{self, SlideResult};
use super::supply::Supply;
use super::{Board, Dice, Direction, EMPTY, Motion, Step, Variant};

/// A game at one moment. It holds no seed, so code that is given a position cannot predict new
/// tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub variant: Variant,
    pub board: Board,
    pub supply: Supply,
    pub score: u64,
    pub moves: u32,
    /// The number of steps taken, including edits. It selects the random stream for the next step.
    pub turn: u32,
    /// Whether a merge has made the goal tile. Most games go on after that.
    pub won: bool,
    /// Whether moves are refused, because none changes the board or the game has ended.
    pub over: bool,
    /// The move that led here, unless an edit did.
    pub last: Option<Move>,
}

/// What one move did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub direction: Direction,
    /// The points that it added to the score.
    pub gained: u64,
    /// The new tile's cell. A move that ends the game by winning brings no tile.
    pub spawned: Option<u8>,
}

impl Position {
    /// The position before the first step.
    pub fn opening(variant: Variant, seed: u64) -> Self {
        let rules = variant.rules();
        let mut dice = Dice::new(seed, 0);
        let mut board = Board::empty(variant.size());
        let mut supply = Supply::default();
        rules.prepare(&mut supply, board.top(), &mut dice);
        for _ in 0..rules.about().opening_tiles {
            let cell = dice.pick(board.vacant()).unwrap_or_default();
            board.tiles_mut()[cell] = rules.deal(&supply, &mut dice);
            rules.prepare(&mut supply, board.top(), &mut dice);
        }
        Self::first(variant, board, supply)
    }

    /// The position before the first step of a game that starts from a given board. The first tile
    /// that is shown as next is part of the position, so it is drawn as for the seed 0.
    pub fn from_board(variant: Variant, board: Board) -> Self {
        let mut supply = Supply::default();
        variant
            .rules()
            .prepare(&mut supply, board.top(), &mut Dice::new(0, 0));
        Self::first(variant, board, supply)
    }

    fn first(variant: Variant, board: Board, supply: Supply) -> Self {
        let score = variant.rules().board_score(&board).unwrap_or(0);
        Self {
            variant,
            board,
            supply,
            score,
            moves: 0,
            turn: 0,
            won: false,
            over: false,
            last: None,
        }
    }

    /// The board after a push and before its new tile; `None` if nothing moves. `report` is told
    /// where each tile went.
    pub fn slide(&self, direction: Direction, report: impl FnMut(Motion)) -> Option<SlideResult> {
        slide::slide(self.variant.rules(), &self.board, direction, report)
    }

    /// Whether a move in this direction would change the board.
    pub fn allows(&self, direction: Direction) -> bool {
        !self.over && self.slide(direction, |_| ()).is_some()
    }

    /// The number on the largest tile, or 0 on an empty board.
    pub fn top_value(&self) -> u64 {
        self.variant.value(self.board.top()).unsigned_abs()
    }

    /// Takes a step, or returns false and changes nothing.
    pub fn apply(&mut self, step: &Step, seed: u64) -> bool {
        let mut board = self.board;
        match *step {
            Step::Move(direction) => return self.play(direction, seed),
            Step::Put { cell, tile } => match board.tiles_mut().get_mut(usize::from(cell)) {
                Some(slot) => *slot = tile,
                None => return false,
            },
            Step::Clear => board.tiles_mut().fill(EMPTY),
            Step::Setup(wanted) => board = wanted,
        }
        if board.size() != self.board.size() || board.top() > self.variant.about().largest {
            return false;
        }
        if matches!(step, Step::Setup(_)) {
            self.score = 0;
            self.moves = 0;
            self.won = false;
        }
        self.finish_turn(board, 0);
        self.last = None;
        true
    }

    /// Makes a move and deals its new tile, or returns false and changes nothing.
    fn play(&mut self, direction: Direction, seed: u64) -> bool {
        if self.over {
            return false;
        }
        let rules = self.variant.rules();
        let mut points: u64 = 0;
        let mut largest_made = EMPTY;
        let slid = self.slide(direction, |motion| {
            if let Some(made) = motion.merged {
                points = points.saturating_add(rules.value(made).unsigned_abs());
                largest_made = largest_made.max(made);
            }
        });
        let Some(SlideResult { mut board, entries }) = slid else {
            return false;
        };
        let wins = largest_made >= rules.goal(board.size());
        let ends = wins && rules.about().ends_on_win;
        let mut dice = Dice::new(seed, self.turn.wrapping_add(1));
        let spawned = if ends { None } else { dice.pick(entries) };
        if let Some(cell) = spawned {
            board.tiles_mut()[cell] = rules.deal(&self.supply, &mut dice);
            rules.prepare(&mut self.supply, board.top(), &mut dice);
        }
        let score_before = self.score;
        self.finish_turn(board, points);
        self.moves = self.moves.saturating_add(1);
        self.won |= wins;
        self.over |= ends;
        let gained = self.score.saturating_sub(score_before);
        self.last = Some(Move {
            direction,
            gained,
            spawned: spawned.map(|cell| cell as u8),
        });
        true
    }

    /// Ends a step by installing its new board. `points` is the value of the step's merges.
    fn finish_turn(&mut self, board: Board, points: u64) {
        let rules = self.variant.rules();
        self.board = board;
        self.score = rules
            .board_score(&board)
            .unwrap_or(self.score.saturating_add(points));
        self.over = !slide::can_move(rules, &board) && board.top() != EMPTY;
        self.turn = self.turn.wrapping_add(1);
    }
}
