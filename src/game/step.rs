//! The steps of a game, and their stored form.

use super::{Board, Direction, Tile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Move(Direction),
    /// Writes one cell; `EMPTY` removes its tile.
    Put {
        cell: u8,
        tile: Tile,
    },
    Clear,
    Setup(Board),
}

// A move is its index in `Direction::ALL`. These bytes are in the store: they never change.
const PUT: u8 = 4;
const CLEAR: u8 = 5;
const SETUP: u8 = 6;

impl Step {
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

    /// The first step of `log`, and how many bytes it took.
    pub(super) fn decode(log: &[u8], size: usize) -> Option<(Self, usize)> {
        match *log {
            [PUT, cell, tile, ..] => Some((Self::Put { cell, tile }, 3)),
            [CLEAR, ..] => Some((Self::Clear, 1)),
            [SETUP, ref rest @ ..] => {
                let mut board = Board::empty(size);
                board.tiles_mut().copy_from_slice(rest.get(..size * size)?);
                Some((Self::Setup(board), 1 + size * size))
            }
            [index, ..] => Some((Self::Move(*Direction::ALL.get(usize::from(index))?), 1)),
            [] => None,
        }
    }
}
