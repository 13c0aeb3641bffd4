//! The WebSocket protocol: the bots' JSON protocol, with extra fields for web
//! pages.

use serde::Serialize;
use serde_json::json;

use super::display::{Message, send};
use super::event::Event;
use super::state::State;
use super::view::JsonAction;
use crate::model::{self, Cause, Refusal};
use crate::name::Name;
use crate::ui::board_text;
use crate::ui::document::Document;
use crate::ui::document::{html, text};
use crate::ui::tips::reply_without_tips;
use crate::ui::{Lines, Question, Reply, event_text, phrases};

/// A report with its document, so that a page can show any report.
#[derive(Serialize)]
struct WithDocument {
    #[serde(flatten)]
    report: serde_json::Value,
    /// The document as plain text.
    words: String,
    /// Empty for a short message.
    title: String,
    html: String,
}

impl WithDocument {
    fn new(report: serde_json::Value, document: Document) -> Self {
        Self {
            report,
            words: text::lines(&document, 80).join("\n"),
            html: html::body(&document, "").into_string(),
            title: document.title,
        }
    }
}

/// A message with the line that a web page adds to its chat, and the button for
/// that line.
#[derive(Serialize)]
struct WithLine<'a> {
    #[serde(flatten)]
    message: Message<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<String>,
    /// The message without what it says about typing commands.
    #[serde(skip_serializing_if = "Option::is_none")]
    words: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<JsonAction<'a>>,
}

/// `last_move` describes the move that the reply answers.
pub fn reply(reply: &Reply, last_move: Option<String>, out: &mut Lines) {
    let (sentence, error) = match reply {
        Reply::State {
            state,
            moves,
            note,
            verdict,
        } => {
            let moves = moves.unwrap_or_default();
            let note = note.as_deref().map(reply_without_tips);
            let mut message = State::new(state, moves);
            message.add_page_fields(state);
            message.message =
                note.or_else(|| phrases::split_just_passed(state).filter(|_| moves.count > 0));
            message.verdict = verdict
                .as_ref()
                .map(|it| json!(WithDocument::new(it.json(), it.document())));
            message.words = last_move.map(|last_move| {
                let score = format!("Score {}.", state.position.score);
                let sentences = [
                    Some(last_move),
                    Some(score),
                    board_text::next_tile(&state.position),
                    board_text::ending(state),
                ];
                Vec::from_iter(sentences.into_iter().flatten()).join(" ")
            });
            return send(&message, out);
        }
        Reply::Report(report) => {
            return send(&WithDocument::new(report.json(), report.document()), out);
        }
        Reply::Posted(event) => (&*event_text::sentence(event), None),
        Reply::Done(message) => (&**message, None),
        Reply::Error(refusal) => (&*refusal.message, Some(refusal.cause)),
    };
    // What the player has said joins the chat, and must stay exactly as it was typed.
    let is_talk =
        matches!(reply, Reply::Posted(event) if matches!(**event, model::Event::Sent { .. }));
    let line = is_talk.then(|| sentence.to_owned());
    let message = WithLine {
        message: match error {
            Some(code) => Message::Error {
                code,
                message: sentence,
            },
            None => Message::Ok { message: sentence },
        },
        words: line.clone().or_else(|| Some(reply_without_tips(sentence))),
        line,
        action: None,
    };
    send(&message, out);
}

pub fn event(event: &model::Event, out: &mut Lines) {
    let mut message = Event::from(event);
    if let Event::Watch { state: nested, .. } | Event::RaceStart { state: nested, .. } =
        &mut message
        && let model::Event::Watch { state, .. } | model::Event::RaceStart { state, .. } = event
    {
        nested.add_page_fields(state);
    }
    let line = match (event, &message) {
        // A page that is given a code shows it in its own way.
        (model::Event::ResumeCode(_), _) => None,
        (model::Event::Notice(text), _) => Some(reply_without_tips(text)),
        (
            _,
            Event::Invite { .. }
            | Event::Announce { .. }
            | Event::Feed { .. }
            | Event::Notice { .. },
        ) => Some(event_text::words(event)),
        _ => None,
    };
    let action = event_text::action(event);
    let message = WithLine {
        message: Message::Event(&message),
        line,
        words: None,
        action: action.as_ref().map(JsonAction::new),
    };
    send(&message, out);
}

pub fn write_question(question: &Question, out: &mut Lines) {
    send(question, out);
}

pub fn write_question_withdrawn(out: &mut Lines) {
    send(
        &json!({ "type": "event", "event": "question_withdrawn" }),
        out,
    );
}

/// Tells a web page to remove the messages of a player.
pub fn write_blocked(name: Name, out: &mut Lines) {
    send(
        &json!({ "type": "event", "event": "blocked", "name": name }),
        out,
    );
}

/// Tells a web page why its connection is refused. The page retries only if the
/// cause is temporary.
pub fn write_refusal(refusal: &Refusal, out: &mut Lines) {
    let cause = match refusal.cause {
        Cause::NotAllowed => "banned",
        Cause::PlayingElsewhere => "playing_elsewhere",
        _ => "unavailable",
    };
    send(
        &Message::Event(&Event::Bye {
            reason: refusal.message.clone(),
            cause,
            code: None,
        }),
        out,
    );
}

/// Tells a browser to fetch its new cookie.
pub fn write_cookie_ticket(ticket: &str, out: &mut Lines) {
    send(
        &json!({ "type": "event", "event": "cookie", "ticket": ticket }),
        out,
    );
}
