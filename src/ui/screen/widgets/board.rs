//! A board at rest: its background and its cells.

use super::Widget;
use super::face::TileLook;
use crate::game::{EMPTY, Position, Tile, Variant};
use crate::term::{Changes, Grid, Rect};
use crate::ui::screen::layout::Layout;
use crate::ui::screen::palette;
use crate::ui::screen::shape::BoardPlace;

/// What lies around and between a board's tiles: a fill, or a grid of lines where there is no
/// colour.
#[derive(PartialEq)]
pub struct Background(pub BoardPlace);

impl Widget for Background {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let BoardPlace {
            corner,
            shape,
            side,
        } = self.0;
        let pitch = shape.pitch().rows;
        for row in 0..shape.height(side) {
            let mut pen = grid.pen(corner.row + row, corner.column);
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
    pub dimmed: bool,
}

impl<'p> Tiles<'p> {
    pub fn of(position: &'p Position) -> Self {
        Self {
            variant: position.variant,
            tiles: position.board.tiles(),
            top: position.board.top(),
            newest: position.last.and_then(|last| last.spawned),
            dimmed: false,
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
            dimmed: self.dimmed,
        }
    }
}

/// One cell of a board, with its tile if it has one.
pub struct BoardCell<'p> {
    pub board: &'p BoardPlace,
    pub cell: usize,
    pub look: TileLook,
}

/// Only two at the same place are ever compared.
impl PartialEq for BoardCell<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.look == other.look
    }
}

impl BoardCell<'_> {
    fn area(&self) -> Rect {
        Rect::new(self.board.tile_corner(self.cell), self.board.shape.tile)
    }
}

impl Widget for BoardCell<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let is_large = self.board.shape.suits_large_digits();
        self.look.face().stamp(self.area(), is_large, grid, layout);
    }

    /// Tiles are most of every frame, so they skip the grids. If the fill has changed, the whole
    /// tile is sent, and otherwise at most its label and its mark.
    fn replace(&self, old: &Self, changes: &mut Changes, layout: &Layout) {
        let area = self.area();
        let is_large = self.board.shape.suits_large_digits();
        let face = self.look.face();
        let block = face.block(area, is_large, layout);
        let mut has_mark = old.look.newest;
        if layout.colour && face.style.fill != old.look.style().fill {
            changes.blocks.push(block);
            has_mark = false;
        } else if block != old.look.face().block(area, is_large, layout) {
            changes.blocks.push(block.middle(is_large && layout.blocks));
            // On a tile of one row, the new label wipes out the mark.
            has_mark &= area.rows > 1;
        }
        let keeps_mark = has_mark && face.newest && face.style == old.look.style();
        if (has_mark || face.newest) && !keeps_mark {
            changes.blocks.extend(face.mark(area, layout));
        }
    }
}
