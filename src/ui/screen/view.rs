//! Everything that a frame shows, as a small value.

use std::sync::Arc;

use crate::game::Position;
use crate::model::{Event, GameState, Handle, KeySet, RaceState, RaceStatus};
use crate::term;
use crate::ui::Page;

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub window: Window,
    pub keys: KeySet,
    pub me: Handle,
    pub online: u32,
    pub saving: bool,
    pub scene: Scene,
    pub state: GameState,
    pub best: u64,
    pub watchers: u32,
    pub ranks: Option<Shared<[Rank]>>,
    /// What the own row of the ranks shows at least: the game in play, while that moves no row.
    pub own_score: u64,
    pub animation: Option<Box<Animation>>,
    pub texts: Texts,
    pub prompt: Prompt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    columns: u8,
    rows: u8,
    pub colour: bool,
    pub single_keys: bool,
}

impl Window {
    /// The largest board and its panel fit in this, so a larger window costs nothing more.
    const LARGEST: (u16, u16) = (term::MAX_COLUMNS as u16, 50);

    /// From the size that a client reports, where 0 means unknown.
    pub fn new((columns, rows): (u16, u16), colour: bool, single_keys: bool) -> Self {
        let side = |reported: u16, usual, largest| {
            if reported == 0 {
                usual
            } else {
                reported.min(largest) as u8
            }
        };
        Self {
            columns: side(columns, 80, Self::LARGEST.0),
            rows: side(rows, 24, Self::LARGEST.1),
            colour,
            single_keys,
        }
    }

    /// Without the last column: writing there makes some terminals wrap.
    pub(super) fn columns(self) -> usize {
        usize::from(self.columns) - 1
    }

    pub(super) fn rows(self) -> usize {
        self.rows.into()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Scene {
    Playing,
    /// The win is shown, and moves wait for Enter.
    Won,
    Auto,
    Watching(Handle),
    Replay {
        player: Handle,
        length: u32,
        running: bool,
    },
    Race {
        race: Box<RaceState>,
        seconds_left: Option<u32>,
    },
}

impl View {
    pub(super) fn race(&self) -> Option<&RaceState> {
        if let Scene::Race { race, .. } = &self.scene {
            Some(race)
        } else {
            None
        }
    }

    pub(super) fn race_status(&self) -> Option<RaceStatus> {
        self.race().map(|race| race.status)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rank {
    pub rank: u32,
    pub handle: Handle,
    pub score: u64,
    /// The row of whoever plays the game on show.
    pub own: bool,
}

/// One frame of a move: tiles slide in all but the last, where merges flash.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    pub before: Position,
    pub frame: u8,
}

impl Animation {
    pub const FRAMES: u8 = 3;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Texts {
    pub(super) message: Option<Shared<str>>,
    /// With how many screenfuls of it have been turned.
    pub(super) page: Option<(Shared<Page>, usize)>,
    pub(super) feed: Option<Shared<[Arc<Event>]>>,
}

impl Texts {
    pub(super) fn feed(&self) -> &[Arc<Event>] {
        self.feed.as_ref().map_or(&[], |feed| &feed.0)
    }
}

/// What is being typed, with any secret masked. Empty where the terminal does its own echo.
pub type Prompt = Box<str>;

/// A value that two views share. It is equal only to itself, which takes no time to see.
#[derive(Debug)]
pub struct Shared<T: ?Sized>(pub Arc<T>);

impl<T: ?Sized> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: ?Sized> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T: ?Sized> Shared<T> {
    pub fn from(value: impl Into<Arc<T>>) -> Self {
        Self(value.into())
    }
}
