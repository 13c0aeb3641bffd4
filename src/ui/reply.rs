//! What a command answers, in a form that every display can show.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Menu, Page, Share};
use crate::clock::Day;
use crate::game::{Direction, Position};
use crate::model::{
    Address, Dated, Dossier, Event, Fingerprint, GameId, GameState, GameStats, GameSummary, Handle,
    Presence, RaceState, Refusal, Review, Risks, Split, Top, Verdict,
};

/// The answer to one command, or to one line of moves. It holds facts, and each display puts them
/// in its own form.
pub enum Reply {
    /// The game as it now stands.
    State {
        state: GameState,
        /// What a line of moves did, if this answers one.
        moves: Option<Moves>,
        /// For a person: what happened that the board does not show.
        note: Option<Cow<'static, str>>,
    },
    /// A table of the leaderboard.
    Top(Box<TopPage>),
    /// Where a replay now stands.
    Step(Box<ReplayStep>),
    Menu(Menu),
    /// The latest messages, oldest first.
    Messages(Vec<Dated>),
    /// Any text that is already a page, such as help or the rules.
    Page(Page),
    Hello(Box<Hello>),
    /// A code that `/resume` takes once.
    Link {
        code: String,
        /// The page that takes it.
        address: Address,
    },
    Keys(Box<KeyList>),
    Settings(Vec<SettingRow>),
    Hint {
        /// The solver's move, or `None` if no move changes the board.
        direction: Option<Direction>,
        /// `None` if the position has too many futures to search.
        risks: Option<Risks>,
    },
    /// The command worked, and this sentence says what it did.
    Done(Cow<'static, str>),
    /// Confirms what the player said or joined. The screen puts it in the feed, among the answers
    /// to it.
    Posted(Arc<Event>),
    /// Asks for a confirmation, a name or a password. Only a person is asked.
    Question(Cow<'static, str>),
    /// A player, and their finished games of each variant.
    Stats(Box<Dossier>, Vec<GameStats>),
    Replay(Box<ReplayInfo>),
    Games(Box<GamesPage>),
    Review(Box<ReviewInfo>),
    Share(Box<Share>),
    Standings(Box<RaceState>),
    Who(Box<WhoPage>),
    Whois(Box<Dossier>),
    /// The player has quit. `code` is a guest's resume code.
    Bye {
        code: Option<String>,
    },
    Error(Refusal),
}

impl Reply {
    /// A game as it stands, with nothing to add.
    pub fn board(state: GameState) -> Self {
        Self::State {
            state,
            moves: None,
            note: None,
        }
    }

    pub fn done(text: impl Into<Cow<'static, str>>) -> Self {
        Self::Done(text.into())
    }
}

impl From<Hello> for Reply {
    fn from(hello: Hello) -> Self {
        Self::Hello(Box::new(hello))
    }
}

/// A table of the leaderboard.
#[derive(Clone, Debug, PartialEq)]
pub struct TopPage {
    pub top: Top,
    /// What can be done with the games of its rows. Only a person is told.
    pub links: Vec<(GameId, GameLink)>,
}

/// How a game on a table can be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameLink {
    Replay,
    /// Its player is at it now.
    Watch,
    /// It is put aside, or its seed is still secret.
    Closed,
}

impl TopPage {
    pub fn link(&self, game: GameId) -> Option<GameLink> {
        let found = self.links.iter().find(|&&(id, _)| id == game);
        found.map(|&(_, link)| link)
    }
}

impl From<Top> for Reply {
    fn from(top: Top) -> Self {
        Self::Top(Box::new(TopPage {
            top,
            links: Vec::new(),
        }))
    }
}

/// One page of the players who are online.
#[derive(Clone, Debug, PartialEq)]
pub struct WhoPage {
    pub players: Vec<Presence>,
    /// From 1.
    pub page: usize,
    pub pages: usize,
    /// How many are online, on all pages together.
    pub online: usize,
}

/// One position of a replay.
pub struct ReplayStep {
    pub state: GameState,
    /// The position one move earlier, unless this is the first.
    pub before: Option<Position>,
    /// How many moves the whole game has.
    pub length: u32,
    /// In a review, what it says of the move that comes next.
    pub verdict: Option<Verdict>,
}

/// One of a player's settings.
#[derive(Clone, Debug, PartialEq)]
pub struct SettingRow {
    pub key: &'static str,
    pub value: &'static str,
    /// A few words on what it decides.
    pub summary: &'static str,
    /// All the values that it can have.
    pub choices: &'static [&'static str],
}

/// What one line of moves did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moves {
    /// How many of them changed the board.
    pub count: u32,
    /// The points that they made together.
    pub gained: u64,
}

impl Moves {
    /// Counts a move that changed the board.
    pub fn add(&mut self, gained: u64) {
        self.count += 1;
        self.gained = self.gained.saturating_add(gained);
    }
}

/// Who the connection now plays as.
pub struct Hello {
    pub handle: Handle,
    /// A guest's resume code. One who came by an SSH key has none.
    pub code: Option<String>,
    /// The resume code of the guest that this connection was until now, if that guest has games.
    pub left_behind: Option<String>,
    /// A further sentence for the player.
    pub note: Option<&'static str>,
    /// Yet more, each on a line of its own.
    pub advice: Vec<String>,
}

/// A player's SSH keys.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyList {
    /// Oldest first. They are numbered from 1.
    pub keys: Vec<Fingerprint>,
    /// The key that this connection has proved, which need not be among them.
    pub in_use: Option<Fingerprint>,
    /// What has just changed, if anything.
    pub note: Option<String>,
    /// The fresh resume code of a guest whose last way in that change has taken.
    pub left_behind: Option<String>,
}

/// A finished game, but for its moves.
#[derive(Clone)]
pub struct ReplayInfo {
    pub id: GameId,
    pub player: Handle,
    pub seed: u64,
    /// Where its replay opens.
    pub shown: Position,
    pub end: Position,
    pub splits: Vec<Split>,
}

/// One page of a player's finished games, newest first.
#[derive(Clone, Debug, PartialEq)]
pub struct GamesPage {
    pub player: Handle,
    pub games: Arc<[GameSummary]>,
    /// From 1.
    pub page: usize,
    pub pages: usize,
    pub today: Day,
    /// The index of the game that Enter opens, where keys pick one.
    pub picked: Option<usize>,
}

/// A finished game, and its review.
#[derive(Clone, Debug, PartialEq)]
pub struct ReviewInfo {
    pub id: GameId,
    pub player: Handle,
    pub end: Position,
    pub review: Arc<Review>,
}
