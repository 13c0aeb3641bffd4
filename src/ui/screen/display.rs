//! One connection's screen: the texts on it, and the last view that it was sent.

use std::borrow::Cow;
use std::cell::RefCell;
use std::time::Duration;

use super::content::Content;
use super::feed::is_public;
use super::layout::{self, Layout};
use super::pages::{self, Sheet};
use super::paint::paint;
use super::rich::Card;
use super::view::Texts;
use super::widgets::Prompt;
use super::{Frame, Shared, View, Window};
use crate::model::{Dated, Event, Handle};
use crate::term::{self, Changes, Cursor, Point, Surface};
use crate::ui::words::{self, Words};
use crate::ui::{Reply, review_words};

thread_local! {
    /// The scratch grids. They belong to the thread, so that no connection pays for any.
    static CHANGES: RefCell<Changes> = RefCell::default();
}

/// A way to move through the open page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scroll {
    RowUp,
    RowDown,
    PageUp,
    PageDown,
    /// A screenful further from where it opened, or off the page after the last.
    Onward,
}

/// The display of one connection in `/screen`. Replies and events only change its texts; nothing is
/// sent until `draw` is given a view that holds them.
#[derive(Default)]
pub struct Screen {
    texts: Texts,
    /// What the terminal shows, or `None` if that is unknown.
    shown: Option<View>,
    /// How many events have come since the last frame.
    new_events: u8,
    /// Whether the last frame had room for more than a few events.
    has_hall_cards: bool,
}

// Replies and pages.
impl Screen {
    /// The replies and events for the next view.
    pub fn texts(&self) -> Texts {
        self.texts.clone()
    }

    /// Shows a reply in place of the last one.
    pub fn reply(&mut self, reply: &Reply, now_ms: i64) {
        self.clear_reply();
        if let Some(content) = Content::of(reply) {
            self.texts.page = Some(Shared::from(content));
            self.texts.scrolled = 0;
            return;
        }
        match reply {
            Reply::Posted(event) => self.event(Dated {
                event: event.clone(),
                at: now_ms,
            }),
            Reply::State { note, .. } => {
                self.texts.message = note.clone().map(Shared::from);
            }
            Reply::Step(step) => {
                if let Some(verdict) = &step.verdict {
                    self.say(&review_words::verdict(verdict));
                }
            }
            _ => {
                if let Some(Words::Sentence(text)) = words::reply(reply) {
                    match words::addition(reply) {
                        Some(addition) => self.say(&format!("{text} {addition}")),
                        None => self.say(&text),
                    }
                }
            }
        }
        if let Reply::Hello(hello) = reply {
            for advice in &hello.advice {
                self.event(Dated {
                    event: Event::notice(advice.clone()).into(),
                    at: now_ms,
                });
            }
        }
    }

    /// Shows a sentence, and leaves any page open.
    pub fn say(&mut self, text: &str) {
        self.texts.message = Some(Shared::from(Cow::from(text.to_owned())));
    }

    /// Puts newer facts on the open page, where it is scrolled to.
    pub fn refresh_page(&mut self, reply: &Reply) {
        if let Some(open) = &mut self.texts.page
            && let Some(content) = Content::of(reply)
            && **open != content
        {
            *open = Shared::from(content);
        }
    }

    /// Takes away the last reply, whether it is a message or a page. Says whether there was one.
    pub fn clear_reply(&mut self) -> bool {
        let message = self.texts.message.take();
        let page = self.texts.page.take();
        message.is_some() || page.is_some()
    }

    /// Takes the card off the board, until there is something else for one to say.
    pub fn hide_card(&mut self) {
        self.texts.hides_card = true;
    }

    /// Whether a page is open in place of the board.
    pub fn has_page(&self) -> bool {
        self.texts.page.is_some()
    }

    /// Moves through the open page. Says whether that has more rows than it shows, or is one that
    /// may come to.
    pub fn scroll(&mut self, scroll: Scroll, window: Window, me: Handle) -> bool {
        let Some(open) = &self.texts.page else {
            return false;
        };
        let (area, _) = layout::page_area(&Frame::of(window), open);
        let card = Card::new(area, window.colour);
        let sheet = pages::sheet(open, card, me, window.blocks);
        let most = sheet.most_scrolled(card);
        let scrolled = most.min(self.texts.scrolled as usize);
        if scroll == Scroll::Onward && scrolled == most {
            self.texts.page = None;
            return false;
        }
        let rows = match scroll {
            Scroll::RowUp | Scroll::RowDown => 1,
            _ => Sheet::body(card).len(),
        };
        let is_up = matches!(scroll, Scroll::RowUp | Scroll::PageUp);
        let is_onward = scroll == Scroll::Onward || is_up == sheet.opens_at_end;
        let scrolled = if is_onward {
            most.min(scrolled + rows)
        } else {
            scrolled.saturating_sub(rows)
        };
        self.texts.scrolled = scrolled as u32;
        most > 0 || sheet.opens_at_end
    }
}

