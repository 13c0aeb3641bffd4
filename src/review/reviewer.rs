//! Reviews a game, a slice at a time.
//!
//! It first goes back through the game for the exact risks, and notes the moves that the solver
//! dislikes. It then plays positions out: for the chart, and to put a cost on each such move.

use super::comparison::Comparison;
use super::exact;
use super::suspect::Suspect;
use crate::game::{Direction, Position, Recording};
use crate::model::{Chance, Chances, Ending, Mistake, Review, Sample};
use crate::solver::{self, Assessment, Playouts};

/// The pass for exact risks stops after this much work. Work is counted as in [`Assessment`] and
/// never in time, so a game always gets the same review.
const MAX_EXACT_WORK: u64 = 1_000_000_000;
/// This much of that work takes a few milliseconds.
const EXACT_WORK_PER_SLICE: u64 = 200_000;
/// The cost of the solver's shallow search for one move, per cell of the board.
const OPINION_WORK_PER_CELL: u64 = 100;
const MOVES_PER_SLICE: u32 = 128;
/// The share of a review's progress that the exact risks stand for.
const EXACT_PERCENT: u64 = 20;

/// The work allowed for all play-outs, as [`Playouts`] counts it.
const PLAYOUT_WORK_PER_GAME: u64 = 1_200_000;
const PLAYOUT_WORK_PER_MOVE: u64 = 2500;

/// A needless risk within this many moves of the end is always a mistake. An earlier one was
/// survived, and counts only if play-outs show that it had a cost.
const LAST_MOVES: u32 = 25;

const MAX_SAMPLES: u32 = 40;
const MIN_MOVES_PER_SAMPLE: u32 = 15;
const PLAYOUTS_PER_SAMPLE: u32 = 80;

/// Accuracy halves with every so many points of chance that are thrown away, in as many moves as it
/// takes to build the game's first skilled tile.
const POINTS_TO_HALVE_ACCURACY: f64 = 250.0;
/// A shorter stretch would give nearly everyone a high accuracy.
const MIN_MOVES_PER_TILE: f64 = 256.0;

/// A review in progress. Every call must be given the same recording.
pub struct Reviewer {
    /// The findings so far. Its lists are in no order.
    review: Review,
    /// About how many moves it takes to build the game's first skilled tile.
    moves_per_tile: f64,
    has_all_risks: bool,
    exact_work: u64,
    playout_work: u64,
    /// The moves that are yet to be played out, with the most suspect last.
    suspects: Vec<Suspect>,
    /// The play-outs of the last suspect, once they have begun.
    comparison: Option<Comparison>,
    /// The moves before which the chart still needs a sample.
    unsampled: Vec<u32>,
    /// The estimated cost of all suspects that are not listed as mistakes.
    unlisted_points: f64,
}

impl Reviewer {
    /// In a longer game, only this many moves at the end are reviewed.
    pub const MOST_MOVES: u32 = 30_000;

    pub fn new(recording: &Recording) -> Self {
        let variant = recording.game().position().variant;
        let skilled_tile = variant.value(variant.rules().skilled_tile(variant.size()));
        Self {
            review: Review {
                from: recording.length() + 1,
                length: recording.length(),
                top_tile: recording.game().position().top_value(),
                ..Review::default()
            },
            // Each move brings a tile of about 2.
            moves_per_tile: (skilled_tile as f64 / 2.0).max(MIN_MOVES_PER_TILE),
            has_all_risks: false,
            exact_work: 0,
            playout_work: 0,
            suspects: Vec::new(),
            comparison: None,
            unsampled: Vec::new(),
            unlisted_points: 0.0,
        }
    }

    /// Does one slice, which takes some milliseconds.
    pub fn advance(&mut self, recording: &Recording) {
        if !self.has_all_risks {
            self.assess_earlier_moves(recording);
        } else if let Some(number) = self.unsampled.pop() {
            self.sample(&recording.at(number - 1));
        } else if let Some(&suspect) = self.suspects.last()
            && self.playout_work < self.allowed_playout_work()
        {
            self.play_out(suspect, &recording.at(suspect.number - 1));
        } else {
            self.review.percent = 100;
            return;
        }
        self.review.percent = self.percent().max(self.review.percent);
    }

    /// The review as far as it has come.
    pub fn review(&self) -> Review {
        let mut review = self.review.clone();
        review.risky.reverse();
        review.mistakes.sort_by_key(|mistake| mistake.number);
        review.chances.sort_by_key(|sample| sample.number);
        let lost = self.unlisted_points + review.mistakes.iter().map(points_lost).sum::<f64>();
        let rate = lost * self.moves_per_tile / f64::from(self.moves_assessed().max(1));
        let accuracy = 100.0 * 0.5f64.powf(rate / POINTS_TO_HALVE_ACCURACY);
        review.accuracy = (10.0 * accuracy).floor() / 10.0;
        review
    }

    fn moves_assessed(&self) -> u32 {
        self.review.length + 1 - self.review.from
    }

    fn allowed_playout_work(&self) -> u64 {
        PLAYOUT_WORK_PER_GAME + PLAYOUT_WORK_PER_MOVE * u64::from(self.moves_assessed())
    }

