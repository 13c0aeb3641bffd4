//! Why one move is better than another, in what a player can see on the two boards.

use crate::game::{Board, Cells, Direction, EMPTY, Position, Tile, Variant};

use crate::solver::{self, Effort};

/// A tile with a smaller number than this is not worth naming.
const MIN_NOTABLE_TILE: u64 = 24;

/// What the better move does and the other does not. Tiles are given by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    KeepsInCorner(u64),
    BringsToCorner(u64),
    Makes(u64),
    /// It leaves the second tile beside the first, which is the next larger.
    KeepsChain(u64, u64),
    /// It leaves no gap in the line of the largest tiles, which is a row or else a column.
    KeepsLineFull {
        top: u64,
        is_row: bool,
    },
    /// It leaves two of these side by side.
    LinesUp(u64),
    /// It leaves this many more cells empty.
    Frees(usize),
    /// It leaves more tiles side by side that can merge, such as these two.
    ReadiesMerge(u64, u64),
    /// It leaves the new tile more likely to land beside one that it merges with.
    SuitsNewTile,
}

impl Reason {
    /// The most telling advantage that `best` has over `other`, if it has a plain one.
    pub fn of(position: &Position, best: Direction, other: Direction) -> Option<Self> {
        let (good, bad) = (Effect::of(position, best)?, Effect::of(position, other)?);
        Self::by_shape(position, &good, &bad).or_else(|| Self::of_less_risk(position, best, other))
    }

    /// The same, among the advantages that keep a game alive for the next few moves.
    pub fn of_less_risk(position: &Position, best: Direction, other: Direction) -> Option<Self> {
        let (good, bad) = (Effect::of(position, best)?, Effect::of(position, other)?);
        let number = |tile: Tile| position.variant.value(tile).unsigned_abs();
        let freed = good
            .board
            .vacant()
            .len()
            .saturating_sub(bad.board.vacant().len());
        if freed > 0 {
            return Some(Self::Frees(freed));
        }
        if good.pairs().count() > bad.pairs().count() {
            let (larger, smaller) = good
                .pairs()
                .max_by_key(|&pair| (bad.pairs().all(|it| it != pair), pair))?;
            return Some(Self::ReadiesMerge(number(smaller), number(larger)));
        }
        (good.fit_of_new_tile(position) > bad.fit_of_new_tile(position))
            .then_some(Self::SuitsNewTile)
    }

    /// An advantage of `best` over the move that comes nearest to it, or else over any other.
    pub fn of_best(position: &Position, best: Direction) -> Option<Self> {
        let opinion = solver::opinion(position, Effort::Casual)?;
        let mut others: Vec<Direction> = Direction::ALL
            .into_iter()
            .filter(|&it| it != best)
            .collect();
        others.sort_by(|&a, &b| opinion.shortfall(a).total_cmp(&opinion.shortfall(b)));
        others
            .into_iter()
            .find_map(|other| Self::of(position, best, other))
    }

    fn by_shape(position: &Position, good: &Effect, bad: &Effect) -> Option<Self> {
        let number = |tile: Tile| position.variant.value(tile).unsigned_abs();
        let is_notable = |&tile: &Tile| number(tile) >= MIN_NOTABLE_TILE;
        let top = good.board.top();
        if top_corner(&good.board).is_some() && top_corner(&bad.board).is_none() && is_notable(&top)
        {
            return Some(match top_corner(&position.board) {
                Some(_) => Self::KeepsInCorner(position.top_value()),
                None => Self::BringsToCorner(number(top)),
            });
        }
        if let Some(made) = good
            .made
            .filter(is_notable)
            .filter(|_| good.made > bad.made)
        {
            return Some(Self::Makes(number(made)));
        }
        let end_of_chain = |effect: &Effect| effect.break_in_chain().map(|(_, parted)| parted);
        if let Some((larger, parted)) = bad.break_in_chain()
            && is_notable(&parted)
            && larger != parted
            && end_of_chain(good) < Some(parted)
            && good.neighbours().any(|pair| pair == (larger, parted))
        {
            return Some(Self::KeepsChain(number(larger), number(parted)));
        }
        if let (Some((is_row, true)), Some((_, false))) = (good.main_line(), bad.main_line()) {
            return Some(Self::KeepsLineFull {
                top: number(top),
                is_row,
            });
        }
        let largest_pair = |effect: &Effect| effect.pairs().map(|(larger, _)| larger).max();
        let pair = largest_pair(good).filter(is_notable);
        pair.filter(|_| pair > largest_pair(bad) && pair >= bad.made)
            .map(|tile| Self::LinesUp(number(tile)))
    }
}

