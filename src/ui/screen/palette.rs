//! Colours, from xterm's 256. Every style with a background (`fill`) sets its
//! text colour (`ink`) too, so that it can be read on light and dark terminals
//! alike.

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

/// Behind the tiles, and behind every card.
pub const BACKGROUND: Style = plain(DARK_GREY, 252);
/// Behind the row of a card that is the player's own, or is picked.
pub const MARKED: Colour = Colour::xterm(239);
/// The card that lies on the board.
pub const RAISED: Colour = Colour::xterm(234);
/// A label on a card.
pub const LABEL: Style = plain(DARK_GREY, 247);
/// A number on a card.
pub const FIGURE: Style = bold(DARK_GREY, WHITE);
/// What should catch the eye on a card, such as the points of the last move.
pub const ACCENT: Style = bold(DARK_GREY, 220);
pub const NAME: Style = bold(DARK_GREY, 117);
pub const COMMAND: Style = plain(DARK_GREY, 222);
pub const GOOD: Style = plain(DARK_GREY, 114);
pub const BAD: Style = plain(DARK_GREY, 210);
/// The fills of bars: of what is safe, what is doubtful and what is dangerous.
pub const SAFE: Style = plain(114, BLACK);
pub const WARNING: Style = plain(215, BLACK);
pub const DANGER: Style = plain(203, BLACK);
/// The fill of a bar with no special meaning.
pub const NEUTRAL: Style = plain(244, BLACK);
/// A key cap, and the label on it.
pub const KEY: Style = bold(238, 220);
pub const KEY_LABEL: Style = plain(238, 254);
/// A cell with no tile.
pub const VACANT: Style = plain(238, 245);
/// A tile that has just merged.
pub const FLASH: Style = bold(230, BLACK);
pub const GOLD: Style = bold(220, BLACK);
pub const ALARM: Style = bold(124, WHITE);
pub const BADGE: Style = bold(117, BLACK);

/// The tiles 2, 4, 8 and so on. Their hues run through the spectrum up to 2048,
/// and then start again, brighter. Neighbours differ in lightness too, and each
/// text colour has a contrast above 4.5:1.
#[rustfmt::skip]
const POWERS: [Style; 17] = [
    bold(255, BLACK), bold(223, BLACK), bold(215, BLACK), bold(208, BLACK), bold(160, WHITE),
    bold(125, WHITE), bold(91, WHITE), bold(26, WHITE), bold(38, BLACK), bold(35, BLACK),
    bold(220, BLACK), bold(203, BLACK), bold(213, BLACK), bold(99, BLACK), bold(51, BLACK),
    bold(28, WHITE), bold(BLACK, 220),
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

/// A tile under a card. The darker shades of xterm's colours are muddy, so all turn grey.
pub const DIMMED: Style = plain(239, 247);
pub const DIMMED_VACANT: Style = plain(237, 243);
