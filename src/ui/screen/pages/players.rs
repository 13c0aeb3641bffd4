//! Pages about players: who is here, one of them, and their statistics.

use super::Sheet;
use super::table::{Column, Table};
use crate::clock;
use crate::game::Variant;
use crate::model::{Doing, Dossier, GameStats, Handle, Presence};
use crate::ui::digits::Digits;
use crate::ui::screen::rich::{Row, Tone};
use crate::ui::screen::{chart, palette};
use crate::ui::{WhoPage, phrases};

const CHIP_COLUMNS: usize = 7;
const LONGEST_BAR: usize = 50;

pub fn who(who: &WhoPage, me: Handle, width: usize) -> Sheet {
    let mut sheet = Sheet::titled(format!(
        "{} online, best games first",
        Digits::grouped(who.online as u64)
    ));
    let mut table = Table::new([
        Column::left("NAME", 0),
        Column::right("SCORE", 0),
        Column::left("TILE", 2),
        Column::left("DOING", 1),
    ]);
    for player in &who.players {
        let is_me = player.handle == me;
        let cells = [
            Row::of(player.handle, if is_me { Tone::Strong } else { Tone::Text }),
            Row::of(Digits::grouped(player.score), Tone::Strong),
            chip(player.variant, player.tile),
            doing(player),
        ];
        table.push(cells, is_me);
    }
    sheet.rows = table.rows(width);
    let footer = if who.pages > 1 {
        format!(
            "Page {} of {}. /who {} turns it.",
            who.page,
            who.pages,
            who.page % who.pages + 1
        )
    } else {
        "/watch NAME follows a game.".into()
    };
    sheet.footer = Row::prose(&footer, Tone::Dim);
    sheet
}

pub fn whois(dossier: &Dossier, width: usize) -> Sheet {
    let handle = dossier.handle;
    let kind = if handle.guest {
        "a guest"
    } else {
        "registered"
    };
    let mut sheet = Sheet::titled(format!("{handle}, {kind}"));
    match &dossier.presence {
        Some(presence) => {
            sheet.paragraph(
                &Row::of("Online, ", Tone::Text).then(doing(presence)),
                width,
            );
            sheet.gap();
            let figures = [("score", presence.score), ("moves", presence.moves.into())];
            sheet.paragraph(
                &chip(presence.variant, presence.tile)
                    .gap(2)
                    .then(labelled(&figures)),
                width,
            );
        }
        None => {
            let seen = format!("Away, last seen {}", clock::utc(dossier.seen_at));
            sheet.paragraph(&Row::of(seen, Tone::Text), width);
        }
    }
    sheet.gap();
    add_ratings(&mut sheet, dossier, width);
    sheet.footer = Row::prose(
        &format!("/stats {} has their games.", handle.name),
        Tone::Dim,
    );
    sheet
}

pub fn stats(dossier: &Dossier, games: &[GameStats], width: usize, has_blocks: bool) -> Sheet {
    let mut sheet = Sheet::titled(format!("Statistics of {}", dossier.handle));
    add_ratings(&mut sheet, dossier, width);
    if dossier.streak > 0 {
        sheet.paragraph(&Row::of(phrases::streak(dossier.streak), Tone::Good), width);
    }
    if games.is_empty() {
        sheet.paragraph(&Row::of("No ranked game has ended yet.", Tone::Text), width);
    }
    for stats in games {
        if !sheet.rows.is_empty() {
            sheet.gap();
        }
        let games = labelled(&[
            ("played", stats.played),
            ("won", stats.won),
            ("moves", stats.moves),
        ]);
        let time =
            Row::of("time ", Tone::Dim).and(phrases::duration(stats.played_ms), Tone::Strong);
        let scores = labelled(&[("best", stats.best), ("mean", stats.mean())]);
        sheet.paragraph(
            &Row::of(stats.variant, Tone::Name).gap(3).then(scores),
            width,
        );
        sheet.paragraph(&games.then(time), width);
        add_trend(&mut sheet, stats, width, has_blocks);
        sheet.gap();
        add_top_tile_chart(&mut sheet, stats, width);
    }
    sheet.footer = Row::of("Bars: the games that ended with each top tile.", Tone::Dim);
    sheet
}

fn add_ratings(sheet: &mut Sheet, dossier: &Dossier, width: usize) {
    for (league, rating) in &dossier.ratings {
        sheet.paragraph(
            &Row::of(phrases::rating(*league, rating), Tone::Text)
                .and(phrases::provisional(rating.is_provisional()), Tone::Dim),
            width,
        );
    }
}

/// The latest scores as columns, with the best of them lit.
fn add_trend(sheet: &mut Sheet, stats: &GameStats, width: usize, has_blocks: bool) {
    const ROWS: usize = 3;
    let Some(trend) = stats.trend() else {
        return;
    };
    let scores = &stats.recent[stats.recent.len().saturating_sub(width)..];
    let best = scores.iter().copied().fold(1, u64::max);
    let column = |&score: &u64| chart::Column {
        height: score as f64 / best as f64,
        style: if score == best {
            palette::GOLD
        } else {
            palette::BADGE
        },
    };
    let columns: Vec<chart::Column> = scores.iter().map(column).collect();
    sheet.gap();
    sheet.rows.extend(chart::rows(
        &columns,
        (width / scores.len().max(1)).min(2),
        ROWS,
        has_blocks,
    ));
    sheet.paragraph(&Row::of(phrases::trend(trend), Tone::Text), width);
}

/// From the largest tile down, each bar in its tile's colour.
fn add_top_tile_chart(sheet: &mut Sheet, stats: &GameStats, width: usize) {
    let most = stats
        .top_tiles
        .iter()
        .map(|&(_, games)| games)
        .fold(1, u64::max);
    let count_columns = Digits::grouped(most).bytes().len();
    let longest = width
        .saturating_sub(CHIP_COLUMNS + count_columns + 2)
        .min(LONGEST_BAR);
    for &(value, games) in stats.top_tiles.iter().rev() {
        let tile = stats.variant.tile(value as i64).unwrap_or_default();
        let bar = "#".repeat((games * longest as u64).div_ceil(most) as usize);
        let label = Row::of(value, Tone::Text)
            .right_aligned(CHIP_COLUMNS - 1)
            .gap(1);
        let bar = Row::of(bar, Tone::Bar(palette::tile(stats.variant, tile, false)));
        sheet.rows.push(
            label
                .then(bar)
                .gap(1)
                .and(Digits::grouped(games), Tone::Dim),
        );
    }
}

fn labelled(figures: &[(&str, u64)]) -> Row {
    let mut row = Row::default();
    for &(label, figure) in figures {
        row = row
            .and(label, Tone::Dim)
            .gap(1)
            .and(Digits::grouped(figure), Tone::Strong)
            .gap(3);
    }
    row
}

fn chip(variant: Variant, value: u64) -> Row {
    match variant.tile(value as i64) {
        Some(tile) if value > 0 => Row::tile(variant, tile, CHIP_COLUMNS - 1),
        _ => Row::default(),
    }
}

fn doing(player: &Presence) -> Row {
    let tone = match player.doing {
        Doing::Playing => Tone::Good,
        Doing::Racing => Tone::Command,
        Doing::Finished | Doing::Watching => Tone::Dim,
    };
    let mut row = Row::of(phrases::occupation(player), tone);
    if player.bot {
        row = row.and(" (bot)", Tone::Dim);
    }
    if player.watchers > 0 {
        row = row.and(format!(", {} watching", player.watchers), Tone::Dim);
    }
    row
}
