//! Everyone in a race.

use std::cmp::Reverse;

use super::Sheet;
use super::table::{Column, Table};
use crate::model::{Handle, RaceState};
use crate::ui::digits::Digits;
use crate::ui::screen::rich::{Row, Tone};
use crate::ui::tables;

/// A hosted race is ordered by its points over all rounds.
pub fn standings(race: &RaceState, me: Handle, width: usize) -> Sheet {
    let mut sheet = Sheet::titled(tables::race_title(race));
    let points_heading = if race.series.is_some() { "POINTS" } else { "" };
    let mut table = Table::new([
        Column::left("NAME", 0),
        Column::right(points_heading, 0),
        Column::right("PLACE", 1),
        Column::right("SCORE", 0),
        Column::left("", 2),
    ]);
    let mut standings = race.standings.clone();
    standings.sort_by_key(|standing| Reverse(standing.points.map(|points| points.total)));
    for standing in standings {
        let is_own = standing.is_of(me);
        let remark = if standing.left {
            "left"
        } else if standing.stuck {
            "stuck"
        } else {
            ""
        };
        let cells = [
            Row::of(
                standing.name(),
                if is_own { Tone::Strong } else { Tone::Text },
            ),
            standing
                .points
                .map(|points| Row::of(points.total, Tone::Accent))
                .unwrap_or_default(),
            Row::of(standing.place, Tone::Dim),
            Row::of(Digits::grouped(standing.score), Tone::Strong),
            Row::of(remark, Tone::Dim),
        ];
        table.push(cells, is_own);
    }
    for &handle in race.series.iter().flat_map(|series| &series.waiting) {
        let mut cells: [Row; 5] = Default::default();
        cells[0] = Row::of(handle, Tone::Text);
        cells[4] = Row::of("in the next round", Tone::Dim);
        table.push(cells, handle == me);
    }
    sheet.rows = table.rows(width);
    if race.series.is_some() {
        sheet.footer = Row::of(
            "A round gives a point, and one for each racer behind.",
            Tone::Dim,
        );
    }
    sheet
}
