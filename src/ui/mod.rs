//! The displays. They turn replies, events and views into bytes, and change nothing else.

mod action;
mod board_html;
pub mod board_text;
mod digits;
pub mod document;
mod event_text;
pub mod json;
mod line_display;
mod menu;

pub mod phrases;
mod plain;
mod question;
mod reply;
pub mod reports;
pub mod review_words;
pub mod scene;
pub mod screen;
mod speech;
mod tile_name;
pub mod web;

pub use action::Action;
pub use digits::Digits;
pub use json::JSON;
pub use line_display::{LineDisplay, Lines};
pub use menu::{Menu, MenuItem, Picking, Section};

pub use plain::PLAIN;
pub use question::{Question, QuestionKind};
pub use reply::{Moves, Reply, Report};
pub use scene::Scene;
pub use speech::{BRIEF_SPEECH, FULL_SPEECH};
