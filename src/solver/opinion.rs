//! A search's evaluation of each move.

use crate::game::Direction;

/// The solver's best move, and how far each other move falls short of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opinion {
    pub best: Direction,
    /// In the order of `Direction::ALL`.
    shortfalls: [f64; 4],
}

impl Opinion {
    /// The shortfall at which a search stops looking at a move.
    pub const HOPELESS: f64 = 1.0;

    /// An opinion in which every move but `best` is hopeless, until its shortfall is set.
    pub(super) fn only(best: Direction) -> Self {
        let mut opinion = Self {
            best,
            shortfalls: [Self::HOPELESS; 4],
        };
        opinion.set_shortfall(best, 0.0);
        opinion
    }

    /// How much worse than the best a move looks, in units of [`HOPELESS`](Self::HOPELESS). It
    /// grows with the size of the tiles, so use it to compare moves and never show it to a player.
    pub fn shortfall(&self, direction: Direction) -> f64 {
        self.shortfalls[direction as usize]
    }

    pub(super) fn set_shortfall(&mut self, direction: Direction, shortfall: f64) {
        self.shortfalls[direction as usize] = shortfall;
    }

    /// The same opinion for a mirrored board, where `reflect` maps each direction.
    pub(super) fn reflected(&self, reflect: impl Fn(Direction) -> Direction) -> Self {
        Self {
            best: reflect(self.best),
            shortfalls: Direction::ALL.map(|direction| self.shortfall(reflect(direction))),
        }
    }
}
