//! `/screen`: the ANSI board. A connection keeps the view that it last sent, not its cells. For each frame the
//! parts that differ between that view and the new one are painted into two scratch grids and compared.

mod bars;
mod board;
mod layout;
mod paint;
mod palette;
mod panel;
mod race;
mod view;

use std::cell::RefCell;
use std::sync::Arc;

pub use view::{Animation, Rank, Scene, Shared, View, Window};

use super::words::{self, Words};
use super::{Page, Reply};
use crate::model::Event;
use crate::term::{self, Changes, Cursor};
use layout::Layout;
pub use view::Texts;

/// How many events `/messages` can show again.
const FEED_LENGTH: usize = 12;

thread_local! {
    static CHANGES: RefCell<Changes> = RefCell::default();
}

#[derive(Default)]
pub struct Screen {
    texts: Texts,
    /// `None` when the terminal's contents are unknown.
    shown: Option<View>,
}

impl Screen {
    /// For the next view.
    pub fn texts(&self) -> Texts {
        self.texts.clone()
    }

    /// A reply takes the place of the last one.
    pub fn reply(&mut self, reply: &Reply) {
        self.dismiss();
        match (reply, words::reply(reply)) {
            (Reply::Said(text), _) => self.event(Arc::new(Event::notice(text.clone()))),
            (
                Reply::State {
                    note: Some(note), ..
                },
                _,
            ) => self.texts.message = Some(Shared::from(&**note)),
            (_, Some(Words::Sentence(text))) => self.texts.message = Some(Shared::from(&*text)),
            (_, Some(Words::Page(page))) => self.texts.page = Some((Shared::from(page), 0)),
            (_, None) => {}
        }
    }

    pub fn event(&mut self, event: Arc<Event>) {
        match *event {
            // The board shows it.
            Event::Watch { .. } => return,
            Event::RaceStart { .. } | Event::RaceEnd { .. } => self.dismiss(),
            _ => {}
        }
        let feed = self.texts.feed();
        let kept = feed[feed.len().saturating_sub(FEED_LENGTH - 1)..]
            .iter()
            .cloned();
        self.texts.feed = Some(Shared(kept.chain([event]).collect()));
    }

    /// The code in the feed is no longer this player's.
    pub fn forget_resume_code(&mut self) {
        let kept = self
            .texts
            .feed()
            .iter()
            .filter(|event| !matches!(***event, Event::ResumeCode(_)));
        self.texts.feed = Some(Shared(kept.cloned().collect()));
    }

    /// The feed in full, which has room for only its last lines.
    pub fn feed_page(&self) -> Page {
        let mut page = Page::titled("Latest messages");
        self.texts
            .feed()
            .iter()
            .for_each(|event| page.text(words::event(event)));
        page
    }

    /// Takes away the last reply.
    pub fn dismiss(&mut self) {
        (self.texts.message, self.texts.page) = (None, None);
    }

    pub fn has_page(&self) -> bool {
        self.texts.page.is_some()
    }

    /// Shows the next screenful of the open page, or closes it after the last.
    pub fn turn_page(&mut self, window: Window) {
        let (columns, rows) = layout::page_size(window);
        self.texts.page = self.texts.page.take().and_then(|(page, turned)| {
            let more = page.0.rows(columns).count() > (turned + 1) * rows;
            more.then_some((page, turned + 1))
        });
    }

    /// The next frame is a whole one.
    pub fn forget_frame(&mut self) {
        self.shown = None;
    }

    /// Writes what turns the last view into this one: nothing, if they look the same.
    pub fn draw(&mut self, view: View, erases_in_colour: bool, out: &mut Vec<u8>) {
        let (layout, shown) = (
            Layout::of(&view),
            self.shown
                .as_ref()
                .filter(|shown| shown.window == view.window),
        );
        let (row, column) = bars::cursor(&view, &layout);
        CHANGES.with_borrow_mut(|changes| {
            paint::paint(shown, &view, &layout, changes);
            let Some(shown) = shown else {
                return term::repaint(&changes.new, (row, column), out);
            };
            let start = out.len();
            let cursor = if view.window.single_keys {
                Cursor::At(row, column)
            } else {
                Cursor::Preserved
            };
            changes.write(cursor, erases_in_colour, out);
            // A typed space changes no cell.
            if out.len() == start && shown.prompt != view.prompt {
                term::place_cursor(row, column, out);
            }
        });
        self.shown = Some(view);
    }

    /// Leaves the board where it is and the cursor on a clear line under it, for whatever comes next.
    pub fn step_off(&mut self, out: &mut Vec<u8>) {
        if let Some(shown) = self.shown.take() {
            term::place_cursor(Layout::of(&shown).prompt_row, 0, out);
            out.extend(b"\x1b[J");
        }
    }
}
