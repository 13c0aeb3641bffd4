//! The events on one screen, and how long each stays.

use std::sync::Arc;

use crate::model::{Channel, Dated, Event, INVITATION_LASTS};

/// A screen keeps only as many public events as it can show. The hall has the
/// rest.
const PUBLIC_KEPT: usize = 8;
const PUBLIC_KEPT_WITH_CARD: usize = 40;
/// The total limit, including private messages.
const MOST_KEPT: usize = 100;
/// The resume code is shown only this long, so that it is not in every
/// screenshot.
const CODE_LASTS_MS: i64 = 15_000;
/// An expired code is removed by the next frame. A frame is forced only if none
/// comes within this time.
const CODE_MAY_WAIT_MS: i64 = 15_000;
const INVITATION_LASTS_MS: i64 = INVITATION_LASTS.as_millis() as i64;
/// Notices in a race expire after this, which is about as long as a lobby
/// lasts.
const RACE_NOTICE_LASTS_MS: i64 = 10_000;

/// The latest events, oldest first. The feed is cheap to copy into each view,
/// and allocates nothing while it is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Feed {
    /// An `Arc` of a `Vec` equals its clones at once, while an `Arc` of a slice compares every event.
    entries: Option<Arc<Vec<Dated>>>,
    /// Whether any event expires outside a race. Every frame asks, and this saves reading them all.
    has_expiring: bool,
}

impl Feed {
    pub fn entries(&self) -> &[Dated] {
        self.entries.as_ref().map_or(&[], |entries| entries)
    }

    /// The events to list. The resume code is shown separately.
    pub fn listed(&self) -> impl DoubleEndedIterator<Item = &Dated> {
        self.entries()
            .iter()
            .filter(|entry| !matches!(*entry.event, Event::ResumeCode(_)))
    }

    /// Whether the latest event is more important than public chat and the
    /// greeting.
    pub fn has_news(&self) -> bool {
        let last = self.listed().next_back();
        last.is_some_and(|last| {
            !is_public(&last.event) && !matches!(*last.event, Event::Welcome(_))
        })
    }

    /// The resume code, while it is shown.
    pub fn code(&self) -> Option<&str> {
        if !self.has_expiring {
            return None;
        }
        self.entries().iter().find_map(|entry| match &*entry.event {
            Event::ResumeCode(code) => Some(code.as_str()),
            _ => None,
        })
    }

    /// Adds an event. `has_card` means that the screen has a chat card, and so
    /// room for more events.
    pub fn push(&mut self, entry: Dated, has_card: bool) {
        let mut entries = [self.entries(), &[entry]].concat();
        let most_public = if has_card {
            PUBLIC_KEPT_WITH_CARD
        } else {
            PUBLIC_KEPT
        };
        let public = entries.iter().filter(|it| is_public(&it.event)).count();
        if public > most_public
            && let Some(oldest) = entries.iter().position(|it| is_public(&it.event))
        {
            entries.remove(oldest);
        }
        entries.drain(..entries.len().saturating_sub(MOST_KEPT));
        self.set(entries);
    }

    /// Removes the events that `is_gone` picks. It is also given each one's
    /// index.
    pub fn remove(&mut self, is_gone: impl Fn(usize, &Dated) -> bool) {
        let entries = || self.entries().iter().enumerate();
        if !entries().any(|(index, entry)| is_gone(index, entry)) {
            return;
        }
        let kept = entries().filter(|(index, entry)| !is_gone(*index, entry));
        self.set(kept.map(|(_, entry)| entry.clone()).collect());
    }

    /// Removes the expired events. Returns the milliseconds until this must be
    /// done again.
    pub fn expire(&mut self, now_ms: i64, is_in_race: bool) -> Option<i64> {
        if !is_in_race && !self.has_expiring {
            return None;
        }
        // Events also expire if the clock has been set back.
        let left = |entry: &Dated| {
            let lasts = lifetime(&entry.event, is_in_race)?;
            let age = now_ms.saturating_sub(entry.at);
            Some(if (0..lasts).contains(&age) {
                lasts - age
            } else {
                0
            })
        };
        self.remove(|_, entry| left(entry) == Some(0));
        let may_wait = |entry: &Dated| {
            if matches!(*entry.event, Event::ResumeCode(_)) {
                CODE_MAY_WAIT_MS
            } else {
                0
            }
        };
        self.entries()
            .iter()
            .filter_map(|entry| Some(left(entry)? + may_wait(entry)))
            .min()
    }

    fn set(&mut self, list: Vec<Dated>) {
        self.has_expiring = list.iter().any(|it| lifetime(&it.event, false).is_some());
        self.entries = (!list.is_empty()).then(|| Arc::new(list));
    }
}

/// Whether the event is one that the hall keeps for everyone.
pub fn is_public(event: &Event) -> bool {
    matches!(
        event,
        Event::Chat {
            channel: Channel::Shout,
            ..
        } | Event::Feed(_)
            | Event::LobbyOpened { .. }
            | Event::Announce(_)
    )
}

fn lifetime(event: &Event, is_in_race: bool) -> Option<i64> {
    match event {
        Event::ResumeCode(_) => Some(CODE_LASTS_MS),
        Event::Invite { .. } | Event::LobbyOpened { .. } => Some(INVITATION_LASTS_MS),
        Event::Notice(_) if is_in_race => Some(RACE_NOTICE_LASTS_MS),
        _ => None,
    }
}
