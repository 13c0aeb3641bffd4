//! `/json`: one object a line. These types, and those in `ui::reports`, are the protocol: fields may
//! be added, and none removed or changed.

mod display;
mod event;
mod positions;
mod state;
mod view;
mod web;

pub use display::JSON;
pub use positions::replay_positions;
pub use view::write_view;
pub use web::{WEB, write_question, write_question_withdrawn, write_refusal};
