//! Events as rows of text.

use super::rich::{Row, Tone};
use crate::model::{Channel, Dated, Event};
use crate::ui::{event_text, phrases};

/// With fewer columns than this, the times are left out.
const NARROWEST_WITH_TIMES: usize = 36;
/// With fewer columns than this, a shout is only a name and its text.
const NARROWEST_WITH_VERBS: usize = 56;

/// The rows of one event. Only the first starts at the left edge, so nothing that a player writes
/// can pass for the start of another message.
pub fn rows(entry: &Dated, columns: usize) -> Vec<Row> {
    let mut row = Row::default();
    if columns >= NARROWEST_WITH_TIMES {
        row = Row::of(phrases::time_of_day(entry.at), Tone::Dim).gap(1);
    }
    let indent = row.width() + 2;
    row.then(words_of(&entry.event, columns >= NARROWEST_WITH_VERBS))
        .wrapped(columns, indent)
}

fn words_of(event: &Event, is_wide: bool) -> Row {
    match event {
        Event::Chat {
            channel,
            from,
            text,
        } => {
            let (verb, tone) = match channel {
                Channel::Shout if is_wide => (" shouts: ", Tone::Text),
                Channel::Shout => (": ", Tone::Text),
                Channel::Say => (" says: ", Tone::Text),
                Channel::Tell => (" tells you: ", Tone::Strong),
            };
            Row::of(from, Tone::Name)
                .and(verb, Tone::Dim)
                .and(text, tone)
        }
        Event::Sent {
            channel,
            listener,
            text,
        } => {
            let verb = match (listener, channel) {
                (Some(listener), _) => format!(" tell {listener}: "),
                (None, Channel::Shout) => " shout: ".into(),
                (None, _) => " say: ".into(),
            };
            Row::of("You", Tone::Accent)
                .and(verb, Tone::Dim)
                .and(text, Tone::Text)
        }
        Event::Invite { .. } | Event::LobbyOpened { .. } | Event::Announce(_) | Event::Idle(_) => {
            Row::of(event_text::line(event), Tone::Accent)
        }
        _ => Row::prose(&event_text::line(event), Tone::Dim),
    }
}

/// The last `count` rows of the latest events. An event that is taller than
/// that shows its beginning, which says who wrote it.
pub fn latest_rows<'e>(
    entries: impl DoubleEndedIterator<Item = &'e Dated>,
    columns: usize,
    count: usize,
) -> Vec<Row> {
    let mut shown: Vec<Row> = Vec::new();
    for entry in entries.rev() {
        let mut entry_rows = rows(entry, columns);
        if shown.len() + entry_rows.len() > count {
            if shown.is_empty() && count > 0 {
                entry_rows.truncate(count);
                let last = entry_rows.pop().unwrap_or_default();
                let mark = if columns >= NARROWEST_WITH_VERBS {
                    "... /messages"
                } else {
                    "..."
                };
                entry_rows.push(last.ending_in(Row::of(mark, Tone::Dim), columns));
                return entry_rows;
            }
            break;
        }
        shown.splice(..0, entry_rows);
    }
    shown
}
