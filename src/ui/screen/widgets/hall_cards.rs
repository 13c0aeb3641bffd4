//! The cards for chat and for the online players.

use super::Widget;
use crate::model::Handle;
use crate::term::Grid;
use crate::ui::digits::Digits;
use crate::ui::screen::feed::Feed;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::rich::{Card, Row, Tone};
use crate::ui::screen::{View, talk};

/// A card with fewer rows than this shows no names under its chat.
const SHORTEST_WITH_NAMES: usize = 11;

/// The others who are online: some by name, and how many there are.
#[derive(PartialEq)]
struct OtherPlayers<'v> {
    named: &'v [Handle],
    count: usize,
}

impl<'v> OtherPlayers<'v> {
    fn of(view: &'v View) -> Self {
        Self {
            named: &view.here,
            count: view.around.online.saturating_sub(1) as usize,
        }
    }

    /// All the names in two columns, if they fit in so many rows.
    fn list(&self, columns: usize, most_rows: usize) -> Option<Vec<Row>> {
        if self.named.len() != self.count || !(1..=2 * most_rows).contains(&self.count) {
            return None;
        }
        let entry = |handle: &Handle| {
            Row::of(handle, if handle.guest { Tone::Text } else { Tone::Name })
                .fitted(columns / 2 - 1)
                .gap(1)
        };
        let row = |pair: &[Handle]| pair.iter().map(entry).fold(Row::default(), Row::then);
        Some(self.named.chunks(2).map(row).collect())
    }

    /// As many names as fit in so many rows, and then how many more there are.
    fn rows(&self, columns: usize, most_rows: usize) -> Vec<Row> {
        let named = self.named;
        if self.count == 0 {
            return vec![Row::of("Nobody else is here yet.", Tone::Dim)];
        }
        // Wrapping is slow, so start from the most names that could fit without
        // any wasted space.
        let widths = named.iter().scan(0, |sum, handle| {
            *sum += handle.width() + 2;
            Some(*sum)
        });
        let most = widths
            .take_while(|&sum| sum <= (columns + 2) * most_rows)
            .count();
        for shown in (0..=most).rev() {
            let mut row = Row::default();
            for handle in &named[..shown] {
                row = row.and(handle, Tone::Text).gap(2);
            }
            let more = self.count.saturating_sub(shown);
            if more > 0 {
                let more = Digits::grouped(more as u64);
                let text = if shown > 0 {
                    format!("and {more} more")
                } else {
                    format!("{more} here with you")
                };
                row = row.and(text, Tone::Dim);
            }
            let rows = row.wrapped(columns, 0);
            if rows.len() <= most_rows {
                return rows;
            }
        }
        Vec::new()
    }
}

/// The latest events, with the newest at the bottom.
#[derive(PartialEq)]
pub struct TalkCard<'v> {
    feed: &'v Feed,
    others: OtherPlayers<'v>,
    single_keys: bool,
}

impl<'v> TalkCard<'v> {
    pub fn of(view: &'v View) -> Self {
        Self {
            feed: &view.texts.feed,
            others: OtherPlayers::of(view),
            single_keys: view.window.single_keys,
        }
    }
}

impl Widget for TalkCard<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Some(area) = layout.cards.talk else {
            return;
        };
        let card = Card::new(area, layout.colour);
        let width = card.text_width();
        card.paint(grid);

        let mut heading = Row::of("THE HALL", Tone::Dim);
        let mut room = area.rows.saturating_sub(3);
        if layout.cards.here.is_none() && area.rows >= SHORTEST_WITH_NAMES {
            room -= 2;
            card.write(
                grid,
                area.rows - 2,
                &self.others.rows(width, 1).pop().unwrap_or_default(),
            );
        } else if layout.cards.here.is_none() && self.others.count > 0 {
            let names = self
                .others
                .rows(width.saturating_sub(heading.width() + 2), 1)
                .pop();
            heading = heading.gap(2).then(names.unwrap_or_default());
        }
        card.write(grid, 1, &heading);

        let mut rows = talk::latest_rows(self.feed.listed(), width, room);
        if rows.is_empty() {
            let invitation = if self.single_keys {
                "No messages. Press c to talk."
            } else {
                "No messages. Try /shout."
            };
            rows.push(Row::prose(invitation, Tone::Dim));
        }
        for (index, row) in rows.iter().enumerate() {
            card.write(grid, 2 + index, row);
        }
    }
}

/// The names of those online.
#[derive(PartialEq)]
pub struct OnlineCard<'v>(OtherPlayers<'v>);

impl<'v> OnlineCard<'v> {
    pub fn of(view: &'v View) -> Self {
        Self(OtherPlayers::of(view))
    }
}

impl Widget for OnlineCard<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Some(area) = layout.cards.here else {
            return;
        };
        let card = Card::new(area, layout.colour);
        card.paint(grid);
        card.write(grid, 1, &Row::of("HERE", Tone::Dim));
        let room = area.rows.saturating_sub(3);
        let rows = self
            .0
            .list(card.text_width(), room)
            .unwrap_or_else(|| self.0.rows(card.text_width(), room));
        for (index, row) in rows.iter().enumerate() {
            card.write(grid, 2 + index, row);
        }
    }
}
