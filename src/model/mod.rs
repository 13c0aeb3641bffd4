//! Plain data that passes between the store, the hub, a session and the displays.

mod abuse_report;
mod contest;
mod credentials;
mod daily;
mod event;
mod handle;
mod ids;
mod json;
mod player;
mod puzzle;
mod race;
mod rating;
mod refusal;
mod review;
mod risk;
mod sanction_length;
mod settings;
mod site;
mod state;
mod table;
mod text;
mod timing;

pub use abuse_report::{AbuseReport, ReportedLine};
pub use contest::{
    Contest, ContestGame, ContestName, ContestStanding, ContestStatus, MAX_CONTEST_GAMES, Placing,
};
pub use credentials::{Credential, Credentials, Fingerprint, Keyring, Token};
pub use daily::{DailyTries, DailyTry, daily_number};
pub use event::{Channel, Dated, DisconnectReason, Event};
pub use handle::Handle;
pub use ids::{ContestId, GameId, PlayerId, RaceId};
pub use player::{Doing, GameStats, PlayerInfo, Presence, Trend};
pub use puzzle::{
    MoveChances, PUZZLE_RETURNS_IN_DAYS, PositionCode, Puzzle, PuzzleRecord, PuzzleScore,
    PuzzleSource,
};
pub use race::{
    HostedRace, INVITATION_LASTS, Level, Lobby, MAX_HOSTED, Points, RaceSettings, RaceState,
    RaceStatus, RatingChange, Rival, SeriesState, Standing,
};
pub use rating::{League, Rating};
pub use refusal::{Cause, Refusal};
pub use review::{Chance, Chances, Ending, Mistake, MistakeKind, Review, Sample, Verdict};
pub use risk::{RISK_MOVES, Risk, Risks};
pub use sanction_length::SanctionLength;
pub use settings::{Blocks, KeySet, Settings, Theme};
pub use site::{Address, Site};
pub use state::{GameList, GameState, GameSummary, Mode};
pub use table::{DailyDay, GameLink, Period, Row, RowResult, Table, TableKind, Top};
pub use text::Text;
pub use timing::{BestSplit, BestSplits, ReachedSplit, Split, SplitTimes, Timeline, Timing};
