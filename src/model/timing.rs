//! A game's clock, and its splits: the times at which it reached each new top tile.
//!
//! The clock starts with the first move, and a break adds at most half a minute to it.

use crate::game::{Recording, Tile, Variant};

/// A ghost whose game has no splits takes this long over each move.
const UNTIMED_MOVE_MS: u64 = 500;

/// A game's clock as it is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timing {
    pub played_ms: u32,
    pub latest: Option<ReachedSplit>,
}

impl Timing {
    /// The latest split, for the first few seconds of play after it.
    pub fn just_passed(self) -> Option<ReachedSplit> {
        const RECENT_MS: u32 = 3000;
        self.latest
            .filter(|passed| self.played_ms.saturating_sub(passed.ms) < RECENT_MS)
    }
}

/// A split as it is shown when the player reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReachedSplit {
    pub tile: Tile,
    pub ms: u32,
    /// Their best time to that tile before this game, if it is known.
    pub best_ms: Option<u32>,
}

impl ReachedSplit {
    /// A split that has not been compared with a best time.
    pub fn new(tile: Tile, ms: u32) -> Self {
        Self {
            tile,
            ms,
            best_ms: None,
        }
    }

    /// Smaller tiles come too soon, and too much by luck, for their times to matter.
    pub fn is_worth_showing(variant: Variant, tile: Tile) -> bool {
        variant.value(tile) >= 48
    }
}

/// One game's time to each top tile, from the smallest. Tiles that it reached under a release which
/// kept no splits are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SplitTimes(Box<[(Tile, u32)]>);

impl SplitTimes {
    pub fn add(&mut self, tile: Tile, ms: u32) {
        self.0 = self.iter().chain([(tile, ms)]).collect();
    }

    pub fn iter(&self) -> impl Iterator<Item = (Tile, u32)> {
        self.0.iter().copied()
    }

    pub fn last(&self) -> Option<(Tile, u32)> {
        self.0.last().copied()
    }
}

impl FromIterator<(Tile, u32)> for SplitTimes {
    fn from_iter<T: IntoIterator<Item = (Tile, u32)>>(times: T) -> Self {
        Self(times.into_iter().collect())
    }
}

/// A player's best time to one tile, in any ranked game of theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BestSplit {
    pub variant: Variant,
    pub tile: Tile,
    pub ms: u32,
}

/// All of one player's best times.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BestSplits(Box<[BestSplit]>);

impl BestSplits {
    pub fn iter(&self) -> impl Iterator<Item = BestSplit> {
        self.0.iter().copied()
    }

    pub fn of(&self, variant: Variant, tile: Tile) -> Option<u32> {
        let best = self
            .iter()
            .find(|it| (it.variant, it.tile) == (variant, tile));
        best.map(|best| best.ms)
    }

    pub fn set(&mut self, best: BestSplit) {
        let others = self
            .iter()
            .filter(|it| (it.variant, it.tile) != (best.variant, best.tile));
        self.0 = others.chain([best]).collect();
    }
}

impl FromIterator<BestSplit> for BestSplits {
    fn from_iter<T: IntoIterator<Item = BestSplit>>(bests: T) -> Self {
        Self(bests.into_iter().collect())
    }
}

/// One new top tile of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Split {
    /// The number on the tile.
    pub tile: u64,
    pub moves: u32,
    /// `None` if the time was not kept.
    pub ms: Option<u32>,
}

/// The timing of a finished game. Between two splits its pace is assumed to be
/// even.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timeline {
    pub splits: Vec<Split>,
    pub moves: u32,
    pub played_ms: u32,
}

/// A number of moves, and the clock when they had been made.
#[derive(Clone, Copy)]
struct Moment {
    moves: u64,
    ms: u64,
}

impl Timeline {
    pub fn new(recording: &Recording, times: &SplitTimes, played_ms: u32) -> Self {
        let variant = recording.game().position().variant;
        let splits = recording.milestones().iter().map(|milestone| {
            let mut times = times.iter();
            let time =
                times.find(|&(tile, _)| variant.value(tile).unsigned_abs() == milestone.tile);
            Split {
                tile: milestone.tile,
                moves: milestone.moves,
                ms: time.map(|(_, ms)| ms),
            }
        });
        Self {
            splits: splits.collect(),
            moves: recording.length(),
            played_ms,
        }
    }

    /// How many moves had been made when the clock showed `ms`.
    pub fn moves_by(&self, ms: u64) -> u32 {
        if !self.is_timed() {
            return (ms / UNTIMED_MOVE_MS).min(self.moves.into()) as u32;
        }
        let Some((from, to)) = self.stretch(|moment| moment.ms > ms) else {
            return self.moves;
        };
        let moves = to.moves.saturating_sub(from.moves);
        (from.moves + moves * (ms - from.ms) / (to.ms - from.ms)) as u32
    }

    /// The clock after so many moves, if the game has splits.
    pub fn ms_at(&self, moves: u32) -> Option<u32> {
        if !self.is_timed() {
            return None;
        }
        let moves = u64::from(moves.max(1));
        let Some((from, to)) = self.stretch(|moment| moment.moves > moves) else {
            return Some(self.played_ms);
        };
        let ms = to.ms.saturating_sub(from.ms);
        Some((from.ms + ms * (moves - from.moves) / (to.moves - from.moves)) as u32)
    }

    fn is_timed(&self) -> bool {
        self.splits.iter().any(|split| split.ms.is_some())
    }

    /// The first known moment that `is_later`, and the one before it.
    fn stretch(&self, is_later: impl Fn(Moment) -> bool) -> Option<(Moment, Moment)> {
        let timed = self.splits.iter().filter_map(|it| Some((it.moves, it.ms?)));
        let mut earlier = Moment { moves: 1, ms: 0 };
        for (moves, ms) in timed.chain([(self.moves, self.played_ms)]) {
            let moment = Moment {
                moves: moves.into(),
                ms: ms.into(),
            };
            if is_later(moment) {
                return Some((earlier, moment));
            }
            earlier = moment;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timeline(times: [Option<u32>; 2]) -> Timeline {
        let split = |tile, moves, ms| Split { tile, moves, ms };
        Timeline {
            splits: vec![split(8, 11, times[0]), split(16, 21, times[1])],
            moves: 31,
            played_ms: 12_000,
        }
    }

    #[test]
    fn the_pace_is_even_between_splits() {
        let timed = timeline([Some(1000), Some(11_000)]);
        let moves = [0, 500, 1000, 6000, 11_500, 99_000].map(|ms| timed.moves_by(ms));
        assert_eq!(moves, [1, 6, 11, 16, 26, 31]);
        let times = [0, 6, 16, 31].map(|moves| timed.ms_at(moves).unwrap());
        assert_eq!(times, [0, 500, 6000, 12_000]);
    }

    #[test]
    fn a_game_without_splits_moves_twice_a_second() {
        let untimed = timeline([None, None]);
        assert_eq!([0, 3000, 99_000].map(|ms| untimed.moves_by(ms)), [0, 6, 31]);
        assert_eq!(untimed.ms_at(5), None);
        assert_eq!(timeline([None, Some(10_000)]).moves_by(5000), 11);
    }
}
