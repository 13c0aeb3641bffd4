//! A board at rest: its background and its cells.

use super::Widget;
use super::face::TileLook;
use crate::game::{EMPTY, Position, Tile, Variant};
use crate::term::{Block, Changes, Grid};
use crate::ui::screen::layout::Layout;
use crate::ui::screen::palette;

/// What lies around and between a board's tiles: a fill, or a grid of lines where there is no
/// colour.
#[derive(PartialEq)]
pub struct Background {
    left: usize,
}

impl Background {
    /// For the board that begins at column `left`.
    pub fn at(left: usize) -> Self {
        Self { left }
    }
}

impl Widget for Background {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Layout { shape, side, .. } = *layout;
        let pitch = shape.pitch().rows;
        for row in 0..shape.height(side) {
            let mut pen = grid.pen(layout.body.start + row, self.left);
            if layout.colour {
                pen.style(palette::BACKGROUND)
                    .repeat(' ', shape.width(side));
                continue;
            }
            let is_gap = shape.gap.rows > 0 && (row + pitch - shape.rim) % pitch == shape.tile.rows;
            let joint = if is_gap { '+' } else { '|' };
            let line = if is_gap { '-' } else { ' ' };
            for _ in 0..side {
                pen.repeat(joint, 1).repeat(line, shape.tile.columns);
            }
            pen.repeat(joint, 1);
        }
    }
}

/// All that the look of a board's tiles depends on. The default is a board with none.
#[derive(Default, PartialEq)]
pub struct Tiles<'p> {
    variant: Variant,
    tiles: &'p [Tile],
    top: Tile,
    /// The cell of the tile that the last move brought.
    newest: Option<u8>,
}

impl<'p> Tiles<'p> {
    pub fn of(position: &'p Position) -> Self {
        Self {
            variant: position.variant,
            tiles: position.board.tiles(),
            top: position.board.top(),
            newest: position.last.and_then(|last| last.spawned),
        }
    }

    #[inline]
    pub fn at(&self, cell: usize) -> TileLook {
        let tile = self.tiles.get(cell).copied().unwrap_or(EMPTY);
        TileLook {
            variant: self.variant,
            tile,
            top: tile == self.top,
            newest: self.newest == Some(cell as u8),
        }
    }
}

/// One cell of a board, with its tile if it has one.
#[derive(PartialEq)]
pub struct BoardCell {
    board_left: usize,
    cell: usize,
    look: TileLook,
}

impl BoardCell {
    pub fn new(board_left: usize, cell: usize, look: TileLook) -> Self {
        Self {
            board_left,
            cell,
            look,
        }
    }

    fn block(&self, layout: &Layout) -> Block {
        let corner = layout.tile_corner(self.board_left, self.cell);
        self.look
            .face()
            .block(corner, layout.shape.tile, layout.colour)
    }
}

impl Widget for BoardCell {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        self.block(layout).stamp(grid);
    }

    /// Tiles are most of every frame, so they skip the grids. If the fill has changed, the whole
    /// tile is sent, and otherwise at most the row with its label.
    fn replace(&self, old: &Self, changes: &mut Changes, layout: &Layout) {
        let block = self.block(layout);
        if layout.colour && self.look.style().fill != old.look.style().fill {
            changes.blocks.push(block);
        } else if block != old.block(layout) {
            changes.blocks.push(block.middle());
        }
    }
}
