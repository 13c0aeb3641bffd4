//! The exact risk of a move.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use crate::game::Direction;

/// How many moves a risk looks ahead, including the move itself.
pub const RISK_MOVES: u8 = 6;
const MILLION: u32 = 1_000_000;

/// The chance that a game is lost within [`RISK_MOVES`] of best play. It is kept in millionths, so
/// that two risks compare the same everywhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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

    /// How much more risk a move has than the safest.
    pub fn avoidable(&self, direction: Direction) -> Risk {
        self.of(direction).unwrap_or_default().above(self.least())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_certainty_is_shown_as_0_or_100_percent() {
        let shown = [0.0, 0.0004, 0.456, 0.9996, 1.0].map(|it| Risk::of(it).to_string());
        assert_eq!(shown, ["0%", "<1%", "46%", ">99%", "100%"]);
    }
}
