//! What a player is told once they have answered a puzzle.

use serde::Serialize;
use serde_json::{Value, json};

use super::action::Action;
use super::document::{Block, Document, MoveOutcome, Text};
use super::review_words::{self, capitalised};
use crate::game::Direction;
use crate::model::{
    Chance, Chances, PUZZLE_RETURNS_IN_DAYS, Puzzle, PuzzleScore, PuzzleSource, Risk, Risks,
};
use crate::term::Key;

/// A puzzle and its answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleVerdict {
    pub puzzle: Puzzle,
    /// `None` if the player gave up.
    pub played: Option<Direction>,
    pub source: Option<PuzzleSource>,
    /// The player's score, with this answer counted if it counts.
    pub score: PuzzleScore,
    /// A puzzle from a link does not count, since its answer may have come with it.
    pub counts: bool,
}

impl PuzzleVerdict {
    pub const ACTIONS: [Action; 3] = [
        Action::new("Next puzzle", "puzzle").key(Key::Enter),
        Action::new("Play on", "retry").key(Key::Char('p')),
        Action::new("Share", "share"),
    ];

    pub fn is_right(&self) -> bool {
        self.played == Some(self.puzzle.best)
    }

    /// One sentence, such as `Right: Left is best.`
    pub fn headline(&self) -> String {
        let best = capitalised(self.puzzle.best);
        match self.played {
            _ if self.is_right() => format!("Solved: {best} is best"),
            Some(played) => format!("Not {}: {best} is best", capitalised(played)),
            None => format!("{best} is best"),
        }
    }

    pub fn document(&self) -> Document {
        let Puzzle {
            position,
            best,
            risks,
            ..
        } = &self.puzzle;
        let mut document = Document::titled(self.headline());
        let other = self
            .played
            .filter(|played| played != best)
            .or_else(|| self.second_best());
        if let Some(other) = other {
            document.paragraph(review_words::comparison(
                position,
                risks,
                self.chances_against(other),
                *best,
                other,
            ));
        }
        let outcomes = Direction::ALL
            .into_iter()
            .filter_map(|direction| self.outcome(direction));
        document.add(Block::Outcomes(outcomes.collect()));
        document.paragraph(Text::dim(self.run_summary()));
        document.actions = Self::ACTIONS.into();
        document
    }

    /// The `verdict` of a `state`.
    pub fn json(&self) -> Value {
        #[derive(Serialize)]
        struct Json {
            right: bool,
            best: Direction,
            risks: Risks,
            chances: Option<JsonChances>,
            run: u32,
            best_run: u32,
            from: Option<PuzzleSource>,
        }
        #[derive(Serialize)]
        struct JsonChances {
            tile: u64,
            played: Option<Chance>,
            best: Option<Chance>,
            moves: std::collections::BTreeMap<char, Chance>,
        }
        let Puzzle {
            best,
            risks,
            chances,
            ..
        } = self.puzzle;
        json!(Json {
            right: self.is_right(),
            best,
            risks,
            chances: chances.map(|chances| JsonChances {
                tile: chances.tile,
                played: self.played.and_then(|played| chances.of(played)),
                best: chances.of(best),
                moves: Direction::ALL
                    .iter()
                    .filter_map(|&it| Some((it.letter(), chances.of(it)?)))
                    .collect(),
            }),
            run: self.score.run,
            best_run: self.score.best_run,
            from: self.source,
        })
    }

    fn second_best(&self) -> Option<Direction> {
        let Puzzle {
            best,
            risks,
            chances,
            ..
        } = self.puzzle;
        let others = risks.iter().filter(|&(direction, _)| direction != best);
        let merit = |&(direction, risk): &(Direction, Risk)| {
            (
                chances.and_then(|it| it.of(direction)),
                std::cmp::Reverse(risk),
            )
        };
        others.max_by_key(merit).map(|(direction, _)| direction)
    }

    fn chances_against(&self, other: Direction) -> Option<Chances> {
        let chances = self.puzzle.chances?;
        Some(Chances {
            tile: chances.tile,
            played: chances.of(other)?,
            best: chances.of(self.puzzle.best)?,
        })
    }

    fn outcome(&self, direction: Direction) -> Option<MoveOutcome> {
        let Puzzle {
            position,
            best,
            risks,
            chances,
        } = &self.puzzle;
        let mut outcome = MoveOutcome::new(position, direction, *best, self.played)?;
        if let Some(chances) = chances {
            outcome = outcome.with_chance(chances.tile, chances.of(direction)?);
        }
        if !risks.are_all_none() {
            outcome = outcome.with_risk(risks.of(direction)?);
        }
        Some(outcome)
    }

    /// The run, where the puzzle came from, and whether it comes back.
    fn run_summary(&self) -> String {
        if !self.counts {
            return "A puzzle from a link does not count towards your run.".into();
        }
        let mut words = format!(
            "Your run is {}, and your best is {}.",
            self.score.run, self.score.best_run
        );
        if let Some(PuzzleSource { id, number }) = self.source {
            words += &format!(" This was move {number} of your game {}.", id.0);
        }
        if !self.is_right() {
            words += &format!(" The puzzle comes back in {PUZZLE_RETURNS_IN_DAYS} days.");
        }
        words
    }
}
