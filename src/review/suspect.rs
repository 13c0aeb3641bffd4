//! A move that may have been a mistake, and the play-outs that decide it.

use super::comparison::Comparison;
use super::reason::Reason;
use crate::game::{Direction, Position};
use crate::model::{Chances, Mistake, MistakeKind, Risks};
use crate::solver::{self, Effort};

/// A move is played out if the solver's shallow search puts it this far behind its own.
const MIN_SHORTFALL: f64 = 0.12;
/// The same in Threes!, whose search puts moves far apart that play-outs find equal.
const MIN_SHORTFALL_IN_THREES: f64 = 1.0;
/// Such a move costs a little even if it is not listed: on average this many points of chance for
/// each unit of its shortfall, up to a limit.
const POINTS_PER_SHORTFALL: f64 = 3.0;
const MAX_LIKELY_POINTS: f64 = 6.0;
/// How often each of the two moves is played out.
const PLAYOUTS: u32 = 300;

/// A move that is waiting to be played out against a better one.
#[derive(Clone, Copy)]
pub struct Suspect {
    pub number: u32,
    played: Direction,
    best: Direction,
    risks: Risks,
    /// How far the solver puts it behind. It is `None` if the exact risks already show a mistake.
    shortfall: Option<f64>,
    /// The points of chance that it must have cost to be a slow mistake.
    least_cost: i32,
}

impl Suspect {
    pub fn of(mistake: &Mistake) -> Self {
        Self {
            number: mistake.number,
            played: mistake.played,
            best: mistake.best,
            risks: mistake.risks,
            shortfall: None,
            least_cost: 0,
        }
    }

    /// The move, if the solver clearly prefers another that is no riskier.
    pub fn by_opinion(position: &Position, played: Direction, risks: Risks) -> Option<Self> {
        let opinion = solver::opinion(position, Effort::Casual)?;
        let shortfall = opinion.shortfall(played);
        let least = if position.variant.about().enters_behind() {
            MIN_SHORTFALL_IN_THREES
        } else {
            MIN_SHORTFALL
        };
        let is_suspect = shortfall >= least && risks.of(opinion.best) <= risks.of(played);
        is_suspect.then(|| Self {
            number: position.turn + 1,
            played,
            best: opinion.best,
            risks,
            shortfall: Some(shortfall),
            least_cost: least_cost(position, opinion.best, played),
        })
    }

    /// The most urgent suspects are played out first, since there may not be time for all.
    pub fn urgency(&self) -> f64 {
        self.shortfall.unwrap_or(f64::INFINITY)
    }

    /// The points of chance that the move has probably cost, if play-outs do not show a mistake.
    pub fn likely_cost(&self) -> f64 {
        (POINTS_PER_SHORTFALL * self.shortfall.unwrap_or(0.0)).min(MAX_LIKELY_POINTS)
    }

    pub fn comparison(&self, position: &Position) -> Option<Comparison> {
        Comparison::new(position, self.best, [self.played])
    }

    /// Whether there have been enough play-outs.
    pub fn is_decided_by(&self, comparison: &Comparison) -> bool {
        let is_dismissed = self.shortfall.is_some() && comparison.is_plainly_below(self.least_cost);
        is_dismissed || comparison.count() >= PLAYOUTS
    }

    pub fn chances(&self, comparison: &Comparison) -> Chances {
        Chances {
            tile: comparison.tile,
            played: comparison.chance(self.played).unwrap_or_default(),
            best: comparison.chance(self.best).unwrap_or_default(),
        }
    }

    /// Returns the move as a slow mistake, if it has cost enough to be one.
    pub fn as_slow_mistake(&self, position: &Position, chances: Chances) -> Option<Mistake> {
        (i32::from(chances.cost()) >= self.least_cost).then_some(Mistake {
            number: self.number,
            position: *position,
            played: self.played,
            best: self.best,
            kind: MistakeKind::Slow,
            risks: self.risks,
            chances: Some(chances),
        })
    }
}

/// The smallest cost, in points of chance, that is a mistake in any style of play. All styles suffer
/// when the top tile leaves its corner, and they differ less where tiles move one cell at a time.
fn least_cost(position: &Position, best: Direction, played: Direction) -> i32 {
    let leaves_corner = matches!(
        Reason::of(position, best, played),
        Some(Reason::KeepsInCorner(_))
    );
    if leaves_corner || position.variant.about().enters_behind() {
        15
    } else {
        25
    }
}
