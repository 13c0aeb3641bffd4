//! The terminal's colours as a style sheet, so that there is one palette for both.

use std::fmt::Write;

use crate::game::Variant;
use crate::term::{Colour, Style};
use crate::ui::screen::palette;

/// The colours of the board and of each game's tiles, and each size of board.
pub fn style_sheet() -> String {
    let mut sheet = format!(
        ":root{{--board:{};--vacant:{}}}\n",
        hex(palette::BACKGROUND.fill),
        hex(palette::VACANT.fill)
    );
    for game in Variant::games() {
        for tile in 1..=game.about().largest {
            let selector = format!(
                "[data-game=\"{}\"] [data-value=\"{}\"]",
                game.name(),
                game.value(tile)
            );
            let [usual, as_top] = [false, true].map(|is_top| palette::tile(game, tile, is_top));
            add_rule(&mut sheet, &selector, usual);
            if as_top != usual {
                add_rule(&mut sheet, &format!("{selector}.top"), as_top);
            }
        }
    }
    let largest = Variant::games().map(|game| *game.about().sizes.end()).max();
    for size in 1..=largest.unwrap_or_default() {
        let _ = writeln!(sheet, "[data-size=\"{size}\"]{{--size:{size}}}");
    }
    sheet
}

fn add_rule(sheet: &mut String, selector: &str, style: Style) {
    let _ = writeln!(
        sheet,
        "{selector}{{--fill:{};--ink:{}}}",
        hex(style.fill),
        hex(style.ink)
    );
}

fn hex(colour: Colour) -> String {
    let [red, green, blue] = colour.rgb();
    format!("#{red:02x}{green:02x}{blue:02x}")
}
