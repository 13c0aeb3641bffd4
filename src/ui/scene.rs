//! What a player is shown of what they are doing. The screen and the web page both draw from this.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Instant;

use super::Action;
use super::document::Document;
use super::puzzle_verdict::PuzzleVerdict;
use crate::game::Tile;
use crate::model::{GameState, Handle, Mode, PlayerId, RaceState, Review, Verdict, daily_number};

/// One activity at one moment. Equal scenes look the same.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// The activity's name, which a WebSocket is sent as `stage`.
    pub kind: &'static str,
    /// The game on the board.
    pub state: GameState,
    /// Whose game that is.
    pub player: Handle,
    pub move_keys: MoveKeys,
    /// The labels beside the game's name.
    pub labels: Vec<Label>,
    /// The available actions, the most useful first.
    pub actions: Cow<'static, [Action]>,
    /// A sentence or two about the board, which stay in view until the scene changes.
    pub caption: Option<Cow<'static, str>>,
    /// A card that covers the board while the game waits, or once it has ended.
    pub card: Option<Box<CardContent>>,
    pub best: Best,
    /// The progress bar's value and total, if it does not show the progress
    /// towards the winning tile.
    pub progress: Option<(u32, u32)>,
    pub race: Option<Box<RaceScene>>,
    pub review: Option<Box<ReviewScene>>,
    /// What is shown in place of the board of a puzzle that has been answered.
    pub verdict: Option<Arc<PuzzleVerdict>>,
    /// When the scene will next change by itself, as a countdown does.
    pub changes_at: Option<Instant>,
}

/// What the four move keys do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKeys {
    Play,
    /// They step through a finished game.
    Step,
    Nothing,
}

/// Where the score beside `BEST` comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Best {
    /// From this player's row on the leaderboard. The rows around theirs are shown too.
    OnLeaderboard(PlayerId),
    Score(u64),
}

/// A word or two in the title.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// A terminal shows this in capitals.
    pub text: String,
    /// Text that follows `text` unchanged, such as a name.
    pub detail: String,
    /// Whether the label names the game's mode, which is highlighted.
    pub is_mode: bool,
    /// A terminal with fewer columns than this leaves it out.
    pub least_columns: usize,
}

/// A short document on top of the board. The scene's actions are shown on it.
#[derive(Clone, Debug, PartialEq)]
pub struct CardContent {
    pub mood: Mood,
    pub document: Document,
}

/// The colour of a card's title. A web page celebrates a good one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mood {
    Good,
    Bad,
    Neutral,
}

/// A review, at the move that follows the position on the board.
#[derive(Clone, Debug)]
pub struct ReviewScene {
    pub review: Arc<Review>,
    pub verdict: Option<Verdict>,
}

/// A race, as one racer sees it.
#[derive(Clone, Debug, PartialEq)]
pub struct RaceScene {
    pub state: RaceState,
    /// Whose board is the main one.
    pub racer: Handle,
    /// The seconds until the race's status changes, if it changes by the clock.
    pub seconds_left: Option<u32>,
}

/// What is shown around every scene, whatever the activity.
#[derive(Clone, Debug, PartialEq)]
pub struct Surroundings {
    pub id: PlayerId,
    pub me: Handle,
    /// Whether the store keeps this player, as it does from their first move.
    pub is_stored: bool,
    pub online: u32,
    /// Whether `/talk` goes to a race or a watched game, and not to everyone.
    pub is_racing_or_watching: bool,
    /// False while the store cannot be written.
    pub is_saving: bool,
    /// The player's days in a row with a move in a daily.
    pub streak: u32,
    /// How many are watching the game on the board.
    pub watchers: u32,
    /// The best score to show, before the game on the board is counted.
    pub best: u64,
    /// Whether that game's score counts towards the best.
    pub counts: bool,
    /// The rows of the leaderboard beside the board, best first, in the scenes that have them.
    pub ranks: Option<Arc<[Rank]>>,
    /// Whether the player's own row can show the current score. That is so
    /// while the score changes no rank.
    pub own_rank_is_live: bool,
}

/// One row of the leaderboard beside the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rank {
    pub rank: u32,
    pub handle: Handle,
    pub score: u64,
    /// The largest tile of that game.
    pub tile: Tile,
    /// Whether this row belongs to the player of the game on the board.
    pub own: bool,
}

impl Scene {
    /// The `kind` of the player's own game.
    pub const OWN_GAME: &str = "own";

    /// A board that takes moves, with nothing on it or around it.
    pub fn new(kind: &'static str, state: GameState, player: Handle) -> Self {
        Self {
            kind,
            state,
            player,
            move_keys: MoveKeys::Play,
            labels: Vec::new(),
            actions: Cow::Borrowed(&[]),
            caption: None,
            card: None,
            best: Best::Score(0),
            progress: None,
            race: None,
            review: None,
            verdict: None,
            changes_at: None,
        }
    }

    /// Lays a card on the board, which then takes no moves.
    pub fn show_card(&mut self, mood: Mood, document: Document) -> &mut Document {
        self.move_keys = MoveKeys::Nothing;
        &mut self
            .card
            .insert(Box::new(CardContent { mood, document }))
            .document
    }
}

impl Label {
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            detail: String::new(),
            is_mode: false,
            least_columns: 0,
        }
    }

    pub fn mode(text: impl Into<String>) -> Self {
        Self {
            is_mode: true,
            ..Self::new(text)
        }
    }

    /// An ordinary ranked game has none.
    pub fn of_mode(mode: Mode) -> Option<Self> {
        match mode {
            Mode::Solo => None,
            Mode::Practice => Some(Self::mode("Practice")),
            Mode::Race => Some(Self::mode("Race")),
            Mode::Puzzle => Some(Self::mode("Puzzle")),
            Mode::Contest { .. } => Some(Self::mode("Contest")),
            Mode::Daily(day) => Some(Self::mode(format!("Daily #{}", daily_number(day)))),
        }
    }

    pub fn detail(self, detail: impl ToString) -> Self {
        Self {
            detail: detail.to_string(),
            ..self
        }
    }

    /// The whole label, with `text` changed by `style`.
    pub fn words(&self, style: fn(&str) -> String) -> String {
        format!("{} {}", style(&self.text), self.detail)
            .trim()
            .into()
    }

    pub fn min_columns(self, least_columns: usize) -> Self {
        Self {
            least_columns,
            ..self
        }
    }
}

/// A review that has come further is a new value, so reviews are compared by pointer.
impl PartialEq for ReviewScene {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.review, &other.review) && self.verdict == other.verdict
    }
}
