//! The protocol over a WebSocket: the bots' own, with what a web page needs besides.

use std::time::Instant;

use serde::Serialize;

use super::display::{JSON, Message, send};
use super::event::Event;
use super::state::{State, board_of};
use crate::clock;
use crate::model::{self, Cause, Farewell, GameState, RaceState, Refusal};
use crate::ui::document::{html, text};
use crate::ui::reports::standings::JsonStanding as Standing;
use crate::ui::{DailyFacts, LineDisplay, Lines, Moves, Overview, PageStage, Reply, phrases};

/// A page shows the boards of this many rivals.
const MOST_RIVALS: usize = 3;

/// The display for WebSockets.
pub static WEB: &dyn LineDisplay = &Web;

struct Web;

/// A report with its document, so that a page can show any report.
#[derive(Serialize)]
struct WithDocument {
    #[serde(flatten)]
    report: serde_json::Value,
    /// The document as plain text.
    words: String,
    /// It is empty for a short message.
    title: String,
    html: String,
}

impl LineDisplay for Web {
    fn is_protocol(&self) -> bool {
        true
    }

    fn is_for_a_page(&self) -> bool {
        true
    }

    fn reply(&self, reply: &Reply, out: &mut Lines) {
        match reply {
            Reply::State { state, moves, note } => {
                let moves = moves.unwrap_or_default();
                let note = note.as_deref().map(String::from);
                let mut message = State::new(state, moves);
                message.add_page_fields(
                    state,
                    note.or_else(|| split(state).filter(|_| moves.count > 0)),
                );
                send(&message, out);
            }
            Reply::Report(report) => {
                let document = report.document();
                let message = WithDocument {
                    report: report.json(),
                    words: text::lines(&document, 80).join("\n"),
                    html: html::body(&document, "").into_string(),
                    title: document.title,
                };
                send(&message, out);
            }
            _ => JSON.reply(reply, out),
        }
    }

    fn event(&self, event: &model::Event, out: &mut Lines) {
        let mut message = Event::from(event);
        if let Event::Watch { state: nested, .. } | Event::RaceStart { state: nested, .. } =
            &mut message
            && let model::Event::Watch { state, .. } | model::Event::RaceStart { state, .. } = event
        {
            nested.add_page_fields(state, None);
        }
        send(&Message::Event(&message), out);
    }

    fn goodbye(&self, farewell: Farewell, code: Option<&str>, out: &mut Lines) {
        JSON.goodbye(farewell, code, out);
    }
}

/// The split that the game's last move has passed, if it has.
fn split(state: &GameState) -> Option<String> {
    let timing = state.timing?;
    let passed = timing
        .latest
        .filter(|passed| passed.ms == timing.played_ms)?;
    Some(phrases::split_sentence(state.position.variant, passed))
}

/// The event `view`.
#[derive(Serialize)]
struct View<'a> {
    r#type: &'static str,
    event: &'static str,
    name: &'a str,
    guest: bool,
    kept: bool,
    online: usize,
    stage: PageStage,
    player: &'a str,
    best: u64,
    daily: Option<DailyFacts>,
    race: Option<Race<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<State>,
}

#[derive(Serialize)]
struct Race<'a> {
    status: &'static str,
    /// Until that status ends, if it does by the clock.
    ms: Option<i64>,
    goal: u32,
    /// The game, the goal and the time, in words.
    course: String,
    host: Option<&'a str>,
    round: Option<u32>,
    standings: Vec<Standing<'a>>,
    /// The nearest in score, in the order in which they joined.
    rivals: Vec<Rival<'a>>,
}

#[derive(Serialize)]
struct Rival<'a> {
    name: &'a str,
    ghost: bool,
    board: Vec<i64>,
}

impl<'a> Race<'a> {
    fn new(race: &'a RaceState, now: Instant) -> Self {
        let series = race.series.as_ref();
        let nearest = race
            .rivals
            .iter()
            .filter(|rival| rival.nearness < MOST_RIVALS);
        let rivals = nearest.map(|rival| Rival {
            name: rival.standing.handle.name.as_str(),
            ghost: rival.standing.ghost,
            board: board_of(&rival.position),
        });
        Self {
            status: race.status.word(),
            ms: race
                .until
                .map(|until| clock::millis(until.saturating_duration_since(now))),
            goal: race.course.goal,
            course: phrases::course_words(race.course),
            host: series.map(|series| series.host.name.as_str()),
            round: series.map(|series| series.rounds),
            standings: race.standings.iter().map(Standing::new).collect(),
            rivals: rivals.collect(),
        }
    }
}

/// `state` is the game on show, if the page may not have it.
pub fn write_overview(
    overview: &Overview,
    state: Option<&GameState>,
    now: Instant,
    out: &mut Lines,
) {
    let state = state.map(|state| {
        let mut message = State::new(state, Moves::default());
        message.add_page_fields(state, None);
        message
    });
    let view = View {
        r#type: "event",
        event: "view",
        name: overview.me.name.as_str(),
        guest: overview.me.guest,
        kept: overview.is_kept,
        online: overview.online,
        stage: overview.stage,
        player: overview.player.name.as_str(),
        best: overview.best,
        daily: overview.daily,
        race: overview.race.as_deref().map(|race| Race::new(race, now)),
        state,
    };
    send(&view, out);
}

/// Says why a page is not let in. It tries again by itself only if the cause may pass.
pub fn write_refusal(refusal: &Refusal, out: &mut Lines) {
    let cause = if refusal.cause == Cause::NotAllowed {
        "banned"
    } else {
        "unavailable"
    };
    send(
        &Message::Event(&Event::Bye {
            reason: &refusal.message,
            cause,
            code: None,
        }),
        out,
    );
}
