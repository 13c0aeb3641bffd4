//! `/json`: one object a line. These types are the protocol: fields may be added, and none removed or changed.

mod objects;

use serde::Serialize;

use super::{LineDisplay, Lines, Moves, Reply};
use crate::clock;
use crate::game::RULES_VERSION;
use crate::model::{self, Cause, Channel, GameState, Listing, Period};
use objects::{Online, Player, Row, Standing, State, Stats};

const PROTOCOL: u32 = 1;

pub struct Json;

impl LineDisplay for Json {
    fn is_protocol(&self) -> bool {
        true
    }

    fn reply(&self, reply: &Reply, out: &mut Lines) {
        send(&Message::from(reply), out);
    }

    fn event(&self, event: &model::Event, out: &mut Lines) {
        send(&Message::Event(event.into()), out);
    }

    fn dismissed(&self, reason: &str, code: Option<&str>, out: &mut Lines) {
        send(&Message::Event(Event::Bye { reason, code }), out);
    }
}

fn send(message: &Message, out: &mut Lines) {
    // Neither these types nor a vector can make it fail.
    let _ = serde_json::to_writer(&mut *out.bytes, message);
    out.line("");
}

/// A reply as a bot gets it, for the operator's `--json`.
pub fn value(reply: &Reply) -> serde_json::Value {
    serde_json::json!(Message::from(reply))
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Message<'a> {
    Hello {
        protocol: u32,
        name: &'a str,
        guest: bool,
        code: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        left_behind: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        message: Option<&'a str>,
    },
    State(State),
    Top {
        game: &'static str,
        size: usize,
        period: &'static str,
        bots: bool,
        rows: Vec<Row<'a>>,
        you: Option<Row<'a>>,
        near: Vec<Row<'a>>,
    },
    Help {
        text: String,
    },
    Settings(std::collections::BTreeMap<&'a str, &'a str>),
    Hint {
        r#move: Option<char>,
    },
    Ok {
        message: &'a str,
    },
    Stats {
        #[serde(flatten)]
        player: Player<'a>,
        games: Vec<Stats>,
    },
    Replay {
        id: String,
        name: &'a str,
        game: &'static str,
        size: usize,
        rules: u32,
        seed: String,
        moves: &'a str,
        score: u64,
    },
    Who {
        players: Vec<Online<'a>>,
        page: usize,
        pages: usize,
        online: usize,
    },
    Whois {
        #[serde(flatten)]
        player: Player<'a>,
        online: bool,
        seen: String,
        playing: Option<Online<'a>>,
    },
    Bye {
        code: Option<&'a str>,
    },
    Error {
        code: &'static str,
        message: &'a str,
    },
    Event(Event<'a>),
}

impl<'a> From<&'a Reply> for Message<'a> {
    fn from(reply: &'a Reply) -> Self {
        match reply {
            Reply::State { state, moves, .. } => {
                Self::State(State::new(state, moves.unwrap_or_default()))
            }
            Reply::Top(top) => {
                let (variant, period) = match top.table.listing {
                    Listing::Scores(variant, Period::Today) => (variant, "today"),
                    Listing::Scores(variant, Period::Week) => (variant, "week"),
                    Listing::Scores(variant, Period::All) => (variant, "all"),
                    Listing::Daily => (Default::default(), "daily"),
                    Listing::Ratings => (Default::default(), "ratings"),
                };
                let row = Row::new;
                let (rows, near) = (
                    top.first.iter().map(row).collect(),
                    top.near.iter().map(row).collect(),
                );
                let (game, size, bots) =
                    (variant.name(), variant.size(), top.table.league.is_bots());
                Self::Top {
                    game,
                    size,
                    period,
                    bots,
                    rows,
                    you: top.you.as_ref().map(row),
                    near,
                }
            }
            Reply::Help(page) => Self::Help {
                text: page
                    .lines
                    .iter()
                    .map(|line| &*line.text)
                    .collect::<Vec<_>>()
                    .join("\n"),
            },
            Reply::Hello(hello) => Self::Hello {
                protocol: PROTOCOL,
                name: hello.handle.name.as_str(),
                guest: hello.handle.guest,
                code: hello.code.as_deref(),
                left_behind: hello.left_behind.as_deref(),
                message: hello.note,
            },
            Reply::Settings(settings) => Self::Settings(
                settings
                    .iter()
                    .map(|&(key, value, _)| (key, value))
                    .collect(),
            ),
            Reply::Hint(direction) => Self::Hint {
                r#move: direction.map(|direction| direction.letter()),
            },
            Reply::Done(message) | Reply::Question(message) => Self::Ok { message },
            Reply::Said(message) => Self::Ok { message },
            Reply::Stats(dossier, games) => Self::Stats {
                player: Player::new(dossier),
                games: games.iter().map(Stats::new).collect(),
            },
            Reply::Replay(replay) => Self::Replay {
                id: replay.id.0.to_string(),
                name: replay.player.name.as_str(),
                game: replay.end.variant.name(),
                size: replay.end.variant.size(),
                rules: RULES_VERSION,
                seed: replay.seed.to_string(),
                moves: &replay.letters,
                score: replay.end.score,
            },
            &Reply::Who {
                ref players,
                page,
                pages,
                online,
            } => Self::Who {
                players: players.iter().map(Online::new).collect(),
                page,
                pages,
                online,
            },
            Reply::Whois(dossier) => Self::Whois {
                player: Player::new(dossier),
                online: dossier.presence.is_some(),
                seen: clock::utc(dossier.seen_at),
                playing: dossier.presence.as_ref().map(Online::new),
            },
            Reply::Bye { code } => Self::Bye {
                code: code.as_deref(),
            },
            Reply::Error(refusal) => Self::Error {
                code: error_code(refusal.cause),
                message: &refusal.message,
            },
        }
    }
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

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Event<'a> {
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
        state: Box<Message<'a>>,
    },
    RaceStart {
        players: Vec<&'a str>,
        goal: u32,
        seconds: u32,
        state: Box<Message<'a>>,
    },
    RaceEnd {
        standings: Vec<Standing<'a>>,
        rated: bool,
    },
    Announce {
        text: &'a str,
    },
    Feed {
        text: &'a str,
    },
    Notice {
        text: &'a str,
    },
    Bye {
        reason: &'a str,
        code: Option<&'a str>,
    },
}

impl<'a> From<&'a model::Event> for Event<'a> {
    fn from(event: &'a model::Event) -> Self {
        use model::Event as Source;
        let shown = |state: &GameState| {
            let last = state.position.last.map(|last| Moves {
                count: 1,
                gained: last.gained,
            });
            Box::new(Message::State(State::new(state, last.unwrap_or_default())))
        };
        match event {
            Source::Chat {
                channel,
                from,
                text,
            } => {
                let (from, text) = (from.name.as_str(), text.as_str());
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
                state: shown(state),
            },
            &Source::RaceStart {
                ref players,
                goal,
                seconds,
                ref state,
            } => Self::RaceStart {
                players: players.iter().map(|it| it.name.as_str()).collect(),
                goal,
                seconds,
                state: shown(state),
            },
            Source::RaceEnd { standings, rated } => Self::RaceEnd {
                standings: standings.iter().map(Standing::new).collect(),
                rated: *rated,
            },
            Source::Announce(text) => Self::Announce {
                text: text.as_str(),
            },
            Source::Feed(text) => Self::Feed { text },
            Source::ResumeCode(text) => Self::Notice { text },
            Source::Notice(text) => Self::Notice { text },
        }
    }
}
