//! What a command answers, in a form that every display can show.

use std::borrow::Cow;

use super::Page;
use crate::game::{Direction, Position};
use crate::model::{Dossier, GameId, GameState, GameStats, Handle, Presence, Refusal, Top};

pub enum Reply {
    State {
        state: GameState,
        /// What a line of moves did, if this answers one.
        moves: Option<Moves>,
        /// For a person: what happened that the board does not show.
        note: Option<Cow<'static, str>>,
    },
    Top(Box<Top>),
    Help(Page),
    Hello(Box<Hello>),
    /// Each setting's name and value, and all its possible values.
    Settings(Vec<(&'static str, &'static str, &'static [&'static str])>),
    Hint(Option<Direction>),
    Done(Cow<'static, str>),
    /// What the player said or joined, which stands in the feed among what follows from it.
    Said(String),
    /// For a person only: a confirmation, a name or a password.
    Question(Cow<'static, str>),
    Stats(Box<Dossier>, Vec<GameStats>),
    Replay(Box<ReplayInfo>),
    Who {
        players: Vec<Presence>,
        page: usize,
        pages: usize,
        online: usize,
    },
    Whois(Box<Dossier>),
    Bye {
        code: Option<String>,
    },
    Error(Refusal),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Moves {
    pub count: u32,
    pub gained: u64,
}

pub struct Hello {
    pub handle: Handle,
    /// A guest's resume code.
    pub code: Option<String>,
    /// The code of a guest with games whom this connection has just stopped being.
    pub left_behind: Option<String>,
    pub note: Option<&'static str>,
}

pub struct ReplayInfo {
    pub id: GameId,
    pub player: Handle,
    pub seed: u64,
    pub letters: String,
    pub opening: Position,
    pub end: Position,
}
