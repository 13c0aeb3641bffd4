//! `/json`: one object a line. The types in `message` and `objects` are the protocol: fields may be
//! added, and none removed or changed.

mod display;
mod message;
mod objects;

pub use display::{JSON, value};
