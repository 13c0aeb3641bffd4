//! Writing replies and events as lines of JSON.

use serde::Serialize;

use super::event::Event;
use super::state::State;
use crate::model::{self, Cause, Refusal};
use crate::ui::{Lines, Reply, event_text};

/// The messages that are not a state or a report.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Message<'a> {
    Ok { message: &'a str },
    Error { code: Cause, message: &'a str },
    Event(&'a Event<'a>),
}

pub fn reply(reply: &Reply, out: &mut Lines) {
    match reply {
        Reply::State {
            state,
            moves,
            note,
            verdict,
        } => {
            let mut message = State::new(state, moves.unwrap_or_default());
            message.verdict = verdict.as_ref().map(|verdict| verdict.json());
            // A lesson cannot be followed without its sentences.
            message.message = note
                .as_deref()
                .filter(|_| state.mode == model::Mode::Puzzle)
                .map(String::from);
            send(&message, out);
        }
        Reply::Report(report) => send(&report.json(), out),
        Reply::Done(message) => send(&Message::Ok { message }, out),
        Reply::Posted(event) => send(
            &Message::Ok {
                message: &event_text::sentence(event),
            },
            out,
        ),
        Reply::Error(Refusal { cause, message, .. }) => send(
            &Message::Error {
                code: *cause,
                message,
            },
            out,
        ),
    }
}

pub fn event(event: &model::Event, out: &mut Lines) {
    send(&Message::Event(&event.into()), out);
}

/// A `state` by itself, as if it answered the game's last move.
pub fn state_line(state: &model::GameState) -> Vec<u8> {
    let mut line = Vec::new();
    send(
        &State::after_last_move(state),
        &mut Lines::for_a_program(&mut line),
    );
    line
}

pub(super) fn send(message: &impl Serialize, out: &mut Lines) {
    // Serialising these types into a vector cannot fail.
    let _ = serde_json::to_writer(&mut *out.bytes, message);
    out.line("");
}
