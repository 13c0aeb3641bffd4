//! How hard the solver thinks.

/// How much searching one move gets. It is counted in nodes and depth, and never in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Three moves ahead at most, for an opponent that moves many times a second.
    Casual,
    /// The solver's best, for hints and `/auto`.
    Full,
}
