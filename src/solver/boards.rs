//! The two board representations for the risk search and the play-outs: a packed one, which is
//! fast, and the game's own, which works for every position.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{LazyLock, OnceLock};

use super::packed::{self, LARGEST, LEFT, Packed, RIGHT, Row, SIDE};
use super::row_table::{self, RowTable};
use super::{general, threes};
use crate::game::{Board, Cells, Direction, Position, Tile, Variant};

/// A board after a push and before its new tile.
#[derive(Clone, Copy)]
pub struct Pushed<B: BoardRepresentation> {
    pub board: B::Board,
    /// Where the new tile may enter.
    pub entries: B::Entries,
    pub vacancies: u8,
    /// Whether the push has won a game that ends with its win.
    pub ends_game: bool,
}

/// What a search needs of a game's rules.
pub trait BoardRepresentation: Copy {
    type Board: Copy + Eq + Hash;
    type Entries: Copy;

    /// The cost of one push, where a push of a packed board costs 1.
    fn cost(self) -> u64;

    /// Each push in the order of `Direction::ALL`, or `None` for one that moves nothing. The boards
    /// may come back reflected, which changes no risk.
    fn pushes(self, board: Self::Board) -> [Option<Pushed<Self>>; 4];

    /// The board with `tile` on each of the entries in turn.
    fn arrivals(pushed: &Pushed<Self>, tile: Tile) -> impl Iterator<Item = Self::Board>;

    /// The static evaluation of a board that is built in the top left corner.
    fn value(self, board: Self::Board) -> f32;

    /// The largest tile.
    fn top(board: Self::Board) -> Tile;
}

/// Pushes a board by calling the game's rules.
#[derive(Clone, Copy)]
pub struct AnyBoards(pub Position);

impl BoardRepresentation for AnyBoards {
    type Board = Board;
    type Entries = Cells;

    fn cost(self) -> u64 {
        self.0.board.tiles().len() as u64 / 2
    }

    fn pushes(self, board: Board) -> [Option<Pushed<Self>>; 4] {
        let position = Position { board, ..self.0 };
        let goal = position.variant.goal();
        let ends_on_win = position.variant.about().ends_on_win;
        Direction::ALL.map(|direction| {
            let mut wins = false;
            let slid = position.slide(direction, |motion| wins |= motion.merged >= Some(goal))?;
            Some(Pushed {
                board: slid.board,
                entries: slid.entries,
                vacancies: slid.board.vacant().len() as u8,
                ends_game: wins && ends_on_win,
            })
        })
    }

    fn arrivals(pushed: &Pushed<Self>, tile: Tile) -> impl Iterator<Item = Board> {
        pushed.entries.map(move |cell| {
            let mut board = pushed.board;
            board.tiles_mut()[cell] = tile;
            board
        })
    }

    fn value(self, board: Board) -> f32 {
        general::board_value(self.0.variant, &board) as f32
    }

    fn top(board: Board) -> Tile {
        board.top()
    }
}

/// Pushes a packed board by looking up each row in a table.
#[derive(Clone, Copy)]
pub struct PackedBoards {
    tables: &'static Tables,
    enters_behind: bool,
    /// The tile whose making ends the game, if there is one.
    ending_tile: Option<Tile>,
}

/// Lookup tables with an entry for every possible row.
struct Tables {
    pushed: RowTable<[Row; 2]>,
    values: RowTable<f32>,
}

impl Tables {
    fn new(variant: Variant) -> Self {
        let value = |row: Row| match variant.about().enters_behind() {
            true => threes::line_value(packed::tiles(row)),
            false => general::line_value(variant, &packed::tiles(row)) as f32,
        };
        Self {
            pushed: row_table::pushed_rows(variant),
            values: RowTable::new(value),
        }
    }
}

/// Each game's tables, which are built on first use.
static TABLES: LazyLock<HashMap<Variant, OnceLock<Tables>>> = LazyLock::new(|| {
    Variant::games()
        .map(|game| (game, OnceLock::new()))
        .collect()
});

impl PackedBoards {
    /// `None` unless every board that the search can reach from here can be packed too.
    pub fn of(position: &Position) -> Option<(Self, Packed)> {
        /// An upper bound on the sum of the tiles that can arrive during one search.
        const ARRIVING: u32 = 1 << 13;
        let variant = position.variant;
        let board = Packed::new(&position.board)?;
        let ending_tile = variant.about().ends_on_win.then(|| variant.goal());
        let has_ending_tile = ending_tile.is_some_and(|tile| position.board.top() >= tile);
        let sum: u32 = board.tiles().map(|tile| 1 << tile).sum();
        if has_ending_tile || sum + ARRIVING >= 2 << LARGEST {
            return None;
        }
        let tables = TABLES.get(&variant)?;
        let boards = Self {
            tables: tables.get_or_init(|| Tables::new(variant)),
            enters_behind: variant.about().enters_behind(),
            ending_tile,
        };
        Some((boards, board))
    }

    fn push(self, before: Packed, side: usize) -> Option<Pushed<Self>> {
        let rows = before.rows();
        let pushed_rows = rows.map(|row| self.tables.pushed[row][side]);
        let board = Packed::from_rows(pushed_rows);
        if board == before {
            return None;
        }
        let mut entries = board.vacancies();
        if self.enters_behind {
            let far_end: Row = if side == LEFT { 1 << 12 } else { 1 };
            let entry = |row: usize| far_end * Row::from(rows[row] != pushed_rows[row]);
            entries = Packed::from_rows(std::array::from_fn::<_, SIDE, _>(entry)).0;
        }
        Some(Pushed {
            board,
            entries,
            vacancies: board.vacancies().count_ones() as u8,
            ends_game: self.ending_tile.is_some_and(|tile| board.has(tile)),
        })
    }
}

impl BoardRepresentation for PackedBoards {
    type Board = Packed;
    /// The lowest bit of each cell.
    type Entries = u64;

    fn cost(self) -> u64 {
        1
    }

    fn pushes(self, board: Packed) -> [Option<Pushed<Self>>; 4] {
        let columns = board.transposed();
        [
            self.push(columns, LEFT),
            self.push(board, LEFT),
            self.push(columns, RIGHT),
            self.push(board, RIGHT),
        ]
    }

    fn arrivals(pushed: &Pushed<Self>, tile: Tile) -> impl Iterator<Item = Packed> {
        packed::each_bit(pushed.entries).map(move |cell| pushed.board.with_tile(cell, tile))
    }

    fn value(self, board: Packed) -> f32 {
        self.tables.values.sum_of_lines(board)
    }

    fn top(board: Packed) -> Tile {
        board.tiles().fold(0, Tile::max)
    }
}
