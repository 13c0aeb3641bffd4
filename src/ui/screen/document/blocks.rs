//! What each kind of block looks like on the screen.

use super::menu::menu_rows;
use super::outcomes::outcome_rows;
use super::spans::styled;
use super::table::table_rows;
use crate::game::Variant;
use crate::term::Size;
use crate::ui::Digits;
use crate::ui::document::{Bar, Block, Text};
use crate::ui::screen::rich::{Row, Tone};
use crate::ui::screen::{chart, palette, talk};

/// Lines longer than this are hard to read.
const WIDEST_PARAGRAPH: usize = 90;
/// A definition needs this many columns beside its term, or else goes under it.
const NARROWEST_DEFINITION: usize = 22;
/// A term that is longer than this has a row of its own.
const LONGEST_TERM: usize = 26;
const FIGURE_GAP: usize = 3;
const CHART_ROWS: usize = 3;
const TILE_COLUMNS: usize = 6;
const LONGEST_BAR: usize = 50;

/// `room` is what the card shows at once. `has_blocks` says that the terminal has block characters.
pub fn block_rows(block: &Block, room: Size, has_blocks: bool) -> Vec<Row> {
    let width = room.columns;
    let wrap = |row: Row| row.wrapped(width.min(WIDEST_PARAGRAPH), 0);
    match block {
        Block::Heading(heading) => wrap(Row::of(heading, Tone::Name)),
        Block::Paragraph(text) => wrap(styled(text)),
        Block::List(lines) => lines.iter().flat_map(|line| wrap(styled(line))).collect(),
        Block::Figures(figures) => figure_rows(figures, width),
        Block::LargeNumber(number, unit) => wrap(
            Row::of(Digits::grouped(*number), Tone::Strong)
                .gap(1)
                .and(unit, Tone::Dim),
        ),
        Block::Definitions(definitions) => {
            definition_rows(definitions, width.min(WIDEST_PARAGRAPH))
        }
        Block::Table(table) => table_rows(table, width),
        Block::Chart { values, caption } => [
            chart_rows(values, width, has_blocks),
            wrap(Row::of(caption, Tone::Text)),
        ]
        .concat(),
        Block::TileBars {
            variant,
            heading,
            bars,
        } => bar_rows(*variant, heading, bars, width),
        Block::Chances(it) => [
            chart::chance_rows(
                it,
                width.min(WIDEST_PARAGRAPH),
                CHART_ROWS,
                None,
                has_blocks,
            ),
            wrap(Row::of(it.caption(), Tone::Dim)),
        ]
        .concat(),
        Block::Outcomes(outcomes) => outcome_rows(outcomes, width),
        Block::ToCopy { lines, address } => {
            let lines = lines.iter().chain(&address.url);
            lines
                .flat_map(|line| Row::of(line, Tone::Strong).wrapped(width, 0))
                .collect()
        }
        Block::Messages(messages) => messages
            .iter()
            .flat_map(|it| talk::rows(it, width))
            .collect(),
        Block::Menu(menu) => menu_rows(menu, room),
    }
}

/// As many to a row as fit. No figure is parted from its label.
fn figure_rows(figures: &[(&str, Text)], width: usize) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for (label, value) in figures {
        let figure = Row::of(label, Tone::Dim).gap(1).then(styled(value));
        match rows.last_mut() {
            Some(row) if row.width() + FIGURE_GAP + figure.width() <= width => {
                *row = std::mem::take(row).gap(FIGURE_GAP).then(figure);
            }
            _ => rows.push(figure),
        }
    }
    rows
}

/// Terms in one column, and what they do in another.
fn definition_rows(definitions: &[(String, Text)], width: usize) -> Vec<Row> {
    let widths = definitions.iter().map(|(term, _)| term_row(term).width());
    let beside = widths.filter(|&it| it <= LONGEST_TERM).max().unwrap_or(0) + 2;
    let indent = if beside + NARROWEST_DEFINITION <= width {
        beside
    } else {
        2
    };
    let mut rows = Vec::new();
    for (term, text) in definitions {
        let mut term = term_row(term);
        if term.width() >= indent {
            rows.extend(std::mem::take(&mut term).wrapped(width, 2));
        }
        for row in styled(text).wrapped(width.saturating_sub(indent), 0) {
            rows.push(std::mem::take(&mut term).fitted(indent).then(row));
        }
    }
    rows
}

/// A command with its arguments, or keys drawn as key caps.
fn term_row(term: &str) -> Row {
    if term.len() > 1 && term.starts_with('/') {
        return Row::prose(term, Tone::Dim);
    }
    let mut row = Row::default();
    for (index, key) in term.split(' ').enumerate() {
        row = row.gap(index.min(1)).then(Row::key(key));
    }
    row
}

/// A chart of the last values that fit, with the highest highlighted.
fn chart_rows(values: &[u64], width: usize, has_blocks: bool) -> Vec<Row> {
    let values = &values[values.len().saturating_sub(width)..];
    let highest = values.iter().copied().fold(1, u64::max);
    let column = |&value: &u64| chart::Column {
        height: value as f64 / highest as f64,
        style: if value == highest {
            palette::GOLD
        } else {
            palette::BADGE
        },
    };
    let columns: Vec<chart::Column> = values.iter().map(column).collect();
    let column_width = (width / values.len().max(1)).min(2);
    chart::rows(&columns, column_width, CHART_ROWS, has_blocks)
}

/// Each bar has its tile's colour.
fn bar_rows(variant: Variant, heading: &str, bars: &[Bar], width: usize) -> Vec<Row> {
    let most = bars.iter().map(|bar| bar.count).max().unwrap_or(0);
    let beside_bar = TILE_COLUMNS + Digits::grouped(most).to_string().len() + 3;
    let longest = width.saturating_sub(beside_bar).min(LONGEST_BAR);
    let mut rows = vec![Row::of(
        format!("{:>TILE_COLUMNS$} {}", "TILE", heading.to_uppercase()),
        Tone::Dim,
    )];
    for bar in bars {
        let tile = variant.tile(bar.tile as i64).unwrap_or_default();
        let colour = Tone::Bar(palette::tile(variant, tile, false));
        let label = Row::of(bar.tile, Tone::Text)
            .right_aligned(TILE_COLUMNS)
            .gap(1);
        let drawn = label.and("#".repeat(bar.length(bars, longest)), colour);
        rows.push(drawn.gap(1).and(Digits::grouped(bar.count), Tone::Dim));
    }
    rows
}