/// A board after a push and before its new tile.
struct Effect {
    variant: Variant,
    board: Board,
    /// Where the new tile may enter.
    entries: Cells,
    /// The largest tile that the push has made.
    made: Option<Tile>,
}

impl Effect {
    fn of(position: &Position, direction: Direction) -> Option<Self> {
        let mut made = None;
        let slid = position.slide(direction, |motion| made = made.max(motion.merged))?;
        Some(Self {
            variant: position.variant,
            board: slid.board,
            entries: slid.entries,
            made,
        })
    }

    /// Every two tiles that are side by side, the larger first.
    fn neighbours(&self) -> impl Iterator<Item = (Tile, Tile)> {
        let tiles = self.board.tiles();
        let size = self.board.size();
        let across = tiles.chunks(size).flat_map(|row| row.iter().zip(&row[1..]));
        let all = across.chain(tiles.iter().zip(&tiles[size..]));
        all.map(|(&a, &b)| (a.max(b), a.min(b)))
            .filter(|&(_, smaller)| smaller != EMPTY)
    }

    /// Every two neighbours that can merge.
    fn pairs(&self) -> impl Iterator<Item = (Tile, Tile)> {
        self.neighbours()
            .filter(|&(a, b)| self.variant.rules().merge(a, b).is_some())
    }

    /// The share of its possible cells on which the likeliest new tile adds a merge.
    fn fit_of_new_tile(&self, position: &Position) -> f64 {
        let adds_merge = |&cell: &usize| {
            let mut board = self.board;
            board.tiles_mut()[cell] = position.supply.likeliest_next();
            Self { board, ..*self }.pairs().count() > self.pairs().count()
        };
        self.entries.filter(adds_merge).count() as f64 / self.entries.len() as f64
    }

    /// Going down from the top tile, the first two in order of size that are not side by side.
    fn break_in_chain(&self) -> Option<(Tile, Tile)> {
        let mut tiles: Vec<Tile> = self
            .board
            .occupied()
            .map(|cell| self.board.tiles()[cell])
            .collect();
        tiles.sort_unstable_by(|a, b| b.cmp(a));
        let mut links = tiles.windows(2).map(|two| (two[0], two[1]));
        links.find(|&link| self.neighbours().all(|pair| pair != link))
    }

    /// Of the row and the column that meet at the top tile's corner, the one with the larger tiles:
    /// whether that is the row, and whether it is full.
    fn main_line(&self) -> Option<(bool, bool)> {
        let size = self.board.size();
        let corner = top_corner(&self.board)?;
        let tiles = self.board.tiles();
        let row: Vec<Tile> = tiles[corner - corner % size..][..size].to_vec();
        let column: Vec<Tile> = tiles[corner % size..]
            .iter()
            .step_by(size)
            .copied()
            .collect();
        let weight = |line: &[Tile]| line.iter().map(|&tile| 1u128 << tile).sum::<u128>();
        let is_row = weight(&row) >= weight(&column);
        Some((is_row, !if is_row { row } else { column }.contains(&EMPTY)))
    }
}

/// The corner that holds the top tile, if one does.
fn top_corner(board: &Board) -> Option<usize> {
    let size = board.size();
    let corners = [0, size - 1, size * (size - 1), size * size - 1];
    corners
        .into_iter()
        .find(|&cell| board.tiles()[cell] == board.top())
}
