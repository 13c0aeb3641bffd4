//! One connection's screen: the texts on it, and the last view that it was sent.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use super::document::DocumentRows;
use super::feed::is_public;
use super::layout::{self, Layout};
use super::paint::paint;
use super::rich::Card;
use super::view::{OpenDocument, Texts};
use super::widgets::Prompt;
use super::{Canvas, View, Window};
use crate::model::RaceStatus;
use crate::model::{Dated, Event};
use crate::term::{self, Changes, Cursor, Point, Surface};
use crate::ui::Reply;
use crate::ui::Scene;
use crate::ui::document::{Document, speech};

thread_local! {
    /// The scratch grids. They are per thread, so that they cost no memory per
    /// connection.
    static CHANGES: RefCell<Changes> = RefCell::default();
}

/// A way to move through the open document.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scroll {
    RowUp,
    RowDown,
    PageUp,
    PageDown,
    /// Scrolls a screenful further, or closes the document after the last.
    NextPageOrClose,
}

/// The display of one connection in `/screen`. Replies and events only change its texts; nothing is
/// sent until `draw` is given a view that holds them.
#[derive(Default)]
pub struct Screen {
    texts: Texts,
    /// The view of the last frame.
    shown: Option<View>,
    /// Whether the terminal may no longer show that view.
    needs_repaint: bool,
    /// How many events have come since the last frame.
    new_events: u8,
    /// Whether the last frame had room for more than a few events.
    has_hall_cards: bool,
}

// Replies and documents.
impl Screen {
    /// The replies and events for the next view.
    pub fn texts(&self) -> Texts {
        self.texts.clone()
    }

    /// Shows a reply in place of the last one.
    pub fn reply(&mut self, reply: &Reply, now_ms: i64) {
        self.clear_reply();
        match reply {
            Reply::State {
                verdict: Some(verdict),
                ..
            } => self.show_document(verdict.document(), now_ms),
            Reply::State { note, .. } => self.texts.message = note.clone().map(Arc::new),
            Reply::Done(sentence) => self.say(sentence),
            Reply::Error(refusal) => self.say(&refusal.message),
            Reply::Posted(event) => self.event(Dated {
                event: event.clone(),
                at: now_ms,
            }),
            Reply::Report(report) => self.show_document(report.document(), now_ms),
        }
    }

    /// Opens a document. For a short message, the first block goes under the
    /// board and any others go to the feed.
    fn show_document(&mut self, document: Document, now_ms: i64) {
        if !document.title.is_empty() {
            self.texts.open = Some(Box::new(OpenDocument {
                document: Arc::new(document),
                scrolled: 0,
                picked: 0,
            }));
            return;
        }
        let mut blocks = document.blocks.iter().map(speech::block_lines);
        self.say(&blocks.next().unwrap_or_default().join(" "));
        for line in blocks.flatten() {
            self.event(Dated {
                event: Event::notice(line).into(),
                at: now_ms,
            });
        }
    }

    /// Shows a sentence, and leaves any document open.
    pub fn say(&mut self, text: &str) {
        self.texts.message = Some(Arc::new(Cow::from(text.to_owned())));
    }

    /// Replaces the open document with a newer one, and keeps the player's place in it.
    pub fn refresh_document(&mut self, document: Document) {
        if let Some(open) = &mut self.texts.open {
            open.document = Arc::new(document);
        }
    }

    /// Takes away the last reply, whether it is a message or a document.
    pub fn clear_reply(&mut self) {
        self.texts.message = None;
        self.texts.open = None;
    }

    /// Hides the card on the board until there is a new one.
    pub fn hide_card(&mut self) {
        self.texts.hides_card = true;
    }

    /// The document that is open in place of the board.
    pub fn open_document(&mut self) -> Option<&mut OpenDocument> {
        self.texts.open.as_deref_mut()
    }

    pub fn has_document(&self) -> bool {
        self.texts.open.is_some()
    }

