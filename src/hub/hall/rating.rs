//! What a race does to its racers' ratings.

use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};

use crate::model::Rating;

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
    let pairs = finishers.iter().zip(updated);
    pairs
        .map(|(finisher, new)| Rating {
            mean: new.rating,
            uncertainty: new.uncertainty,
            races: finisher.rating.races.saturating_add(1),
        })
        .collect()
}
