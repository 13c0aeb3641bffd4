//! Any document as HTML. maud escapes all that is put in it.
//!
//! `root` is the relative path from the web page to the site's root, such as
//! `../`.

use maud::{Markup, html};

use super::chance_chart::ChanceChart;
use super::controls::{self, button, buttons};
use super::outcome::MoveOutcome;
use super::{Block, Document, Emphasis, Readers, Span, Table, Text};
use crate::game::EMPTY;
use crate::model::Event;
use crate::model::Sample;
use crate::ui::tips::without_tips;
use crate::ui::{Digits, board_html, event_text, phrases};

/// A chart is at least this many columns wide, so that a few values are not
/// stretched.
const LEAST_CHART_COLUMNS: usize = 30;

/// A document without its title, which each web page places itself.
pub fn body(document: &Document, root: &str) -> Markup {
    html! {
        @for it in &document.blocks { (block(it, root)) }
        @if !document.footer.is_empty() { p.soft { (document.footer) } }
        @if !(document.actions.is_empty() && document.buttons.is_empty()) {
            .buttons { (buttons(&document.actions, root)) (buttons(&document.buttons, root)) }
        }
    }
}

fn block(block: &Block, root: &str) -> Markup {
    html! {
        @match block {
            Block::Heading(heading) => h2 { (heading) }
            Block::Paragraph(it) => p { (prose(it, root)) }
            Block::List(lines) => ul.lines { @for line in lines { li { (prose(line, root)) } " " } }
            Block::Figures(figures) => dl.figures.many {
                @for (label, value) in figures { div { dt { (label) } dd { (text(value, root)) } } }
            }
            Block::LargeNumber(number, unit) => p { b.large { (Digits::grouped(*number)) } " " (unit) }
            Block::Definitions(definitions) => dl.definitions {
                @for (term, it) in definitions { dt { (term) } dd { (text(it, root)) } }
            }
            Block::Table(it) => (table(it, root)),
            Block::Chart { values, caption } => { (chart(values, caption)) p.soft { (caption) } }
            Block::TileBars { variant, heading, bars } => table.bars {
                thead { tr { th { "Tile" } th { (heading) } td {} } }
                tbody {
                    @for bar in bars {
                        tr {
                            td { (text(&Text::tile(*variant, bar.tile), root)) }
                            td { (Digits::grouped(bar.count)) }
                            td { meter max="100" value=(bar.length(bars, 100)) aria-hidden="true" {} }
                        }
                    }
                }
            }
            Block::Chances(it) => (chance_chart(it, None)),
            Block::Outcomes(it) => (outcomes(it)),
            // Only the browser knows the full URL for certain, so its script
            // appends that.
            Block::ToCopy { lines, address } => pre.to-copy data-path=(address.path) {
                @for line in lines.iter().filter(|it| !without_tips(it).is_empty()) { (line) "\n" }
            }
            Block::Messages(messages) => ul.lines {
                @for message in messages {
                    li { span.soft { (phrases::time_of_day(message.at)) } " " (message_line(&message.event, root)) }
                }
            }
            Block::Menu(menu) => (controls::menu(menu, root)),
        }
    }
}

/// On a narrow screen, the style sheet leaves out columns by their `data-drop`.
fn table(table: &Table, root: &str) -> Markup {
    let columns = table.columns_for(Readers::People);
    html! {
        table {
            thead { tr {
                @for (_, column) in &columns {

                    @if column.heading.is_empty() {
                        td data-drop=(column.drop_order) {}
                    } @else {
                        th.left[!column.is_right_aligned] data-drop=(column.drop_order) scope="col" { (column.heading) }
                    }
                }
            } }
            tbody {
                @for row in &table.rows {
                    tr.own[row.is_own] {
                        @for &(index, column) in &columns {
                            td.left[!column.is_right_aligned] data-drop=(column.drop_order) {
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

/// `cursor` is the move that a script moves a line to, if it does.
pub fn chance_chart(chart: &ChanceChart, cursor: Option<u32>) -> Markup {
    let (first, last) = (*chart.moves.start(), *chart.moves.end() + 1);
    // The marks of the last moves must not vanish under the edge.
    let margin = f64::from(last - first) / 50.0;
    let point =
        |number: u32, sample: &Sample| format!(" {number},{}", 100 - i32::from(sample.chance.0));
    let mut outline = format!("{first},100");
    outline.extend(chart.samples.first().map(|it| point(first, it)));
    outline.extend(chart.samples.iter().map(|it| point(it.number, it)));
    outline += &format!(" {last},100");
    let rule = |number: u32, class: &str, id: Option<&str>| {
        html! { line id=[id] class=(class) x1=(number) x2=(number) y1="-5" y2="100" {} }
    };
    html! {
        svg.chart role="img" aria-label=(chart.in_words()) preserveAspectRatio="none"
            viewBox=(format!("{:.2} -5 {:.2} 105", f64::from(first) - margin, f64::from(last - first) + 2.0 * margin)) {
            polygon points=(outline) {}
            @for pair in chart.samples.windows(2).filter(|pair| pair[0].tile != pair[1].tile) {
                (rule(pair[1].number, "new-tile", None))
            }
            @for &(number, _) in &chart.mistakes { (rule(number, "fault", None)) }
            @if let Some(number) = cursor { (rule(number, "cursor", Some("cursor"))) }
        }
        p.soft { (chart.caption()) @if !chart.mistakes.is_empty() { " The red lines are mistakes." } }
    }
}

pub fn outcomes(outcomes: &[MoveOutcome]) -> Markup {
    html! {
        .outcomes {
            @for MoveOutcome { position, heading, figures } in outcomes {
                figure {
                    figcaption { b { (text(heading, "")) } " " span { (figures.join(", ")) } }
                    (board_html::board(position, &heading.for_people(), None))
                }
            }
        }
    }
}

fn message_line(event: &Event, root: &str) -> Markup {
    html! {
        @match event {
            Event::Chat { from, text: said, .. } => { (text(&Text::name(*from), root)) ": " bdi { (said.as_str()) } }
            _ => (event_text::words(event)),
        }
    }
}

/// Like [`text`], but sentences about typing commands are left out.
fn prose(it: &Text, root: &str) -> Markup {
    match &it.0[..] {
        [Span::Words(words, emphasis)] => emphasised(&without_tips(words), *emphasis),
        _ => text(it, root),
    }
}

fn text(text: &Text, root: &str) -> Markup {
    html! {
        @for span in &text.0 {
            @match span {
                Span::Words(words, emphasis) => (emphasised(words, *emphasis)),
                Span::Number(number, emphasis) => (emphasised(&Digits::grouped(*number).to_string(), *emphasis)),
                Span::Tile(_, EMPTY) => {}
                Span::Tile(variant, tile) => (board_html::small_tile(*variant, *tile)),
                Span::Link(action) => (button(action, "name", root)),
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
            Emphasis::Normal => (words),
            Emphasis::Good => span.good { (words) }
            Emphasis::Strong | Emphasis::Accent => b { (words) }
            Emphasis::Dim => span.soft { (words) }
            Emphasis::Bad => span.bad { (words) }
        }
    }
}
