//! The pages of the web door, and the files that they load. All HTML is made by maud, which escapes
//! whatever is put in it.
//!
//! Every URL in a page is relative, so the site works under any path behind a
//! proxy.

mod assets;
mod board;
mod colours;
mod contest;
mod game;
mod icons;
mod page;
mod play;
mod player;
mod problem;
mod review;
mod top;
mod watch;

pub use assets::{Asset, asset, assets_version, gzip};
pub use contest::{contest, entrant};
pub use game::{GamePage, game};
pub use page::{Location, Page};
pub use play::play;
pub use player::player;
pub use problem::problem;
pub use top::top;
pub use watch::watch;
