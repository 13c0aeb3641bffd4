//! `/share`: a few lines about a finished game or a puzzle, to paste to a friend.

use serde::Serialize;
use serde_json::{Value, json};

use crate::game::Variant;
use crate::game::{Board, Position};
use crate::model::{Address, GameId, Handle, Mode, daily_number};
use crate::ui::document::{Block, Document};
use crate::ui::phrases::{self, count};
use crate::ui::{Digits, Report};

const SQUARES: usize = 10;

/// How full a board is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crowding {
    Roomy,
    Tight,
    Crowded,
    Full,
}

impl Crowding {
    fn of(board: &Board) -> Self {
        // In sixteenths of the board, which on the usual one are cells.
        match (16 * board.vacant().len()).div_ceil(board.tiles().len()) {
            0 => Self::Full,
            1..=2 => Self::Crowded,
            3..=4 => Self::Tight,
            _ => Self::Roomy,
        }
    }

    fn square(self, has_emoji: bool) -> char {
        let (emoji, ascii) = match self {
            Self::Roomy => ('🟩', '.'),
            Self::Tight => ('🟨', 'o'),
            Self::Crowded => ('🟧', 'O'),
            Self::Full => ('🟥', '#'),
        };
        if has_emoji { emoji } else { ascii }
    }
}

/// A summary of a finished game.
#[derive(Clone, Debug, PartialEq)]
pub struct Share {
    pub id: GameId,
    /// Whose game it is, unless it is the sharer's own.
    pub other_player: Option<Handle>,
    pub mode: Mode,
    pub end: Position,
    pub played_ms: u32,
    /// How full the board was after each tenth of the game.
    pub crowding: [Crowding; SQUARES],
    /// The daily streak that this game reached.
    pub streak: Option<u32>,
    pub has_emoji: bool,
    /// The web page to link to.
    pub address: Address,
}

impl Share {
    /// For a game of `length` moves, given its board after any number of them.
    pub fn crowding(length: u32, mut board_after: impl FnMut(u32) -> Board) -> [Crowding; SQUARES] {
        std::array::from_fn(|index| {
            Crowding::of(&board_after(
                (length * (index as u32 + 1)).div_ceil(SQUARES as u32),
            ))
        })
    }

    fn lines(&self) -> Vec<String> {
        let Position {
            variant,
            score,
            moves,
            ..
        } = self.end;
        let mut heading = match self.mode {
            Mode::Daily(day) => format!("tilehall daily #{}, {variant}", daily_number(day)),
            _ => format!("tilehall {variant}, top tile {}", self.end.top_value()),
        };
        if let Some(player) = self.other_player {
            heading += &format!(", by {player}");
        }
        let mut result = format!(
            "{} points in {}",
            Digits::grouped(score),
            phrases::grouped_count(moves.into(), "move")
        );
        if self.played_ms >= 1000 {
            result += &format!(", {}", phrases::clock(self.played_ms.into()));
        }

        let squares: String = self
            .crowding
            .iter()
            .map(|it| it.square(self.has_emoji))
            .collect();
        let mut lines = vec![
            heading,
            result,
            if self.has_emoji {
                squares
            } else {
                format!("[{squares}]")
            },
        ];
        match (self.mode, self.streak) {
            (Mode::Daily(_), Some(days @ 2..)) => {
                lines.push(format!("{} in a row", count(days.into(), "day")))
            }
            (Mode::Daily(_), _) => {}
            _ => lines.push(format!("Race it: /race {}", self.id.0)),
        }
        lines
    }
}

impl Report for Share {
    fn document(&self) -> Document {
        let mut document = document_of(self.lines(), &self.address);
        document.tip = "The squares show how full the board was, from start to end.".into();

        document
    }

    fn json(&self) -> Value {
        json_of(&self.lines(), &self.address)
    }
}

/// A puzzle, to send to a friend.
pub struct PuzzleLink {
    pub variant: Variant,
    /// What `/puzzle` takes to open it.
    pub code: String,
    pub address: Address,
}

impl PuzzleLink {
    fn lines(&self) -> Vec<String> {
        vec![
            format!("A {} puzzle on tilehall: which move is best?", self.variant),
            format!("/puzzle {}", self.code),
        ]
    }
}

impl Report for PuzzleLink {
    fn document(&self) -> Document {
        document_of(self.lines(), &self.address)
    }

    fn json(&self) -> Value {
        json_of(&self.lines(), &self.address)
    }
}

fn document_of(lines: Vec<String>, address: &Address) -> Document {
    let mut document = Document::titled("Copy these lines, and paste them to a friend");
    document.add(Block::ToCopy {
        lines,
        address: address.clone(),
    });
    document
}

fn json_of(lines: &[String], address: &Address) -> Value {
    #[derive(Serialize)]
    #[serde(tag = "type", rename = "share")]
    struct Json<'a> {
        text: String,
        #[serde(flatten)]
        address: &'a Address,
    }
    json!(Json {
        text: lines.join("\n"),
        address
    })
}
