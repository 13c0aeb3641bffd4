//! Plain data that passes between the store, the hub, a session and the displays.

mod event;
mod handle;
mod ids;
mod player;
mod race;
mod rating;
mod refusal;
mod settings;
mod state;
mod table;
mod term;
mod text;
mod ways_in;

pub use event::{Channel, Dated, Event, Farewell};
pub use handle::Handle;
pub use ids::{GameId, PlayerId, RaceId};
pub use player::{Doing, Dossier, GameStats, Presence};
pub use race::{RaceState, RaceStatus, RatingChange, Rival, Standing};
pub use rating::{League, Rating};
pub use refusal::{Cause, Refusal};
pub use settings::{Blocks, KeySet, Settings, Theme};
pub use state::{GameState, Mode};
pub use table::{Listing, Merit, Period, Row, Table, Top};
pub use term::Term;
pub use text::Text;
pub use ways_in::{Fingerprint, Keyring, Token, WayIn, WaysIn};
