//! A player's finished games.

use super::Sheet;
use super::table::{Column, Table};
use crate::ui::digits::Digits;
use crate::ui::screen::rich::{Row, Tone};
use crate::ui::{GamesPage, phrases, tables};

pub fn games(list: &GamesPage, width: usize) -> Sheet {
    let mut sheet = Sheet::titled(format!("Games of {}", list.player));
    if list.games.is_empty() {
        sheet.paragraph(&Row::of("No game has ended yet.", Tone::Text), width);
        return sheet;
    }
    let mut table = Table::new([
        Column::right("ID", 0),
        Column::left("GAME", 0),
        Column::right("SCORE", 0),
        Column::left("TILE", 1),
        Column::right("MOVES", 4),
        Column::right("TIME", 3),
        Column::left("", 2),
    ]);
    for (index, game) in list.games.iter().enumerate() {
        let is_picked = list.picked == Some(index);
        let tile = game.variant.tile(game.tile as i64);
        let cells = [
            Row::of(game.id.0, if is_picked { Tone::Accent } else { Tone::Dim }),
            Row::of(
                phrases::game_kind(game.variant, game.mode),
                if is_picked { Tone::Strong } else { Tone::Text },
            ),
            Row::of(Digits::grouped(game.score), Tone::Strong),
            tile.map(|tile| Row::tile(game.variant, tile, 6))
                .unwrap_or_default(),
            Row::of(Digits::grouped(game.moves.into()), Tone::Dim),
            Row::of(phrases::clock(game.played_ms), Tone::Dim),
            Row::of(phrases::days_ago(game.started_at, list.today), Tone::Dim),
        ];
        table.push(cells, is_picked);
    }
    sheet.rows = table.rows(width);
    // The headings have the first row.
    sheet.picked_row = list.picked.map(|index| index + 1);
    sheet.footer = match list.picked {
        None => Row::prose(&tables::games_footer(list), Tone::Dim),
        Some(_) if list.pages > 1 => Row::of(
            format!(
                "Page {} of {}. Right and left turn it.",
                list.page, list.pages
            ),
            Tone::Dim,
        ),
        Some(_) => Row::default(),
    };
    sheet
}
