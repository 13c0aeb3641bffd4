//! The events on one screen, and how long each stays.

use super::Shared;
use crate::model::{Channel, Dated, Event};

/// Of what everyone hears, a screen keeps only what it can show. The hall has the rest.
const PUBLIC_KEPT: usize = 8;
const PUBLIC_KEPT_WITH_CARD: usize = 40;
/// In all, with what was said to or by this player alone.
const MOST_KEPT: usize = 100;
/// A secret should not be in every screenshot.
const CODE_LASTS_MS: i64 = 15_000;
/// It goes with the next frame after that, and gets a frame of its own only if none comes so soon.
const CODE_MAY_WAIT_MS: i64 = 15_000;
const INVITATION_LASTS_MS: i64 = 60_000;
/// A lobby is over in about this time, and so is what is said of it.
const RACE_NOTICE_LASTS_MS: i64 = 10_000;

/// The latest events, oldest first. It is cheap to copy into each view, and holds no memory until
/// there has been one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Feed {
    entries: Option<Shared<Entries>>,
}

/// One or more events.
#[derive(Debug)]
struct Entries {
    list: Vec<Dated>,
    /// Whether any of them goes in time, outside a race. Every frame asks, and that is rare.
    has_fleeting: bool,
}

impl Feed {
    pub fn entries(&self) -> &[Dated] {
        self.entries.as_ref().map_or(&[], |entries| &entries.list)
    }

    /// Those that are listed. The resume code has a place of its own.
    pub fn listed(&self) -> impl DoubleEndedIterator<Item = &Dated> {
        self.entries()
            .iter()
            .filter(|entry| !matches!(*entry.event, Event::ResumeCode(_)))
    }

    /// Whether anything has come that is more pressing than the hall's talk and the greeting.
    pub fn has_news(&self) -> bool {
        let last = self.listed().next_back();
        last.is_some_and(|last| {
            !is_public(&last.event) && !matches!(*last.event, Event::Welcome(_))
        })
    }

    /// The resume code, while it is on show.
    pub fn code(&self) -> Option<&str> {
        if !self.has_fleeting() {
            return None;
        }
        self.entries().iter().find_map(|entry| match &*entry.event {
            Event::ResumeCode(code) => Some(code.as_str()),
            _ => None,
        })
    }

    /// `has_card` says that the screen has room for more than a few.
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

    /// Takes out those that `is_gone` picks. It is also given each one's index.
    pub fn remove(&mut self, is_gone: impl Fn(usize, &Dated) -> bool) {
        let entries = || self.entries().iter().enumerate();
        if !entries().any(|(index, entry)| is_gone(index, entry)) {
            return;
        }
        let kept = entries().filter(|(index, entry)| !is_gone(*index, entry));
        self.set(kept.map(|(_, entry)| entry.clone()).collect());
    }

    /// Takes out those whose time is up. Returns the milliseconds until this must be done again.
    pub fn expire(&mut self, now_ms: i64, is_in_race: bool) -> Option<i64> {
        if !is_in_race && !self.has_fleeting() {
            return None;
        }
        // A clock that has been set back ends them too.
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

    fn has_fleeting(&self) -> bool {
        self.entries.as_ref().is_some_and(|it| it.has_fleeting)
    }

    fn set(&mut self, list: Vec<Dated>) {
        let has_fleeting = list.iter().any(|it| lifetime(&it.event, false).is_some());
        self.entries = (!list.is_empty()).then(|| Shared::from(Entries { list, has_fleeting }));
    }
}

/// Whether the hall keeps it for everyone.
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
