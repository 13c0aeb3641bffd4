//! Slides and merges the tiles for one move, without adding the new tile. This is called a push.

use super::rules::Reach;
use super::{Board, Cells, Direction, EMPTY, Rules, Tile};

/// Where one tile went in a push. Tiles that stay are reported too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Motion {
    pub tile: Tile,
    pub from: usize,
    pub to: usize,
    /// The tile that resulted, if it merged with the tile that was already at `to`.
    pub merged: Option<Tile>,
}

/// The result of a push that moved something.
pub struct SlideResult {
    pub board: Board,
    /// Where the new tile may enter.
    pub entries: Cells,
}

/// Pushes a board, and tells `report` where each tile went, line by line and from the wall outward.
/// `None` if the push changes nothing.
pub fn slide(
    rules: &dyn Rules,
    before: &Board,
    direction: Direction,
    mut report: impl FnMut(Motion),
) -> Option<SlideResult> {
    let size = before.size();
    let reach = rules.about().reach;
    let lines = before.lines(direction);
    let mut board = Board::empty(size);
    // For each line that changed, the cell furthest from the wall.
    let mut far_ends = Cells::default();
    for line in 0..size {
        let cell = |depth| lines.cell(line, depth);
        // The first place behind the tiles that are already placed.
        let mut free_depth = 0;
        // The tile just placed, while the next may still merge into it.
        let mut partner: Option<Tile> = None;
        let mut changed = false;
        for depth in 0..size {
            let tile = before.tiles()[cell(depth)];
            if tile == EMPTY {
                continue;
            }
            let may_merge = match reach {
                Reach::Wall => true,
                Reach::OneCell => !changed && free_depth == depth,
            };
            let merged = match partner {
                Some(partner) if may_merge => rules.merge(partner, tile),
                _ => None,
            };
            let landed = match reach {
                _ if merged.is_some() => free_depth - 1,
                Reach::Wall => free_depth,
                Reach::OneCell => free_depth.max(depth.saturating_sub(1)),
            };
            board.tiles_mut()[cell(landed)] = merged.unwrap_or(tile);
            report(Motion {
                tile,
                from: cell(depth),
                to: cell(landed),
                merged,
            });
            partner = if merged.is_none() { Some(tile) } else { None };
            free_depth = landed + 1;
            changed |= landed != depth;
        }
        if changed {
            far_ends.insert(cell(size - 1));
        }
    }
    if far_ends.len() == 0 {
        return None;
    }
    let entries = match reach {
        Reach::Wall => board.vacant(),
        Reach::OneCell => far_ends,
    };
    Some(SlideResult { board, entries })
}

/// Whether any push changes the board.
pub fn can_move(rules: &dyn Rules, board: &Board) -> bool {
    let size = board.size();
    let tiles = board.tiles();
    let allow_a_move = |(&a, &b): (&Tile, &Tile)| {
        (a == EMPTY) != (b == EMPTY) || (a != EMPTY && rules.merge(a, b).is_some())
    };
    let moves_sideways = |row: &[Tile]| row.iter().zip(&row[1..]).any(allow_a_move);
    tiles.chunks(size).any(moves_sideways) || tiles.iter().zip(&tiles[size..]).any(allow_a_move)
}
