//! What a review finds in a game.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use super::risk::{Risk, Risks};
use crate::game::{Direction, Position};

/// How often play-outs made the next tile. It is an estimate, so it is kept in whole percent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Chance(pub u8);

impl Chance {
    pub fn of(successes: u32, playouts: u32) -> Self {
        Self(((100 * successes + playouts / 2) / playouts.max(1)) as u8)
    }

    /// From 0 to 1.
    pub fn fraction(self) -> f64 {
        f64::from(self.0) / 100.0
    }
}

impl fmt::Display for Chance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}%", self.0))
    }
}

impl Serialize for Chance {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_f64(self.fraction())
    }
}

/// The chance of making a tile after the move that was played, and after the better move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Chances {
    pub tile: u64,
    pub played: Chance,
    pub best: Chance,
}

impl Chances {
    /// The points of chance that the move threw away.
    pub fn cost(&self) -> u8 {
        self.best.0.saturating_sub(self.played.0)
    }
}

/// The chance of making a tile from the position before one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Sample {
    #[serde(rename = "move")]
    pub number: u32,
    pub tile: u64,
    pub chance: Chance,
}

/// How bad a move was. The first two are found by exact risks, and the last by play-outs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MistakeKind {
    Blunder,
    Mistake,
    #[serde(rename = "doubt")]
    Slow,
}

impl MistakeKind {
    pub const WORST_FIRST: [Self; 3] = [Self::Blunder, Self::Mistake, Self::Slow];
}

/// A move for which there was a better one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Mistake {
    /// Counted from 1.
    #[serde(rename = "move")]
    pub number: u32,
    /// The position that the move was made from.
    #[serde(skip)]
    pub position: Position,
    pub played: Direction,
    pub best: Direction,
    pub kind: MistakeKind,
    pub risks: Risks,
    /// `None` if the position was not played out.
    pub chances: Option<Chances>,
}

impl Mistake {
    /// A smaller cost than this may be no more than the noise of the play-outs.
    const LEAST_CLEAR_COST: u8 = 10;

    /// The risk of the move that was played.
    pub fn played_risk(&self) -> Risk {
        self.risks.of(self.played).unwrap_or_default()
    }

    /// The risk of the better move.
    pub fn best_risk(&self) -> Risk {
        self.risks.of(self.best).unwrap_or_default()
    }

    /// The chances, if they show a clear cost. If not, the risks say more about the move.
    pub fn clear_chances(&self) -> Option<Chances> {
        self.chances
            .filter(|it| it.cost() >= Self::LEAST_CLEAR_COST)
    }

    /// Orders mistakes by the chance that they cost, and then by their needless risk.
    pub fn severity(&self) -> impl Ord + use<> {
        let cost = self.clear_chances().map(|chances| chances.cost());
        (cost, self.risks.avoidable(self.played))
    }
}

/// How a game was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The move with this number took a needless risk.
    Mistake(u32),
    /// The last moves were the safest, or nearly so.
    Luck,
}

/// The review of one game, as far as it has come.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Review {
    /// How much of the work is done. It is 100 only in a finished review.
    pub percent: u8,
    /// The first move that was reviewed. A review works backwards, so this falls to 1, unless the
    /// game is too long or its board was edited.
    pub from: u32,
    /// How many moves the game has.
    pub length: u32,
    /// The number on the game's top tile at its end.
    pub top_tile: u64,
    /// From 0 to 100.
    pub accuracy: f64,
    /// In the game's order.
    pub mistakes: Vec<Mistake>,
    /// The moves that had any risky choice, by their numbers in rising order.
    pub risky: Vec<(u32, Risks)>,
    /// In the game's order. It is empty if the board is too large for play-outs.
    pub chances: Vec<Sample>,
    /// `None` unless the game was lost.
    pub ending: Option<Ending>,
}

impl Review {
    pub fn is_finished(&self) -> bool {
        self.percent == 100
    }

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

    /// The mistake that cost most. The earliest wins a tie.
    pub fn turning_point(&self) -> Option<&Mistake> {
        self.mistakes.iter().rev().max_by_key(|it| it.severity())
    }

    pub fn worst_first(&self) -> Vec<&Mistake> {
        let mut mistakes: Vec<&Mistake> = self.mistakes.iter().collect();
        mistakes.sort_by_key(|it| std::cmp::Reverse(it.severity()));
        mistakes
    }

    /// The risks of the move from a position that was reviewed.
    pub fn risks_at(&self, position: &Position) -> Risks {
        match self
            .risky
            .binary_search_by_key(&(position.turn + 1), |it| it.0)
        {
            Ok(index) => self.risky[index].1,
            Err(_) => Risks::new(|direction| position.allows(direction).then_some(Risk::NONE)),
        }
    }

    /// What the review says of one of its mistakes.
    pub fn verdict_on(&self, mistake: &Mistake) -> Verdict {
        Verdict {
            number: mistake.number,
            played: mistake.played,
            risks: mistake.risks,
            mistake: Some(*mistake),
            is_turning_point: self.is_finished() && self.turning_point() == Some(mistake),
            was_overcome: mistake
                .clear_chances()
                .is_some_and(|it| it.tile <= self.top_tile),
        }
    }

    /// The verdict on the move `played` from `position`, or `None` if it was
    /// not reviewed.
    pub fn verdict(&self, position: &Position, played: Direction) -> Option<Verdict> {
        let number = position.turn + 1;
        if let Some(mistake) = self.mistake_at(number) {
            return Some(self.verdict_on(mistake));
        }
        (self.from..=self.length)
            .contains(&number)
            .then(|| Verdict {
                number,
                played,
                risks: self.risks_at(position),
                mistake: None,
                is_turning_point: false,
                was_overcome: false,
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
    pub is_turning_point: bool,
    /// Whether the player made the next tile in spite of the mistake.
    pub was_overcome: bool,
}
