//! The operator's settings: their defaults, and reading them from a file and flags.

mod address;
mod settings;
mod source;
#[cfg(test)]
mod tests;
mod text_file;

pub use address::{Endpoint, Network};
pub use settings::{ChatPolicy, Config, Limits, RaceRules};
pub use source::{ConfigError, Source};
