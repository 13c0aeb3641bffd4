//! A document in the board's place.

use super::Widget;
use crate::term::Grid;
use crate::ui::screen::document::DocumentRows;
use crate::ui::screen::layout::{Layout, Middle};
use crate::ui::screen::rich::{Card, Row, Tone};
use crate::ui::screen::view::OpenDocument;
use crate::ui::screen::{View, Window};

/// A card with the open document's title, the rows that are scrolled into view, and its footer.
#[derive(PartialEq)]
pub struct DocumentCard<'v> {
    open: &'v OpenDocument,
    window: Window,
}

impl<'v> DocumentCard<'v> {
    pub fn of(view: &'v View) -> Option<Self> {
        Some(Self {
            open: view.texts.open.as_ref()?,
            window: view.window,
        })
    }

    /// The hint that the document has more rows, and how to see them.
    fn more(
        &self,
        rows: &DocumentRows,
        has_earlier: bool,
        has_later: bool,
    ) -> Option<&'static str> {
        match (rows.opens_at_end, self.window.single_keys) {
            _ if rows.picked_row.is_some() => has_later.then_some("more below"),
            (true, true) => has_earlier.then_some("Up shows earlier"),
            (true, false) => has_earlier.then_some("Enter shows earlier"),
            (false, _) => has_later.then_some("Enter shows more"),
        }
    }
}

impl Widget for DocumentCard<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Middle::Document(area) = layout.middle else {
            return;
        };
        let OpenDocument {
            document,
            scrolled,
            picked,
        } = self.open;
        let card = Card::new(area, layout.colour);
        let rows = DocumentRows::new(document, *picked, card, self.window);
        let shown = rows.in_view(*scrolled);
        card.paint(grid);
        let mut title = Row::of(&document.title, Tone::Accent);
        if title.width() > card.text_width() {
            title = title.ending_in(Row::of("...", Tone::Dim), card.text_width());
        }
        card.write(grid, rows.title_row, &title);
        for (row, text) in rows.body.clone().zip(&rows.rows[shown.clone()]) {
            card.write(grid, row, text);
        }
        let more = self.more(&rows, shown.start > 0, shown.end < rows.rows.len());
        let more = Row::of(more.unwrap_or_default(), Tone::Accent);
        // A footer that does not fit is left out, and never cut in the middle of a command.
        let has_room = rows.footer.width() + more.width() < card.text_width();
        let footer = if has_room {
            rows.footer
        } else {
            Row::default()
        };
        card.write(
            grid,
            rows.body.end,
            &footer.ending_in(more, card.text_width()),
        );
    }
}
