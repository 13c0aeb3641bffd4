//! A page in the board's place.

use super::Widget;
use super::feed::Feed;
use crate::term::{Grid, Size, Style};
use crate::ui::screen::layout::{Layout, page_size};
use crate::ui::screen::view::OpenPage;
use crate::ui::screen::{View, Window};

/// One screenful of the open page. Under the last one, the feed has whatever rows are left.
#[derive(PartialEq)]
pub struct PageText<'v> {
    open: &'v OpenPage,
    window: Window,
    feed: Feed<'v>,
}

impl<'v> PageText<'v> {
    pub fn of(view: &'v View) -> Option<Self> {
        Some(Self {
            open: view.texts.page.as_ref()?,
            window: view.window,
            feed: Feed::of(view).without_tip(),
        })
    }
}

impl Widget for PageText<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let OpenPage { page, turned } = self.open;
        let Size { columns, rows } = page_size(self.window);
        let length = page.rows(columns).count();
        // A page that leaves room stands a row clear of the title.
        let top = if length < rows { 2 } else { 1 };
        let screenful = page.rows(columns).skip(turned * rows).take(rows);
        for (row, (text, strong)) in (top..).zip(screenful) {
            grid.pen(row, layout.left)
                .style(Style::bold_if(strong))
                .text(text);
        }
        let below = 1 + rows;
        if length > (turned + 1) * rows {
            grid.pen(below, layout.left)
                .style(Style::BOLD)
                .text("-- Enter shows more --");
        } else {
            self.feed.paint_in(below..layout.prompt_row, grid, layout);
        }
    }
}
