//! The menus of games, and of edits in practice.

use crate::game::{EMPTY, Variant};
use crate::model::Refusal;
use crate::session::commands::practice;
use crate::session::context::Context;
use crate::ui::{Audience, FieldKind, FormField, MenuItem, TileName};

/// How many of the smallest tiles are offered for an empty cell.
const TILES_OFFERED: u8 = 12;

pub fn item(variant: Variant) -> MenuItem {
    MenuItem::new(variant.to_string(), format!("play {}", variant.words()))
}

/// Every game at every size. A size's key is its last digit.
pub fn all_games(context: &Context) -> Vec<MenuItem> {
    let sized = |variant: Variant| MenuItem {
        key: char::from_digit(variant.size() as u32 % 10, 10)
            .filter(|_| variant.about().sizes.len() > 1),
        ..item(variant)
    };
    let seed = MenuItem::new("Start from a seed", "new")
        .fields([FormField::new("Seed", FieldKind::Number)])
        .only_for(Audience::Pages);
    let corner = practice::position(context)
        .is_ok()
        .then(|| MenuItem::new("Autoplay to a corner", "auto corner"));
    [
        MenuItem::section("Play", Variant::games().flat_map(Variant::sizes).map(sized)),
        MenuItem::section("Practice", [seed].into_iter().chain(corner)),
    ]
    .concat()
}

pub fn edits_of_cell(context: &Context, row: &str, column: &str) -> Result<Vec<MenuItem>, Refusal> {
    let (position, _) = practice::position(context)?;
    let variant = position.variant;
    let cell = practice::cell_at(&position.board, [row, column])?;
    let place = |tile| {
        let value = variant.value(tile);
        MenuItem::new(
            TileName::of(variant, tile).to_string(),
            format!("place {value} {row} {column}"),
        )
    };
    let for_cell = if position.board.tiles()[cell] == EMPTY {
        MenuItem::section("Add a tile", (1..=TILES_OFFERED).map(place))
    } else {
        let remove = MenuItem::new("Remove it", format!("kill {row} {column}"));
        MenuItem::section("This tile", [remove])
    };
    let clear = MenuItem::section("The board", [MenuItem::new("Remove all tiles", "clear")]);
    Ok([for_cell, clear].concat())
}
