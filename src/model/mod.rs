//! Plain data that passes between the store, the hub, a session and the displays.

mod daily;
mod event;
mod handle;
mod ids;
mod player;
mod race;
mod rating;
mod refusal;
mod review;
mod settings;
mod site;
mod state;
mod table;
mod term;
mod text;
mod timing;
mod ways_in;

pub use daily::{Streak, daily_number};
pub use event::{Channel, Dated, Event, Farewell};
pub use handle::Handle;
pub use ids::{GameId, PlayerId, RaceId};
pub use player::{Doing, Dossier, GameStats, Presence, Trend};
pub use race::{
    Course, HostedRace, Level, Lobby, MAX_HOSTED, Points, RaceState, RaceStatus, RatingChange,
    Rival, SeriesState, Standing,
};
pub use rating::{League, Rating};
pub use refusal::{Cause, Refusal};
pub use review::{Mistake, MistakeKind, RISK_MOVES, Reason, Review, Risk, Risks, Verdict};
pub use settings::{Blocks, KeySet, Settings, Theme};
pub use site::{Address, Site};
pub use state::{GameList, GameState, GameSummary, Mode};
pub use table::{DailyDay, GameLink, Listing, Merit, Period, Row, Table, Top};
pub use term::Term;
pub use text::Text;
pub use timing::{BestSplit, BestSplits, Passed, Split, SplitTimes, Timeline, Timing};
pub use ways_in::{Fingerprint, Keyring, Token, WayIn, WaysIn};
