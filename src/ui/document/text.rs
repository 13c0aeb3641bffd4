//! Any document as plain text for scripts.

use super::{Block, Document, Readers, Table};
use crate::term;
use crate::ui::{event_text, phrases};

const LONGEST_BAR: usize = 40;
/// A key or command that is longer than this gets a line of its own.
const LONGEST_TERM: usize = 26;

/// The document's lines, with its paragraphs wrapped at `width`. Table rows and
/// short messages are never wrapped.
pub fn lines(document: &Document, width: usize) -> Vec<String> {
    if document.title.is_empty() {
        let blocks = document.blocks.iter();
        return blocks.flat_map(|it| block_lines(it, usize::MAX)).collect();
    }
    let mut lines = vec![document.title.clone()];
    for (index, block) in document.blocks.iter().enumerate() {
        if document.has_gap_before(index) {
            lines.push(String::new());
        }
        lines.extend(block_lines(block, width));
    }
    if !document.footer.is_empty() {
        lines.push(document.footer.clone());
    }
    lines
}

pub fn block_lines(block: &Block, width: usize) -> Vec<String> {
    let wrap =
        |text: String| -> Vec<String> { term::wrap(&text, width).map(String::from).collect() };
    match block {
        Block::Heading(heading) => vec![heading.clone()],
        Block::Paragraph(text) => wrap(text.for_scripts()),
        Block::List(lines) => lines.iter().flat_map(|it| wrap(it.for_scripts())).collect(),
        Block::Figures(figures) => {
            let figures = figures.iter();
            let figures = figures.map(|(label, value)| format!("{label} {}", value.for_scripts()));
            vec![figures.collect::<Vec<_>>().join("  ")]
        }
        Block::LargeNumber(number, unit) => vec![format!("{number} {unit}")],
        Block::Definitions(definitions) => {
            let terms = definitions.iter().map(|(term, _)| term.len());
            let indent = terms.filter(|&it| it <= LONGEST_TERM).max().unwrap_or(0);
            let mut lines = Vec::new();
            for (term, text) in definitions {
                let mut term = term.as_str();
                if term.len() > indent {
                    lines.push(std::mem::take(&mut term).to_owned());
                }
                lines.extend(wrap(format!("{term:indent$}  {}", text.for_scripts())));
            }
            lines
        }
        Block::Table(table) => table_lines(table),
        Block::Chart { caption, .. } => wrap(caption.clone()),
        Block::TileBars { heading, bars, .. } => {
            let mut lines = vec![format!("{:>7} {:>5}", "TILE", heading.to_uppercase())];
            for bar in bars {
                let drawn = "#".repeat(bar.length(bars, LONGEST_BAR));
                lines.push(format!("{:>7} {:>5} {drawn}", bar.tile, bar.count));
            }
            lines
        }
        Block::Chances(chart) => wrap(chart.in_words()),
        Block::Outcomes(outcomes) => outcomes.iter().map(|it| it.line()).collect(),
        Block::ToCopy { lines, address } => lines.iter().chain(&address.url).cloned().collect(),
        Block::Messages(messages) => {
            let line = |message: &crate::model::Dated| {
                let time = phrases::time_of_day(message.at);
                format!("{time} {}", event_text::line(&message.event))
            };
            messages.iter().map(line).collect()
        }
        Block::Menu(menu) => {
            let mut lines = Vec::new();
            for (index, item) in menu.items.iter().enumerate() {
                if menu.starts_section(index) {
                    lines.extend([String::new(), item.section.into()]);
                }
                lines.push(format!("{:22} {}", menu.choice(index), item.words()));
            }
            lines
        }
    }
}

fn table_lines(table: &Table) -> Vec<String> {
    let columns = table.columns_for(Readers::Scripts);
    let headings = columns.iter().map(|(_, it)| it.heading.to_uppercase());
    let mut rows: Vec<Vec<String>> = vec![headings.collect()];
    for row in &table.rows {
        if row.follows_gap {
            rows.push(vec!["..".into()]);
        }
        let cells = columns.iter().map(|&(index, _)| &row.cells[index]);
        rows.push(cells.map(|cell| cell.for_scripts()).collect());
    }
    let mut lines = vec![String::new(); rows.len()];
    for (index, (_, column)) in columns.iter().enumerate() {
        let cells = rows.iter().map(|row| row.get(index).map_or("", |it| it));
        let width = cells
            .clone()
            .map(str::len)
            .fold(column.script_width, usize::max);
        let is_last = index + 1 == columns.len();
        for (line, cell) in lines.iter_mut().zip(cells) {
            *line += &match (column.is_right_aligned, is_last) {
                (true, _) => format!("{cell:>width$} "),
                (false, false) => format!("{cell:width$} "),
                (false, true) => format!(" {cell}"),
            };
        }
    }
    lines.iter().map(|line| line.trim_end().into()).collect()
}
