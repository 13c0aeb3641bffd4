//! Events: what a player is told without having asked.

use std::borrow::Cow;
use std::sync::Arc;

use super::{GameState, Handle, Lobby, RaceSettings, SanctionLength, Standing, Text};

/// Something that reaches a player between the replies to their own commands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Chat {
        channel: Channel,
        from: Handle,
        text: Text,
    },
    /// The player's own message, echoed so that it appears in the conversation.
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
        /// Whether plain text and speech announce this one. Most are skipped,
        /// because they take time to read out.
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
    /// The guest's resume code. It is shown early, because a dropped connection
    /// gets no goodbye message.
    ResumeCode(String),
    /// The operator's message of the day.
    Welcome(Text),
    /// The player will be disconnected in so many seconds, unless they press a key.
    Idle(u64),
    /// A message from the server to this player about what they are doing.
    Notice(Cow<'static, str>),
    /// The server is closing the connection. `code` is a guest's resume code.
    Bye {
        reason: DisconnectReason,
        code: Option<String>,
    },
}

impl Event {
    pub fn notice(text: impl Into<Cow<'static, str>>) -> Self {
        Self::Notice(text.into())
    }
}

/// An event, and when it happened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dated {
    pub event: Arc<Event>,
    /// Milliseconds since 1970.
    pub at: i64,
}

/// Whom a message is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    /// Everyone.
    Shout,
    /// One player.
    Tell,
    /// A race, or a game's player and watchers.
    Say,
}

/// Why the server ends a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DisconnectReason {
    Shutdown,
    TakenOver,
    Idle,
    Kicked,
    Banned(SanctionLength),
    Flood,
    /// The key that this read-only connection uses was removed from its player.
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
            Self::Idle => "You were idle for too long.",
            Self::KeyRemoved => "Your SSH key was removed from this player.",
            Self::Kicked => "You were kicked by the operator.",
            Self::Banned(length) => return format!("You are banned {length}.").into(),
            Self::Flood => "The input is too long: 256 KiB without the end of a line or sequence.",
        })
    }
}
