//! Chat and news above the prompt, in a window that has no card for them.

use super::Widget;
use crate::term::Grid;
use crate::ui::screen::feed::Feed;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::rich::{Backdrop, Row, Tone};
use crate::ui::screen::{View, talk};

const SINGLE_KEYS_TIP: &str =
    "Tip: for single keys use telnet, or: stty raw -echo; nc HOST PORT; stty sane";

/// The latest events, with the newest at the bottom.
#[derive(PartialEq)]
pub struct FeedRows<'v> {
    feed: &'v Feed,
    /// Whether to say how to get single keys, until events push that out.
    has_tip: bool,
}

impl<'v> FeedRows<'v> {
    pub fn of(view: &'v View) -> Self {
        Self {
            feed: &view.texts.feed,
            has_tip: !view.window.single_keys,
        }
    }
}

impl Widget for FeedRows<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let mut rows = talk::latest_rows(self.feed.listed(), layout.width(), layout.feed.len());
        if self.has_tip && rows.len() < layout.feed.len() && layout.width() >= SINGLE_KEYS_TIP.len()
        {
            rows.insert(0, Row::of(SINGLE_KEYS_TIP, Tone::Dim));
        }
        for (row, text) in layout.feed.clone().zip(&rows) {
            text.paint(&mut grid.pen(row, 0), Backdrop::bare(layout.colour));
        }
    }
}
