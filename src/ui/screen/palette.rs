//! Colours, from xterm's 256. Whatever has a fill sets its ink too, so that it can be read on light
//! and dark terminals alike.

use crate::game::{Tile, Variant};
use crate::term::{Colour, Style};

const BLACK: u8 = 16;
const WHITE: u8 = 231;
const DARK_GREY: u8 = 236;

const fn plain(fill: u8, ink: u8) -> Style {
    Style {
        ink: Colour::xterm(ink),
        fill: Colour::xterm(fill),
        bold: false,
    }
}

const fn bold(fill: u8, ink: u8) -> Style {
    Style {
        bold: true,
        ..plain(fill, ink)
    }
}

/// Behind the tiles, and behind the panel's card.
pub const BACKGROUND: Style = plain(DARK_GREY, 250);
/// A number on the card.
pub const FIGURE: Style = bold(DARK_GREY, WHITE);
/// The points of the last move.
pub const GAIN: Style = bold(DARK_GREY, 220);
/// A cell with no tile.
pub const VACANT: Style = plain(239, 245);
/// A tile that has just merged.
pub const FLASH: Style = bold(230, BLACK);
pub const GOLD: Style = bold(220, BLACK);
pub const ALARM: Style = bold(124, WHITE);
pub const BADGE: Style = bold(117, BLACK);

/// The tiles 2, 4, 8 and on. Neighbours differ in lightness as well as hue, and each ink has a
/// contrast above 5:1 with its fill.
#[rustfmt::skip]
const POWERS: [Style; 17] = [
    bold(255, BLACK), bold(223, BLACK), bold(215, BLACK), bold(166, BLACK), bold(124, WHITE),
    bold(218, BLACK), bold(133, BLACK), bold(55, WHITE), bold(117, BLACK), bold(26, WHITE),
    bold(220, BLACK), bold(23, WHITE), bold(121, BLACK), bold(90, WHITE), bold(159, BLACK),
    bold(52, WHITE), bold(BLACK, WHITE),
];

/// A tile's style, from its code and whether it is the largest on its board.
type Colours = fn(Tile, bool) -> Style;

/// A game with no row here has the colours of 2048.
const GAMES: &[(&str, Colours)] = &[("threes", threes), ("duo", duo)];

fn powers(tile: Tile, _top: bool) -> Style {
    POWERS[usize::from(tile.saturating_sub(1)) % POWERS.len()]
}

fn threes(tile: Tile, top: bool) -> Style {
    match tile {
        1 => bold(117, BLACK),
        2 => bold(161, WHITE),
        4.. if top => bold(255, 124),
        _ => bold(255, BLACK),
    }
}

fn duo(tile: Tile, top: bool) -> Style {
    match tile {
        1 => bold(BLACK, WHITE),
        2 => bold(WHITE, BLACK),
        3 => bold(248, BLACK),
        _ => powers(tile - 1, top),
    }
}

/// The style of a tile, which is not `EMPTY`. `top` says that none on its board is larger.
pub fn tile(variant: Variant, tile: Tile, top: bool) -> Style {
    let name = variant.name();
    match GAMES.iter().find(|&&(game, _)| game == name) {
        Some((_, colours)) => colours(tile, top),
        None => powers(tile, top),
    }
}

/// `style` on a terminal with colour, and only its weight on one without.
pub fn or_mono(colour: bool, style: Style) -> Style {
    if colour {
        style
    } else {
        Style::bold_if(style.bold)
    }
}
