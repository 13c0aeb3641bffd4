//! The flags of `tilehall simulate`. The doc comments on them are the text of `--help`.

use std::time::Duration;

use clap::value_parser;

use super::bot::Bot;
use super::play::{Plan, Strategy};
use crate::cli::failure::Failure;
use crate::game::Variant;
use crate::solver::Effort;

/// Computing the median needs every game's score, which takes 16 MB at this limit.
const MAX_GAMES: i64 = 2_000_000;

/// The arguments of `tilehall simulate`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The game to play: 2048, threes or duo
    #[arg(long, default_value = Variant::default().name())]
    game: String,
    /// The side of the board, 3 to 10 in 2048 [default: 4]
    #[arg(long, value_name = "N")]
    size: Option<String>,
    /// How moves are chosen
    #[arg(long, value_enum, default_value_t = Strategy::Search)]
    strategy: Strategy,
    /// Your own program plays: it reads a JSON state on each line, and answers w, a, s or d
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["strategy", "effort"])]
    bot: Option<String>,
    /// How long the bot may take over a move [default: 1000]
    #[arg(long, value_name = "N", requires = "bot", value_parser = value_parser!(u32).range(1..))]
    move_ms: Option<u32>,
    /// How hard the search thinks [default: full]
    #[arg(long, value_enum)]
    effort: Option<Effort>,
    /// How many games to play [default: 10 by search, 100 by a bot, otherwise 1000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_GAMES))]
    games: Option<u32>,
    /// The same seed gives the same result [default: chosen at random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop a game after this many moves and count it as unfinished
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = value_parser!(u32).range(1..))]
    max_moves: u32,
    /// Print one line of JSON in place of the table and chart
    #[arg(long)]
    pub(super) json: bool,
}

impl Args {
    pub(super) fn bot(&self) -> Option<Bot> {
        Some(Bot {
            command: self.bot.clone()?,
            move_time: Duration::from_millis(self.move_ms.unwrap_or(1000).into()),
        })
    }

    /// Builds the simulation plan, with every default filled in.
    pub(super) fn plan(&self) -> Result<Plan, Failure> {
        if self.effort.is_some() && self.strategy != Strategy::Search {
            return Err(Failure::Usage("--effort is for --strategy search.".into()));
        }
        let strategy = if self.bot.is_some() {
            Strategy::Bot
        } else {
            self.strategy
        };
        let default_games = match strategy {
            Strategy::Bot => 100,
            Strategy::Search => 10,
            Strategy::Random | Strategy::Corner => 1000,
        };
        Ok(Plan {
            variant: Variant::parse(&self.game, self.size.as_deref()).map_err(Failure::Usage)?,
            strategy,
            effort: self.effort.unwrap_or(Effort::Full),
            games: self.games.unwrap_or(default_games),
            // A 32-bit seed is short enough to retype, and every JSON parser reads it exactly.
            seed: self.seed.unwrap_or_else(|| rand::random::<u32>().into()),
            max_moves: self.max_moves,
        })
    }
}
