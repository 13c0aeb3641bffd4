//! Any document as the centred rows of the card on the board.

use super::card_lines::CardLines;
use crate::term::{self, LARGE_ROWS, Size};
use crate::ui::Action;
use crate::ui::document::{Block, Emphasis, Span, Text};
use crate::ui::scene::{CardContent, Mood};
use crate::ui::screen::document::{block_rows, styled, table_rows};
use crate::ui::screen::palette;
use crate::ui::screen::rich::{Row, Tone};

// A small card leaves out rows by these priorities, the highest number first.
const ALWAYS: u8 = 0;
const TEXT: u8 = 1;
const DIM_TEXT: u8 = 2;
const LIST: u8 = 3;
const GAP: u8 = 4;

/// The bottom row of the screen has the rest of the actions.
const MOST_ACTIONS: usize = 2;

/// What a card is drawn for.
#[derive(Clone, Copy)]
pub struct CardStyle {
    pub width: usize,
    pub has_large_digits: bool,
    pub has_single_keys: bool,
}

pub fn rows(card: &CardContent, actions: &[Action], style: CardStyle) -> CardLines {
    let width = style.width;
    let colour = match card.mood {
        Mood::Good => palette::GOLD,
        Mood::Bad => palette::ALARM,
        Mood::Neutral => palette::BADGE,
    };
    let mut lines = CardLines::default();
    let title = card.document.title.to_uppercase();
    lines.add(
        Row::of(format!("{title:^width$}"), Tone::Badge(colour)),
        ALWAYS,
    );
    let mut follows_text = false;
    for block in &card.document.blocks {
        let is_text = matches!(block, Block::Paragraph(_) | Block::LargeNumber(..));
        if !(is_text && follows_text) {
            lines.add(Row::default(), GAP);
        }
        follows_text = is_text;
        add_block(&mut lines, block, style);
    }
    lines.add(Row::default(), GAP);
    if !card.document.tip.is_empty() {
        lines.add(
            Row::prose(&card.document.tip, Tone::Text).centred(width),
            TEXT,
        );
    }
    lines.add(action_row(actions, style).centred(width), ALWAYS);
    lines
}

fn add_block(lines: &mut CardLines, block: &Block, style: CardStyle) {
    let width = style.width;
    match block {
        Block::LargeNumber(number, _)
            if style.has_large_digits && term::large_width(number.to_string().len()) <= width =>
        {
            for row in 0..LARGE_ROWS {
                let text: String = term::large_text(number.to_string().as_bytes(), row).collect();
                lines.add(Row::of(text, Tone::Strong).centred(width), ALWAYS);
            }
            lines.add(Row::default(), GAP);
        }
        Block::List(items) => add_list(lines, items, width),
        Block::Table(table) => {
            for (index, row) in table_rows(table, width).into_iter().enumerate() {
                let need = if row.is_marked {
                    ALWAYS
                } else if index == 0 {
                    LIST
                } else {
                    TEXT
                };
                lines.add(row, need);
            }
        }
        _ => {
            let need = match block {
                Block::LargeNumber(..) => ALWAYS,
                Block::Paragraph(Text(spans))
                    if matches!(spans.last(), Some(Span::Words(_, Emphasis::Dim))) =>
                {
                    DIM_TEXT
                }
                _ => TEXT,
            };
            for row in block_rows(block, Size::new(width, 0), false) {
                lines.add(row.centred(width), need);
            }
        }
    }
}

/// Two to a row, if they fit and there are more than a few.
fn add_list(lines: &mut CardLines, items: &[Text], width: usize) {
    let items: Vec<Row> = items.iter().map(styled).collect();
    let widest = items.iter().map(Row::width).max().unwrap_or(0);
    let in_a_row = if items.len() > 8 || (items.len() > 3 && 2 * widest < width) {
        2
    } else {
        1
    };
    let item_width = widest.min((width + 1) / in_a_row - 1);
    for pair in items.chunks(in_a_row) {
        let cells = pair
            .iter()
            .map(|item| item.clone().fitted(item_width).gap(1));
        let row = cells
            .fold(Row::default(), Row::then)
            .fitted(in_a_row * (item_width + 1) - 1);
        lines.add(row.centred(width), LIST);
    }
}

/// The first actions, as far as they fit.
fn action_row(actions: &[Action], style: CardStyle) -> Row {
    let mut row = Row::default();
    for action in actions.iter().take(MOST_ACTIONS) {
        let (keys, label) = action.hint(style.has_single_keys);
        let hint = if keys.starts_with('/') {
            Row::of(keys, Tone::Command)
        } else {
            Row::key(keys).gap(1).and(label, Tone::Text)
        };
        if row.spans.is_empty() {
            row = hint;
        } else if row.width() + 2 + hint.width() <= style.width {
            row = row.gap(2).then(hint);
        }
    }
    row
}
