//! Everything that a frame shows, as a small value.

use std::borrow::Cow;
use std::sync::Arc;

use super::feed::Feed;
use super::window::Window;
use crate::game::{Position, Variant};
use crate::model::{Handle, KeySet, RaceStatus, Rival};
use crate::term::Typed;
use crate::ui::Scene;
use crate::ui::document::Document;
use crate::ui::scene::{RaceScene, ReviewScene, Surroundings};

/// Everything that one frame shows: equal views look the same. Every connection keeps the last one
/// that it sent, so it must stay small.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub scene: Scene,
    pub around: Surroundings,
    pub window: Window,
    /// The letters that move, for the hints.
    pub keys: KeySet,
    /// Some of the others who are online, in a window that shows them.
    pub here: Arc<[Handle]>,
    pub animation: Option<Box<Animation>>,
    pub texts: Texts,
    /// `None` unless a line is being typed or a question is open.
    pub input: Option<Box<Input>>,
}

impl View {
    /// A view without texts or the names of online players.
    pub fn new(
        scene: Scene,
        around: Surroundings,
        window: Window,
        keys: KeySet,
        input: Option<Box<Input>>,
    ) -> Self {
        Self {
            scene,
            around,
            window,
            keys,
            here: Arc::default(),
            animation: None,
            texts: Texts::default(),
            input,
        }
    }

    /// The score beside `BEST`.
    pub(super) fn best(&self) -> u64 {
        let score = if self.around.counts {
            self.scene.state.position.score
        } else {
            0
        };
        self.around.best.max(score)
    }

    /// The last reply if it was a sentence, or else the caption of a board that is in view.
    pub(super) fn sentence(&self) -> Option<&str> {
        let caption = self
            .scene
            .caption
            .as_ref()
            .filter(|_| self.texts.open.is_none());
        self.texts
            .message
            .as_deref()
            .or(caption)
            .map(|text| &**text)
    }

    pub(super) fn race(&self) -> Option<&RaceScene> {
        self.scene.race.as_deref()
    }

    pub(super) fn review(&self) -> Option<&ReviewScene> {
        self.scene.review.as_deref()
    }

    pub(super) fn race_status(&self) -> Option<RaceStatus> {
        self.race().map(|race| race.state.status)
    }

    /// What the main board shows. `None` before a race starts, when it stands empty.
    pub(super) fn position(&self) -> Option<&Position> {
        match self.race_status() {
            Some(RaceStatus::Gathering | RaceStatus::Countdown) => None,
            _ => Some(&self.scene.state.position),
        }
    }

    pub(super) fn variant(&self) -> Variant {
        self.race()
            .map_or(self.scene.state.position.variant, |race| {
                race.state.settings.variant
            })
    }

    pub(super) fn rivals(&self) -> &[Rival] {
        self.race().map_or(&[], |race| &race.state.rivals)
    }

    /// One of the `count` rivals who are nearest in score. They keep their order, so that boards do
    /// not change places as scores do.
    pub(super) fn shown_rival(&self, index: usize, count: usize) -> Option<&Rival> {
        self.rivals()
            .iter()
            .filter(|rival| rival.nearness < count)
            .nth(index)
    }
}

/// One frame of a move. Tiles slide in all but the last, where merges flash.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    /// The position that the move was made from.
    pub before: Position,
    /// From 1 to `FRAMES`.
    pub frame: u8,
}

impl Animation {
    pub const FRAMES: u8 = 3;
}

/// A line or an answer that the player is giving.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub kind: InputKind,
    /// The label in front of the input.
    pub label: &'static str,
    /// With any secret masked. Empty where the terminal does its own echo.
    pub typed: Typed,
}

/// What is being asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    Command,
    /// A name, a password or a message.
    Line,
    YesOrNo,
}

/// The replies and events that are shown. A `Screen` collects them. They are cheap to copy into each
/// view, and to compare: an `Arc` of an `Eq` type equals its clones without a look at the contents.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Texts {
    /// The last reply, if it was a sentence.
    pub(super) message: Option<Arc<Cow<'static, str>>>,
    /// The last reply, if it was a document with a title. It is shown in place of the board.
    pub(super) open: Option<Box<OpenDocument>>,
    pub(super) feed: Feed,
    /// The player has closed the card on the board, to see the tiles under it.
    pub(super) hides_card: bool,
}

/// A document on the screen, and the player's place in it.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenDocument {
    pub document: Arc<Document>,
    /// How many rows it has been scrolled from where it opens.
    pub scrolled: usize,
    /// The index of the picked row, if it has rows to pick from.
    pub picked: usize,
}
