//! The games that a player has.

use super::tracked_game::TrackedGame;
use crate::model::{GameId, Mode, PlayerId};
use crate::store::{Batch, Update};

/// How many ended games wait for the store. From half as many their player waits too, so the limit
/// is reached only while saving fails.
const MAX_RETIRED: usize = 64;

/// A player's games: at most one game and one daily of each variant, of which one is in front, and those
/// that have left the hand since the last save.
#[derive(Debug)]
pub struct PlayerGames {
    front: TrackedGame,
    aside: Vec<TrackedGame>,
    retired: Vec<TrackedGame>,
}

impl PlayerGames {
    pub fn new(front: TrackedGame, aside: Vec<TrackedGame>) -> Self {
        Self {
            front,
            aside,
            retired: Vec::new(),
        }
    }

    /// The game that moves go to.
    pub fn front(&self) -> &TrackedGame {
        &self.front
    }

    pub fn front_mut(&mut self) -> &mut TrackedGame {
        &mut self.front
    }

    /// The game in front, and those put aside.
    pub fn held(&self) -> impl Iterator<Item = &TrackedGame> {
        std::iter::once(&self.front).chain(&self.aside)
    }

    /// The held games and the retired ones.
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut TrackedGame> {
        let held = std::iter::once(&mut self.front).chain(&mut self.aside);
        held.chain(&mut self.retired)
    }

    /// Takes out the first game put aside that is `wanted`.
    pub fn take_aside(&mut self, wanted: impl Fn(&TrackedGame) -> bool) -> Option<TrackedGame> {
        let index = self.aside.iter().position(wanted)?;
        Some(self.aside.remove(index))
    }

    /// Puts a game in front, and the one that was there aside. Returns the game whose place it has
    /// taken, for [`retire`](Self::retire).
    pub fn put_in_front(&mut self, game: TrackedGame) -> Option<TrackedGame> {
        let variant = game.position().variant;
        let is_daily = game.is_daily();
        let previous = std::mem::replace(&mut self.front, game);
        // Most players have one game, so the list keeps no room to spare.
        self.aside.reserve_exact(1);
        self.aside.push(previous);
        let replaced = self.take_aside(|other| {
            other.is_daily() == is_daily && other.position().variant == variant
        });
        self.aside.shrink_to_fit();
        replaced
    }

    /// Keeps a game that is in the hand no more until the store has heard of that. Returns the game
    /// whose replay this opens, if any.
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
            // The ranked game that it began as has a secret seed no longer.
            return Some(info.origin);
        }
        let goes_on_in_front = self.front.info().origin == info.origin;
        (finished && !goes_on_in_front).then_some(info.id)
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

    /// Past the limit, the lowest score that the store has never heard of is lost.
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
