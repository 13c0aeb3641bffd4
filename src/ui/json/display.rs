//! Writing replies and events as lines of JSON.

use serde::Serialize;

use super::event::Event;
use super::state::State;
use crate::model::{self, Cause, DisconnectReason};
use crate::ui::{LineDisplay, Lines, Reply, event_text};

/// The display for programs: each reply and each event is one line of JSON.
pub static JSON: &dyn LineDisplay = &Json;

struct Json;

/// The messages that are not a state or a report.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Message<'a> {
    Ok {
        message: &'a str,
    },
    Error {
        code: &'static str,
        message: &'a str,
    },
    Event(&'a Event<'a>),
}

impl LineDisplay for Json {
    fn reply(&self, reply: &Reply, out: &mut Lines) {
        match reply {
            Reply::State { state, moves, .. } => {
                send(&State::new(state, moves.unwrap_or_default()), out)
            }
            Reply::Done(message) => send(&Message::Ok { message }, out),
            Reply::Posted(event) => {
                let message = &event_text::sentence(event);
                send(&Message::Ok { message }, out);
            }
            Reply::Report(report) => send(&report.json(), out),
            Reply::Error(refusal) => {
                let error = Message::Error {
                    code: error_code(refusal.cause),
                    message: &refusal.message,
                };
                send(&error, out);
            }
        }
    }

    fn event(&self, event: &model::Event, out: &mut Lines) {
        send(&Message::Event(&event.into()), out);
    }

    fn goodbye(&self, reason: DisconnectReason, code: Option<&str>, out: &mut Lines) {
        let bye = Event::Bye {
            reason: &reason.reason(),
            cause: reason.word(),
            code,
        };
        send(&Message::Event(&bye), out);
    }
}

pub(super) fn send(message: &impl Serialize, out: &mut Lines) {
    // Serialising these types into a vector cannot fail.
    let _ = serde_json::to_writer(&mut *out.bytes, message);
    out.line("");
}

fn error_code(cause: Cause) -> &'static str {
    match cause {
        Cause::UnknownCommand => "unknown_command",
        Cause::BadArgument => "bad_argument",
        Cause::NotAllowed => "not_allowed",
        Cause::NotFound => "not_found",
        Cause::NameTaken => "name_taken",
        Cause::TooLong => "too_long",
        Cause::RateLimited => "rate_limited",
        Cause::Unavailable => "unavailable",
    }
}