    /// Scrolls the open document. Returns whether it has more rows than it
    /// shows, or is a list of messages, which may grow.
    pub fn scroll(&mut self, scroll: Scroll, window: Window) -> bool {
        let Some(open) = &mut self.texts.open else {
            return false;
        };
        let (area, _) = layout::document_area(&Canvas::of(window), &open.document);
        let card = Card::new(area, window.colour);
        let rows = DocumentRows::new(&open.document, open.picked, card, window);
        let most = rows.most_scrolled();
        let scrolled = most.min(open.scrolled);
        if scroll == Scroll::NextPageOrClose && scrolled == most {
            self.texts.open = None;
            return false;
        }
        let step = match scroll {
            Scroll::RowUp | Scroll::RowDown => 1,
            _ => rows.body.len(),
        };
        let is_up = matches!(scroll, Scroll::RowUp | Scroll::PageUp);
        let is_onward = scroll == Scroll::NextPageOrClose || is_up == rows.opens_at_end;
        open.scrolled = if is_onward {
            most.min(scrolled + step)
        } else {
            scrolled.saturating_sub(step)
        };
        most > 0 || rows.opens_at_end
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

    /// The player's private messages and notices, oldest first. The hall keeps
    /// the public ones.
    pub fn own_messages(&self) -> impl Iterator<Item = Dated> {
        self.texts
            .feed
            .listed()
            .filter(|entry| !is_public(&entry.event))
            .cloned()
    }

    /// Removes the events that `is_gone` picks.
    pub fn forget(&mut self, is_gone: impl Fn(&Event) -> bool) {
        self.texts.feed.remove(|_, entry| is_gone(&entry.event));
    }

    /// Notices are about an activity, or a race's stage and racers. When the next `scene` differs from the
    /// last in those, this removes the notices that the last frame showed.
    pub fn remove_stale_notices(&mut self, scene: &Scene) {
        let subject = |scene: &Scene| {
            let race = scene.race.as_ref().map(|race| &race.state);
            (scene.kind, race.map(|it| (it.status, it.standings.len())))
        };
        let new = subject(scene);
        if self
            .shown
            .as_ref()
            .is_some_and(|it| subject(&it.scene) == new)
        {
            return;
        }
        let is_entering_race = matches!(
            new.1,
            Some((RaceStatus::Gathering | RaceStatus::Countdown, _))
        );
        let is_stale = |event: &Event| match event {
            Event::Notice(_) | Event::RaceStart { .. } | Event::RaceEnd { .. } => true,
            Event::Invite { .. } | Event::LobbyOpened { .. } => is_entering_race,
            _ => false,
        };
        let feed = &mut self.texts.feed;
        let old = feed.entries().len().saturating_sub(self.new_events.into());
        feed.remove(|index, entry| index < old && is_stale(&entry.event));
    }

    /// Removes the expired events. Returns the time until the next one expires.
    pub fn expire(&mut self, now_ms: i64, is_in_race: bool) -> Option<Duration> {
        let left = self.texts.feed.expire(now_ms, is_in_race)?;
        Some(Duration::from_millis(left.unsigned_abs()))
    }
}

// Sending.
impl Screen {
    /// Makes the next frame a whole one, for when the terminal may no longer show the last.
    pub fn redraw_all(&mut self) {
        self.needs_repaint = true;
    }

    /// Writes what turns the last view into this one: nothing, if they look the same.
    pub fn draw(&mut self, view: View, out: &mut Vec<u8>) {
        self.new_events = 0;
        self.texts.hides_card &= view.scene.card.is_some();
        let needs_repaint = std::mem::take(&mut self.needs_repaint);
        let shown = self
            .shown
            .as_ref()
            .filter(|shown| shown.window == view.window && !needs_repaint);
        if shown == Some(&view) {
            return;
        }
        let layout = Layout::of(&view);
        let surface = surface(view.window, &layout.canvas);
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
        if let Some(shown) = &self.shown
            && !std::mem::replace(&mut self.needs_repaint, true)
        {
            let canvas = Canvas::of(shown.window);
            term::place_cursor(
                Point::new(canvas.prompt_row, 0),
                surface(shown.window, &canvas),
                out,
            );
            out.extend(b"\r\x1b[J");
        }
    }
}

fn surface(window: Window, canvas: &Canvas) -> Surface {
    Surface {
        origin: canvas.origin,
        erases_in_colour: window.erases_in_colour,
    }
}
