//! A game in a player's hand, with how much of it the store has.

use crate::clock::Day;
use crate::game::{Game, Position};
use crate::model::{GameId, GameState, League, Mode, PlayerId};
use crate::store::{GameInfo, GameSave, LOG_CHUNK_BYTES, SaveKind, Score, Status, StoredGame};

#[derive(Debug)]
pub struct Entry {
    pub game: Game,
    pub info: GameInfo,
    /// How much of the log the store has right; `None` if it does not have the game at all.
    saved_bytes: Option<usize>,
    change: Option<SaveKind>,
}

impl Entry {
    pub fn new(id: GameId, game: Game, mode: Mode) -> Self {
        let (league, status) = (League::People, Status::Playing);
        let info = GameInfo {
            id,
            origin: id,
            mode,
            league,
            status,
            struck: false,
            started_at: 0,
            scored_at: 0,
            played_ms: 0,
        };
        Self {
            game,
            info,
            saved_bytes: None,
            change: Some(SaveKind::Whole),
        }
    }

    pub fn restore(stored: &StoredGame) -> Option<Self> {
        let game = Game::rebuild(stored.variant, stored.seed, &stored.log)?;
        Some(Self {
            game,
            info: stored.info,
            saved_bytes: Some(stored.log.len()),
            change: None,
        })
    }

    /// A copy that goes on under a new id, so that what this one has scored can stand as it is.
    pub fn fork(&self, id: GameId) -> Self {
        // A finished game's seed is public already, so its replay need not wait for the copy to end.
        let origin = if self.info.status == Status::Playing && self.is_history() {
            self.info.origin
        } else {
            id
        };
        let info = GameInfo {
            id,
            origin,
            status: Status::Playing,
            ..self.info
        };
        Self {
            info,
            ..Self::new(id, self.game.clone(), info.mode)
        }
    }

    pub fn position(&self) -> &Position {
        self.game.position()
    }

    pub fn state(&self) -> GameState {
        GameState {
            id: self.info.id,
            position: *self.position(),
            mode: self.info.mode,
        }
    }

    pub fn is_daily(&self) -> bool {
        matches!(self.info.mode, Mode::Daily(_))
    }

    /// A player holds one game of each variant, and one daily.
    pub fn fills_same_place(&self, other: &Self) -> bool {
        self.is_daily() == other.is_daily() && self.position().variant == other.position().variant
    }

    /// Whether it is worth keeping once it has left the player's hand.
    pub fn is_history(&self) -> bool {
        self.info.mode != Mode::Practice && self.position().moves > 0
    }

    pub fn is_stored(&self) -> bool {
        self.saved_bytes.is_some()
    }

    pub fn is_unsaved(&self) -> bool {
        self.change.is_some()
    }

    /// Call after any change, an undo too.
    pub fn note(&mut self, change: SaveKind) {
        self.change = self.change.max(Some(change));
        self.saved_bytes = self
            .saved_bytes
            .map(|bytes| bytes.min(self.game.log().len()));
    }

    pub fn finish(&mut self) {
        if self.info.status == Status::Playing {
            self.info.status = Status::Finished;
            self.note(SaveKind::Finish);
        }
    }

    pub fn score(&self, player: PlayerId) -> Option<Score> {
        let (info, position) = (&self.info, self.position());
        (info.mode.has_table() && !info.struck && position.moves > 0 && position.score > 0).then(
            || Score {
                player,
                game: info.id,
                variant: position.variant,
                league: info.league,
                daily: self.is_daily(),
                day: if let Mode::Daily(day) = info.mode {
                    day
                } else {
                    Day::of(info.started_at)
                },
                points: position.score,
                tile: position.top_value().try_into().unwrap_or(u32::MAX),
                moves: position.moves,
                scored_at: info.scored_at,
            },
        )
    }

    /// What the store lacks, which from now on counts as saved.
    pub fn take_save(&mut self, player: PlayerId, held: bool) -> Option<GameSave> {
        let change = self.change.take()?;
        let (log, position) = (self.game.log(), self.game.position());
        let log_start =
            self.saved_bytes.replace(log.len()).unwrap_or(0) / LOG_CHUNK_BYTES * LOG_CHUNK_BYTES;
        let (info, variant, seed) = (self.info, position.variant, self.game.seed());
        let game = StoredGame {
            player,
            info,
            variant,
            seed,
            log: log[log_start..].to_vec(),
        };
        let Position {
            score, moves, won, ..
        } = *position;
        Some(GameSave {
            game,
            log_start,
            kind: change,
            held,
            score,
            tile: position.top_value(),
            moves,
            won,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Direction, Step, Variant};

    #[test]
    fn a_save_carries_no_more_at_move_50_000_than_a_chunk_and_the_new_moves() {
        let mut entry = Entry::new(
            GameId(1),
            Game::new(Variant::default().sized(10).unwrap(), 1),
            Mode::Solo,
        );
        for direction in Direction::ALL.into_iter().cycle().take(50_000) {
            entry.game.apply(&Step::Move(direction));
            entry.note(SaveKind::Progress);
            assert!(entry.take_save(PlayerId(1), true).unwrap().game.log.len() <= LOG_CHUNK_BYTES);
        }
        assert!(entry.position().moves > 49_000);
    }
}
