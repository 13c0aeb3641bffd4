//! Boards in HTML, in the shape that `web/static/board.js` builds too.

use maud::{Markup, html};

use crate::game::{EMPTY, Position, Tile, Variant};

/// A board as a grid. `id` marks the board that a script animates.
pub fn board(position: &Position, label: &str, id: Option<&str>) -> Markup {
    let Position { variant, board, .. } = position;
    html! {
        .board id=[id] role="grid" aria-label=(label) aria-readonly="true"
            data-game=(variant.name()) data-size=(variant.size()) {
            @for row in board.tiles().chunks(variant.size()) {
                .row role="row" {
                    @for &code in row {
                        .cell role="gridcell" {
                            @if code != EMPTY { (tile(*variant, code, code == board.top())) }
                        }
                    }
                }
            }
        }
    }
}

/// A tile in a line of text.
pub fn small_tile(variant: Variant, code: Tile) -> Markup {
    html! { span.tiles data-game=(variant.name()) { (tile(variant, code, false)) } }
}

/// The figure that shows the next tile. It is hidden in a game that shows none.
pub fn next_tile(position: Option<&Position>) -> Markup {
    let variant = position.map(|it| it.variant).unwrap_or_default();
    let shown = position.map(|it| it.supply.shown()).unwrap_or_default();
    html! {
        #next hidden[shown.is_empty()] {
            dt { "Next" }
            dd #next-tiles.tiles data-game=(variant.name()) {
                @for code in shown { (tile(variant, code, false)) }
            }
        }
    }
}

fn tile(variant: Variant, code: Tile, is_top: bool) -> Markup {
    let value = variant.value(code);
    let number = value.unsigned_abs().to_string();
    html! {
        span.tile.top[is_top] data-value=(value) data-digits=(number.len()) {
            @if value < 0 { span.spoken { "black " } }
            (number)
        }
    }
}
