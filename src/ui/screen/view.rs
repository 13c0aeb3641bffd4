//! Everything that a frame shows, as a small value.

use std::sync::Arc;

use super::{Shared, Window};
use crate::game::Position;
use crate::model::{Event, GameState, Handle, KeySet, RaceState, RaceStatus, Standing};
use crate::ui::Page;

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
    pub scene: Scene,
    /// The game on show, which may be someone else's.
    pub state: GameState,
    /// The score beside `BEST`.
    pub best: u64,
    /// How many are watching the game on show.
    pub watchers: u32,
    /// The rows of the leaderboard beside the board, best first, in the scenes that have them.
    pub ranks: Option<Shared<[Rank]>>,
    /// The player's own row in `ranks` shows at least this score. The game in play raises it for as
    /// long as that changes no rank, so the rows need not be looked up again.
    pub live_score: Option<u64>,
    pub animation: Option<Box<Animation>>,
    pub texts: Texts,
    /// What is being typed, with any secret masked. Empty where the terminal does its own echo.
    pub prompt: Box<str>,
}

impl View {
    pub(super) fn race(&self) -> Option<&RaceState> {
        match &self.scene {
            Scene::Race { race, .. } => Some(race),
            _ => None,
        }
    }

    pub(super) fn race_status(&self) -> Option<RaceStatus> {
        self.race().map(|race| race.status)
    }

    /// What the main board shows. `None` before a race starts, when it stands empty.
    pub(super) fn position(&self) -> Option<&Position> {
        match self.race_status() {
            Some(RaceStatus::Gathering | RaceStatus::Countdown) => None,
            _ => Some(&self.state.position),
        }
    }

    /// What the second board shows in a race.
    pub(super) fn rival_position(&self) -> Option<&Position> {
        let (_, position) = self.race()?.rival.as_ref()?;
        Some(position)
    }

    /// The racer whose board is the second one.
    pub(super) fn rival_standing(&self) -> Option<&Standing> {
        let (standing, _) = self.race()?.rival.as_ref()?;
        Some(standing)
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
    /// `player`'s finished game is shown again.
    Replay {
        player: Handle,
        /// Its number of moves.
        length: u32,
        /// Whether it plays by itself, or is paused.
        running: bool,
    },
    Race {
        race: Box<RaceState>,
        /// Until the race's status changes, if it does by the clock.
        seconds_left: Option<u32>,
    },
}

/// One row of the leaderboard beside the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rank {
    pub rank: u32,
    pub handle: Handle,
    pub score: u64,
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

/// The replies and events on show. A `Screen` collects them, and they are cheap to copy into each
/// view.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Texts {
    /// The last reply, if it was a sentence.
    pub(super) message: Option<Shared<str>>,
    /// The last reply, if it was a page. It is shown in place of the board.
    pub(super) page: Option<OpenPage>,
    /// The latest events, oldest first. `None` until there has been one, which saves an allocation.
    pub(super) feed: Option<Shared<[Arc<Event>]>>,
}

impl Texts {
    pub(super) fn feed(&self) -> &[Arc<Event>] {
        self.feed.as_deref().unwrap_or_default()
    }
}

/// A page that is being read, a screenful at a time.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct OpenPage {
    pub page: Shared<Page>,
    /// How many screenfuls have been read before the one on show.
    pub turned: usize,
}
