//! The messages of the protocol, and how replies and events become them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::objects::{
    Game, Key, Mistake, Online, Player, Risks, Row, Split, Standing, State, Stats,
};
use crate::clock;
use crate::game::RULES_VERSION;
use crate::model::{
    self, Cause, Channel, GameState, Listing, Period, RaceState, Top, daily_number,
};
use crate::ui::words::{self, Words};
use crate::ui::{Hello, Moves, Reply, review_words};

/// The version of the protocol, which every `hello` names.
const PROTOCOL: u32 = 1;

/// One line that the server sends. Its `type` field names the variant, and `docs/protocol.md`
/// describes the others.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Message<'a> {
    Hello {
        protocol: u32,
        name: &'a str,
        guest: bool,
        code: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        left_behind: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        message: Option<String>,
    },
    Link {
        code: &'a str,
        path: &'a str,
        /// Null if it is not known where the web door is.
        url: Option<&'a str>,
    },
    Sshkeys {
        keys: Vec<Key>,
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
        /// The number of a daily board.
        #[serde(skip_serializing_if = "Option::is_none")]
        daily: Option<u32>,
    },
    Help {
        text: String,
    },
    Settings(BTreeMap<&'a str, &'a str>),
    Hint {
        r#move: Option<char>,
        risks: Option<Risks>,
    },
    Games {
        name: &'a str,
        page: usize,
        pages: usize,
        games: Vec<Game>,
    },
    Review {
        id: String,
        accuracy: f64,
        /// The first move that was reviewed, and how many the game has.
        from: u32,
        moves: u32,
        mistakes: Vec<Mistake>,
        #[serde(skip_serializing_if = "Option::is_none")]
        message: Option<String>,
    },
    Share {
        text: String,
        path: &'a str,
        url: Option<&'a str>,
    },
    Standings {
        status: &'static str,
        game: &'static str,
        size: usize,
        goal: u32,
        /// These two are null unless the race is hosted.
        host: Option<&'a str>,
        round: Option<u32>,
        standings: Vec<Standing<'a>>,
    },
    Ok {
        message: String,
    },
    Stats {
        #[serde(flatten)]
        player: Player<'a>,
        streak: u32,
        games: Vec<Stats>,
    },
    /// Its last field, `moves`, is written apart.
    Replay {
        id: String,
        name: &'a str,
        game: &'static str,
        size: usize,
        rules: u32,
        seed: String,
        score: u64,
        splits: Vec<Split>,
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

impl<'a> Message<'a> {
    fn top(top: &'a Top) -> Self {
        let variant = top.table.listing.variant();
        let period = match top.table.listing {
            Listing::Scores(_, Period::Today) => "today",
            Listing::Scores(_, Period::Week) => "week",
            Listing::Scores(_, Period::All) => "all",
            Listing::Daily(..) => "daily",
            Listing::Ratings => "ratings",
        };
        Self::Top {
            game: variant.name(),
            size: variant.size(),
            period,
            bots: top.table.league.is_bots(),
            rows: top.first.iter().map(Row::new).collect(),
            you: top.you.as_ref().map(Row::new),
            near: top.near.iter().map(Row::new).collect(),
            daily: top.daily_day().map(daily_number),
        }
    }

    fn standings(race: &'a RaceState) -> Self {
        let series = race.series.as_ref();
        Self::Standings {
            status: race.status.word(),
            game: race.course.variant.name(),
            size: race.course.variant.size(),
            goal: race.course.goal,
            host: series.map(|series| series.host.name.as_str()),
            round: series.map(|series| series.rounds),
            standings: race.standings.iter().map(Standing::new).collect(),
        }
    }

    /// A state as an event carries it: a whole message, as if it answered the game's last move.
    fn nested_state(state: &GameState) -> Box<Self> {
        let moves = match state.position.last {
            Some(last) => Moves {
                count: 1,
                gained: last.gained,
            },
            None => Moves::default(),
        };
        Box::new(Self::State(State::new(state, moves)))
    }
}

impl<'a> From<&'a Reply> for Message<'a> {
    fn from(reply: &'a Reply) -> Self {
        match reply {
            Reply::State { state, moves, .. } => {
                Self::State(State::new(state, moves.unwrap_or_default()))
            }
            Reply::Step(step) => Self::State(State::new(&step.state, Moves::default())),
            Reply::Top(page) => Self::top(&page.top),
            Reply::Menu(_) | Reply::Messages(_) | Reply::Page(_) => {
                let rows = match words::reply(reply) {
                    Some(Words::Page(page)) => page.plain_rows(usize::MAX),
                    _ => Vec::new(),
                };
                Self::Help {
                    text: rows.join("\n"),
                }
            }
            Reply::Hello(hello) => Self::Hello {
                protocol: PROTOCOL,
                name: hello.handle.name.as_str(),
                guest: hello.handle.guest,
                code: hello.code.as_deref(),
                left_behind: hello.left_behind.as_deref(),
                message: hello_message(hello),
            },
            Reply::Link { code, address } => Self::Link {
                code,
                path: &address.path,
                url: address.url.as_deref(),
            },
            Reply::Keys(list) => Self::Sshkeys {
                keys: list
                    .keys
                    .iter()
                    .map(|&key| Key::new(key, list.in_use))
                    .collect(),
                left_behind: list.left_behind.as_deref(),
                message: list.note.as_deref(),
            },
            Reply::Settings(settings) => {
                Self::Settings(settings.iter().map(|row| (row.key, row.value)).collect())
            }
            Reply::Hint { direction, risks } => Self::Hint {
                r#move: direction.map(|direction| direction.letter()),
                risks: risks.as_ref().map(Risks::new),
            },
            Reply::Games(list) => Self::Games {
                name: list.player.name.as_str(),
                page: list.page,
                pages: list.pages,
                games: list.games.iter().map(Game::new).collect(),
            },
            Reply::Review(info) => Self::Review {
                id: info.id.0.to_string(),
                accuracy: info.review.accuracy,
                from: info.review.from,
                moves: info.review.length,
                mistakes: info.review.mistakes.iter().map(Mistake::new).collect(),
                message: review_words::shortfall(&info.review),
            },
            Reply::Share(share) => Self::Share {
                path: &share.address.path,
                text: share.lines().join("\n"),
                url: share.address.url.as_deref(),
            },
            Reply::Standings(race) => Self::standings(race),
            Reply::Done(message) | Reply::Question(message) => Self::Ok {
                message: message.to_string(),
            },
            Reply::Posted(event) => Self::Ok {
                message: words::bare_event(event),
            },
            Reply::Stats(dossier, games) => Self::Stats {
                player: Player::new(dossier),
                streak: dossier.streak,
                games: games.iter().map(Stats::new).collect(),
            },
            Reply::Replay(replay) => Self::Replay {
                id: replay.id.0.to_string(),
                name: replay.player.name.as_str(),
                game: replay.end.variant.name(),
                size: replay.end.variant.size(),
                rules: RULES_VERSION,
                seed: replay.seed.to_string(),

                score: replay.end.score,
                splits: replay.splits.iter().map(Split::new).collect(),
            },
            Reply::Who(who) => Self::Who {
                players: who.players.iter().map(Online::new).collect(),
                page: who.page,
                pages: who.pages,
                online: who.online,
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

fn hello_message(hello: &Hello) -> Option<String> {
    let advice = hello.advice.iter().map(String::as_str);
    let sentences: Vec<&str> = hello.note.into_iter().chain(advice).collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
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
        state: Box<Message<'a>>,
    },
    RaceStart {
        players: Vec<&'a str>,
        goal: u32,
        seconds: u32,
        state: Box<Message<'a>>,
    },
    Race {
        seconds: u32,
        standings: Vec<Standing<'a>>,
    },
    RaceEnd {
        standings: Vec<Standing<'a>>,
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
        reason: &'a str,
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
                state: Message::nested_state(state),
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
                state: Message::nested_state(state),
            },
            Source::RaceEnd { standings, rated } => Self::RaceEnd {
                standings: standings.iter().map(Standing::new).collect(),
                rated: *rated,
            },
            Source::Announce(text) => Self::Announce {
                text: text.as_str(),
            },
            Source::RaceClock {
                seconds, standings, ..
            } => Self::Race {
                seconds: *seconds,
                standings: standings.iter().map(Standing::new).collect(),
            },
            Source::Feed(_) | Source::LobbyOpened { .. } => Self::Feed {
                text: words::bare_event(event),
            },
            Source::Sent { .. }
            | Source::ResumeCode(_)
            | Source::Welcome(_)
            | Source::Idle(_)
            | Source::Notice(_) => Self::Notice {
                text: words::bare_event(event),
            },
        }
    }
}
