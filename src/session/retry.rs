//! Trying a position of a finished game again.

use crate::game::{Dice, Direction, Game, Position, Step};
use crate::hub::{Edit, Played, Replay};
use crate::model::{GameId, GameState, Mode, Refusal};

/// A practice game that only this connection knows of. The hall never hears of it, so it can touch
/// no game in play and reach no table.
pub struct Retry {
    /// The game that it was taken from.
    source: GameId,
    /// What that game scored in the end.
    score_to_beat: u64,
    start: Position,
    game: Game,
}

impl Retry {
    /// From the position before a move of `replay`, with fresh dice.
    pub fn new(replay: &Replay, number: u32) -> Self {
        let recording = replay.recording();
        let start = recording.at(number.saturating_sub(1));
        Self {
            source: replay.id,
            score_to_beat: recording.game().position().score,
            start,
            game: Game::from_position(start, rand::random()),
        }
    }

    pub fn score_to_beat(&self) -> u64 {
        self.score_to_beat
    }

    pub fn source(&self) -> GameId {
        self.source
    }

    /// The move of that game which is tried again, counted from 1.
    pub fn number(&self) -> u32 {
        self.start.turn + 1
    }

    pub fn state(&self) -> GameState {
        GameState {
            id: self.source,
            position: *self.game.position(),
            mode: Mode::Practice,
            timing: None,
        }
    }

    /// The dice of the next step.
    pub fn dice(&self) -> Dice {
        Dice::new(self.game.seed(), self.game.position().turn + 1)
    }

    pub fn play(&mut self, direction: Direction) -> Played {
        let before = *self.game.position();
        let has_moved = self.game.apply(&Step::Move(direction));
        Played {
            before: has_moved.then_some(before),
            state: self.state(),
        }
    }

    pub fn edit(&mut self, edit: Edit) -> Result<(), Refusal> {
        edit.apply_to(&mut self.game)
    }

    /// Goes back to the first position, with other dice.
    pub fn start_again(&mut self, seed: u64) {
        self.game = Game::from_position(self.start, seed);
    }
}
