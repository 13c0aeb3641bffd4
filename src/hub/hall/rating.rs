//! What a race does to its racers' ratings.

use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};

use crate::model::Rating;

/// However many take part in a race, it moves a rating about as far as this many duels.
const MOST_DUELS: f64 = 2.0;

/// One rated racer's rating before a race, and their place in it.
#[derive(Clone, Copy, Debug)]
pub struct Finisher {
    pub rating: Rating,
    pub place: u8,
}

/// The rating of someone who has never been rated.
pub fn newcomer() -> Rating {
    let start = WengLinRating::new();
    Rating {
        mean: start.rating,
        uncertainty: start.uncertainty,
        races: 0,
    }
}

/// The ratings afterwards, in the same order.
pub fn after_race(finishers: &[Finisher]) -> Vec<Rating> {
    // The crate rates teams, so each racer is a team of one.
    let teams: Vec<[WengLinRating; 1]> = finishers
        .iter()
        .map(|finisher| {
            [WengLinRating {
                rating: finisher.rating.mean,
                uncertainty: finisher.rating.uncertainty,
            }]
        })
        .collect();
    let outcomes: Vec<(&[WengLinRating], MultiTeamOutcome)> = teams
        .iter()
        .zip(finishers)
        .map(|(team, finisher)| (&team[..], MultiTeamOutcome::new(finisher.place.into())))
        .collect();
    let updated = weng_lin_multi_team(&outcomes, &WengLinConfig::new()).concat();
    // The method sums a duel against each opponent, but one race is not that many duels' worth of
    // evidence: they all rest on the same game.
    let opponents = finishers.len().saturating_sub(1) as f64;
    let weight = MOST_DUELS / opponents.max(MOST_DUELS);
    let pairs = finishers.iter().zip(updated);
    pairs
        .map(|(finisher, new)| move_towards(finisher.rating, new, weight))
        .collect()
}

/// Applies a part of the change in the mean, and the same part of the change in the variance.
fn move_towards(old: Rating, new: WengLinRating, part: f64) -> Rating {
    let between = |old: f64, new: f64| old + part * (new - old);
    let variance = between(old.uncertainty.powi(2), new.uncertainty.powi(2));
    Rating {
        mean: between(old.mean, new.rating),
        uncertainty: variance.sqrt(),
        races: old.races.saturating_add(1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rating points that each of `racers` new players gains, best first.
    fn gains(racers: u8) -> Vec<i64> {
        let finisher = |place| Finisher {
            rating: newcomer(),
            place,
        };
        let finishers: Vec<Finisher> = (1..=racers).map(finisher).collect();
        let ratings = after_race(&finishers);
        ratings.iter().map(|it| it.points() as i64 - 1000).collect()
    }

    #[test]
    fn a_duel_is_rated_in_full_and_no_race_counts_for_much_more_than_two() {
        assert_eq!(gains(2), [138, -73]);
        for racers in 3..=8 {
            let gains = gains(racers);
            assert!(
                gains.is_sorted_by(|better, worse| better > worse),
                "{gains:?}"
            );
            assert!((270..=280).contains(&gains[0]), "{gains:?}");
            assert!((-150..=-140).contains(gains.last().unwrap()), "{gains:?}");
        }
    }
}
