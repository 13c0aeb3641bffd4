//! The updates that the store would not take, kept until it does.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use crate::model::PlayerId;
use crate::store::{Batch, Rejection, Subject, Update};

const RETRY_EVERY: Duration = Duration::from_secs(2);
/// With this many it is the store that is at fault, and saving counts as failing.
const MAX_REJECTS: usize = 10_000;
/// Past this many for one player, a further game that has left their hand is lost.
const MAX_PER_PLAYER: usize = 64;

/// At most one update for each player, game or race. A later one on the same subject takes in the
/// one that waits, so a retry can never put old data over new.
#[derive(Debug, Default)]
pub struct Rejects {
    waiting: BTreeMap<Subject, Update>,
    retry_at: Option<Instant>,
}

impl Rejects {
    /// One of them, if there are any.
    pub fn first(&self) -> Option<&Update> {
        self.waiting.values().next()
    }

    pub fn is_full(&self) -> bool {
        self.waiting.len() >= MAX_REJECTS
    }

    /// Everyone who has an update here.
    pub fn players(&self) -> FxHashSet<PlayerId> {
        self.waiting.values().flat_map(Update::players).collect()
    }

    pub fn is_due(&self, now: Instant) -> bool {
        self.retry_at.is_some_and(|due| due <= now)
    }

    /// All of them, to be written once more. They stay here until [`settle`](Self::settle).
    pub fn retry(&mut self, now: Instant) -> Batch {
        self.retry_at = self.first().map(|_| now + RETRY_EVERY);
        self.waiting.values().cloned().collect()
    }

    /// A game's save carries only what is new, so it needs the steps of one that was rejected.
    pub fn complete(&self, batch: &mut Batch) {
        for update in &mut batch.updates {
            if let Some(Update::Game(earlier)) = self.waiting.get(&update.subject())
                && let Update::Game(save) = update
            {
                save.absorb(earlier);
            }
        }
    }

    /// Takes note of what became of a batch, and says whether that changed anything here.
    pub fn settle(&mut self, batch: Batch, rejections: Vec<Rejection>, now: Instant) -> bool {
        if self.waiting.is_empty() && rejections.is_empty() {
            return false;
        }
        let errors: BTreeMap<Subject, String> = rejections
            .into_iter()
            .map(|rejection| (rejection.subject, rejection.error.to_string()))
            .collect();
        let mut has_changed = false;
        for update in batch.updates {
            let subject = update.subject();
            if let Update::Erase(player) = update {
                has_changed |= self.drop_games_of(player);
            }
            match (self.waiting.remove(&subject), errors.get(&subject)) {
                (None, None) => {}
                (Some(_), None) => {
                    tracing::info!("{update} is saved now");
                    has_changed = true;
                }
                (Some(_), Some(_)) => {
                    self.waiting.insert(subject, update);
                }
                (None, Some(error)) => {
                    self.add(update, error, now);
                    has_changed = true;
                }
            }
        }
        has_changed
    }

    fn add(&mut self, update: Update, error: &str, now: Instant) {
        if let Update::Game(save) = &update
            && !save.held
            && self.count_games_of(save.game.player) >= MAX_PER_PLAYER
        {
            // Their earlier games are in the log already, with the cause.
            tracing::debug!("{update} is lost: {error}");
            return;
        }
        tracing::error!("{update} cannot be saved: {error}. It is kept, and tried again");
        self.waiting.insert(update.subject(), update);
        self.retry_at.get_or_insert(now + RETRY_EVERY);
    }

    fn count_games_of(&self, player: PlayerId) -> usize {
        let updates = self.waiting.values();
        updates.filter(|update| is_game_of(update, player)).count()
    }

    /// Says whether there were any.
    fn drop_games_of(&mut self, player: PlayerId) -> bool {
        let before = self.waiting.len();
        self.waiting.retain(|_, update| !is_game_of(update, player));
        self.waiting.len() < before
    }
}

fn is_game_of(update: &Update, player: PlayerId) -> bool {
    matches!(update, Update::Game(save) if save.game.player == player)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Variant};
    use crate::hub::hall::TrackedGame;
    use crate::model::{GameId, Mode};

    fn game(id: u64, player: u64, held: bool) -> Update {
        let game = Game::new(Variant::default(), 1);
        let mut game = TrackedGame::new(GameId(id), game, Mode::Solo);
        Update::Game(game.take_save(PlayerId(player), held).unwrap())
    }

    fn reject(rejects: &mut Rejects, update: Update) {
        let rejection = Rejection {
            subject: update.subject(),
            error: rusqlite::Error::InvalidQuery,
        };
        rejects.settle(Batch::from_iter([update]), vec![rejection], Instant::now());
    }

    #[test]
    fn one_player_cannot_fill_it_and_their_erasure_clears_their_games() {
        let mut rejects = Rejects::default();
        for id in 0..2 * MAX_PER_PLAYER as u64 {
            reject(&mut rejects, game(id, 1, false));
        }
        reject(&mut rejects, game(500, 1, true));
        reject(&mut rejects, game(501, 2, false));
        assert_eq!(rejects.waiting.len(), MAX_PER_PLAYER + 2);

        let erasure = Batch::from_iter([Update::Erase(PlayerId(1))]);
        assert!(rejects.settle(erasure, Vec::new(), Instant::now()));
        assert_eq!(Vec::from_iter(rejects.players()), [PlayerId(2)]);
    }
}
