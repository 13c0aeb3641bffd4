//! One leaderboard table: each player's best result, ordered so that a rank is found in logarithmic
//! time.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::model::{GameId, PlayerId, RowResult};

/// An entry that a table can hold for a player.
pub trait Ranked: Copy + PartialEq {
    fn result(&self) -> RowResult;

    /// When it was earned, in Unix milliseconds. If two entries have equal points, the earlier one
    /// ranks higher.
    fn earned_at(&self) -> i64;
}

/// A player's best game in one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BestGame {
    pub points: u64,
    pub at: i64,
    pub game: GameId,
    pub tile: u32,
    pub moves: u32,
}

impl BestGame {
    /// Whether this should replace `held`. A game replaces an earlier state of itself, even at the
    /// same score.
    pub fn beats(&self, held: &Self) -> bool {
        let is_better = (self.points, Reverse(self.at)) > (held.points, Reverse(held.at));
        let is_later_state = self.game == held.game && self.moves > held.moves;
        is_better || is_later_state
    }
}

impl Ranked for BestGame {
    fn result(&self) -> RowResult {
        RowResult::Game {
            id: self.game,
            score: self.points,
            tile: self.tile,
            moves: self.moves,
        }
    }

    fn earned_at(&self) -> i64 {
        self.at
    }
}

/// A player's rating after their last rated race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LatestRating {
    pub points: u64,
    pub at: i64,
    pub races: u32,
    pub provisional: bool,
}

impl Ranked for LatestRating {
    fn result(&self) -> RowResult {
        RowResult::Rating {
            points: self.points,
            races: self.races,
            provisional: self.provisional,
        }
    }

    fn earned_at(&self) -> i64 {
        self.at
    }
}

/// Sorts the higher points first, then the earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct SortKey {
    points: Reverse<u64>,
    earned_at: i64,
    player: PlayerId,
}

impl SortKey {
    fn of(player: PlayerId, entry: &impl Ranked) -> Self {
        Self {
            points: Reverse(entry.result().points()),
            earned_at: entry.earned_at(),
            player,
        }
    }
}

/// One entry for each player, kept in order.
#[derive(Debug)]
pub struct Ranking<T> {
    order: indexset::BTreeSet<SortKey>,
    entries: FxHashMap<PlayerId, T>,
}

impl<T: Ranked> Default for Ranking<T> {
    fn default() -> Self {
        FxHashMap::default().into()
    }
}

impl<T: Ranked> From<FxHashMap<PlayerId, T>> for Ranking<T> {
    fn from(entries: FxHashMap<PlayerId, T>) -> Self {
        let mut keys: Vec<SortKey> = entries
            .iter()
            .map(|(&player, entry)| SortKey::of(player, entry))
            .collect();
        keys.sort_unstable();
        let mut order = indexset::BTreeSet::with_maximum_node_size(256);
        for key in keys {
            order.insert(key);
        }
        Self { order, entries }
    }
}

impl<T: Ranked> Ranking<T> {
    pub fn get(&self, player: PlayerId) -> Option<&T> {
        self.entries.get(&player)
    }

    /// Replaces the player's entry.
    pub fn set(&mut self, player: PlayerId, entry: T) {
        let new_key = SortKey::of(player, &entry);
        if let Some(old) = self.entries.insert(player, entry) {
            let old_key = SortKey::of(player, &old);
            if old_key == new_key {
                return;
            }
            self.order.remove(&old_key);
        }
        self.order.insert(new_key);
    }

    pub fn remove(&mut self, player: PlayerId) {
        if let Some(old) = self.entries.remove(&player) {
            self.order.remove(&SortKey::of(player, &old));
        }
    }

    /// How many rows come before this one, whether it is in the table or not.
    pub fn ahead_of(&self, player: PlayerId, entry: &T) -> usize {
        if self.entries.is_empty() {
            return 0;
        }
        self.order.rank(&SortKey::of(player, entry))
    }

    /// The row that has `index` rows before it.
    pub fn at(&self, index: usize) -> Option<(PlayerId, &T)> {
        if index >= self.entries.len() {
            return None;
        }
        let player = self.order.get_index(index)?.player;
        Some((player, self.get(player)?))
    }
}

impl Ranking<BestGame> {
    /// Keeps the better of this game and the player's row.
    pub fn offer(&mut self, player: PlayerId, game: BestGame) {
        if self.get(player).is_none_or(|held| game.beats(held)) {
            self.set(player, game);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(12))]

        /// Enough rows to split nodes of the set, and enough removals to empty some.
        #[test]
        fn ranks_agree_with_a_sorted_list(
            offers in prop::collection::vec((0..1500u64, 0..400u64), 0..4000),
            removed in (0..400u64, 0..400u64),
        ) {
            let (mut ranking, mut model) = (Ranking::default(), FxHashMap::<_, BestGame>::default());
            for (at, (player, points)) in (0..).zip(offers) {
                let best = BestGame { points, at, game: GameId(at as u64), tile: 2, moves: 1 };
                ranking.offer(PlayerId(player), best);
                let held = model.entry(PlayerId(player)).or_insert(best);
                if points > held.points {
                    *held = best;
                }
            }
            for (player, _) in model.extract_if(|_, best| (removed.0..removed.0 + removed.1).contains(&best.points)) {
                ranking.remove(player);
            }
            let mut sorted: Vec<_> = model.into_iter().collect();
            sorted.sort_by_key(|(_, best)| (Reverse(best.points), best.at));
            for (index, (player, best)) in sorted.iter().enumerate() {
                prop_assert_eq!((ranking.at(index), ranking.ahead_of(*player, best)), (Some((*player, best)), index));
            }
            prop_assert_eq!(ranking.at(sorted.len()), None);
            for points in 0..=400 {
                let absent = BestGame { points, at: i64::MAX, game: GameId(0), tile: 2, moves: 1 };
                let ahead = sorted.iter().filter(|(_, best)| best.points >= points).count();
                prop_assert_eq!(ranking.ahead_of(PlayerId(9999), &absent), ahead);
            }
        }
    }
}
