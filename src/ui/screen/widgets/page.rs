//! A page in the board's place.

use super::Widget;
use crate::model::Handle;
use crate::term::Grid;
use crate::ui::screen::content::Content;
use crate::ui::screen::layout::{Layout, Middle};
use crate::ui::screen::pages::{self, Sheet};
use crate::ui::screen::rich::{Card, Row, Tone};
use crate::ui::screen::{Shared, View};

/// A card with the open page's title, the rows that are scrolled into view, and its footer.
#[derive(PartialEq)]
pub struct PageCard<'v> {
    content: &'v Shared<Content>,
    scrolled: usize,
    me: Handle,
    single_keys: bool,
}

impl<'v> PageCard<'v> {
    pub fn of(view: &'v View) -> Option<Self> {
        Some(Self {
            content: view.texts.page.as_ref()?,
            scrolled: view.texts.scrolled as usize,
            me: view.me,
            single_keys: view.window.single_keys,
        })
    }

    /// What says that there is more, and how to see it.
    fn more(&self, sheet: &Sheet, has_earlier: bool, has_later: bool) -> Option<&'static str> {
        match (sheet.opens_at_end, self.single_keys) {
            _ if sheet.picked_row.is_some() => has_later.then_some("more below"),
            (true, true) => has_earlier.then_some("Up shows earlier"),
            (true, false) => has_earlier.then_some("Enter shows earlier"),
            (false, _) => has_later.then_some("Enter shows more"),
        }
    }
}

impl Widget for PageCard<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Middle::Page(area) = layout.middle else {
            return;
        };
        let card = Card::new(area, layout.colour);
        let sheet = pages::sheet(self.content, card, self.me, layout.blocks);
        let shown = sheet.in_view(card, self.scrolled);
        let body = Sheet::body(card);
        card.paint(grid);
        card.write(
            grid,
            Sheet::title_row(card),
            &Row::of(&sheet.title, Tone::Accent),
        );
        for (row, text) in body.clone().zip(&sheet.rows[shown.clone()]) {
            card.write(grid, row, text);
        }

        let more = self.more(&sheet, shown.start > 0, shown.end < sheet.rows.len());
        let more = Row::of(more.unwrap_or_default(), Tone::Accent);
        // A footer that does not fit is left out, and never cut in the middle of a command.
        let has_room = sheet.footer.width() + more.width() < card.text_width();
        let footer = if has_room {
            sheet.footer
        } else {
            Row::default()
        };
        card.write(grid, body.end, &footer.ending_in(more, card.text_width()));
    }
}
