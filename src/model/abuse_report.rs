//! What one player has reported to the operator about another.

use serde::{Deserialize, Serialize};

use super::{Channel, PlayerId};
use crate::name::Name;

#[derive(Clone, Debug, PartialEq)]
pub struct AbuseReport {
    /// In milliseconds since 1970.
    pub made_at: i64,
    pub reporter: PlayerId,
    pub reporter_name: Name,
    pub player: PlayerId,
    /// The name under which the reporter saw them.
    pub name: Name,
    /// The network that they spoke from, unless it is exempt or not known.
    pub network: Option<String>,
    /// The reporter's own words, which may be empty.
    pub comment: String,
    /// The player's last few lines that the reporter saw, oldest first.
    pub lines: Vec<ReportedLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReportedLine {
    /// In milliseconds since 1970.
    pub at: i64,
    pub channel: Channel,
    pub text: String,
}
