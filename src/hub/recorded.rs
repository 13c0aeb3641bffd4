//! A stored game that has been played back.

use std::collections::VecDeque;
use std::sync::Arc;

use super::workers::SharedResult;
use crate::game::Recording;
use crate::model::{GameId, Timeline};

/// Every position of a finished game, and its timing.
pub struct Recorded {
    pub recording: Arc<Recording>,
    pub timeline: Timeline,
}

/// A shorter game is played back again in a few milliseconds.
const LONG_FROM_MOVES: u32 = 5000;
/// The longest game takes about 3 MB.
const LONG_GAMES_KEPT: usize = 4;

/// Holds the long games that were opened last, so that a page can step through one without each of
/// its requests playing the whole game back.
#[derive(Default)]
pub struct LongGames(VecDeque<(GameId, SharedResult<Recorded>)>);

impl LongGames {
    pub fn note_opened(&mut self, id: GameId, recorded: &SharedResult<Recorded>) {
        if recorded.recording.length() >= LONG_FROM_MOVES {
            self.0.retain(|&(other, _)| other != id);
            self.0.push_front((id, recorded.clone()));
            self.0.truncate(LONG_GAMES_KEPT);
        }
    }
}
