//! The displays. They turn replies, events and views into bytes, and change nothing else.

mod action;
mod board_html;
pub mod board_text;
mod digits;
pub mod document;
mod event_text;
mod form;
pub mod json;
mod lines;
mod menu;

pub mod phrases;
pub mod plain;
mod puzzle_verdict;
mod question;
mod reply;
pub mod reports;
pub mod review_words;
pub mod scene;
pub mod screen;
pub mod speech;
mod tile_name;
mod tips;
pub mod web;

pub use action::Action;
pub use digits::Digits;

pub use form::{FieldKind, FormField};
pub use lines::Lines;
pub use menu::{Audience, Menu, MenuItem, Picking};

pub use puzzle_verdict::PuzzleVerdict;
pub use question::{Question, QuestionKind};
pub use reply::{Moves, Reply, Report};
pub use scene::Scene;
pub use tile_name::TileName;
