//! Pushing a board, before any new tile.

use super::rules::Reach;
use super::{Board, Cells, Direction, EMPTY, Rules, Tile};

/// Where one tile went in a push. Tiles that stay are reported too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Motion {
    pub tile: Tile,
    pub from: usize,
    pub to: usize,
    /// What it made with the tile that was already at `to`.
    pub merged: Option<Tile>,
}

pub struct Slid {
    pub board: Board,
    /// Where the new tile may enter.
    pub entries: Cells,
}

/// `None` if the push changes nothing.
pub fn slide(
    rules: &dyn Rules,
    before: &Board,
    direction: Direction,
    mut report: impl FnMut(Motion),
) -> Option<Slid> {
    let (size, reach) = (before.size(), rules.about().reach);
    let mut board = Board::empty(size);
    let mut far_ends = Cells::default();
    for line in 0..size {
        let cell = |depth| before.cell(direction, line, depth);
        let mut free_depth = 0;
        // The tile just placed, while the next may still merge into it.
        let mut partner: Option<Tile> = None;
        let mut changed = false;
        for depth in 0..size {
            let tile = before.tiles()[cell(depth)];
            if tile == EMPTY {
                continue;
            }
            let (nearest, may_merge) = match reach {
                Reach::Wall => (free_depth, true),
                Reach::OneCell => (
                    free_depth.max(depth.saturating_sub(1)),
                    !changed && free_depth == depth,
                ),
            };
            let merged = partner
                .filter(|_| may_merge)
                .and_then(|partner| rules.merge(partner, tile));
            let landed = if merged.is_some() {
                free_depth - 1
            } else {
                nearest
            };
            board.tiles_mut()[cell(landed)] = merged.unwrap_or(tile);
            report(Motion {
                tile,
                from: cell(depth),
                to: cell(landed),
                merged,
            });
            partner = merged.is_none().then_some(tile);
            free_depth = landed + 1;
            changed |= landed != depth;
        }
        if changed {
            far_ends.insert(cell(size - 1));
        }
    }
    let entries = if reach == Reach::Wall {
        board.vacant()
    } else {
        far_ends
    };
    (far_ends.len() > 0).then_some(Slid { board, entries })
}

/// Whether any push changes the board.
pub fn can_move(rules: &dyn Rules, board: &Board) -> bool {
    let (size, tiles) = (board.size(), board.tiles());
    let gives = |a: Tile, b: Tile| {
        (a == EMPTY) != (b == EMPTY) || (a != EMPTY && rules.merge(a, b).is_some())
    };
    tiles
        .chunks(size)
        .any(|row| row.windows(2).any(|pair| gives(pair[0], pair[1])))
        || tiles
            .iter()
            .zip(&tiles[size..])
            .any(|(&above, &below)| gives(above, below))
}
