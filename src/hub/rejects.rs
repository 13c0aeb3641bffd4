//! Keeps the updates that the store has rejected, and retries them until it accepts them.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use crate::model::PlayerId;
use crate::store::{Batch, Rejection, Subject, Update};

const RETRY_EVERY: Duration = Duration::from_secs(2);
/// With this many rejected updates the store itself must be at fault, and saving counts as failing.
const MAX_REJECTS: usize = 10_000;
/// Once a player has this many rejected games, any further rejected game is dropped, unless it is
/// one of their current games.
const MAX_PER_PLAYER: usize = 64;

/// Holds at most one update for each player, game or race. A later update on the same subject
/// absorbs the waiting one, so a retry can never overwrite new data with old.
#[derive(Debug, Default)]
pub struct Rejects {
    waiting: BTreeMap<Subject, Update>,
    retry_at: Option<Instant>,
}

impl Rejects {
    /// Any one of the waiting updates.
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

    /// Returns all waiting updates, to be written again. They stay here until
    /// [`record_outcome`](Self::record_outcome) removes them.
    pub fn retry(&mut self, now: Instant) -> Batch {
        self.retry_at = self.first().map(|_| now + RETRY_EVERY);
        self.waiting.values().cloned().collect()
    }

    /// Adds the steps of rejected game saves to the later saves in `batch`, which carry only the
    /// new steps.
    pub fn complete(&self, batch: &mut Batch) {
        for update in &mut batch.updates {
            if let Some(Update::Game(earlier)) = self.waiting.get(&update.subject())
                && let Update::Game(save) = update
            {
                save.absorb(earlier);
            }
        }
    }

    /// Records which updates of a batch were saved and which were rejected. Returns whether the set
    /// of waiting subjects changed.
    pub fn record_outcome(
        &mut self,
        batch: Batch,
        rejections: Vec<Rejection>,
        now: Instant,
    ) -> bool {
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
            // The cause has already been logged as an error for this player's earlier games.
            tracing::debug!("{update} is lost: {error}");
            return;
        }
        tracing::error!(
            "{update} cannot be saved: {error}. It is kept in memory, and will be retried"
        );
        self.waiting.insert(update.subject(), update);
        self.retry_at.get_or_insert(now + RETRY_EVERY);
    }

    fn count_games_of(&self, player: PlayerId) -> usize {
        let updates = self.waiting.values();
        updates.filter(|update| is_game_of(update, player)).count()
    }

    /// Drops a player's waiting games, and returns whether there were any.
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
        rejects.record_outcome(Batch::from_iter([update]), vec![rejection], Instant::now());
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
        assert!(rejects.record_outcome(erasure, Vec::new(), Instant::now()));
        assert_eq!(Vec::from_iter(rejects.players()), [PlayerId(2)]);
    }
}
