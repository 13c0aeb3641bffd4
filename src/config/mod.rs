//! The operator's settings: their defaults, and reading them from a file and flags.

mod address;
mod data_folder;
mod domain;
mod excerpt;
mod settings;
mod source;
#[cfg(test)]
mod tests;
mod web_url;

pub use address::{DoorSetting, Endpoint, Network};
pub use data_folder::STORE_FILE;
pub use domain::{AcmeDirectory, Domain};
pub use excerpt::excerpt;
pub use settings::{ChatPolicy, Config, Limits, MAX_RACE_SECONDS, RaceRules};
pub use source::{ConfigError, Source};
