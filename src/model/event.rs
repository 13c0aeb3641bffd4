//! What a player is told without asking.

use std::borrow::Cow;
use std::sync::Arc;

use super::{GameState, Handle, Lobby, RaceSettings, SanctionLength, Standing, Text};

/// Something that reaches a player between the replies to their own commands.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Chat {
        channel: Channel,
        from: Handle,
        text: Text,
    },
    /// What the player has said themselves, as it is shown among the answers to it.
    Sent {
        channel: Channel,
        listener: Option<Handle>,
        text: Text,
    },
    Invite {
        from: Handle,
    },
    /// The latest state of the game that the player watches.
    Watch {
        player: Handle,
        state: Box<GameState>,
    },
    RaceStart {
        players: Vec<Handle>,
        goal: u32,
        seconds: u32,
        state: Box<GameState>,
    },
    /// How a running race stands, once a second.
    RaceClock {
        seconds: u32,
        standings: Vec<Standing>,
        /// Only a few are, since words take time to read out.
        is_worth_saying: bool,
    },
    /// Someone has opened a race that anyone may enter.
    LobbyOpened {
        opener: Handle,
        lobby: Lobby,
        settings: RaceSettings,
    },
    RaceEnd {
        standings: Vec<Standing>,
        rated: bool,
    },
    /// From the operator.
    Announce(Text),
    /// Someone's win or record.
    Feed(String),
    /// Shown to a person unasked, since a dropped link has no goodbye.
    ResumeCode(String),
    /// The operator's message of the day.
    Welcome(Text),
    /// The player will be disconnected in so many seconds, unless they press a key.
    Idle(u64),
    /// From the server to this player. It is about what they are doing at the time.
    Notice(Cow<'static, str>),
}

impl Event {
    pub fn notice(text: impl Into<Cow<'static, str>>) -> Self {
        Self::Notice(text.into())
    }
}

/// An event, and when it happened.
#[derive(Clone, Debug, PartialEq)]
pub struct Dated {
    pub event: Arc<Event>,
    /// Milliseconds since 1970.
    pub at: i64,
}

/// Whom a message is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// Everyone.
    Shout,
    /// One player.
    Tell,
    /// A race, or a game's player and watchers.
    Say,
}

/// Why the server ends a connection unasked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DisconnectReason {
    Shutdown,
    TakenOver,
    Idle,
    Kicked,
    Banned(SanctionLength),
    Flood,
    /// The key by which the connection looks on is no longer its player's.
    KeyRemoved,
}

impl DisconnectReason {
    /// As in JSON.
    pub fn word(self) -> &'static str {
        match self {
            Self::Shutdown => "shutdown",
            Self::TakenOver => "taken_over",
            Self::Idle => "idle",
            Self::Kicked => "kicked",
            Self::Banned(_) => "banned",
            Self::Flood => "too_long",
            Self::KeyRemoved => "key_removed",
        }
    }

    pub fn reason(self) -> Cow<'static, str> {
        Cow::Borrowed(match self {
            Self::Shutdown => "The server is shutting down.",
            Self::TakenOver => "Another connection has taken over your games.",
            Self::Idle => "You were idle for longer than idle_minutes allows.",
            Self::KeyRemoved => "Your key no longer opens this player.",
            Self::Kicked => "You were kicked by the operator.",
            Self::Banned(term) => return format!("You are banned {term}.").into(),
            Self::Flood => "The input is too long: 256 KiB without the end of a line or sequence.",
        })
    }
}