// Events.
impl Screen {
    /// Adds an event to the feed. The start or end of a race also takes away the last reply.
    pub fn event(&mut self, entry: Dated) {
        match *entry.event {
            // The boards and the title show these.
            Event::Watch { .. } | Event::RaceClock { .. } => return,
            Event::RaceStart { .. } | Event::RaceEnd { .. } => {
                self.clear_reply();
                self.texts.hides_card = false;
            }
            _ => {}
        }
        self.texts.feed.push(entry, self.has_hall_cards);
        self.new_events = self.new_events.saturating_add(1);
    }

    /// What was said to or by this player alone, oldest first. The hall keeps the rest.
    pub fn own_messages(&self) -> impl Iterator<Item = Dated> {
        self.texts
            .feed
            .listed()
            .filter(|entry| !is_public(&entry.event))
            .cloned()
    }

    /// Takes out the events that `is_gone` picks.
    pub fn forget(&mut self, is_gone: impl Fn(&Event) -> bool) {
        self.texts.feed.remove(|_, entry| is_gone(&entry.event));
    }

    /// The same, but those that have come since the last frame stay.
    pub fn forget_old(&mut self, is_gone: impl Fn(&Event) -> bool) {
        let old = self
            .texts
            .feed
            .entries()
            .len()
            .saturating_sub(self.new_events.into());
        self.texts
            .feed
            .remove(|index, entry| index < old && is_gone(&entry.event));
    }

    /// Takes out the events whose time is up. Returns how long it is until the next one's is.
    pub fn expire(&mut self, now_ms: i64, is_in_race: bool) -> Option<Duration> {
        let left = self.texts.feed.expire(now_ms, is_in_race)?;
        Some(Duration::from_millis(left.unsigned_abs()))
    }
}

// Sending.
impl Screen {
    /// Makes the next frame a whole one, for when the terminal may no longer show the last.
    pub fn redraw_all(&mut self) {
        self.shown = None;
    }

    /// Writes what turns the last view into this one: nothing, if they look the same.
    pub fn draw(&mut self, view: View, out: &mut Vec<u8>) {
        self.new_events = 0;
        self.texts.hides_card &= view.is_at_a_halt();
        let shown = self
            .shown
            .as_ref()
            .filter(|shown| shown.window == view.window);
        if shown == Some(&view) {
            return;
        }
        let layout = Layout::of(&view);
        let surface = surface(view.window, &layout.frame);
        let typing_point = Prompt::of(&view).cursor(&layout);
        self.has_hall_cards = layout.cards.talk.is_some();
        CHANGES.with_borrow_mut(|changes| {
            paint(shown, &view, &layout, changes);
            let Some(shown) = shown else {
                term::repaint(&changes.new, typing_point, surface, out);
                return;
            };
            let start = out.len();
            let cursor = if view.window.single_keys {
                Cursor::At(typing_point)
            } else {
                Cursor::Preserved
            };
            changes.write(cursor, surface, out);
            // A typed space or an arrow changes no cell, and must still move the cursor.
            if out.len() == start && shown.input != view.input && view.window.single_keys {
                term::place_cursor(typing_point, surface, out);
            }
        });
        self.shown = Some(view);
    }

    /// Hands the terminal back for ordinary lines of text. The board stays where it is, with the
    /// cursor on a clear line under it.
    pub fn release_terminal(&mut self, out: &mut Vec<u8>) {
        if let Some(shown) = self.shown.take() {
            let frame = Frame::of(shown.window);
            term::place_cursor(
                Point::new(frame.prompt_row, 0),
                surface(shown.window, &frame),
                out,
            );
            out.extend(b"\r\x1b[J");
        }
    }
}

fn surface(window: Window, frame: &Frame) -> Surface {
    Surface {
        origin: frame.origin,
        erases_in_colour: window.erases_in_colour,
    }
}
