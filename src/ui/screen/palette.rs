//! Colours, from xterm's 256. Whatever has a fill sets its ink too, so it reads on light and dark terminals.

use crate::game::{Tile, Variant};
use crate::term::Style;

const BLACK: u8 = 16;
const WHITE: u8 = 231;

const fn on(fill: u8, ink: u8) -> Style {
    Style {
        ink,
        fill,
        bold: true,
    }
}

pub const TRAY: Style = Style {
    ink: 250,
    fill: 236,
    bold: false,
};
pub const FIGURE: Style = on(TRAY.fill, WHITE);
pub const GAIN: Style = on(TRAY.fill, 220);
pub const VACANT: Style = Style {
    ink: 245,
    fill: 239,
    bold: false,
};
pub const FLASH: Style = on(230, BLACK);
pub const GOLD: Style = on(220, BLACK);
pub const ALARM: Style = on(124, WHITE);
pub const BADGE: Style = on(117, BLACK);

/// 2, 4, 8 and on. Neighbours differ in lightness as well as hue, and every pair has a contrast above 5:1.
#[rustfmt::skip]
const POWERS: [Style; 17] = [
    on(255, BLACK), on(223, BLACK), on(215, BLACK), on(166, BLACK), on(124, WHITE), on(218, BLACK),
    on(133, BLACK), on(55, WHITE), on(117, BLACK), on(26, WHITE), on(220, BLACK), on(23, WHITE),
    on(121, BLACK), on(90, WHITE), on(159, BLACK), on(52, WHITE), on(BLACK, WHITE),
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
        1 => on(117, BLACK),
        2 => on(161, WHITE),
        4.. if top => on(255, 124),
        _ => on(255, BLACK),
    }
}

fn duo(tile: Tile, top: bool) -> Style {
    match tile {
        1 => on(BLACK, WHITE),
        2 => on(WHITE, BLACK),
        3 => on(248, BLACK),
        _ => powers(tile - 1, top),
    }
}

pub fn tile(variant: Variant, tile: Tile, top: bool) -> Style {
    let name = variant.name();
    GAMES
        .iter()
        .find(|game| game.0 == name)
        .map_or(powers as Colours, |game| game.1)(tile, top)
}

/// `style` in colour, and only its weight without.
pub fn or_mono(colour: bool, style: Style) -> Style {
    if colour {
        style
    } else {
        Style {
            bold: style.bold,
            ..Style::PLAIN
        }
    }
}
