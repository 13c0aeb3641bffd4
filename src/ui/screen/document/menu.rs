//! The menu, in as many columns as its card needs and has room for.

use crate::term::Size;
use crate::ui::screen::palette;
use crate::ui::screen::rich::{Row, Tone};
use crate::ui::{Menu, Picking};

const NARROWEST_COLUMN: usize = 24;
const WIDEST_COLUMN: usize = 34;
const COLUMN_GAP: usize = 2;
const MOST_COLUMNS: usize = 3;

/// `room` is what the card shows at once.
pub fn menu_rows(menu: &Menu, room: Size) -> Vec<Row> {
    let Size {
        columns: width,
        rows: height,
    } = room;
    let mut rows: Vec<Row> = Vec::new();
    let picked = match menu.picking {
        Picking::Keys(index) => Some(index),
        Picking::Numbers | Picking::Commands => None,
    };
    let indices: Vec<usize> = (0..menu.items.len()).collect();
    let sections: Vec<&[usize]> = indices
        .chunk_by(|_, &next| !menu.starts_section(next))
        .collect();
    let count = ((width + 1) / NARROWEST_COLUMN).clamp(1, MOST_COLUMNS);
    let column_width = ((width + COLUMN_GAP) / count)
        .saturating_sub(COLUMN_GAP)
        .min(WIDEST_COLUMN);
    let columns: Vec<&[&[usize]]> = sections
        .chunks(sections.len().div_ceil(count).max(1))
        .collect();
    // Where the card is tall enough, a row stays empty between items.
    let tallest = columns
        .iter()
        .map(|column| column.iter().map(|it| 2 * it.len() + 2).sum::<usize>())
        .max();
    let pitch = if tallest.is_some_and(|rows| rows <= height + 1) {
        2
    } else {
        1
    };

    for (number, column) in columns.into_iter().enumerate() {
        let mut row = 0;
        let mut put = |row: usize, text: Row| {
            if rows.len() <= row {
                rows.resize(row + 1, Row::default());
            }
            let before = std::mem::take(&mut rows[row]);
            rows[row] = before
                .fitted(number * (column_width + COLUMN_GAP))
                .then(text);
        };
        for &section in column {
            put(
                row,
                Row::of(menu.items[section[0]].section.to_uppercase(), Tone::Dim),
            );
            for &index in section {
                row += pitch;
                put(row, item(menu, index, picked == Some(index), column_width));
            }
            row += 2;
        }
    }
    rows
}

fn item(menu: &Menu, index: usize, is_picked: bool, width: usize) -> Row {
    let item = &menu.items[index];
    let choice = menu.choice(index);
    let is_numbered = menu.picking == Picking::Numbers;
    let key = Row::key(if is_numbered {
        format!("{choice:>2}")
    } else {
        choice.clone()
    });
    let value = Row::of(item.value.as_deref().unwrap_or_default(), Tone::Good);
    if !is_picked {
        return key
            .gap(1)
            .and(&item.action.label, Tone::Text)
            .ending_in(value, width.saturating_sub(1))
            .gap(1);
    }
    // A terminal without colour shows the choice by the `>` alone.
    let mut row = Row::of(format!(">{choice}  {}", item.action.label), Tone::Text)
        .ending_in(value, width.saturating_sub(1))
        .gap(1);
    for span in &mut row.spans {
        span.tone = Tone::Badge(palette::GOLD);
    }
    row
}
