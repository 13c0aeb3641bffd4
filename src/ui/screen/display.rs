//! One connection's screen: the texts on it, and the last view that it was sent.

use std::cell::RefCell;
use std::sync::Arc;

use super::layout::{self, Layout};
use super::paint::paint;
use super::view::OpenPage;
use super::widgets::Prompt;
use super::{Shared, Texts, View, Window};
use crate::model::Event;
use crate::term::{self, Changes, Cursor, Point, Terminal};
use crate::ui::words::{self, Words};
use crate::ui::{Page, Reply};

/// How many events `/messages` can show again.
const FEED_LENGTH: usize = 12;

thread_local! {
    /// The scratch grids. They belong to the thread, so that no connection pays for any.
    static CHANGES: RefCell<Changes> = RefCell::default();
}

/// The display of one connection in `/screen`. Replies and events only change its texts; nothing is
/// sent until `draw` is given a view that holds them.
#[derive(Default)]
pub struct Screen {
    texts: Texts,
    /// What the terminal shows, or `None` if that is unknown.
    shown: Option<View>,
}

impl Screen {
    /// The replies and events for the next view.
    pub fn texts(&self) -> Texts {
        self.texts.clone()
    }

    /// Shows a reply in place of the last one.
    pub fn reply(&mut self, reply: &Reply) {
        self.clear_reply();
        match reply {
            Reply::Said(text) => self.event(Arc::new(Event::notice(text.clone()))),
            Reply::State { note, .. } => self.texts.message = note.as_deref().map(Shared::from),
            _ => match words::reply(reply) {
                Some(Words::Sentence(text)) => self.texts.message = Some(Shared::from(text)),
                Some(Words::Page(page)) => {
                    let page = Shared::from(page);
                    self.texts.page = Some(OpenPage { page, turned: 0 });
                }
                None => {}
            },
        }
    }

    /// Adds an event to the feed. The start or end of a race also takes away the last reply.
    pub fn event(&mut self, event: Arc<Event>) {
        match *event {
            // The board shows it.
            Event::Watch { .. } => return,
            Event::RaceStart { .. } | Event::RaceEnd { .. } => self.clear_reply(),
            _ => {}
        }
        let feed = self.texts.feed();
        let kept = &feed[feed.len().saturating_sub(FEED_LENGTH - 1)..];
        self.texts.feed = Some(Shared(kept.iter().cloned().chain([event]).collect()));
    }

    /// Takes the resume code out of the feed, once it is no longer this player's.
    pub fn forget_resume_code(&mut self) {
        let kept = self
            .texts
            .feed()
            .iter()
            .filter(|event| !matches!(***event, Event::ResumeCode(_)));
        self.texts.feed = Some(Shared(kept.cloned().collect()));
    }

    /// The whole feed as a page. Under the board there is room for its last lines only.
    pub fn feed_page(&self) -> Page {
        let mut page = Page::titled("Latest messages");
        for event in self.texts.feed() {
            page.text(words::event(event));
        }
        page
    }

    /// Takes away the last reply, whether it is a message or a page.
    pub fn clear_reply(&mut self) {
        self.texts.message = None;
        self.texts.page = None;
    }

    /// Whether a page is open in place of the board.
    pub fn has_page(&self) -> bool {
        self.texts.page.is_some()
    }

    /// Shows the next screenful of the open page, or closes it after the last.
    pub fn turn_page(&mut self, terminal: Terminal) {
        let Some(open) = &mut self.texts.page else {
            return;
        };
        let size = layout::page_size(Window::new(terminal, false));
        open.turned += 1;
        if open.page.rows(size.columns).count() <= open.turned * size.rows {
            self.texts.page = None;
        }
    }

    /// Makes the next frame a whole one, for when the terminal may no longer show the last.
    pub fn redraw_all(&mut self) {
        self.shown = None;
    }

    /// Writes what turns the last view into this one: nothing, if they look the same.
    pub fn draw(&mut self, view: View, erases_in_colour: bool, out: &mut Vec<u8>) {
        let layout = Layout::of(&view);
        let shown = self
            .shown
            .as_ref()
            .filter(|shown| shown.window == view.window);
        let typing_point = Prompt::of(&view).cursor(&layout);
        CHANGES.with_borrow_mut(|changes| {
            paint(shown, &view, &layout, changes);
            let Some(shown) = shown else {
                term::repaint(&changes.new, typing_point, out);
                return;
            };
            let start = out.len();
            let cursor = if view.window.single_keys {
                Cursor::At(typing_point)
            } else {
                Cursor::Preserved
            };
            changes.write(cursor, erases_in_colour, out);
            // A typed space changes no cell, and must still move the cursor.
            if out.len() == start && shown.prompt != view.prompt {
                term::place_cursor(typing_point, out);
            }
        });
        self.shown = Some(view);
    }

    /// Hands the terminal back for ordinary lines of text. The board stays where it is, with the
    /// cursor on a clear line under it.
    pub fn release_terminal(&mut self, out: &mut Vec<u8>) {
        if let Some(shown) = self.shown.take() {
            term::place_cursor(Point::new(Layout::of(&shown).prompt_row, 0), out);
            out.extend(b"\x1b[J");
        }
    }
}
