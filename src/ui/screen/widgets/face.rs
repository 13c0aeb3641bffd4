//! What one tile looks like.

use crate::game::{EMPTY, Tile, Variant};
use crate::term::{Block, Point, Size, Style};
use crate::ui::digits::Digits;
use crate::ui::screen::palette;
use crate::ui::tile_name::TileName;

/// All that a tile's look depends on. It is quicker to compare these than to work the look out.
/// The default is an empty cell.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct TileLook {
    pub variant: Variant,
    pub tile: Tile,
    /// Whether no tile on its board is larger.
    pub top: bool,
    /// Whether the last move brought it.
    pub newest: bool,
}

impl TileLook {
    pub fn style(self) -> Style {
        if self.tile == EMPTY {
            palette::VACANT
        } else {
            palette::tile(self.variant, self.tile, self.top)
        }
    }

    pub fn face(self) -> Face {
        let name = match self.tile {
            EMPTY => None,
            tile => Some(TileName::of(self.variant, tile)),
        };
        Face {
            name,
            style: self.style(),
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
    /// Whether it is marked with a `+`, as the tile that the last move brought.
    pub newest: bool,
}

impl Face {
    /// The face of a tile that is on no board, such as the next one.
    pub fn of(variant: Variant, tile: Tile) -> Self {
        let look = TileLook {
            variant,
            tile,
            top: false,
            newest: false,
        };
        look.face()
    }

    pub fn block(&self, corner: Point, size: Size, colour: bool) -> Block {
        let block = Block::new(corner, size, palette::or_mono(colour, self.style));
        let digits = match self.name {
            // Here the fill alone would not show an empty cell.
            None if !colour || size.rows == 1 => return block.labelled(b"", b"."),
            None => return block,
            Some(TileName::Number(number)) => shortened(number, size.columns),
            Some(TileName::Black(number)) => Digits::between("#", number, "#"),
            Some(TileName::White(number)) => Digits::between("(", number, ")"),
        };
        let mark: &[u8] = if self.newest { b"+" } else { b"" };
        block.labelled(mark, digits.bytes())
    }
}

/// A number too long for a tile of `width` is counted in 1024s: `128k`, `1M`.
fn shortened(number: u64, width: usize) -> Digits {
    let most_digits = width.min(6) as u32;
    if number < 10u64.pow(most_digits) {
        return Digits::between("", number, "");
    }
    let limit = 1024.min(10u64.pow(most_digits - 1));
    for (power, unit) in (1..).zip(["k", "M", "G", "T", "P", "E"]) {
        let rounded = (number >> (10 * power - 1)).div_ceil(2);
        if rounded < limit {
            return Digits::between("", rounded, unit);
        }
    }
    Digits::between("", 0, "")
}
