//! Reviews a game, a slice at a time.

use super::judge::Choice;
use crate::game::{Direction, Position, Recording};
use crate::model::{Mistake, Review, Risk, Risks};
use crate::solver::{self, Assessment};

/// A review works backwards from the end, where most games are lost, and stops after this much
/// work. Work is counted as in [`Assessment`] and never in time, so a game always gets the same
/// review.
const MAX_WORK: u64 = 1_000_000_000;
/// This much work takes a few milliseconds.
const WORK_PER_SLICE: u64 = 200_000;
/// The cost of the solver's shallow search for one move, per cell of the board.
const OPINION_WORK_PER_CELL: u64 = 100;
const MOVES_PER_SLICE: u32 = 128;

const MAX_INACCURACIES: usize = 5;
/// How many suspected inaccuracies are checked with a full search.
const MAX_SUSPECTS: usize = 12;
/// After one bad move the next few look bad too, so inaccuracies within this many moves count as
/// one.
const MIN_INACCURACY_GAP: u32 = 6;
const CHART_BARS: usize = 240;
/// The exponent in the accuracy formula. Half of all random moves happen to be right, and that must
/// not look like skill.
const ACCURACY_EXPONENT: i32 = 3;

/// A review in progress. Every call must be given the same recording.
pub struct Reviewer {
    length: u32,
    /// The risk taken by each move that has been judged, from the last move back.
    taken: Vec<Risk>,
    /// Whether the backward pass over the moves has finished.
    has_judged_all: bool,
    work: u64,
    /// How many moves had a choice, and the sum of their faults.
    choices: u32,
    faults: f64,
    mistakes: Vec<Mistake>,
    risky: Vec<(u32, Risks)>,
    /// The moves that the shallow search rates worst.
    suspects: Vec<Choice>,
    /// The suspects that a full search has confirmed.
    inaccuracies: Vec<Choice>,
}

impl Reviewer {
    /// In a longer game, only this many moves at the end are reviewed.
    pub const MOST_MOVES: u32 = 30_000;

    pub fn new(recording: &Recording) -> Self {
        Self {
            length: recording.length(),
            taken: Vec::new(),
            has_judged_all: false,
            work: 0,
            choices: 0,
            faults: 0.0,
            mistakes: Vec::new(),
            risky: Vec::new(),
            suspects: Vec::new(),
            inaccuracies: Vec::new(),
        }
    }

    /// The progress in percent, from 0 to 99.
    pub fn percent(&self) -> u8 {
        let by_moves =
            100 * self.taken.len() as u64 / u64::from(self.length.clamp(1, Self::MOST_MOVES));
        by_moves.max(100 * self.work / MAX_WORK).min(99) as u8
    }

    /// Does one slice, and returns the review if nothing was left to do.
    pub fn advance(&mut self, recording: &Recording) -> Option<Review> {
        if !self.has_judged_all {
            self.judge_earlier_moves(recording);
            return None;
        }
        let Some(suspect) = self.suspects.pop() else {
            return Some(self.review());
        };
        self.inaccuracies
            .extend(suspect.with_full_search().filter(Choice::is_inaccurate));
        None
    }

    /// How many moves lie before the earliest that has been judged.
    fn moves_left(&self) -> u32 {
        self.length - self.taken.len() as u32
    }

    fn judge_earlier_moves(&mut self, recording: &Recording) {
        let last = self.moves_left();
        let positions = recording.positions(last.saturating_sub(MOVES_PER_SLICE)..=last);
        let slice_end = self.work + WORK_PER_SLICE;
        for pair in positions.windows(2).rev() {
            let Assessment { risks, work } = solver::assess(&pair[0]);
            self.work += work + OPINION_WORK_PER_CELL * pair[0].board.tiles().len() as u64;
            let (Some(risks), Some(played)) = (risks, pair[1].last) else {
                self.has_judged_all = true;
                return;
            };
            self.judge(&pair[0], played.direction, risks);
            if self.work >= slice_end || self.taken.len() == Self::MOST_MOVES as usize {
                break;
            }
        }
        self.has_judged_all = self.moves_left() == 0
            || self.taken.len() == Self::MOST_MOVES as usize
            || self.work >= MAX_WORK;
    }

    fn judge(&mut self, position: &Position, played: Direction, risks: Risks) {
        self.taken.push(risks.of(played).unwrap_or_default());
        if !risks.are_all_none() {
            self.risky.push((position.turn + 1, risks));
        }
        let Some(choice) = Choice::new(position, played, risks) else {
            return;
        };
        self.choices += 1;
        self.faults += choice.fault();
        match choice.as_mistake() {
            Some(mistake) => self.mistakes.push(mistake),
            None if choice.is_inaccurate() => self.suspect(choice),
            None => {}
        }
    }

    fn suspect(&mut self, choice: Choice) {
        let is_near = |other: &Choice| other.number.abs_diff(choice.number) <= MIN_INACCURACY_GAP;
        let is_worse = |other: &Choice| other.shortfall() > choice.shortfall();
        if self.suspects.iter().any(|it| is_near(it) && is_worse(it)) {
            return;
        }
        self.suspects.retain(|other| !is_near(other));
        self.suspects.push(choice);
        keep_worst(&mut self.suspects, MAX_SUSPECTS);
    }

    fn review(&mut self) -> Review {
        keep_worst(&mut self.inaccuracies, MAX_INACCURACIES);
        let mut mistakes = self.mistakes.clone();
        mistakes.extend(self.inaccuracies.iter().map(Choice::as_inaccuracy));
        mistakes.sort_by_key(|mistake| mistake.number);
        let mean_fault = self.faults / f64::from(self.choices.max(1));
        Review {
            from: self.moves_left() + 1,
            length: self.length,
            accuracy: (1000.0 * (1.0 - mean_fault).powi(ACCURACY_EXPONENT)).round() / 10.0,
            mistakes,
            risky: self.risky.iter().rev().copied().collect(),
            chart: self.chart(),
        }
    }

    fn chart(&self) -> Vec<Risk> {
        let count = self.taken.len();
        let mut chart = vec![Risk::NONE; count.min(CHART_BARS)];
        for (index, &risk) in self.taken.iter().rev().enumerate() {
            let bar = index * chart.len() / count;
            chart[bar] = chart[bar].max(risk);
        }
        chart
    }
}

fn keep_worst(choices: &mut Vec<Choice>, max: usize) {
    choices.sort_by(|a, b| b.shortfall().total_cmp(&a.shortfall()));
    choices.truncate(max);
}
