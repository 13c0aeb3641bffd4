//! The steps of a game, and their stored form.

use super::{Board, Direction, Tile};

/// One change to a game: a move, or an edit of the board in practice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Move(Direction),
    /// Writes one cell; `EMPTY` removes its tile.
    Put {
        cell: u8,
        tile: Tile,
    },
    /// Removes every tile.
    Clear,
    /// Replaces the board, and resets the score and the move count.
    Setup(Board),
}

/// A step read from a log.
pub(super) struct Decoded {
    pub step: Step,
    /// How many bytes of the log it took.
    pub length: usize,
}

// The first byte of each kind of edit. A move is one byte, its index in `Direction::ALL`. These
// bytes are in the store, so they never change.
const PUT: u8 = 4;
const CLEAR: u8 = 5;
const SETUP: u8 = 6;

impl Step {
    /// Appends the step's stored form to `log`.
    pub(super) fn encode(&self, log: &mut Vec<u8>) {
        match self {
            Self::Move(direction) => log.push(*direction as u8),
            Self::Put { cell, tile } => log.extend([PUT, *cell, *tile]),
            Self::Clear => log.push(CLEAR),
            Self::Setup(board) => {
                log.push(SETUP);
                log.extend(board.tiles());
            }
        }
    }

    /// Reads the first step of the log of a board of `size`. `None` if the log is empty, or does
    /// not begin with a whole step.
    pub(super) fn decode(log: &[u8], size: usize) -> Option<Decoded> {
        let decoded = |step, length| Some(Decoded { step, length });
        match *log {
            [PUT, cell, tile, ..] => decoded(Self::Put { cell, tile }, 3),
            [CLEAR, ..] => decoded(Self::Clear, 1),
            [SETUP, ref rest @ ..] => {
                let tiles = rest.get(..size * size)?;
                let mut board = Board::empty(size);
                board.tiles_mut().copy_from_slice(tiles);
                decoded(Self::Setup(board), 1 + tiles.len())
            }
            [index, ..] => {
                let direction = Direction::ALL.get(usize::from(index))?;
                decoded(Self::Move(*direction), 1)
            }
            [] => None,
        }
    }
}
