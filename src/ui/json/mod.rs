//! `/json`: one object a line. The types in `message` and `objects` are the protocol: fields may be
//! added, and none removed or changed.

mod display;
mod message;
mod objects;
mod page_fields;
mod positions;
mod web;

pub use display::{JSON, value};

pub use positions::replay_positions;
pub use web::{WEB, write_overview, write_refusal};
