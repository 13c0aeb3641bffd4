//! `/json`: one object a line. These types, and those in `ui::reports`, are the protocol: fields may
//! be added, and none removed or changed.

mod display;
mod event;
mod positions;
mod state;
mod view;
pub mod web;

pub use display::{event, reply, state_line};
pub use positions::replay_positions;
pub use view::write_view;
pub use web::{write_question, write_question_withdrawn, write_refusal};
