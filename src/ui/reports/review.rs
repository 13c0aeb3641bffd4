//! `/review` and `/hint`: what the solver thinks of moves.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use crate::game::{Direction, Position};
use crate::model::{GameId, Handle, Mistake, RISK_MOVES, Review, Risks};
use crate::ui::document::Document;
use crate::ui::{Action, Report, review_words};

/// A finished game, and its review.
pub struct GameReview {
    pub id: GameId,
    pub player: Handle,
    pub end: Position,
    pub review: Arc<Review>,
}

impl Report for GameReview {
    fn document(&self) -> Document {
        let Self {
            id: GameId(id),
            player,
            end,
            review,
        } = self;
        let mut document = Document::titled(format!(
            "Review of game {id}: {player} scored {} in {}",
            end.score, end.variant
        ));
        let summary = format!(
            "Accuracy {}, with {}.",
            review_words::accuracy(review),
            review_words::tally(review)
        );
        document.list(
            [summary]
                .into_iter()
                .chain(review_words::partial_note(review)),
        );
        document.list(review.mistakes.iter().map(review_words::mistake));
        if let Some(worst) = review.worst_move() {
            document.paragraph(format!(
                "A risk is the chance of being stuck within {RISK_MOVES} moves."
            ));
            document.actions = vec![Action::with_command(
                "Retry the worst",
                format!("retry {id} {worst}"),
            )];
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
            mistakes: &'a [Mistake],
            #[serde(skip_serializing_if = "Option::is_none")]
            message: Option<String>,
        }
        json!(Json {
            id: self.id,
            accuracy: self.review.accuracy,
            from: self.review.from,
            moves: self.review.length,
            mistakes: &self.review.mistakes,
            message: review_words::partial_note(&self.review),
        })
    }
}

/// The solver's advice on one position.
#[derive(Serialize)]
#[serde(tag = "type", rename = "hint")]
pub struct Hint {
    /// `None` if no move changes the board.
    #[serde(rename = "move")]
    pub direction: Option<Direction>,
    /// `None` if the position has too many possible outcomes to search.
    pub risks: Option<Risks>,
}

impl Report for Hint {
    fn document(&self) -> Document {
        let Some(direction) = self.direction else {
            return Document::message(["No move changes the board.".into()]);
        };
        let risks = self.risks.as_ref().map(review_words::risks_sentence);
        Document::message(
            [format!("Hint: {}.", direction.word())]
                .into_iter()
                .chain(risks),
        )
    }

    fn json(&self) -> Value {
        json!(self)
    }
}
