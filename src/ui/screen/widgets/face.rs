//! What one tile looks like.

use crate::game::{EMPTY, Tile, Variant};
use crate::term::{Block, Point, Size, Style};
use crate::ui::screen::palette;
use crate::ui::words::{Digits, has_black_twin};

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
        Face {
            label: Label::of(self.variant, self.tile),
            style: self.style(),
            newest: self.newest,
        }
    }
}

/// A tile's label and colours, ready to be drawn at any place and size.
#[derive(Clone, Copy)]
pub struct Face {
    label: Label,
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
        let digits = match self.label {
            // Here the fill alone would not show an empty cell.
            Label::Vacant if !colour || size.rows == 1 => return block.labelled(b"", b"."),
            Label::Vacant => return block,
            Label::Number(number) => shortened(number, size.columns),
            Label::Black(number) => Digits::between("#", number, "#"),
            Label::White(number) => Digits::between("(", number, ")"),
        };
        let mark: &[u8] = if self.newest { b"+" } else { b"" };
        block.labelled(mark, digits.bytes())
    }
}

/// What is written on a cell.
#[derive(Clone, Copy)]
enum Label {
    Vacant,
    Number(u64),
    /// One of a black and white pair, whose number alone does not say which.
    Black(u64),
    White(u64),
}

impl Label {
    fn of(variant: Variant, tile: Tile) -> Self {
        if tile == EMPTY {
            return Self::Vacant;
        }
        let value = variant.value(tile);
        let number = value.unsigned_abs();
        if value < 0 {
            Self::Black(number)
        } else if has_black_twin(variant, value) {
            Self::White(number)
        } else {
            Self::Number(number)
        }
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
