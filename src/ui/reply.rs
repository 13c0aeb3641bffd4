//! What a command answers.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::Menu;
use super::document::{Block, Document, text};
use super::puzzle_verdict::PuzzleVerdict;
use crate::model::{Event, GameState, Refusal};

/// The answer to one command, or to one line of moves.
#[expect(clippy::large_enum_variant, reason = "nearly every reply is a state")]
pub enum Reply {
    /// The game as it now stands.
    State {
        state: GameState,
        /// What a line of moves did, if this answers one.
        moves: Option<Moves>,
        /// Something that happened which the board does not show.
        note: Option<Cow<'static, str>>,
        /// Once a puzzle has been answered.
        verdict: Option<Arc<PuzzleVerdict>>,
    },
    /// The command worked, and this sentence says what it did.
    Done(Cow<'static, str>),
    /// Confirms what the player said or joined. It is shown among the other players' messages.
    Posted(Arc<Event>),

    /// Any other answer, such as a table or a player's statistics.
    Report(Box<dyn Report>),
    Error(Refusal),
}

/// The data of a reply. Implement this for a new kind of reply, and every
/// display can show it.
pub trait Report: Send {
    /// What people and plain-text scripts are shown.
    fn document(&self) -> Document;

    /// What a bot is sent: an object with a `type`, which `docs/protocol.md` describes. Unless a
    /// report has fields of its own, that is the document's text.
    fn json(&self) -> Value {
        #[derive(Serialize)]
        #[serde(tag = "type", rename = "help")]
        struct Json {
            text: String,
        }
        let text = text::lines(&self.document(), usize::MAX).join("\n");
        serde_json::json!(Json { text })
    }
}

impl Report for Document {
    fn document(&self) -> Document {
        self.clone()
    }
}

impl Report for Menu {
    fn document(&self) -> Document {
        let mut document = Document::titled(&self.title);
        document.add(Block::Menu(self.clone()));
        document
    }
}

impl Reply {
    /// A game as it stands, with nothing to add.
    pub fn board(state: GameState) -> Self {
        Self::State {
            state,
            moves: None,
            note: None,
            verdict: None,
        }
    }

    pub fn done(text: impl Into<Cow<'static, str>>) -> Self {
        Self::Done(text.into())
    }

    pub fn report(report: impl Report + 'static) -> Self {
        Self::Report(Box::new(report))
    }
}

/// What one line of moves did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moves {
    /// How many of them changed the board.
    pub count: u32,
    /// The points that they made together.
    pub gained: u64,
}

impl Moves {
    /// Counts a move that changed the board.
    pub fn add(&mut self, gained: u64) {
        self.count += 1;
        self.gained = self.gained.saturating_add(gained);
    }
}
