//! The widgets for a board's background and its tiles.

use super::Widget;
use super::face::{Face, TileLook};
use crate::game::{EMPTY, Position, Tile, Variant};
use crate::term::{Changes, Grid, Patch, Rect};
use crate::ui::screen::layout::Layout;
use crate::ui::screen::shape::BoardPlace;
use crate::ui::screen::{View, palette};

/// The area around and between a board's tiles. It is a solid colour, or grid lines on a terminal
/// without colour.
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

/// Everything that determines how a board's tiles look. The default is an empty board.
#[derive(Default, PartialEq)]
pub struct Tiles<'p> {
    variant: Variant,
    tiles: &'p [Tile],
    top: Tile,
    /// The cell of the tile that the last move spawned.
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

    pub fn on_main_board(view: &'p View) -> Self {
        view.position().map(Self::of).unwrap_or_default()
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

/// The cells of a board, each with its tile if it has one.
pub struct BoardCells<'p> {
    pub board: &'p BoardPlace,
    pub tiles: Tiles<'p>,
}

/// The position is ignored, because widgets are only compared within one layout.
impl PartialEq for BoardCells<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.tiles == other.tiles
    }
}

impl BoardCells<'_> {
    /// Calls `visit` with each cell's index and area.
    #[inline]
    fn for_each_cell(&self, mut visit: impl FnMut(usize, Rect)) {
        let BoardPlace { shape, side, .. } = *self.board;
        for row in 0..side {
            for column in 0..side {
                let corner = self.board.corner_at(row, column);
                visit(row * side + column, Rect::new(corner, shape.tile));
            }
        }
    }

    /// Adds the patches that turn one tile into another. If the background has changed, that is the
    /// whole tile. Otherwise it is at most the label and the new-tile mark.
    #[inline]
    fn replace_tile(
        &self,
        area: Rect,
        old: Face,
        new: Face,
        patches: &mut Vec<Patch>,
        layout: &Layout,
    ) {
        let is_large = self.board.shape.suits_large_digits();
        let patch = new.patch(area, is_large, layout);
        let mut has_mark = old.newest;
        if layout.colour && new.style.fill != old.style.fill {
            patches.push(patch);
            has_mark = false;
        } else if patch != old.patch(area, is_large, layout) {
            patches.push(patch.middle(is_large && layout.blocks));
            // On a tile of one row, the new label overwrites the mark.
            has_mark &= area.rows > 1;
        }
        let keeps_mark = has_mark && new.newest && new.style == old.style;
        if (has_mark || new.newest) && !keeps_mark {
            patches.extend(new.mark(area, layout));
        }
    }
}

impl Widget for BoardCells<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let is_large = self.board.shape.suits_large_digits();
        self.for_each_cell(|cell, area| {
            self.tiles
                .at(cell)
                .face()
                .paint(area, is_large, grid, layout)
        });
    }

    /// Tiles make up most of a frame, so they are sent as patches and not through the grids.
    fn replace(&self, old: &Self, changes: &mut Changes, layout: &Layout) {
        self.for_each_cell(|cell, area| {
            let before = old.tiles.at(cell);
            let after = self.tiles.at(cell);
            if before != after {
                self.replace_tile(
                    area,
                    before.face(),
                    after.face(),
                    &mut changes.patches,
                    layout,
                );
            }
        });
    }
}
