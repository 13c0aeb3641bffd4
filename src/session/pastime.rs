//! What runs by itself on a player's screen: `/auto` and a replay.

use std::time::{Duration, Instant};

use super::{Answer, Outcome, Session, Turn, later};
use crate::game::{Direction, Position};
use crate::hub::Replay;
use crate::model::GameState;
use crate::solver::Corner;
use crate::ui::Reply;
use crate::ui::screen::Scene;

/// About as fast as an eye can follow.
const MOVE_EVERY: Duration = Duration::from_millis(160);
/// Down and up jump through a replay by this part of its length.
const JUMPS: u32 = 10;

#[expect(clippy::large_enum_variant, reason = "the session boxes the whole")]
pub enum Pastime {
    /// Without a corner strategy, the solver plays.
    Auto {
        corner: Option<Corner>,
        due: Instant,
    },
    Replay(Viewing),
}

pub struct Viewing {
    replay: Replay,
    position: Position,
    /// When the next move shows, while it plays by itself.
    due: Option<Instant>,
}

impl Pastime {
    pub fn deadline(&self) -> Option<Instant> {
        match self {
            Self::Auto { due, .. } => Some(*due),
            Self::Replay(viewing) => viewing.due,
        }
    }

    pub fn scene(&self) -> Scene {
        match self {
            Self::Auto { .. } => Scene::Auto,
            Self::Replay(it) => Scene::Replay {
                player: it.replay.player,
                length: it.length(),
                running: it.due.is_some(),
            },
        }
    }
}

impl Viewing {
    pub fn new(replay: Replay) -> Self {
        Self {
            position: replay.recording.at(0),
            replay,
            due: None,
        }
    }

    pub fn state(&self) -> GameState {
        GameState {
            id: self.replay.id,
            position: self.position,
            mode: self.replay.mode,
        }
    }

    pub fn reply(&self) -> Reply {
        Reply::State {
            state: self.state(),
            moves: None,
            note: None,
        }
    }

    pub fn final_score(&self) -> u64 {
        self.replay.recording.game().position().score
    }

    fn length(&self) -> u32 {
        self.replay.recording.game().position().turn
    }

    pub fn seek(&mut self, directions: &[Direction]) -> Reply {
        let (length, jump) = (self.length(), self.length().div_ceil(JUMPS));
        let turn = directions
            .iter()
            .fold(self.position.turn, |turn, direction| match direction {
                Direction::Right => length.min(turn + 1),
                Direction::Left => turn.saturating_sub(1),
                Direction::Down => length.min(turn + jump),
                Direction::Up => turn.saturating_sub(jump),
            });
        (self.position, self.due) = (self.replay.recording.at(turn), None);
        self.reply()
    }

    /// Plays or pauses. At the end it starts over.
    pub fn toggle(&mut self, now: Instant) -> Reply {
        if self.position.turn == self.length() {
            self.position = self.replay.recording.at(0);
        }
        self.due = self.due.is_none().then(|| now + MOVE_EVERY);
        self.reply()
    }
}

impl Session {
    pub(super) fn viewing(&mut self) -> Option<&mut Viewing> {
        if let Some(Pastime::Replay(viewing)) = self.pastime.as_deref_mut() {
            Some(viewing)
        } else {
            None
        }
    }

    pub(super) fn is_on_auto(&self) -> bool {
        matches!(self.pastime.as_deref(), Some(Pastime::Auto { .. }))
    }

    /// Says whether it was running.
    pub(super) fn stop_auto(&mut self) -> bool {
        let stopped = self.is_on_auto() && self.pastime.take().is_some();
        if let Some(screen) = self.display.screen().filter(|_| stopped) {
            screen.reply(&Reply::Done("Stopped. The game is yours.".into()));
        }
        stopped
    }

    pub(super) fn tick_pastime(&mut self, turn: &mut Turn) {
        let now = turn.now.instant;
        let Some(pastime) = self
            .pastime
            .as_deref_mut()
            .filter(|it| it.deadline().is_some_and(|due| due <= now))
        else {
            return;
        };
        let outcome = match pastime {
            Pastime::Replay(viewing) => {
                let reply = viewing.seek(&[Direction::Right]);
                viewing.due = (viewing.position.turn < viewing.length()).then(|| now + MOVE_EVERY);
                // On the screen a reply would close an open page.
                if self.display.screen().is_some() {
                    Ok(Answer::Nothing)
                } else {
                    reply.into()
                }
            }
            Pastime::Auto { corner, .. } => {
                let Ok((position, _)) = self.seat.practice_position() else {
                    self.pastime = None;
                    return;
                };
                match corner.as_mut().map(|corner| corner.next_move(&position)) {
                    Some(direction) => self.auto_move(direction, turn),
                    None => later(self.seat.archive().best_move(position), Self::auto_move),
                }
            }
        };
        self.answer(outcome, turn);
    }

    fn auto_move(&mut self, direction: Option<Direction>, turn: &mut Turn) -> Outcome {
        // From now, and not from when the search began: after a slow one there must still be time for a frame.
        if let Some(Pastime::Auto { due, .. }) = self.pastime.as_deref_mut() {
            *due = turn.now.instant + MOVE_EVERY;
        }
        let played = direction.map(|direction| self.play_one(direction, turn));
        if !matches!(played, Some(Ok(_))) {
            self.pastime = None;
        }
        played.transpose().map(|_| Answer::Nothing)
    }
}
