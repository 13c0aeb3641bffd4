//! Deciding whether a position has one clearly best move.

use super::comparison::Comparison;
use crate::game::{Direction, Position};
use crate::model::{MoveChances, Puzzle, Risk, Risks};
use crate::solver::{self, Effort};

/// In a puzzle, every other move has this much more risk than the best,
const RISK_GAP: Risk = Risk::percent(25);
/// or else this many points less chance, in both of two sets of play-outs.
const CHANCE_GAP: i32 = 20;
const FIRST_SET: u32 = 60;
const SECOND_SET: u32 = 250;

/// What a check has found so far.
pub enum Checked {
    NotYet,
    Puzzle(Box<Puzzle>),
    NoPuzzle,
}

/// The check of one position. Its result depends on the position alone.
pub struct PuzzleCheck {
    position: Position,
    risks: Risks,
    pub best: Direction,
    /// Whether the risks single out the best move. Otherwise the play-outs must.
    pub is_decided_by_risk: bool,
    comparison: Comparison,
    is_in_second_set: bool,
    /// The cost of the play-outs so far.
    pub work: u64,
}

impl PuzzleCheck {
    /// `None` if the position plainly cannot be a puzzle.
    pub fn new(position: &Position) -> Option<Self> {
        let risks = solver::assess(position)
            .risks
            .filter(|it| it.iter().count() > 1)?;
        let moves = || risks.iter().map(|(direction, _)| direction);
        let safe: Vec<Direction> = moves()
            .filter(|&it| risks.avoidable(it) < RISK_GAP)
            .collect();
        let best = match safe[..] {
            [only] => only,
            _ => solver::best_move(position, Effort::Casual).filter(|it| safe.contains(it))?,
        };
        Some(Self {
            position: *position,
            risks,
            best,
            is_decided_by_risk: safe.len() == 1,
            comparison: Comparison::new(position, best, moves().filter(|&it| it != best))?,
            is_in_second_set: false,
            work: 0,
        })
    }

    /// Does one slice, which takes some milliseconds.
    pub fn advance(&mut self) -> Checked {
        let comparison = &mut self.comparison;
        self.work += comparison.step();
        // Where the risks decide, it is enough that no other move has a better chance.
        let wanted_gap = if self.is_decided_by_risk {
            0
        } else {
            CHANCE_GAP
        };
        let is_complete = comparison.count()
            >= if self.is_in_second_set {
                SECOND_SET
            } else {
                FIRST_SET
            };
        if comparison.is_plainly_below(wanted_gap) || (is_complete && comparison.gap() < wanted_gap)
        {
            return Checked::NoPuzzle;
        }
        if !is_complete {
            return Checked::NotYet;
        }
        if !self.is_decided_by_risk && !self.is_in_second_set {
            self.is_in_second_set = true;
            comparison.begin_second_set();
            return Checked::NotYet;
        }
        Checked::Puzzle(Box::new(Puzzle {
            position: self.position,
            best: self.best,
            risks: self.risks,
            chances: (!self.is_decided_by_risk).then(|| MoveChances {
                tile: comparison.tile,
                each: Direction::ALL.map(|direction| comparison.chance(direction)),
            }),
        }))
    }
}
