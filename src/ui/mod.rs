//! The three displays. They turn replies, events and views into bytes, and change nothing else.

mod digits;
pub mod json;
mod line_display;
mod page;
mod phrases;
mod plain;
mod reply;
pub mod screen;
mod tables;
mod tile_name;
mod words;

pub use json::JSON;
pub use line_display::{Envelope, LineDisplay, Lines};
pub use page::Page;
pub use plain::PLAIN;
pub use reply::{Hello, Moves, ReplayInfo, Reply, SettingRow};
