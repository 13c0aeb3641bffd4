//! The board that a move leads to, with that move's figures.

use super::rich_text::{Emphasis, Text};
use crate::game::{Direction, Position};
use crate::model::{Chance, Mistake, Risk};
use crate::ui::review_words::capitalised;

/// One move from a position, as a review or a puzzle shows it beside the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoveOutcome {
    /// Its board is the one after the move, and before the new tile.
    pub position: Position,
    /// Such as `Left: best`.
    pub heading: Text,
    /// A few words each.
    pub figures: Vec<String>,
}

impl MoveOutcome {
    /// `None` if the move changes nothing.
    pub fn new(
        before: &Position,
        direction: Direction,
        best: Direction,
        played: Option<Direction>,
    ) -> Option<Self> {
        let name = capitalised(direction);
        let heading = if direction == best {
            Text::new(format!("{name}: best"), Emphasis::Good)
        } else if Some(direction) == played {
            Text::new(format!("{name}: played"), Emphasis::Bad)
        } else {
            name.into()
        };
        Some(Self {
            position: Position {
                board: before.slide(direction, |_| ())?.board,
                ..*before
            },
            heading,
            figures: Vec::new(),
        })
    }

    pub fn with_chance(mut self, tile: u64, chance: Chance) -> Self {
        self.figures.push(format!("{chance} for {tile}"));
        self
    }

    pub fn with_risk(mut self, risk: Risk) -> Self {
        self.figures.push(format!("{risk} risk"));
        self
    }

    /// The better move and the move that was played.
    pub fn of_mistake(mistake: &Mistake) -> Vec<Self> {
        let Mistake {
            position,
            best,
            played,
            risks,
            ..
        } = *mistake;
        let outcome = |direction| {
            let mut outcome = Self::new(&position, direction, best, Some(played))?;
            if let Some(chances) = mistake.clear_chances() {
                outcome = outcome.with_chance(
                    chances.tile,
                    if direction == best {
                        chances.best
                    } else {
                        chances.played
                    },
                );
            }
            if mistake.played_risk() > Risk::NONE {
                outcome = outcome.with_risk(risks.of(direction)?);
            }
            Some(outcome)
        };
        [best, played].into_iter().filter_map(outcome).collect()
    }

    /// All of it in one line, with the board's rows written as `/setup` takes them.
    pub fn line(&self) -> String {
        let Position { variant, board, .. } = &self.position;
        let numbers: Vec<String> = variant.values(board).iter().map(i64::to_string).collect();
        let rows: Vec<String> = numbers
            .chunks(board.size())
            .map(|row| row.join(","))
            .collect();
        format!(
            "{} ({}). Rows: {}",
            self.heading.for_people(),
            self.figures.join(", "),
            rows.join(" / ")
        )
    }
}
