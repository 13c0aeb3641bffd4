//! Writing messages as lines.

use super::message::{Event, Message};
use crate::model;
use crate::model::Farewell;
use crate::ui::{Envelope, LineDisplay, Lines, ReplayInfo, Reply};

/// The display for programs: each reply and each event is one line of JSON.
pub static JSON: &dyn LineDisplay = &Json;

struct Json;

impl LineDisplay for Json {
    fn is_protocol(&self) -> bool {
        true
    }

    fn reply(&self, reply: &Reply, out: &mut Lines) {
        send(&Message::from(reply), out);
    }

    fn replay_envelope(&self, replay: &ReplayInfo) -> Option<Envelope> {
        let reply = Reply::Replay(Box::new(replay.clone()));
        let mut before = serde_json::to_string(&Message::from(&reply)).ok()?;
        // The object is opened again for one more field.
        before.pop();
        before += r#","moves":""#;
        Some(Envelope {
            before,
            after: "\"}\n".into(),
        })
    }

    fn event(&self, event: &model::Event, out: &mut Lines) {
        send(&Message::Event(event.into()), out);
    }

    fn goodbye(&self, farewell: Farewell, code: Option<&str>, out: &mut Lines) {
        let bye = Event::Bye {
            reason: &farewell.reason(),
            cause: farewell.word(),
            code,
        };
        send(&Message::Event(bye), out);
    }
}

pub(super) fn send(message: &impl serde::Serialize, out: &mut Lines) {
    // Neither these types nor a vector can make it fail.
    let _ = serde_json::to_writer(&mut *out.bytes, message);
    out.line("");
}

/// A reply as a bot gets it, for the operator's `--json`.
pub fn value(reply: &Reply) -> serde_json::Value {
    serde_json::json!(Message::from(reply))
}
