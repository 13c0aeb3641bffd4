//! Any document as sentences, for a person who hears them from a screen reader.

use super::{Block, Document, Readers, Table, TableRow, Text, text};
use crate::ui::{Digits, Menu, Picking};

/// One line for each sentence or row. Nothing is padded into columns or drawn.
pub fn lines(document: &Document) -> Vec<String> {
    let mut lines = vec![sentence(&document.title)];
    lines.extend(document.blocks.iter().flat_map(block_lines));
    lines.push(document.footer.clone());
    lines.extend(document.actions.iter().map(|action| action.sentence(false)));
    lines.push(document.tip.clone());
    lines.retain(|line| !line.is_empty());
    lines
}

pub fn block_lines(block: &Block) -> Vec<String> {
    match block {
        Block::Heading(heading) => vec![sentence(heading)],
        Block::Paragraph(text) => vec![text.for_people()],
        Block::List(lines) => lines.iter().map(Text::for_people).collect(),
        Block::Figures(figures) => {
            let figures = figures.iter();
            vec![list(figures.map(|(label, value)| {
                format!("{label} {}", value.for_people())
            }))]
        }
        Block::LargeNumber(number, unit) => vec![format!("{} {unit}.", Digits::grouped(*number))],
        Block::Definitions(definitions) => {
            let line =
                |(term, text): &(String, Text)| sentence(&format!("{term}: {}", text.for_people()));
            definitions.iter().map(line).collect()
        }
        Block::Table(table) => table.rows.iter().map(|row| table_row(table, row)).collect(),
        Block::TileBars { heading, bars, .. } => {
            let bars = bars
                .iter()
                .map(|bar| format!("{} with {}", bar.count, bar.tile));
            vec![format!("{heading} by top tile: {}", list(bars))]
        }
        Block::Menu(menu) => menu_lines(menu),
        Block::Chart { .. }
        | Block::Chances(_)
        | Block::Outcomes(_)
        | Block::ToCopy { .. }
        | Block::Messages(_) => text::block_lines(block, usize::MAX),
    }
}

/// Such as `rank 1, ada, score 1,024, tile 128.` A number means nothing without its heading.
fn table_row(table: &Table, row: &TableRow) -> String {
    let mut parts = Vec::new();
    for (index, column) in table.columns_for(Readers::People) {
        let cell = row.cells[index].for_people();
        parts.push(match column.heading {
            _ if cell.is_empty() => continue,
            "#" => format!("Rank {cell}"),
            heading if column.is_right_aligned => format!("{} {cell}", heading.to_lowercase()),
            _ => cell,
        });
    }
    let own = if row.is_own { " That is you." } else { "" };
    list(parts.into_iter()) + own
}

/// A sentence for each section.
fn menu_lines(menu: &Menu) -> Vec<String> {
    let mut lines = vec![String::from(match menu.picking {
        Picking::Keys(_) => "Press a key, or use the arrows and Enter. Escape closes it.",
        Picking::Numbers | Picking::Commands => "Type a number and Enter. Enter alone closes it.",
    })];
    for (index, item) in menu.items.iter().enumerate() {
        if menu.starts_section(index) {
            lines.push(format!("{}:", item.section));
        }
        if let Some(line) = lines.last_mut() {
            *line += &format!(" {} for {}.", menu.choice(index), item.words());
        }
    }
    lines
}

fn list(parts: impl Iterator<Item = String>) -> String {
    sentence(&parts.collect::<Vec<_>>().join(", "))
}

/// Adds a full stop if the words have none, so that a screen reader pauses.
fn sentence(words: &str) -> String {
    if words.is_empty() || words.ends_with(['.', '!', '?']) {
        return words.into();
    }
    format!("{words}.")
}
