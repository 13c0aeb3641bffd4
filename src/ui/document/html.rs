//! Any document as HTML. maud escapes all that is put in it.
//!
//! `root` is the relative path from the web page to the site's root, such as
//! `../`.

use maud::{Markup, html};

use super::{Block, Document, Emphasis, Readers, Span, Table, Text};
use crate::ui::{Action, Digits, board_html, event_text, phrases};

/// A phone leaves out the columns whose `drop_order` is this or more.
const WIDE_ONLY_FROM: u8 = 3;
/// A chart is at least this many columns wide, so that a few values are not
/// stretched.
const LEAST_CHART_COLUMNS: usize = 30;

/// A document without its title, which each web page places itself.
pub fn body(document: &Document, root: &str) -> Markup {
    html! {
        @for it in &document.blocks { (block(it, root)) }
        @if !document.footer.is_empty() { p.soft { (document.footer) } }
        @if !document.actions.is_empty() { .buttons { (buttons(&document.actions, root)) } }
    }
}

pub fn buttons(actions: &[Action], root: &str) -> Markup {
    html! { @for action in actions { (button(action, "button", root)) } }
}

/// A link if the action has a path. Otherwise the page's script sends its command.
pub fn button(action: &Action, class: &str, root: &str) -> Markup {
    html! {
        @match &action.path {
            Some(path) => {
                a class=(class) href={ (root) (path) } data-sheet[opens_over_game(path)] { (action.label) }
            }
            None => {
                button type="button" class=(class) data-command={ "/" (action.command) } { (action.label) }
            }
        }
    }
}

fn block(block: &Block, root: &str) -> Markup {
    html! {
        @match block {
            Block::Heading(heading) => h2 { (heading) }
            Block::Paragraph(it) => p { (text(it, root)) }
            Block::List(lines) => ul.lines { @for line in lines { li { (text(line, root)) " " } } }
            Block::Figures(figures) => dl.figures.many {
                @for (label, value) in figures { div { dt { (label) } dd { (text(value, root)) } } }
            }
            Block::LargeNumber(number, unit) => p { b.large { (Digits::grouped(*number)) } " " (unit) }
            Block::Definitions(definitions) => dl.definitions {
                @for (term, it) in definitions { dt { (term) } dd { (text(it, root)) } }
            }
            Block::Table(it) => (table(it, root)),
            Block::Chart { values, caption } => { (chart(values, caption)) p.soft { (caption) } }
            Block::TileBars { heading, bars, .. } => table.bars {
                thead { tr { th { "Tile" } th { (heading) } td {} } }
                tbody {
                    @for bar in bars {
                        tr {
                            td { (bar.tile) }
                            td { (Digits::grouped(bar.count)) }
                            td { meter max="100" value=(bar.length(bars, 100)) aria-hidden="true" {} }
                        }
                    }
                }
            }
            Block::Board(position) => (board_html::board(position, "A board", None)),
            // Only the browser knows the full URL for certain, so its script
            // appends that.
            Block::ToCopy { lines, address } => pre.to-copy data-path=(address.path) {
                @for line in lines { (line) "\n" }
            }
            Block::Messages(messages) => ul.lines {
                @for message in messages {
                    li { span.soft { (phrases::time_of_day(message.at)) } " " bdi { (event_text::line(&message.event)) } }
                }
            }
            Block::Menu(menu) => .buttons {
                @for item in menu.items.iter() {
                    button type="button" data-command={ "/" (item.command) } title=(item.summary) { (item.words()) }
                }
            }
        }
    }
}

fn table(table: &Table, root: &str) -> Markup {
    let columns = table.columns_for(Readers::People);
    html! {
        table {
            thead { tr {
                @for (_, column) in &columns {
                    @let is_wide_only = column.drop_order >= WIDE_ONLY_FROM;
                    @if column.heading.is_empty() {
                        td.wide-only[is_wide_only] {}
                    } @else {
                        th.left[!column.is_right_aligned].wide-only[is_wide_only] scope="col" { (column.heading) }
                    }
                }
            } }
            tbody {
                @for row in &table.rows {
                    tr.own[row.is_own] data-player=[row.player.map(|id| id.0)] {
                        @for &(index, column) in &columns {
                            td.left[!column.is_right_aligned].wide-only[column.drop_order >= WIDE_ONLY_FROM] {
                                (text(&row.cells[index], root))
                            }
                        }
                    }
                }
            }
        }
    }
}

fn chart(values: &[u64], caption: &str) -> Markup {
    let highest = values.iter().copied().fold(1, u64::max);
    html! {
        svg.chart.scores role="img" aria-label=(caption) preserveAspectRatio="none"
            viewBox={ "0 0 " (values.len().max(LEAST_CHART_COLUMNS)) " 105" } {
            @for (index, &value) in values.iter().enumerate() {
                @let height = 100 * u128::from(value) / u128::from(highest);
                rect x={ (index) ".1" } y=(105 - height) width="0.8" height=(height) {}
            }
        }
    }
}

fn text(text: &Text, root: &str) -> Markup {
    html! {
        @for span in &text.0 {
            @match span {
                Span::Words(words, emphasis) => (emphasised(words, *emphasis)),
                Span::Number(number, emphasis) => (emphasised(&Digits::grouped(*number).to_string(), *emphasis)),
                Span::Tile(_, number) => (number),
                Span::Link { words, path } => a href={ (root) (path) } data-sheet[opens_over_game(path)] { (words) }
                Span::Action(action) => (button(action, "button small", root)),
                Span::Choices { actions, chosen } => span.buttons {
                    @for (index, action) in actions.iter().enumerate() {
                        button.small type="button" data-command={ "/" (action.command) }
                            aria-current=[(index == *chosen).then_some("true")] { (action.label) }
                    }
                }
            }
        }
    }
}

fn emphasised(words: &str, emphasis: Emphasis) -> Markup {
    html! {
        @match emphasis {
            Emphasis::Normal | Emphasis::Good => (words),
            Emphasis::Strong | Emphasis::Accent => b { (words) }
            Emphasis::Dim => span.soft { (words) }
            Emphasis::Bad => span.bad { (words) }
        }
    }
}

/// Whether the play page can show the page at `path` in a dialog. A page with a
/// board needs the whole window.
fn opens_over_game(path: &str) -> bool {
    path.starts_with("player/") || path.starts_with("top")
}
