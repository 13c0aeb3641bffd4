//! Puzzles, and one player's record in them.

use serde::{Deserialize, Serialize};

use super::ids::GameId;
use super::review::Chance;
use super::risk::Risks;
use crate::clock::DAY_MS;
use crate::game::{Board, Direction, Position, Supply, Variant};

/// A puzzle that was not solved comes back after this many days.
pub const PUZZLE_RETURNS_IN_DAYS: i64 = 3;
/// Beyond this many saved puzzles, the oldest is dropped, beginning with those that the server has made.
const MAX_SAVED: usize = 50;

/// A position with one clearly best move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub position: Position,
    pub best: Direction,
    pub risks: Risks,
    /// `None` if the risks alone decide it.
    pub chances: Option<MoveChances>,
}

/// The chance of making a tile after each move that changes a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveChances {
    pub tile: u64,
    /// In the order of `Direction::ALL`.
    pub each: [Option<Chance>; 4],
}

impl MoveChances {
    pub fn of(&self, direction: Direction) -> Option<Chance> {
        self.each[direction as usize]
    }
}

/// A position as short text, such as `2048-00010012023489ab00000`: the game, and a hexadecimal digit
/// for each tile and each number of the supply. Links and the store hold it, so it never changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PositionCode(pub String);

impl PositionCode {
    /// For a game at its usual size, with no tile beyond the code 15.
    pub fn of(position: &Position) -> Self {
        let numbers = position
            .board
            .tiles()
            .iter()
            .copied()
            .chain(position.supply.numbers());
        let digits: String = numbers.map(|number| format!("{number:x}")).collect();
        Self(format!("{}-{digits}", position.variant.name()))
    }

    /// The position, as the first of a game. `None` if the text is no such code.
    pub fn position(&self) -> Option<Position> {
        let (name, digits) = self.0.split_once('-')?;
        let variant = Variant::named(name)?;
        let numbers = digits.chars().map(|digit| Some(digit.to_digit(16)? as u8));
        let numbers: Vec<u8> = numbers.collect::<Option<_>>()?;
        let mut board = Board::empty(variant.size());
        let (tiles, supply) = numbers.split_at_checked(board.tiles().len())?;
        board.tiles_mut().copy_from_slice(tiles);
        Some(Position {
            supply: Supply::from_numbers(supply.try_into().ok()?),
            won: board.top() >= variant.goal(),
            ..Position::from_board(variant, board)
        })
    }
}

/// The move of a player's own game that a puzzle was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PuzzleSource {
    pub id: GameId,
    #[serde(rename = "move")]
    pub number: u32,
}

/// A position that waits for a player: a mistake of theirs, or a puzzle that they have not solved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedPuzzle {
    pub code: PositionCode,
    pub source: Option<PuzzleSource>,
    /// When it may next be shown, in Unix milliseconds.
    pub due: i64,
}

/// How a player has done in puzzles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PuzzleScore {
    pub tried: u32,
    pub solved: u32,
    /// Right answers in a row.
    pub run: u32,
    pub best_run: u32,
}

/// All that is kept of one player's puzzles. The store holds it as JSON.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PuzzleRecord {
    pub score: PuzzleScore,
    /// Oldest first.
    pub saved: Vec<SavedPuzzle>,
    /// Those of their latest games whose mistakes have been saved already.
    pub searched: Vec<GameId>,
}

impl PuzzleRecord {
    /// Removes and returns the first saved position of this game that is due, among either the
    /// player's own or those that the server has made.
    pub fn take_due(
        &mut self,
        variant: Variant,
        is_own: bool,
        now_ms: i64,
    ) -> Option<(Position, Option<PuzzleSource>)> {
        let position_if_due = |saved: &SavedPuzzle| {
            // A time too far ahead was set while the clock was wrong.
            let is_waiting =
                (1..=PUZZLE_RETURNS_IN_DAYS * DAY_MS).contains(&saved.due.saturating_sub(now_ms));
            saved.code.position().filter(|it| {
                it.variant == variant && saved.source.is_some() == is_own && !is_waiting
            })
        };
        let mut saved = self.saved.iter().enumerate();
        let (index, position) =
            saved.find_map(|(index, it)| Some((index, position_if_due(it)?)))?;
        Some((position, self.saved.remove(index).source))
    }

    pub fn save(&mut self, position: &Position, source: Option<PuzzleSource>, due: i64) {
        let code = PositionCode::of(position);
        self.saved.retain(|it| it.code != code);
        if self.saved.len() >= MAX_SAVED {
            self.saved.remove(
                self.saved
                    .iter()
                    .position(|it| it.source.is_none())
                    .unwrap_or(0),
            );
        }
        self.saved.push(SavedPuzzle { code, source, due });
    }

    /// Saves a puzzle, to be shown again in some days.
    pub fn postpone(&mut self, position: &Position, source: Option<PuzzleSource>, now_ms: i64) {
        self.save(
            position,
            source,
            now_ms.saturating_add(PUZZLE_RETURNS_IN_DAYS * DAY_MS),
        );
    }

    pub fn count_answer(
        &mut self,
        position: &Position,
        source: Option<PuzzleSource>,
        is_right: bool,
        now_ms: i64,
    ) {
        let score = &mut self.score;
        score.tried = score.tried.saturating_add(1);
        if !is_right {
            score.run = 0;
            return self.postpone(position, source, now_ms);
        }
        score.solved = score.solved.saturating_add(1);
        score.run = score.run.saturating_add(1);
        score.best_run = score.best_run.max(score.run);
        let code = PositionCode::of(position);
        self.saved.retain(|it| it.code != code);
    }
}
