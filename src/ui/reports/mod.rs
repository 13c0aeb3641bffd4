//! The replies that are more than a sentence or a board. Each has its data, its
//! document and its JSON in one file. JSON fields may be added, and none
//! removed or changed.

mod account;
mod blocked;
mod contest;
mod contest_games;
mod contest_list;
mod games;
mod player;
mod review;
mod rules;
mod settings;
mod share;
pub mod standings;
mod top;
mod who;

pub use account::{Bye, Hello, Link, SshKeys};
pub use blocked::Blocked;
pub use contest::ContestStandings;
pub use contest_games::{CSV_HEADING, EntrantGames, write_csv_row};
pub use contest_list::ContestList;
pub use games::{Games, ReplayInfo};
pub use player::{Relation, Stats, Whois};
pub use review::{GameReview, Hint};
pub use rules::first_merges;
pub use settings::{SettingValue, SettingValues};
pub use share::{PuzzleLink, Share};
pub use standings::Standings;
pub use top::Leaders;
pub use who::{HostedRaces, Who};
