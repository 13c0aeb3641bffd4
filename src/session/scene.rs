//! What the board shows.

use std::time::Instant;

use super::replay::ReplayViewer;
use crate::model::GameId;
use crate::solver::Corner;

/// What the board shows, and so what a move key does there.
#[derive(Default)]
pub enum Scene {
    /// Whatever the hall has in front of the player: their game, a race, or a game that they watch.
    #[default]
    Hall,
    /// The same, but this game has just been won, and takes no move until the player goes on.
    Won(GameId),
    Autoplay(Box<Autoplay>),
    Replay(Box<OpenReplay>),
}

/// A practice game that plays by itself.
pub struct Autoplay {
    pub strategy: Strategy,
    /// When the next move is chosen.
    pub due: Instant,
}

/// Who chooses the moves of a game that plays by itself.
pub enum Strategy {
    Solver,
    Corner(Corner),
}

/// A replay, in front of the scene that comes back when it is closed.
pub struct OpenReplay {
    pub viewer: ReplayViewer,
    /// The game that waits behind it after a win, if one does.
    won: Option<GameId>,
}

impl Scene {
    /// When it next changes by itself.
    pub fn deadline(&self) -> Option<Instant> {
        match self {
            Self::Hall | Self::Won(_) => None,
            Self::Autoplay(autoplay) => Some(autoplay.due),
            Self::Replay(replay) => replay.viewer.deadline(),
        }
    }

    pub fn is_autoplay(&self) -> bool {
        matches!(self, Self::Autoplay(_))
    }

    /// Whether `game` waits for its player to go on after the win.
    pub fn pauses(&self, game: GameId) -> bool {
        matches!(self, Self::Won(won) if *won == game)
    }

    /// The replay on show, if that is the scene.
    pub fn viewer(&mut self) -> Option<&mut ReplayViewer> {
        match self {
            Self::Replay(replay) => Some(&mut replay.viewer),
            _ => None,
        }
    }

    pub fn open_replay(&mut self, viewer: ReplayViewer) {
        let won = self.won();
        *self = Self::Replay(Box::new(OpenReplay { viewer, won }));
    }

    /// Ends a replay or autoplay, and returns that.
    pub fn close(&mut self) -> Option<Self> {
        if let Self::Hall | Self::Won(_) = self {
            return None;
        }
        let behind = self.won().map_or(Self::Hall, Self::Won);
        Some(std::mem::replace(self, behind))
    }

    fn won(&self) -> Option<GameId> {
        match self {
            Self::Won(game) => Some(*game),
            Self::Replay(replay) => replay.won,
            Self::Hall | Self::Autoplay(_) => None,
        }
    }
}
