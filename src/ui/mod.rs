//! The displays. They turn replies, events and views into bytes, and change nothing else.

mod digits;
pub mod json;
mod line_display;
mod menu;
mod overview;
mod page;
mod phrases;
mod plain;
mod reply;
mod review_words;
pub mod screen;
mod sentences;
mod share;
mod spoken;
mod tables;
mod tile_name;
pub mod web;
mod words;

pub use digits::Digits;
pub use json::JSON;
pub use line_display::{Envelope, LineDisplay, Lines};
pub use menu::{Menu, MenuItem, Picking, Section};
pub use overview::{DailyFacts, Overview, PageStage};
pub use page::Page;
pub use phrases::{course_words, split_sentence, time_span};
pub use plain::PLAIN;
pub use reply::{
    GameLink, GamesPage, Hello, KeyList, Moves, ReplayInfo, ReplayStep, Reply, ReviewInfo,
    SettingRow, TopPage, WhoPage,
};
pub use share::Share;
pub use spoken::{BRIEF, SPOKEN};
