//! How events reach players.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::chat::{Chat, Permit};
use super::player::Player;
use crate::model::{Channel, Dated, Event, PlayerId};

/// Someone who falls further behind than this misses the oldest broadcasts.
const BROADCASTS_KEPT: usize = 256;
/// An inbox this full takes no more from players, so they cannot crowd out the server.
const INBOX_FOR_PLAYERS: usize = 64;
const INBOX_LENGTH: usize = 96;

/// An event on its way. All who get it share the one copy.
#[derive(Clone, Debug)]
pub struct Letter {
    /// Of the player who caused it, unless the server did.
    permit: Option<Permit>,
    event: Arc<Event>,
}

impl Letter {
    pub fn from_player(permit: Permit, event: Event) -> Self {
        Self {
            permit: Some(permit),
            event: Arc::new(event),
        }
    }

    /// It reaches everyone that it is sent to, so no player must be able to cause one at will with
    /// their name in it.
    pub fn from_server(event: Event) -> Self {
        Self {
            permit: None,
            event: Arc::new(event),
        }
    }

    /// Of their own letters, a player gets only the news.
    fn is_wanted_by(&self, reader: &Player, chat: &Chat) -> bool {
        let Some(permit) = self.permit else {
            return true;
        };
        let is_echo = permit.speaker() == reader.id() && !matches!(*self.event, Event::Feed(_));
        !is_echo && chat.reaches(permit, reader.profile())
    }
}

/// A letter to everyone.
#[derive(Debug)]
struct Broadcast {
    /// `None` once it is withdrawn. It keeps its place, since readers count them.
    letter: Option<Letter>,
    sent_at: i64,
}

/// The events that wait for those online: a small inbox each, and one numbered list of what goes to
/// everyone. It wakes nobody; the hall does that.
#[derive(Debug, Default)]
pub struct Mail {
    /// Only those that hold something.
    inboxes: FxHashMap<PlayerId, VecDeque<Arc<Event>>>,
    broadcasts: VecDeque<Broadcast>,
    /// The number of the oldest broadcast that is kept.
    first_broadcast: u64,
    /// For everyone online, the number of the next broadcast to read.
    next_to_read: FxHashMap<PlayerId, u64>,
    /// For those online who have been told something, who told them last.
    last_tellers: FxHashMap<PlayerId, PlayerId>,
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
        self.last_tellers.remove(&player);
    }

    /// Says whether the reader took it.
    pub fn deliver(&mut self, letter: &Letter, reader: &Player, chat: &Chat) -> bool {
        if !self.next_to_read.contains_key(&reader.id()) || !letter.is_wanted_by(reader, chat) {
            return false;
        }
        let inbox = self.inboxes.entry(reader.id()).or_default();
        if letter.permit.is_some() && inbox.len() >= INBOX_FOR_PLAYERS {
            return false;
        }
        if inbox.len() >= INBOX_LENGTH {
            inbox.pop_front();
        }
        inbox.push_back(letter.event.clone());
        if let (
            Some(permit),
            Event::Chat {
                channel: Channel::Tell,
                ..
            },
        ) = (letter.permit, &*letter.event)
        {
            self.last_tellers.insert(reader.id(), permit.speaker());
        }
        true
    }

    /// Costs the same however many are online: each reads it from the one list.
    pub fn broadcast(&mut self, letter: Letter, sent_at: i64) {
        if self.broadcasts.len() == BROADCASTS_KEPT {
            self.broadcasts.pop_front();
            self.first_broadcast += 1;
        }
        self.broadcasts.push_back(Broadcast {
            letter: Some(letter),
            sent_at,
        });
    }

    /// What a player has said to everyone is shown to nobody else from now on.
    pub fn withdraw_letters_of(&mut self, player: PlayerId) {
        for broadcast in &mut self.broadcasts {
            let is_theirs =
                |letter: &mut Letter| letter.permit.is_some_and(|it| it.speaker() == player);
            broadcast.letter.take_if(is_theirs);
        }
    }

    /// The latest `most` of the broadcasts that reach the reader and that are `wanted`, oldest first.
    pub fn recent(
        &self,
        reader: &Player,
        chat: &Chat,
        most: usize,
        wanted: impl Fn(&Dated) -> bool,
    ) -> Vec<Dated> {
        let newest_first = self.broadcasts.iter().rev().filter_map(|broadcast| {
            let letter = broadcast
                .letter
                .as_ref()
                .filter(|it| it.is_wanted_by(reader, chat))?;
            Some(Dated {
                event: letter.event.clone(),
                at: broadcast.sent_at,
            })
        });
        let mut recent: Vec<Dated> = newest_first.filter(wanted).take(most).collect();
        recent.reverse();
        recent
    }

    /// Who last told the player something, since they came online.
    pub fn last_teller(&self, player: PlayerId) -> Option<PlayerId> {
        self.last_tellers.get(&player).copied()
    }

    /// Takes all that has come for a player: their inbox, and then the broadcasts.
    pub fn collect(&mut self, reader: &Player, chat: &Chat) -> Vec<Arc<Event>> {
        let end = self.next_broadcast();
        let Some(next) = self.next_to_read.get_mut(&reader.id()) else {
            return Vec::new();
        };
        let already_read = next.saturating_sub(self.first_broadcast) as usize;
        *next = end;
        let mut events = Vec::from(self.inboxes.remove(&reader.id()).unwrap_or_default());
        let unread = self.broadcasts.iter().skip(already_read);
        for letter in unread.filter_map(|broadcast| broadcast.letter.as_ref()) {
            if letter.is_wanted_by(reader, chat) {
                events.push(letter.event.clone());
            }
        }
        events
    }

    pub fn shrink(&mut self) {
        self.inboxes.shrink_to_fit();
        self.next_to_read.shrink_to_fit();
        self.last_tellers.shrink_to_fit();
    }

    fn next_broadcast(&self) -> u64 {
        self.first_broadcast + self.broadcasts.len() as u64
    }
}
