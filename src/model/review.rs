//! What a review finds in a game.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::game::{Direction, Position};

/// How many moves a risk looks ahead, including the move itself.
pub const RISK_MOVES: u8 = 6;
const MILLION: u32 = 1_000_000;

/// The chance that a game is lost within [`RISK_MOVES`] of best play. It is kept in millionths, so
/// that two risks compare the same everywhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Risk(u32);

impl Risk {
    pub const NONE: Self = Self(0);

    pub const fn percent(points: u32) -> Self {
        Self(points * (MILLION / 100))
    }

    /// From a chance between 0 and 1.
    pub fn of(chance: f64) -> Self {
        Self((chance * f64::from(MILLION)).round() as u32)
    }

    pub fn chance(self) -> f64 {
        f64::from(self.0) / f64::from(MILLION)
    }

    /// How much greater this is than `other`, or zero if it is less.
    pub fn above(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

/// In whole percent. Only what is certain is shown as 0% or 100%.
impl fmt::Display for Risk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.chance() * 100.0).round() as u32 {
            0 if self.0 > 0 => f.pad("<1%"),
            100 if self.0 < MILLION => f.pad(">99%"),
            percent => f.pad(&format!("{percent}%")),
        }
    }
}

/// The risk of each move that changes a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Risks([Option<Risk>; 4]);

impl Risks {
    pub fn new(risk_of: impl FnMut(Direction) -> Option<Risk>) -> Self {
        Self(Direction::ALL.map(risk_of))
    }

    /// `None` for a move that changes nothing.
    pub fn of(&self, direction: Direction) -> Option<Risk> {
        self.0[direction as usize]
    }

    /// In the order of `w a s d`.
    pub fn iter(&self) -> impl Iterator<Item = (Direction, Risk)> {
        let moves = Direction::ALL.into_iter().zip(self.0);
        moves.filter_map(|(direction, risk)| Some((direction, risk?)))
    }

    pub fn least(&self) -> Risk {
        self.iter().map(|(_, risk)| risk).min().unwrap_or_default()
    }

    pub fn are_all_none(&self) -> bool {
        self.iter().all(|(_, risk)| risk == Risk::NONE)
    }
}

/// The chances from 0 to 1, by the letter of each move that changes the board.
impl Serialize for Risks {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(
            self.iter()
                .map(|(direction, risk)| (direction, risk.chance())),
        )
    }
}

/// How bad a move was. The first two are facts, and the last is the solver's opinion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MistakeKind {
    Blunder,
    Mistake,
    #[serde(rename = "doubt")]
    Inaccuracy,
}

impl MistakeKind {
    pub const WORST_FIRST: [Self; 3] = [Self::Blunder, Self::Mistake, Self::Inaccuracy];

    pub fn word(self) -> &'static str {
        match self {
            Self::Blunder => "blunder",
            Self::Mistake => "mistake",
            Self::Inaccuracy => "doubt",
        }
    }
}

/// A visible advantage that the better move has over the move played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    KeepsTopInCorner,
    BringsTopToCorner,
    /// The better move makes this tile, which is larger than any that the move
    /// played makes.
    Makes(u64),
    /// The better move leaves this many more cells empty.
    Frees(usize),
}

/// A move for which there was a better one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Mistake {
    /// Counted from 1.
    #[serde(rename = "move")]
    pub number: u32,
    pub played: Direction,
    pub best: Direction,
    pub kind: MistakeKind,
    pub risks: Risks,
    #[serde(skip)]
    pub reason: Option<Reason>,
}

impl Mistake {
    /// The risk of the move that was played.
    pub fn played_risk(&self) -> Risk {
        self.risks.of(self.played).unwrap_or_default()
    }

    /// The risk of the better move.
    pub fn best_risk(&self) -> Risk {
        self.risks.of(self.best).unwrap_or_default()
    }
}

/// The finished review of one game.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    /// The first move that was reviewed. This is 1, unless the game was too
    /// long or its board too large to review in full.
    pub from: u32,
    /// How many moves the game has.
    pub length: u32,
    /// From 0 to 100.
    pub accuracy: f64,
    /// In the game's order.
    pub mistakes: Vec<Mistake>,
    /// The moves that had any risky choice, by their numbers in rising order.
    pub risky: Vec<(u32, Risks)>,
    /// The reviewed moves in equal stretches, each with the highest risk that was taken in it.
    pub chart: Vec<Risk>,
}

impl Review {
    pub fn is_whole(&self) -> bool {
        self.from == 1
    }

    pub fn count(&self, kind: MistakeKind) -> usize {
        self.mistakes.iter().filter(|it| it.kind == kind).count()
    }

    pub fn mistake_at(&self, number: u32) -> Option<&Mistake> {
        let index = self.mistakes.binary_search_by_key(&number, |it| it.number);
        self.mistakes.get(index.ok()?)
    }

    /// The number of the next mistake after a move. After the last mistake it
    /// wraps around to the first.
    pub fn mistake_after(&self, number: u32) -> Option<u32> {
        let mut numbers = self.mistakes.iter().map(|it| it.number);
        numbers
            .clone()
            .find(|&other| other > number)
            .or(numbers.next())
    }

    /// The reverse of `mistake_after`.
    pub fn mistake_before(&self, number: u32) -> Option<u32> {
        let mut numbers = self.mistakes.iter().rev().map(|it| it.number);
        numbers
            .clone()
            .find(|&other| other < number)
            .or(numbers.next())
    }

    /// The number of the mistake that added the most risk. The earliest wins a
    /// tie.
    pub fn worst_move(&self) -> Option<u32> {
        let worst = self
            .mistakes
            .iter()
            .rev()
            .max_by_key(|it| it.played_risk().above(it.best_risk()));
        worst.map(|it| it.number)
    }

    /// The verdict on the move `played` from `position`, or `None` if it was
    /// not reviewed.
    pub fn verdict(&self, position: &Position, played: Direction) -> Option<Verdict> {
        let number = position.turn + 1;
        Some(Verdict {
            number,
            played,
            risks: self.risks_at(number, |direction| position.allows(direction))?,
            mistake: self.mistake_at(number).copied(),
        })
    }

    /// The risks of a move, given which directions were open to it. `None` if it was not reviewed.
    pub fn risks_at(&self, number: u32, is_open: impl Fn(Direction) -> bool) -> Option<Risks> {
        if !(self.from..=self.length).contains(&number) {
            return None;
        }
        Some(match self.risky.binary_search_by_key(&number, |it| it.0) {
            Ok(index) => self.risky[index].1,
            Err(_) => Risks::new(|direction| is_open(direction).then_some(Risk::NONE)),
        })
    }
}

/// What a review says of one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// Counted from 1.
    pub number: u32,
    pub played: Direction,
    pub risks: Risks,
    pub mistake: Option<Mistake>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_certainty_is_shown_as_0_or_100_percent() {
        let shown = [0.0, 0.0004, 0.456, 0.9996, 1.0].map(|it| Risk::of(it).to_string());
        assert_eq!(shown, ["0%", "<1%", "46%", ">99%", "100%"]);
    }
}
