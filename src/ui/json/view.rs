//! The `view` event: a scene as it is sent over a WebSocket.

use std::time::Instant;

use serde::Serialize;

use super::display::send;
use super::state::{State, board_of};
use crate::clock::{self, Now};
use crate::model::Address;
use crate::model::{Handle, RaceState, RaceStatus, daily_number};

use crate::ui::document::Document;
use crate::ui::document::html;
use crate::ui::reports::first_merges;
use crate::ui::reports::standings::JsonStanding;
use crate::ui::scene::Mood;
use crate::ui::scene::{MoveKeys, Surroundings};
use crate::ui::{Action, Lines, Moves, Scene};

/// A page shows the boards of this many rivals.
const MOST_RIVALS: usize = 3;

/// Sends a view. `has_new_state` means that the page may not have the current
/// game state, so it is included.
pub fn write_view(
    scene: &Scene,
    around: &Surroundings,
    has_new_state: bool,
    now: Now,
    out: &mut Lines,
) {
    let state = has_new_state.then(|| {
        let mut state = State::new(&scene.state, Moves::default());
        state.add_page_fields(&scene.state);
        state
    });
    let ranks = around.ranks.as_deref().unwrap_or_default().iter();
    let mut rule = Document::default();
    rule.list(first_merges(scene.state.position.variant));
    let view = View {
        r#type: "event",
        event: "view",
        id: around.id.0.to_string(),
        me: around.me,
        kept: around.is_stored,
        online: around.online,
        talks_to: if around.is_racing_or_watching {
            "this game"
        } else {
            "everyone"
        },
        stage: scene.kind,
        player: scene.player.name.as_str(),
        best: around.best,
        counts: around.counts,
        labels: scene
            .labels
            .iter()
            .map(|label| label.words(str::to_owned))
            .collect(),
        caption: scene.caption.as_deref(),
        takes_moves: scene.move_keys != MoveKeys::Nothing,
        actions: scene.actions.iter().map(JsonAction::new).collect(),
        card: scene.card.as_ref().map(|card| Card {
            title: &card.document.title,
            mood: card.mood,
            html: html::body(&card.document, "").into_string(),
        }),
        rule: html::body(&rule, "").into_string(),
        table: Address::path_of_table(&scene.state),
        ranks: ranks
            .map(|row| Rank {
                rank: row.rank,
                name: row.handle.name.as_str(),
                score: row.score,
                own: row.own,
            })
            .collect(),
        has_ranks: around.ranks.is_some(),
        own_rank_is_live: around.own_rank_is_live,
        daily: scene.state.mode.day().map(|day| Daily {
            number: daily_number(day),
            streak: around.streak,
            minutes_left: now.minutes_left_today(),
        }),
        race: scene
            .race
            .as_ref()
            .map(|race| Race::new(&race.state, now.instant)),
        state,
    };
    send(&view, out);
}

#[derive(Serialize)]
struct View<'a> {
    r#type: &'static str,
    event: &'static str,
    id: String,
    #[serde(flatten)]
    me: Handle,
    kept: bool,
    online: u32,
    /// Whom `/talk` reaches, in words.
    talks_to: &'static str,
    stage: &'static str,
    player: &'a str,
    best: u64,
    counts: bool,
    labels: Vec<String>,
    caption: Option<&'a str>,
    takes_moves: bool,
    actions: Vec<JsonAction<'a>>,
    card: Option<Card<'a>>,
    /// The game's rule in pictures, as HTML.
    rule: String,
    /// The path of the table that the game is on.
    table: String,
    ranks: Vec<Rank<'a>>,
    has_ranks: bool,
    own_rank_is_live: bool,
    daily: Option<Daily>,
    race: Option<Race<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<State>,
}

#[derive(Serialize)]
pub struct JsonAction<'a> {
    label: &'a str,
    /// The line to send.
    command: String,
    /// As a browser names the key.
    key: Option<String>,
    path: Option<&'a str>,
}

impl<'a> JsonAction<'a> {
    pub fn new(action: &'a Action) -> Self {
        Self {
            label: &action.label,
            command: format!("/{}", action.command),
            key: action.key_name(),
            path: action.path.as_deref(),
        }
    }
}

#[derive(Serialize)]
struct Card<'a> {
    title: &'a str,
    mood: Mood,
    html: String,
}

#[derive(Serialize)]
struct Rank<'a> {
    rank: u32,
    name: &'a str,
    score: u64,
    own: bool,
}

#[derive(Serialize)]
struct Daily {
    number: u32,
    streak: u32,
    /// Until the next daily board opens.
    minutes_left: u16,
}

#[derive(Serialize)]
struct Race<'a> {
    status: RaceStatus,
    /// The milliseconds until that status ends, if it ends by the clock.
    ms: Option<i64>,
    goal: u32,
    /// The game's name.
    title: String,
    host: Option<&'a str>,
    round: Option<u32>,
    standings: Vec<JsonStanding<'a>>,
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
            status: race.status,
            ms: race
                .until
                .map(|until| clock::millis(until.saturating_duration_since(now))),
            goal: race.settings.goal,
            title: race.settings.variant.to_string(),
            host: series.map(|series| series.host.name.as_str()),
            round: series.map(|series| series.rounds),
            standings: race.standings.iter().map(JsonStanding::new).collect(),
            rivals: rivals.collect(),
        }
    }
}
