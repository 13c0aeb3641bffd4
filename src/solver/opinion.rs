//! What a search thinks of each move.

use crate::game::Direction;

/// The solver's move, and how far behind it puts the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opinion {
    pub best: Direction,
    /// In the order of `Direction::ALL`.
    shortfalls: [f64; 4],
}

impl Opinion {
    /// The shortfall at which a search stops looking at a move.
    pub const HOPELESS: f64 = 1.0;

    /// Until it is told more, it takes every other move for hopeless.
    pub(super) fn only(best: Direction) -> Self {
        let mut opinion = Self {
            best,
            shortfalls: [Self::HOPELESS; 4],
        };
        opinion.set_shortfall(best, 0.0);
        opinion
    }

    /// How much worse than the best a move looks, in units of [`HOPELESS`](Self::HOPELESS). It
    /// grows with the tiles, so it is for comparing moves and never for showing.
    pub fn shortfall(&self, direction: Direction) -> f64 {
        self.shortfalls[direction as usize]
    }

    pub(super) fn set_shortfall(&mut self, direction: Direction, shortfall: f64) {
        self.shortfalls[direction as usize] = shortfall;
    }

    /// The same opinion, of a board in a mirror that shows each direction as `reflect` says.
    pub(super) fn reflected(&self, reflect: impl Fn(Direction) -> Direction) -> Self {
        Self {
            best: reflect(self.best),
            shortfalls: Direction::ALL.map(|direction| self.shortfall(reflect(direction))),
        }
    }
}
