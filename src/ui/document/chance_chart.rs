//! The chance of making the next tile through a game, with its mistakes marked.

use std::ops::RangeInclusive;

use crate::model::{Mistake, MistakeKind, Review, Sample};

/// What a chart of a review shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChanceChart {
    pub moves: RangeInclusive<u32>,
    /// In the game's order. There is at least one.
    pub samples: Vec<Sample>,
    /// Each mistake's number and kind.
    pub mistakes: Vec<(u32, MistakeKind)>,
}

impl ChanceChart {
    /// `None` while the review has no chances.
    pub fn of(review: &Review) -> Option<Self> {
        if review.chances.is_empty() {
            return None;
        }
        // A mistake's own figures show its drop, which the samples would pass over.
        let around = |mistake: &Mistake| {
            let chances = mistake.clear_chances()?;
            let sample = |number, chance| Sample {
                number,
                tile: chances.tile,
                chance,
            };
            Some([
                sample(mistake.number, chances.best),
                sample(mistake.number + 1, chances.played),
            ])
        };
        let mut samples: Vec<Sample> = review
            .mistakes
            .iter()
            .filter_map(around)
            .flatten()
            .collect();
        samples.extend(&review.chances);
        samples.sort_by_key(|sample| sample.number);
        samples.dedup_by_key(|sample| sample.number);
        Some(Self {
            moves: review.from..=review.length,
            samples,
            mistakes: review
                .mistakes
                .iter()
                .map(|it| (it.number, it.kind))
                .collect(),
        })
    }

    /// Which of `columns` equal stretches of the game a move is in.
    pub fn column_of(&self, number: u32, columns: usize) -> usize {
        let earlier = number
            .min(*self.moves.end())
            .saturating_sub(*self.moves.start());
        earlier as usize * columns / self.moves.clone().count().max(1)
    }

    /// The chance, from 0 to 1, at the end of each of `columns` equal stretches of the game.
    pub fn heights(&self, columns: usize) -> Vec<f64> {
        let height = |column: usize| {
            let later = self
                .samples
                .partition_point(|it| self.column_of(it.number, columns) <= column);
            self.samples
                .get(later.saturating_sub(1))
                .map_or(0.0, |it| it.chance.fraction())
        };
        (0..columns).map(height).collect()
    }

    pub fn caption(&self) -> String {
        let mut tiles: Vec<String> = self.samples.iter().map(|it| it.tile.to_string()).collect();
        tiles.dedup();
        format!(
            "A steady player's chance of making {}, through the game.",
            tiles.join(", then ")
        )
    }

    /// The chart for someone who cannot see it: the chance at a few moves.
    pub fn in_words(&self) -> String {
        const MOST_SAMPLES: usize = 6;
        let step = self.samples.len().div_ceil(MOST_SAMPLES).max(1);
        let describe = |it: &Sample| format!("{} for {} at move {}", it.chance, it.tile, it.number);
        let some: Vec<String> = self.samples.iter().step_by(step).map(describe).collect();
        format!(
            "A steady player's chance of the next tile: {}.",
            some.join(", ")
        )
    }
}
