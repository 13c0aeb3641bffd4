//! `/review` and `/hint`: which moves were good, and why.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use crate::game::{Direction, Recording};
use crate::model::{Ending, GameId, Handle, Mistake, RISK_MOVES, Review, Risks, Sample, Verdict};
use crate::review::Reason;
use crate::ui::document::{Block, ChanceChart, Document, MoveOutcome};
use crate::ui::{Action, Report, review_words};

/// A long game of poor play has hundreds of mistakes. Only the worst are shown with their boards.
const MOST_WITH_BOARDS: usize = 20;

/// A finished game, and its review.
pub struct GameReview {
    pub id: GameId,
    pub player: Handle,
    pub recording: Arc<Recording>,
    pub review: Arc<Review>,
}

impl Report for GameReview {
    fn document(&self) -> Document {
        let Self {
            id: GameId(id),
            player,
            recording,
            review,
        } = self;
        let end = recording.game().position();
        // A retry has no id.
        let game = if *id == 0 {
            "a retry".into()
        } else {
            format!("game {id}")
        };
        let mut document = Document::titled(format!(
            "Review of {game}: {player} scored {} in {}",
            end.score, end.variant
        ));
        let turning_point = review.turning_point().filter(|_| review.is_finished());
        if review.is_finished() {
            document.paragraph(review_words::turning_point(review));
        }
        let summary = Some(review_words::summary(review));
        document.list(
            [
                review_words::ending(review, recording),
                summary,
                review_words::limits(review),
            ]
            .into_iter()
            .flatten(),
        );
        document
            .blocks
            .extend(ChanceChart::of(review).map(Block::Chances));
        let worst_first = review.worst_first();
        for mistake in &review.mistakes {
            document.paragraph(review_words::verdict(&Verdict {
                is_turning_point: false,
                ..review.verdict_on(mistake)
            }));
            if worst_first
                .iter()
                .take(MOST_WITH_BOARDS)
                .any(|it| it.number == mistake.number)
            {
                document.add(Block::Outcomes(MoveOutcome::of_mistake(mistake)));
            }
        }
        if let Some(Mistake { number, .. }) = turning_point {
            document.paragraph(format!(
                "A risk is the chance of being stuck within {RISK_MOVES} moves."
            ));
            let retry = Action::with_command("Retry the worst", format!("retry {id} {number}"));
            document.actions.extend((*id != 0).then_some(retry));
        }
        document
    }

    fn json(&self) -> Value {
        #[derive(Serialize)]
        #[serde(tag = "type", rename = "review")]
        struct Json<'a> {
            id: GameId,
            accuracy: f64,
            /// The first move that was reviewed.
            from: u32,
            /// How many moves the game has.
            moves: u32,
            turning_point: Option<u32>,
            ending: Option<&'static str>,
            chances: &'a [Sample],
            mistakes: &'a [Mistake],
            #[serde(skip_serializing_if = "Option::is_none")]
            message: Option<String>,
            /// Only the server's own web page is sent a review that is not finished.
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            unfinished: bool,
        }
        let review = &*self.review;
        json!(Json {
            id: self.id,
            accuracy: review.accuracy,
            from: review.from,
            moves: review.length,
            turning_point: review.turning_point().map(|it| it.number),
            ending: review.ending.map(|ending| match ending {
                Ending::Mistake(_) => "mistake",
                Ending::Luck => "luck",
            }),
            chances: &review.chances,
            mistakes: &review.mistakes,
            message: review_words::limits(review),
            unfinished: !review.is_finished(),
        })
    }
}

/// The solver's advice on one position.
#[derive(Serialize)]
#[serde(tag = "type", rename = "hint")]
pub struct Hint {
    /// `None` if no move changes the board.
    #[serde(rename = "move")]
    direction: Option<Direction>,
    /// `None` if the position has too many possible outcomes to search.
    risks: Option<Risks>,
    /// A sentence, if there is a move.
    reason: Option<String>,
}

impl Hint {
    pub fn new(direction: Option<Direction>, risks: Option<Risks>, reason: Option<Reason>) -> Self {
        let why = |direction| {
            let risks = risks.unwrap_or_default();
            let mut others = risks.iter().filter(|&(other, _)| other != direction);
            match reason {
                Some(reason) => format!("It {}.", review_words::advantage(reason)),
                None if risks.iter().count() == 1 => "It is the only move.".into(),
                None if risks
                    .of(direction)
                    .is_some_and(|own| others.all(|(_, risk)| risk > own)) =>
                {
                    "It is the safest move.".into()
                }
                None => "It keeps the tiles in the best order over the next few moves.".into(),
            }
        };
        Self {
            direction,
            risks,
            reason: direction.map(why),
        }
    }
}

impl Report for Hint {
    fn document(&self) -> Document {
        let (Some(direction), Some(reason)) = (self.direction, &self.reason) else {
            return Document::message(["No move changes the board.".into()]);
        };
        let risks = self.risks.as_ref().map(review_words::risks_sentence);
        Document::message(
            [format!("Hint: {}.", direction.word()), reason.clone()]
                .into_iter()
                .chain(risks),
        )
    }

    fn json(&self) -> Value {
        json!(self)
    }
}
