//! Plain data that passes between the store, the hub, a session and the displays.

mod event;
mod player;
mod refusal;
mod score;
mod state;
mod text;

pub use event::{Channel, Event, Farewell, Standing};
pub use player::{Doing, Dossier, GameStats, Handle, KeySet, PlayerId, Presence, Settings, Theme};
pub use refusal::{Cause, Refusal};
pub use score::{GameId, League, Listing, Period, Rating, Row, Table, Top};
pub use state::{GameState, Mode, RaceState, RaceStatus};
pub use text::Text;
