//! The label and colours of one tile.

use crate::game::{EMPTY, Tile, Variant};
use crate::term::{DOT, Grid, Patch, Point, Rect, Size, Style};
use crate::ui::digits::Digits;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::palette;
use crate::ui::tile_name::TileName;

/// The most digits on a tile. A longer number is shortened.
const MAX_DIGITS: usize = 6;

/// Everything that determines how a tile looks. The default is an empty cell.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct TileLook {
    pub variant: Variant,
    pub tile: Tile,
    /// Whether no tile on its board is larger.
    pub top: bool,
    /// Whether the last move spawned it.
    pub newest: bool,
    /// Whether it is greyed out, because a card covers its board.
    pub dimmed: bool,
}

impl TileLook {
    pub fn face(self) -> Face {
        let style = match (self.tile, self.dimmed) {
            (EMPTY, false) => palette::VACANT,
            (EMPTY, true) => palette::DIMMED_VACANT,
            (tile, false) => palette::tile(self.variant, tile, self.top),
            (_, true) => palette::DIMMED,
        };
        Face {
            name: (self.tile != EMPTY).then(|| TileName::of(self.variant, self.tile)),
            style,
            newest: self.newest,
        }
    }
}

/// A tile's label and colours, ready to be drawn at any place and size.
#[derive(Clone, Copy)]
pub struct Face {
    /// `None` for an empty cell.
    name: Option<TileName>,
    pub style: Style,
    /// Whether the last move spawned it. Such a tile has a mark in its corner.
    pub newest: bool,
}

impl Face {
    /// The face of a tile that is not on a board, such as the next one.
    pub fn of(variant: Variant, tile: Tile) -> Self {
        TileLook {
            variant,
            tile,
            ..TileLook::default()
        }
        .face()
    }

    /// The tile without its mark. `is_large` asks for large digits, where they can be drawn.
    pub fn patch(&self, area: Rect, is_large: bool, layout: &Layout) -> Patch {
        let corner = Point::new(area.top, area.left);
        let size = Size::new(area.columns, area.rows);
        let patch = Patch::new(corner, size, palette::or_mono(layout.colour, self.style));
        let is_large = is_large && layout.blocks;
        match self.name {
            // The background alone would not show that this is an empty cell.
            None if !layout.colour || size.rows == 1 => patch.labelled(b"."),
            None => patch,
            Some(name) => with_fitted_name(patch, name, size.columns, is_large, layout),
        }
    }

    /// The tile's top right cell, with the new-tile mark if it has one. Returns `None` if the tile
    /// is so small that its label needs that cell.
    pub fn mark(&self, area: Rect, layout: &Layout) -> Option<Patch> {
        let label_length = match self.name {
            Some(TileName::Number(number)) => number.max(1).ilog10() as usize + 1,
            _ => 3,
        };
        if area.rows == 1 && label_length + 2 > area.columns {
            return None;
        }
        let inset = if area.rows >= 5 { 2 } else { 1 };
        let corner = Point::new(area.top, area.right() - inset);
        let patch = Patch::new(
            corner,
            Size::new(1, 1),
            palette::or_mono(layout.colour, self.style),
        );
        Some(match (self.newest, layout.blocks) {
            (false, _) => patch,
            (true, true) => patch.labelled(&[DOT]),
            (true, false) => patch.labelled(b"*"),
        })
    }

    pub fn paint(&self, area: Rect, is_large: bool, grid: &mut Grid, layout: &Layout) {
        self.patch(area, is_large, layout).paint(grid);
        if self.newest
            && let Some(mark) = self.mark(area, layout)
        {
            mark.paint(grid);
        }
    }
}

/// Labels a patch with a tile's name, shortened to fit `columns`.
fn with_fitted_name(
    patch: Patch,
    name: TileName,
    columns: usize,
    is_large: bool,
    layout: &Layout,
) -> Patch {
    let digits = match name {
        TileName::Number(number) if is_large => shortened(number, (columns / 4).max(3)),
        TileName::Number(number) => shortened(number, columns),
        // On a large tile, the background is enough to tell black from white.
        TileName::Black(number) | TileName::White(number) if is_large && layout.colour => {
            shortened(number, 1)
        }
        TileName::Black(number) => {
            return patch.labelled(Digits::between("#", number, "#").bytes());
        }
        TileName::White(number) => {
            return patch.labelled(Digits::between("(", number, ")").bytes());
        }
    };
    let patch = patch.labelled(digits.bytes());
    if is_large { patch.enlarged() } else { patch }
}

/// Formats a number for a tile. One that is longer than `width` gets a binary unit: `128k`, `1M`.
fn shortened(number: u64, width: usize) -> Digits {
    let max_digits = width.min(MAX_DIGITS) as u32;
    if number.max(1).ilog10() < max_digits {
        return Digits::between("", number, "");
    }
    let limit = 1024.min(10u64.pow(max_digits - 1));
    for (power, unit) in (1..).zip(["k", "M", "G", "T", "P", "E"]) {
        let rounded = (number >> (10 * power - 1)).div_ceil(2);
        if rounded < limit {
            return Digits::between("", rounded, unit);
        }
    }
    Digits::between("", 0, "")
}
