//! The displays. They turn replies, events and views into bytes, and change nothing else.

mod digits;
pub mod json;
mod line_display;
mod menu;
mod page;
mod phrases;
mod plain;
mod reply;
pub mod screen;
mod sentences;
mod spoken;
mod tables;
mod tile_name;
mod words;

pub use digits::Digits;
pub use json::JSON;
pub use line_display::{Envelope, LineDisplay, Lines};
pub use menu::{Menu, MenuItem, Picking, Section};
pub use page::Page;
pub use phrases::time_span;
pub use plain::PLAIN;
pub use reply::{
    GameLink, Hello, KeyList, Moves, ReplayInfo, ReplayStep, Reply, SettingRow, TopPage, WhoPage,
};
pub use spoken::{BRIEF, SPOKEN};
