//! `tilehall simulate`: many games by one strategy, with no server.

mod args;
mod bot;
mod command;
mod orphans;
mod play;
mod report;
#[cfg(test)]
mod tests;

pub use args::Args;
pub use command::run;
