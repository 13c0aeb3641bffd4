//! Chat and news, above the prompt.

use std::ops::Range;
use std::sync::Arc;

use super::Widget;
use crate::model::Event;
use crate::term::{self, Grid, Style};
use crate::ui::screen::layout::Layout;
use crate::ui::screen::{Shared, View};
use crate::ui::words;

const SINGLE_KEYS_TIP: &str =
    "Tip: for single keys use telnet, or: stty raw -echo; nc HOST PORT; stty sane";
/// Ends an event that has more rows than the feed.
const CUT_MARK: &str = "... /messages";

/// The latest events, with the newest at the bottom.
#[derive(PartialEq)]
pub struct Feed<'v> {
    events: Option<&'v Shared<[Arc<Event>]>>,
    /// Whether to say how to get single keys, until events push that out.
    tip: bool,
}

/// An event in words, or one row of it.
struct Styled<Text> {
    text: Text,
    style: Style,
}

impl<'v> Feed<'v> {
    pub fn of(view: &'v View) -> Self {
        Self {
            events: view.texts.feed.as_ref(),
            tip: !view.window.single_keys,
        }
    }

    pub(super) fn without_tip(self) -> Self {
        Self { tip: false, ..self }
    }

    /// Paints as many of the newest lines as `rows` holds.
    pub(super) fn paint_in(&self, rows: Range<usize>, grid: &mut Grid, layout: &Layout) {
        let events = self.events.map_or(&[][..], |events| events);
        let newest = last(events, rows.len()).iter();
        let entries: Vec<_> = newest.map(|event| entry(event)).collect();

        let mut lines = Vec::new();
        if self.tip && layout.width >= SINGLE_KEYS_TIP.len() {
            lines.push(Styled {
                text: SINGLE_KEYS_TIP,
                style: Style::PLAIN,
            });
        }
        for entry in &entries {
            // An event taller than the feed shows its beginning, which says who wrote it.
            for text in term::wrap(&entry.text, layout.width).take(rows.len()) {
                lines.push(Styled {
                    text,
                    style: entry.style,
                });
            }
        }

        let is_cut = entries
            .last()
            .is_some_and(|entry| term::wrap(&entry.text, layout.width).count() > rows.len());
        for (row, line) in rows.clone().zip(last(&lines, rows.len())) {
            let mark = if is_cut && row + 1 == rows.end {
                CUT_MARK
            } else {
                ""
            };
            let room = layout.width.saturating_sub(mark.len());
            let text = term::wrap(line.text, room).next().unwrap_or_default();
            grid.pen(row, layout.left)
                .style(line.style)
                .text(text)
                .text(mark);
        }
    }
}

impl Widget for Feed<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        self.paint_in(layout.feed.clone(), grid, layout);
    }
}

fn entry(event: &Event) -> Styled<String> {
    let is_important = matches!(event, Event::Invite { .. } | Event::Announce(_));
    Styled {
        text: words::event(event),
        style: Style::bold_if(is_important),
    }
}

/// The last `count` items, or all if there are fewer.
fn last<T>(items: &[T], count: usize) -> &[T] {
    &items[items.len().saturating_sub(count)..]
}
