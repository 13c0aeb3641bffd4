//! Going through a game, a slice at a time.

use super::judge::Choice;
use crate::game::{Direction, Position, Recording};
use crate::model::{Mistake, Review, Risk, Risks};
use crate::solver::{self, Assessment};

/// A review goes back from the end, where most games are lost, and stops after this much work,
/// which is counted as in [`Assessment`], and never in time, so one game always gets the same review.
const MOST_WORK: u64 = 1_000_000_000;
/// A few milliseconds' worth.
const WORK_PER_SLICE: u64 = 200_000;
/// What the solver's quick opinion of a move costs, for each cell of the board.
const OPINION_WORK_A_CELL: u64 = 100;
const MOVES_PER_SLICE: u32 = 128;

const MOST_DOUBTS: usize = 5;
/// How many doubtful moves get the solver's full attention.
const MOST_SUSPECTS: usize = 12;
/// After one bad move the next few look bad too. Doubts this near each other are one.
const SAME_TROUBLE: u32 = 6;
const CHART_STRETCHES: usize = 240;
/// Half of the moves of random play happen to be right, and that must not pass for skill.
const FAULT_WEIGHT: i32 = 3;

/// A review in the making. Every call must be given the same recording.
pub struct Reviewer {
    length: u32,
    /// The risk taken by each move that has been judged, from the last move back.
    taken: Vec<Risk>,
    /// Whether no earlier move will be judged.
    has_gone_back_enough: bool,
    work: u64,
    /// How many moves had a choice, and the sum of their faults.
    choices: u32,
    faults: f64,
    mistakes: Vec<Mistake>,
    risky: Vec<(u32, Risks)>,
    /// The moves that the solver minds most at a quick look.
    suspects: Vec<Choice>,
    /// Those of them that it still minds after a long one.
    doubts: Vec<Choice>,
}

impl Reviewer {
    /// Of a longer game, only so many at the end are reviewed.
    pub const MOST_MOVES: u32 = 30_000;

    pub fn new(recording: &Recording) -> Self {
        Self {
            length: recording.length(),
            taken: Vec::new(),
            has_gone_back_enough: false,
            work: 0,
            choices: 0,
            faults: 0.0,
            mistakes: Vec::new(),
            risky: Vec::new(),
            suspects: Vec::new(),
            doubts: Vec::new(),
        }
    }

    /// How far it has come, from 0 to 99.
    pub fn percent(&self) -> u8 {
        let by_moves =
            100 * self.taken.len() as u64 / u64::from(self.length.clamp(1, Self::MOST_MOVES));
        by_moves.max(100 * self.work / MOST_WORK).min(99) as u8
    }

    /// Does one slice, and returns the review if nothing was left to do.
    pub fn advance(&mut self, recording: &Recording) -> Option<Review> {
        if !self.has_gone_back_enough {
            self.judge_earlier_moves(recording);
            return None;
        }
        let Some(suspect) = self.suspects.pop() else {
            return Some(self.review());
        };
        self.doubts
            .extend(suspect.reconsidered().filter(Choice::is_doubtful));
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
            self.work += work + OPINION_WORK_A_CELL * pair[0].board.tiles().len() as u64;
            let (Some(risks), Some(played)) = (risks, pair[1].last) else {
                self.has_gone_back_enough = true;
                return;
            };
            self.judge(&pair[0], played.direction, risks);
            if self.work >= slice_end || self.taken.len() == Self::MOST_MOVES as usize {
                break;
            }
        }
        self.has_gone_back_enough = self.moves_left() == 0
            || self.taken.len() == Self::MOST_MOVES as usize
            || self.work >= MOST_WORK;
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
            None if choice.is_doubtful() => self.suspect(choice),
            None => {}
        }
    }

    fn suspect(&mut self, choice: Choice) {
        let is_near = |other: &Choice| other.number.abs_diff(choice.number) <= SAME_TROUBLE;
        let is_worse = |other: &Choice| other.shortfall() > choice.shortfall();
        if self.suspects.iter().any(|it| is_near(it) && is_worse(it)) {
            return;
        }
        self.suspects.retain(|other| !is_near(other));
        self.suspects.push(choice);
        keep_worst(&mut self.suspects, MOST_SUSPECTS);
    }

    fn review(&mut self) -> Review {
        keep_worst(&mut self.doubts, MOST_DOUBTS);
        let mut mistakes = self.mistakes.clone();
        mistakes.extend(self.doubts.iter().map(Choice::as_doubt));
        mistakes.sort_by_key(|mistake| mistake.number);
        let mean_fault = self.faults / f64::from(self.choices.max(1));
        Review {
            from: self.moves_left() + 1,
            length: self.length,
            accuracy: (1000.0 * (1.0 - mean_fault).powi(FAULT_WEIGHT)).round() / 10.0,
            mistakes,
            risky: self.risky.iter().rev().copied().collect(),
            chart: self.chart(),
        }
    }

    fn chart(&self) -> Vec<Risk> {
        let count = self.taken.len();
        let mut chart = vec![Risk::NONE; count.min(CHART_STRETCHES)];
        for (index, &risk) in self.taken.iter().rev().enumerate() {
            let stretch = index * chart.len() / count;
            chart[stretch] = chart[stretch].max(risk);
        }
        chart
    }
}

fn keep_worst(choices: &mut Vec<Choice>, most: usize) {
    choices.sort_by(|a, b| b.shortfall().total_cmp(&a.shortfall()));
    choices.truncate(most);
}
