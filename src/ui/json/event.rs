//! Events as JSON.

use std::borrow::Cow;

use serde::Serialize;

use super::state::State;
use crate::model::{self, Channel};
use crate::ui::event_text;
use crate::ui::reports::standings::{JsonStanding, by_points};

/// A message that was not asked for. Its `event` field names the variant.
#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event<'a> {
    Shout {
        from: &'a str,
        text: &'a str,
    },
    Tell {
        from: &'a str,
        text: &'a str,
    },
    Say {
        from: &'a str,
        text: &'a str,
    },
    Invite {
        from: &'a str,
    },
    Watch {
        name: &'a str,
        state: State,
    },
    RaceStart {
        players: Vec<&'a str>,
        goal: u32,
        seconds: u32,
        state: State,
    },
    Race {
        seconds: u32,
        standings: Vec<JsonStanding<'a>>,
    },
    RaceEnd {
        standings: Vec<JsonStanding<'a>>,
        rated: bool,
    },
    Announce {
        text: &'a str,
    },
    Feed {
        text: String,
    },
    Notice {
        text: String,
    },
    Bye {
        reason: Cow<'a, str>,
        cause: &'static str,
        code: Option<&'a str>,
    },
}

impl<'a> From<&'a model::Event> for Event<'a> {
    fn from(event: &'a model::Event) -> Self {
        use model::Event as Source;
        match event {
            Source::Chat {
                channel,
                from,
                text,
            } => {
                let from = from.name.as_str();
                let text = text.as_str();
                match channel {
                    Channel::Shout => Self::Shout { from, text },
                    Channel::Tell => Self::Tell { from, text },
                    Channel::Say => Self::Say { from, text },
                }
            }
            Source::Invite { from } => Self::Invite {
                from: from.name.as_str(),
            },
            Source::Watch { player, state } => Self::Watch {
                name: player.name.as_str(),
                state: State::after_last_move(state),
            },
            &Source::RaceStart {
                ref players,
                goal,
                seconds,
                ref state,
            } => Self::RaceStart {
                players: players.iter().map(|player| player.name.as_str()).collect(),
                goal,
                seconds,
                state: State::after_last_move(state),
            },
            Source::RaceEnd { standings, rated } => Self::RaceEnd {
                standings: by_points(standings).map(JsonStanding::new).collect(),
                rated: *rated,
            },
            Source::Announce(text) => Self::Announce {
                text: text.as_str(),
            },
            Source::RaceClock {
                seconds, standings, ..
            } => Self::Race {
                seconds: *seconds,
                standings: standings.iter().map(JsonStanding::new).collect(),
            },
            Source::Bye { reason, code } => Self::Bye {
                reason: reason.reason(),
                cause: reason.word(),
                code: code.as_deref(),
            },
            Source::Feed(_) | Source::LobbyOpened { .. } => Self::Feed {
                text: event_text::sentence(event),
            },
            Source::Sent { .. }
            | Source::ResumeCode(_)
            | Source::Welcome(_)
            | Source::Idle(_)
            | Source::Notice(_) => Self::Notice {
                text: event_text::sentence(event),
            },
        }
    }
}
