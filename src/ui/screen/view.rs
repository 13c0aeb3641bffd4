//! Everything that a frame shows, as a small value.

use std::borrow::Cow;

use super::feed::Feed;
use super::{Shared, Window};
use crate::game::{Position, Tile, Variant};
use crate::model::{GameState, Handle, KeySet, RaceState, RaceStatus, Review, Rival, Verdict};
use crate::term::Typed;
use crate::ui::document::Document;

/// Everything that one frame shows: equal views look the same. Every connection keeps the last one
/// that it sent, so it must stay small.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub window: Window,
    /// The letters that move, for the hints.
    pub keys: KeySet,
    /// Whoever is looking.
    pub me: Handle,
    /// How many players are online.
    pub online: u32,
    /// False while the store cannot be written, which the title then warns of.
    pub saving: bool,
    /// The player's days in a row with a move in a daily.
    pub streak: u16,
    /// Until the next daily board opens, while today's is on show and over.
    pub minutes_to_daily: Option<u16>,
    pub scene: Scene,
    /// The game on show, which may be someone else's.
    pub state: GameState,
    /// The score beside `BEST`.
    pub best: u64,
    /// How many are watching the game on show.
    pub watchers: u32,
    /// The rows of the leaderboard beside the board, best first, in the scenes that have them.
    pub ranks: Option<Shared<[Rank]>>,
    /// Whether the player's own row in `ranks` follows the score in play. It does for as long as
    /// that changes no rank, so the rows need not be looked up again.
    pub own_rank_is_live: bool,
    /// Some of the others who are online, in a window that shows them.
    pub here: Option<Shared<Vec<Handle>>>,
    pub animation: Option<Box<Animation>>,
    pub texts: Texts,
    /// `None` while the board, a page or a menu has the keys.
    pub input: Option<Box<Input>>,
}

impl View {
    pub(super) fn race(&self) -> Option<&RaceScene> {
        match &self.scene {
            Scene::Race(race) => Some(race),
            _ => None,
        }
    }

    pub(super) fn race_status(&self) -> Option<RaceStatus> {
        self.race().map(|race| race.state.status)
    }

    /// What the main board shows. `None` before a race starts, when it stands empty.
    pub(super) fn position(&self) -> Option<&Position> {
        match self.race_status() {
            Some(RaceStatus::Gathering | RaceStatus::Countdown) => None,
            _ => Some(&self.state.position),
        }
    }

    pub(super) fn variant(&self) -> Variant {
        self.race().map_or(self.state.position.variant, |race| {
            race.state.course.variant
        })
    }

    pub(super) fn review(&self) -> Option<&ReviewScene> {
        match &self.scene {
            Scene::Replay(replay) => match &replay.viewing {
                Viewing::Review(review) => Some(review),
                _ => None,
            },
            _ => None,
        }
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

    /// Whether the game or race on show waits or has ended, which a card on the board says.
    pub(super) fn is_at_a_halt(&self) -> bool {
        match &self.scene {
            Scene::Won => true,
            Scene::Playing | Scene::Watching(_) | Scene::Retry { .. } => self.state.position.over,
            Scene::Race(race) => race.state.status != RaceStatus::Running,
            Scene::Auto | Scene::Replay(_) => false,
        }
    }
}

/// What the player is doing.
#[derive(Clone, Debug, PartialEq)]
pub enum Scene {
    Playing,
    /// The win is shown, and moves wait for Enter.
    Won,
    /// The solver is playing.
    Auto,
    Watching(Handle),
    Replay(Box<ReplayScene>),
    /// This move of a finished game is tried again.
    Retry {
        number: u32,
    },
    Race(Box<RaceScene>),
}

/// A finished game that is shown again.
#[derive(Clone, Debug, PartialEq)]
pub struct ReplayScene {
    pub player: Handle,
    /// Its number of moves.
    pub length: u32,
    /// In moves a second.
    pub speed: u8,
    pub viewing: Viewing,
}

/// What is being done with a finished game.
#[derive(Clone, Debug, PartialEq)]
pub enum Viewing {
    Paused,
    Running,
    /// Its review has come to this many percent.
    Analysing(u8),
    Review(ReviewScene),
}

/// A review, at the move that follows the position on show.
#[derive(Clone, Debug, PartialEq)]
pub struct ReviewScene {
    pub review: Shared<Review>,
    pub verdict: Option<Verdict>,
}

/// A race, from one racer's seat.
#[derive(Clone, Debug, PartialEq)]
pub struct RaceScene {
    pub state: RaceState,
    /// Whose board is the main one.
    pub racer: Handle,
    /// Whether that is someone whom the player watches.
    pub is_watched: bool,
    /// Until the race's status changes, if it does by the clock.
    pub seconds_left: Option<u32>,
}

/// One row of the leaderboard beside the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rank {
    pub rank: u32,
    pub handle: Handle,
    pub score: u64,
    /// The largest tile of that game.
    pub tile: Tile,
    /// Whether this is the row of whoever plays the game on show.
    pub own: bool,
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
    /// What stands before the typing.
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

/// The replies and events on show. A `Screen` collects them, and they are cheap to copy into each
/// view.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Texts {
    /// The last reply, if it was a sentence.
    pub(super) message: Option<Shared<Cow<'static, str>>>,
    /// The last reply, if it was a document with a title. It is shown in place of the board.
    pub(super) open: Option<OpenDocument>,
    pub(super) feed: Feed,
    /// The player has closed the card on the board, to see the tiles under it.
    pub(super) hides_card: bool,
}

/// A document on the screen, and the player's place in it.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenDocument {
    pub document: Shared<Document>,
    /// How many rows it has been scrolled from where it opens.
    pub scrolled: usize,
    /// The index of the picked row, if it has rows to pick from.
    pub picked: usize,
}
