//! How events reach players.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::player::Player;
use crate::model::{Event, PlayerId};

/// Someone who falls further behind than this misses the oldest broadcasts.
const BROADCASTS_KEPT: usize = 256;
/// An inbox this full takes no more from players, so they cannot crowd out the server.
const INBOX_FOR_PLAYERS: usize = 64;
const INBOX_LENGTH: usize = 96;

/// Who caused an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    Server,
    Player(PlayerId),
}

/// An event on its way. All who get it share the one copy.
#[derive(Clone, Debug)]
pub struct Letter {
    author: Author,
    event: Arc<Event>,
}

impl Letter {
    pub fn new(author: Author, event: Event) -> Self {
        Self {
            author,
            event: Arc::new(event),
        }
    }

    pub fn from_server(event: Event) -> Self {
        Self::new(Author::Server, event)
    }

    /// Nobody gets their own letters, those of someone they have gagged, or talk with chat off.
    fn is_wanted_by(&self, reader: &Player) -> bool {
        let profile = reader.profile();
        let is_talk = matches!(*self.event, Event::Chat { .. } | Event::Feed(_));
        if is_talk && !profile.settings.chat {
            return false;
        }
        match self.author {
            Author::Server => true,
            Author::Player(author) => author != profile.id && !profile.gags.contains(&author),
        }
    }
}

/// The events that wait for those online: a small inbox each, and one numbered list of what goes to
/// everyone. It wakes nobody; the hall does that.
#[derive(Debug, Default)]
pub struct Mail {
    /// Only those that hold something.
    inboxes: FxHashMap<PlayerId, VecDeque<Arc<Event>>>,
    broadcasts: VecDeque<Letter>,
    /// The number of the oldest broadcast that is kept.
    first_broadcast: u64,
    /// For everyone online, the number of the next broadcast to read.
    next_to_read: FxHashMap<PlayerId, u64>,
}

impl Mail {
    /// From now on the player gets mail.
    pub fn open_inbox(&mut self, player: PlayerId) {
        self.next_to_read.insert(player, self.next_broadcast());
    }

    /// Drops what they have not read.
    pub fn close_inbox(&mut self, player: PlayerId) {
        self.next_to_read.remove(&player);
        self.inboxes.remove(&player);
    }

    /// Says whether the reader took it.
    pub fn deliver(&mut self, letter: &Letter, reader: &Player) -> bool {
        if !self.next_to_read.contains_key(&reader.id()) || !letter.is_wanted_by(reader) {
            return false;
        }
        let inbox = self.inboxes.entry(reader.id()).or_default();
        if letter.author != Author::Server && inbox.len() >= INBOX_FOR_PLAYERS {
            return false;
        }
        if inbox.len() >= INBOX_LENGTH {
            inbox.pop_front();
        }
        inbox.push_back(letter.event.clone());
        true
    }

    /// Costs the same however many are online: each reads it from the one list.
    pub fn broadcast(&mut self, letter: Letter) {
        if self.broadcasts.len() == BROADCASTS_KEPT {
            self.broadcasts.pop_front();
            self.first_broadcast += 1;
        }
        self.broadcasts.push_back(letter);
    }

    /// Takes all that has come for a player: their inbox, and then the broadcasts.
    pub fn collect(&mut self, reader: &Player) -> Vec<Arc<Event>> {
        let end = self.next_broadcast();
        let Some(next) = self.next_to_read.get_mut(&reader.id()) else {
            return Vec::new();
        };
        let already_read = next.saturating_sub(self.first_broadcast) as usize;
        *next = end;
        let mut events = Vec::from(self.inboxes.remove(&reader.id()).unwrap_or_default());
        for letter in self.broadcasts.iter().skip(already_read) {
            if letter.is_wanted_by(reader) {
                events.push(letter.event.clone());
            }
        }
        events
    }

    pub fn shrink(&mut self) {
        self.inboxes.shrink_to_fit();
        self.next_to_read.shrink_to_fit();
    }

    fn next_broadcast(&self) -> u64 {
        self.first_broadcast + self.broadcasts.len() as u64
    }
}
