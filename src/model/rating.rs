//! Leagues and race ratings.

/// A rating is provisional until it is based on this many races.
const SETTLED_AFTER_RACES: u32 = 5;

/// People and bots are ranked and rated apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum League {
    People,
    Bots,
}

impl League {
    pub fn is_bots(self) -> bool {
        self == Self::Bots
    }
}

/// A Weng-Lin estimate of skill.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub mean: f64,
    pub uncertainty: f64,
    /// How many rated races it rests on.
    pub races: u32,
}

impl Rating {
    /// Whether it rests on too few races to be trusted.
    pub fn is_provisional(&self) -> bool {
        self.races < SETTLED_AFTER_RACES
    }

    /// A cautious lower bound on the player's skill, scaled so that a new
    /// player has 1000.
    pub fn points(&self) -> u64 {
        let cautious = self.mean - 3.0 * self.uncertainty;
        (1000.0 + 40.0 * cautious).round().max(1.0) as u64
    }
}
