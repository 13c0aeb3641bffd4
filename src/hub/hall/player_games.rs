//! The games that a player has.

use super::tracked_game::TrackedGame;
use crate::model::{GameId, Mode, PlayerId};
use crate::store::{Batch, Update};

/// How many ended games may wait to be saved. At half this number the player
/// has to wait for the save, so the limit is reached only while saving fails.
const MAX_RETIRED: usize = 64;

/// A player's games. At most one in each `Slot` is open, and
/// one of those is current. Games that were closed since the last
/// save are kept as `retired`.
#[derive(Debug)]
pub struct PlayerGames {
    current: TrackedGame,
    aside: Vec<TrackedGame>,
    retired: Vec<TrackedGame>,
}

impl PlayerGames {
    pub fn new(current: TrackedGame, aside: Vec<TrackedGame>) -> Self {
        Self {
            current,
            aside,
            retired: Vec::new(),
        }
    }

    /// The game that moves go to.
    pub fn current(&self) -> &TrackedGame {
        &self.current
    }

    pub fn current_mut(&mut self) -> &mut TrackedGame {
        &mut self.current
    }

    /// The open games: the current one, and those put aside.
    pub fn open_games(&self) -> impl Iterator<Item = &TrackedGame> {
        std::iter::once(&self.current).chain(&self.aside)
    }

    /// The open games and the retired ones.
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut TrackedGame> {
        let held = std::iter::once(&mut self.current).chain(&mut self.aside);
        held.chain(&mut self.retired)
    }

    /// Takes out the first game put aside that is `wanted`.
    pub fn take_aside(&mut self, wanted: impl Fn(&TrackedGame) -> bool) -> Option<TrackedGame> {
        let index = self.aside.iter().position(wanted)?;
        Some(self.aside.remove(index))
    }

    /// Makes a game current, and puts the previous one aside. Returns the open
    /// game in the same slot that it replaces, for [`retire`](Self::retire).
    pub fn make_current(&mut self, game: TrackedGame) -> Option<TrackedGame> {
        let slot = game.slot();
        let previous = std::mem::replace(&mut self.current, game);
        // Most players have one game, so the list keeps no room to spare.
        self.aside.reserve_exact(1);
        self.aside.push(previous);
        let replaced = self.take_aside(|other| other.slot() == slot);
        self.aside.shrink_to_fit();
        replaced
    }

    /// Closes a game, and keeps it in memory until that is saved. Returns the
    /// game whose replay becomes available as a result, if any.
    pub fn retire(&mut self, mut game: TrackedGame) -> Option<GameId> {
        let info = *game.info();
        let finished = game.retire();
        if game.is_worth_keeping() || game.is_stored() {
            self.make_room_for_retired();
            // There is seldom more than one.
            self.retired.reserve_exact(1);
            self.retired.push(game);
        }
        if info.mode == Mode::Practice && info.origin != info.id {
            // The seed of the ranked game that it was copied from is no longer
            // secret.
            return Some(info.origin);
        }
        let continues_in_current = self.current.info().origin == info.origin;
        (finished && !continues_in_current).then_some(info.id)
    }

    /// Whether games end faster than they are saved, so that their player should wait.
    pub fn is_ahead_of_the_store(&self) -> bool {
        self.retired.len() >= MAX_RETIRED / 2
    }

    /// Adds all that the store lacks to `batch`.
    pub fn add_to(&mut self, batch: &mut Batch, player: PlayerId) {
        for mut game in std::mem::take(&mut self.retired) {
            if game.is_worth_keeping() {
                batch
                    .updates
                    .extend(game.take_save(player, false).map(Update::Game));
            } else {
                let game = game.info().id;
                batch.updates.push(Update::Discard { player, game });
            }
        }
        for game in self.all_mut() {
            batch
                .updates
                .extend(game.take_save(player, true).map(Update::Game));
        }
    }

    /// Over the limit, drops the lowest-scoring game that has never been saved.
    fn make_room_for_retired(&mut self) {
        if self.retired.len() <= MAX_RETIRED {
            return;
        }
        let indexed = self.retired.iter().enumerate();
        let unstored = indexed.filter(|(_, game)| !game.is_stored());
        if let Some((lowest, _)) = unstored.min_by_key(|(_, game)| game.position().score) {
            self.retired.remove(lowest);
        }
    }
}
