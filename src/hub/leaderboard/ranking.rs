//! One table: each player's best, in an order where a rank is found in logarithmic time.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::model::{GameId, PlayerId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Best {
    pub points: u64,
    pub at: i64,
    pub game: GameId,
    pub tile: u32,
    pub moves: u32,
}

/// Sorts the higher score first, then the earlier one.
type Place = (Reverse<u64>, i64, PlayerId);

impl Best {
    fn place(&self, player: PlayerId) -> Place {
        (Reverse(self.points), self.at, player)
    }

    /// A game replaces its own earlier showing, even at the same score.
    pub fn beats(&self, held: &Self) -> bool {
        let merit = |best: &Self| (best.points, Reverse(best.at));
        merit(self) > merit(held) || (self.game == held.game && self.moves > held.moves)
    }
}

#[derive(Debug)]
pub struct Ranking {
    order: indexset::BTreeSet<Place>,
    bests: FxHashMap<PlayerId, Best>,
}

impl Default for Ranking {
    fn default() -> Self {
        FxHashMap::default().into()
    }
}

impl From<FxHashMap<PlayerId, Best>> for Ranking {
    fn from(bests: FxHashMap<PlayerId, Best>) -> Self {
        let mut places: Vec<Place> = bests
            .iter()
            .map(|(&player, best)| best.place(player))
            .collect();
        places.sort_unstable();
        let mut order = indexset::BTreeSet::with_maximum_node_size(256);
        for place in places {
            order.insert(place);
        }
        Self { order, bests }
    }
}

impl Ranking {
    pub fn best(&self, player: PlayerId) -> Option<&Best> {
        self.bests.get(&player)
    }

    /// Keeps the better of this and the player's row.
    pub fn offer(&mut self, player: PlayerId, best: Best) {
        if self.best(player).is_none_or(|held| best.beats(held)) {
            self.set(player, best);
        }
    }

    pub fn set(&mut self, player: PlayerId, best: Best) {
        let (old, new) = (
            self.bests.insert(player, best).map(|old| old.place(player)),
            best.place(player),
        );
        if old != Some(new) {
            old.map(|old| self.order.remove(&old));
            self.order.insert(new);
        }
    }

    pub fn remove(&mut self, player: PlayerId) {
        if let Some(old) = self.bests.remove(&player) {
            self.order.remove(&old.place(player));
        }
    }

    /// How many rows come before this one, whether it is in the table or not.
    pub fn ahead_of(&self, player: PlayerId, best: &Best) -> usize {
        if self.bests.is_empty() {
            0
        } else {
            self.order.rank(&best.place(player))
        }
    }

    /// Counted from 0.
    pub fn at(&self, index: usize) -> Option<(PlayerId, &Best)> {
        let &(_, _, player) = (index < self.bests.len()).then(|| self.order.get_index(index))??;
        Some((player, self.best(player)?))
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
            let (mut ranking, mut model) = (Ranking::default(), FxHashMap::<_, Best>::default());
            for (at, (player, points)) in (0..).zip(offers) {
                let best = Best { points, at, game: GameId(at as u64), tile: 2, moves: 1 };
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
                let absent = Best { points, at: i64::MAX, game: GameId(0), tile: 2, moves: 1 };
                let ahead = sorted.iter().filter(|(_, best)| best.points >= points).count();
                prop_assert_eq!(ranking.ahead_of(PlayerId(9999), &absent), ahead);
            }
        }
    }
}
