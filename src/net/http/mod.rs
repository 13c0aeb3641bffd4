//! HTTP, for the web door and the metrics port alike.

mod exchange;
mod response;

pub use exchange::{HttpOptions, Request, answer_once};
pub use response::{Response, refusal_bytes, set_header, text, text_and_close, with_body};