    fn percent(&self) -> u8 {
        let moves = u64::from(self.review.length.clamp(1, Self::MOST_MOVES));
        let exact = EXACT_PERCENT * u64::from(self.moves_assessed()) / moves;
        let playouts = (100 - EXACT_PERCENT) * self.playout_work / self.allowed_playout_work();
        (exact + playouts).min(99) as u8
    }

    fn assess_earlier_moves(&mut self, recording: &Recording) {
        let last = self.review.from - 1;
        let first = last.saturating_sub(MOVES_PER_SLICE);
        let positions = recording.positions(first..=last);
        let slice_end = self.exact_work + EXACT_WORK_PER_SLICE;
        for pair in positions.windows(2).rev() {
            self.has_all_risks = self.assess(&pair[0], &pair[1]).is_none();
            if self.has_all_risks || self.exact_work >= slice_end {
                break;
            }
        }
        self.has_all_risks |= self.review.from == 1;
        self.review.ending = self.ending(recording);
        if self.has_all_risks {
            self.plan_playouts();
        }
    }

    /// `None` if the review cannot go back as far as this step.
    fn assess(&mut self, before: &Position, after: &Position) -> Option<()> {
        if self.moves_assessed() == Self::MOST_MOVES || self.exact_work >= MAX_EXACT_WORK {
            return None;
        }
        // A retry has no steps before the position that it starts from.
        let played = after.last.filter(|_| after.turn > before.turn)?.direction;
        let Assessment { risks, work } = solver::assess(before);
        self.exact_work += work + OPINION_WORK_PER_CELL * before.board.tiles().len() as u64;
        let risks = risks?;
        let number = after.turn;
        self.review.from = number;
        if !risks.are_all_none() {
            self.review.risky.push((number, risks));
        }
        let mistake = exact::mistake(before, played, risks);
        self.review.mistakes.extend(mistake);
        if Playouts::of(before).is_some() {
            let suspect = match mistake {
                Some(mistake) => Some(Suspect::of(&mistake)),
                None => Suspect::by_opinion(before, played, risks),
            };
            self.unlisted_points += suspect.map_or(0.0, |it| it.likely_cost());
            self.suspects.extend(suspect);
        }
        Some(())
    }

    fn ending(&self, recording: &Recording) -> Option<Ending> {
        let end = recording.game().position();
        let is_stuck = Direction::ALL
            .iter()
            .all(|&it| end.slide(it, |_| ()).is_none());
        (is_stuck && self.moves_assessed() > 0)
            .then(|| exact::ending(&self.review.mistakes, end.turn))
    }

    fn plan_playouts(&mut self) {
        self.suspects.reverse();
        self.suspects
            .sort_by(|a, b| a.urgency().total_cmp(&b.urgency()));
        let Review { from, length, .. } = self.review;
        let spacing = self
            .moves_assessed()
            .div_ceil(MAX_SAMPLES)
            .max(MIN_MOVES_PER_SAMPLE);
        self.unsampled = (from..=length).rev().step_by(spacing as usize).collect();
    }

    fn sample(&mut self, position: &Position) {
        let Some(mut playouts) = Playouts::of(position) else {
            return;
        };
        let successes = (0..PLAYOUTS_PER_SAMPLE).filter(|&number| playouts.succeeds(None, number));
        let chance = Chance::of(successes.count() as u32, PLAYOUTS_PER_SAMPLE);
        self.playout_work += playouts.work;
        self.review.chances.push(Sample {
            number: position.turn + 1,
            tile: position.variant.value(playouts.target).unsigned_abs(),
            chance,
        });
    }

    /// Takes one step with a suspect's play-outs. After the last, the suspect is listed as a mistake or dismissed.
    fn play_out(&mut self, suspect: Suspect, position: &Position) {
        let begun = self.comparison.take();
        let Some(mut comparison) = begun.or_else(|| suspect.comparison(position)) else {
            self.suspects.pop();
            return;
        };
        self.playout_work += comparison.step();
        if suspect.is_decided_by(&comparison) {
            self.suspects.pop();
            self.record_cost(suspect, position, suspect.chances(&comparison));
        } else {
            self.comparison = Some(comparison);
        }
    }

    fn record_cost(&mut self, suspect: Suspect, position: &Position, chances: Chances) {
        let Review {
            mistakes, length, ..
        } = &mut self.review;
        if let Some(index) = mistakes.iter().position(|it| it.number == suspect.number) {
            mistakes[index].chances = Some(chances);
            if mistakes[index].clear_chances().is_none() && suspect.number + LAST_MOVES <= *length {
                mistakes.swap_remove(index);
            }
        } else if let Some(mistake) = suspect.as_slow_mistake(position, chances) {
            self.unlisted_points -= suspect.likely_cost();
            mistakes.push(mistake);
        }
    }
}

/// The chance that a mistake threw away, or its needless risk if that is more.
fn points_lost(mistake: &Mistake) -> f64 {
    let by_risk = 100.0 * mistake.risks.avoidable(mistake.played).chance();
    by_risk.max(mistake.chances.map_or(0, |it| it.cost()).into())
}
