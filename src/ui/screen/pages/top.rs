//! A table of the leaderboard.

use super::Sheet;
use super::table::{Column, Table};
use crate::game::Variant;
use crate::model::{self, Listing, Merit, daily_number};
use crate::ui::digits::Digits;
use crate::ui::screen::rich::{Row, Tone};
use crate::ui::{GameLink, TopPage, phrases};

const RANK: Column = Column::right("#", 0);
const NAME: Column = Column::left("NAME", 0);

pub fn top(page: &TopPage, width: usize) -> Sheet {
    let top = &page.top;
    let mut sheet = Sheet::titled(phrases::table_title(top.table));
    if let Some(day) = top.daily_day() {
        sheet.title += &format!(", #{}", daily_number(day));
    }
    sheet.footer = Row::prose(
        "Also /top today, week, daily, yesterday, ratings or bots.",
        Tone::Dim,
    );
    if top.first.is_empty() {
        sheet.paragraph(
            &Row::prose(phrases::empty_table(top.table), Tone::Text),
            width,
        );
        return sheet;
    }
    sheet.rows = match top.table.listing {
        Listing::Ratings => ratings(page, width),
        Listing::Daily(variant, _) | Listing::Scores(variant, _) => scores(page, variant, width),
    };
    let is_apart = top
        .near
        .first()
        .is_some_and(|row| row.rank as usize > top.first.len() + 1);
    if is_apart {
        sheet
            .rows
            .insert(1 + top.first.len(), Row::of("..", Tone::Dim));
    }
    sheet
}

fn scores(page: &TopPage, variant: Variant, width: usize) -> Vec<Row> {
    let mut table = Table::new([
        RANK,
        NAME,
        Column::right("SCORE", 0),
        Column::left("TILE", 2),
        Column::right("MOVES", 3),
        Column::left("", 1),
    ]);
    for row in page.top.first.iter().chain(&page.top.near) {
        let Merit::Game {
            id,
            score,
            tile,
            moves,
        } = row.merit
        else {
            continue;
        };
        let link = match page.link(id) {
            Some(GameLink::Replay) => Row::of(format!("/replay {}", id.0), Tone::Command),
            Some(GameLink::Watch) if is_own(page, row) => Row::of("playing", Tone::Good),
            Some(GameLink::Watch) => Row::of(format!("/watch {}", row.handle.name), Tone::Good),
            Some(GameLink::Closed) if page.top.daily_day().is_some() => {
                Row::of("opens tomorrow", Tone::Dim)
            }
            Some(GameLink::Closed) => Row::of("unfinished", Tone::Dim),
            None => Row::default(),
        };
        let chip = variant
            .tile(tile.into())
            .map(|tile| Row::tile(variant, tile, 6));
        let cells = [
            rank(row),
            name(page, row),
            Row::of(Digits::grouped(score), Tone::Strong),
            chip.unwrap_or_default(),
            Row::of(Digits::grouped(moves.into()), Tone::Dim),
            link,
        ];
        table.push(cells, is_own(page, row));
    }
    table.rows(width)
}

fn ratings(page: &TopPage, width: usize) -> Vec<Row> {
    let mut table = Table::new([
        RANK,
        NAME,
        Column::right("RATING", 0),
        Column::right("RACES", 1),
        Column::left("", 2),
    ]);
    for row in page.top.first.iter().chain(&page.top.near) {
        let Merit::Rating {
            points,
            races,
            provisional,
        } = row.merit
        else {
            continue;
        };
        let cells = [
            rank(row),
            name(page, row),
            Row::of(Digits::grouped(points), Tone::Strong),
            Row::of(Digits::grouped(races.into()), Tone::Dim),
            Row::of(if provisional { "provisional" } else { "" }, Tone::Dim),
        ];
        table.push(cells, is_own(page, row));
    }
    table.rows(width)
}

fn is_own(page: &TopPage, row: &model::Row) -> bool {
    page.top.you.as_ref() == Some(row)
}

fn rank(row: &model::Row) -> Row {
    let tone = if row.rank <= 3 {
        Tone::Accent
    } else {
        Tone::Dim
    };
    Row::of(Digits::grouped(row.rank.into()), tone)
}

fn name(page: &TopPage, row: &model::Row) -> Row {
    Row::of(
        row.handle,
        if is_own(page, row) {
            Tone::Strong
        } else {
            Tone::Text
        },
    )
}
