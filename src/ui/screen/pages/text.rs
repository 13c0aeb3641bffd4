//! Pages of words: help and rules, the settings, and the latest messages.

use super::Sheet;
use crate::model::Dated;
use crate::ui::page::Line;
use crate::ui::screen::rich::{Row, Tone};
use crate::ui::screen::talk;
use crate::ui::{Page, SettingRow};

/// Lines longer than this are hard to read.
const WIDEST_PARAGRAPH: usize = 90;
/// What is said about a term needs this many columns, or else goes under it.
const NARROWEST_BESIDE: usize = 22;
/// A term that is longer than this has a row of its own.
const LONGEST_TERM: usize = 26;

pub fn document(page: &Page, width: usize) -> Sheet {
    let width = width.min(WIDEST_PARAGRAPH);
    let (mut sheet, lines) = match &page.lines[..] {
        [Line::Heading(title), Line::Text(gap), rest @ ..] if gap.is_empty() => {
            (Sheet::titled(title), rest)
        }
        [Line::Heading(title), rest @ ..] => (Sheet::titled(title), rest),
        all => (Sheet::titled("Help"), all),
    };
    let is_entry = |line: &Line| matches!(line, Line::Entry { .. });
    for group in lines.chunk_by(|a, b| is_entry(a) && is_entry(b)) {
        match &group[0] {
            Line::Heading(text) => sheet.paragraph(&Row::of(text.to_uppercase(), Tone::Dim), width),
            Line::Text(text) | Line::Row(text) => {
                sheet.paragraph(&Row::prose(text, Tone::Text), width)
            }
            Line::Entry { .. } => add_entries(&mut sheet, group, width),
        }
    }
    sheet
}

/// Terms in one column, and what they do in another.
fn add_entries(sheet: &mut Sheet, lines: &[Line], width: usize) {
    let mut entries = Vec::new();
    for line in lines {
        if let Line::Entry { term, text, .. } = line {
            entries.push((term_row(term), Row::prose(text, Tone::Text)));
        }
    }
    let widths = entries.iter().map(|(term, _)| term.width());
    let beside = widths.filter(|&it| it <= LONGEST_TERM).max().unwrap_or(0) + 2;
    let indent = if beside + NARROWEST_BESIDE <= width {
        beside
    } else {
        2
    };
    for (mut term, text) in entries {
        if term.width() >= indent {
            sheet
                .rows
                .extend(std::mem::take(&mut term).wrapped(width, 2));
        }
        for row in text.wrapped(width.saturating_sub(indent), 0) {
            sheet
                .rows
                .push(std::mem::take(&mut term).fitted(indent).then(row));
        }
    }
}

/// A command with its arguments, or keys on caps.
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

/// Each setting with all its values, of which the one in force is lit.
pub fn settings(settings: &[SettingRow], width: usize) -> Sheet {
    const KEY_COLUMNS: usize = 11;
    const CHOICES_COLUMNS: usize = 26;
    let mut sheet = Sheet::titled("Settings");
    let longest_summary = settings
        .iter()
        .map(|it| it.summary.len())
        .max()
        .unwrap_or(0);
    for setting in settings {
        let mut choices = Row::default();
        for &choice in setting.choices {
            choices = if choice == setting.value {
                choices.then(Row::key(choice))
            } else {
                choices.and(format!(" {choice} "), Tone::Dim)
            };
        }
        let key = Row::of(setting.key, Tone::Strong).fitted(KEY_COLUMNS);
        let summary = Row::of(setting.summary, Tone::Dim);
        if KEY_COLUMNS + CHOICES_COLUMNS + longest_summary <= width {
            sheet
                .rows
                .push(key.then(choices.fitted(CHOICES_COLUMNS)).then(summary));
            sheet.gap();
        } else if KEY_COLUMNS + longest_summary <= width {
            sheet.rows.push(key.then(choices));
            sheet
                .rows
                .push(Row::default().gap(KEY_COLUMNS + 1).then(summary));
        } else {
            sheet.rows.extend([key, choices]);
        }
    }
    sheet.footer = Row::prose("/set KEY VALUE changes one.", Tone::Dim);
    sheet
}

pub fn messages(messages: &[Dated], width: usize) -> Sheet {
    let mut sheet = Sheet::titled("Latest messages");
    for message in messages {
        sheet.rows.extend(talk::rows(message, width));
    }
    if messages.is_empty() {
        sheet.paragraph(
            &Row::prose(
                "Nobody has said anything yet. /shout is heard by all.",
                Tone::Text,
            ),
            width,
        );
    }
    sheet.footer = Row::of("Times are UTC.", Tone::Dim);
    sheet.opens_at_end = true;
    sheet
}

pub fn share(lines: &[String]) -> Sheet {
    let mut sheet = Sheet::titled("Select these lines, and paste them to a friend");
    sheet.rows = lines
        .iter()
        .map(|line| Row::of(line, Tone::Strong))
        .collect();
    sheet.footer = Row::of(
        "The squares show how full the board was, from start to end.",
        Tone::Dim,
    );
    sheet
}
