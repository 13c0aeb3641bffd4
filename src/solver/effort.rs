//! How hard the solver thinks. The doc comments on the efforts are the text of `--help`.

/// How much searching one move gets. It is counted in nodes and depth, and never in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    /// One move ahead, as in an easy race
    Glance,
    /// Three moves ahead at most, as in a normal race
    Casual,
    /// The solver's best, as in hints and a hard race
    Full,
}
