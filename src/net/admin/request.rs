//! What an operator can ask for. The same type is the command line and the message on the socket.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::clock::parse_duration_ms;

#[derive(Clone, Debug, clap::Subcommand, Serialize, Deserialize)]
pub enum Request {
    /// Show a leaderboard
    Top {
        #[arg(help = "As after /top: [GAME [SIZE]] [today|week|all] [bots], daily or ratings")]
        words: Vec<String>,
        /// How many rows
        #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=10_000))]
        limit: u16,
    },
    /// List who is online, with their addresses
    Who,
    /// Show the server's state; exits 1 while saving fails
    Status,
    /// End a player's connection
    Kick { name: String },
    /// Keep a player or a network out
    Ban {
        /// A name, a player's id, an address, or a network such as 192.0.2.0/24
        target: String,
        /// Such as 30m, 12h or 7d; permanent if left out
        #[arg(value_parser = parse_duration_ms)]
        duration: Option<i64>,
    },
    /// List what players have reported, newest first
    Reports {
        /// Delete the reports after listing them
        #[arg(long)]
        clear: bool,
    },
    /// Lift a ban
    Unban { target: String },
    /// List the bans and mutes in force
    Bans,
    /// Stop a player from sending messages, and remove their lines from what newcomers see
    Mute {
        /// A name, or a player's id
        name: String,
        /// Such as 30m, 12h or 7d; permanent if left out
        #[arg(value_parser = parse_duration_ms)]
        duration: Option<i64>,
    },
    /// Lift a mute
    Unmute { name: String },
    /// Rename everyone who has a name
    Rename { old: String, new: String },
    /// Remove a game's score from the tables
    Strike { id: u64 },
    /// Remove a contest and its standings; its games stay with their players
    RemoveContest { name: String },
    /// Give an account a new, random password
    ResetPassword { name: String },
    /// Tell everyone something
    Announce {
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// Copy the store to a new file, while people play
    Backup { file: PathBuf },
    /// Read the settings file again
    Reload,
    /// The `admin` process sends this after it has made a backup, so that the server logs the
    /// outcome.
    #[command(skip)]
    BackupEnded {
        file: PathBuf,
        failure: Option<String>,
    },
}

/// One answer in two forms: text for a person, and JSON for `--json`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub text: String,
    pub json: serde_json::Value,
}

/// The result of a request.
#[derive(Debug, Serialize, Deserialize)]
pub enum Response {
    Done(Report),
    /// The request or the settings are invalid.
    Invalid(String),
    /// The request was valid, but could not be carried out.
    Failed(String),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations() {
        assert_eq!(
            ["45s", "1h30m", "7d", "2w"].map(|text| parse_duration_ms(text).unwrap() / 1000),
            [45, 5400, 604_800, 1_209_600]
        );
        assert!(
            ["", "10", "soon", "0s", "-1h"]
                .iter()
                .all(|text| parse_duration_ms(text).is_err())
        );
    }
}
