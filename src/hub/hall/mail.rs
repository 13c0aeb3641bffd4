//! How events reach players.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::chat::{Chat, ChatPermit};
use super::player::Player;
use crate::model::{Channel, Dated, Event, PlayerId};

/// Someone who falls further behind than this misses the oldest broadcasts.
const BROADCASTS_KEPT: usize = 256;
/// An inbox this full accepts no more events from players, which leaves room
/// for the server's.
const INBOX_FOR_PLAYERS: usize = 64;
const INBOX_LENGTH: usize = 96;

/// An event and its sender. All recipients share one copy of the event.
#[derive(Clone, Debug)]
pub struct Envelope {
    /// The permit of the player who caused the event, or `None` for the server.
    permit: Option<ChatPermit>,
    event: Arc<Event>,
}

impl Envelope {
    pub fn from_player(permit: ChatPermit, event: Event) -> Self {
        Self {
            permit: Some(permit),
            event: Arc::new(event),
        }
    }

    /// An event from the server bypasses gags and chat settings. A player must
    /// therefore be unable to cause one at will that contains their name.
    pub fn from_server(event: Event) -> Self {
        Self {
            permit: None,
            event: Arc::new(event),
        }
    }

    /// Whether `reader` should get the event. Of their own events, a player
    /// gets only feed items.
    fn is_wanted_by(&self, reader: &Player, chat: &Chat) -> bool {
        let Some(permit) = self.permit else {
            return true;
        };
        let is_echo = permit.speaker() == reader.id() && !matches!(*self.event, Event::Feed(_));
        !is_echo && chat.reaches(permit, reader.profile())
    }
}

/// An event for everyone.
#[derive(Debug)]
struct Broadcast {
    /// `None` once it is withdrawn. The entry stays, because readers track
    /// their place by number.
    envelope: Option<Envelope>,
    sent_at: i64,
}

/// The events that wait for online players: a small inbox for each, and one
/// numbered list of broadcasts. Waking the recipients is the caller's job.
#[derive(Debug, Default)]
pub struct Mail {
    /// Empty inboxes are not stored.
    inboxes: FxHashMap<PlayerId, VecDeque<Arc<Event>>>,
    broadcasts: VecDeque<Broadcast>,
    /// The number of the oldest broadcast that is kept.
    first_broadcast: u64,
    /// For everyone online, the number of the next broadcast to read.
    next_to_read: FxHashMap<PlayerId, u64>,
    /// For each online player, the sender of the last `/tell` that they
    /// received.
    last_tellers: FxHashMap<PlayerId, PlayerId>,
}

impl Mail {
    /// From now on the player gets mail.
    pub fn open_inbox(&mut self, player: PlayerId) {
        self.next_to_read.insert(player, self.next_broadcast());
    }

    /// Stops a player's mail, and drops what they have not read.
    pub fn close_inbox(&mut self, player: PlayerId) {
        self.next_to_read.remove(&player);
        self.inboxes.remove(&player);
        self.last_tellers.remove(&player);
    }

    /// Whether a player's inbox takes no more events from other players.
    pub fn is_full(&self, player: PlayerId) -> bool {
        self.inboxes
            .get(&player)
            .is_some_and(|inbox| inbox.len() >= INBOX_FOR_PLAYERS)
    }

    /// Puts an event in the reader's inbox, and returns whether it was
    /// accepted.
    pub fn deliver(&mut self, envelope: &Envelope, reader: &Player, chat: &Chat) -> bool {
        if !self.next_to_read.contains_key(&reader.id()) || !envelope.is_wanted_by(reader, chat) {
            return false;
        }
        if envelope.permit.is_some() && self.is_full(reader.id()) {
            return false;
        }
        let inbox = self.inboxes.entry(reader.id()).or_default();
        if inbox.len() >= INBOX_LENGTH {
            inbox.pop_front();
        }
        inbox.push_back(envelope.event.clone());
        if let (
            Some(permit),
            Event::Chat {
                channel: Channel::Tell,
                ..
            },
        ) = (envelope.permit, &*envelope.event)
        {
            self.last_tellers.insert(reader.id(), permit.speaker());
        }
        true
    }

    /// Sends an event to everyone in constant time, since all read from one
    /// list.
    pub fn broadcast(&mut self, envelope: Envelope, sent_at: i64) {
        if self.broadcasts.len() == BROADCASTS_KEPT {
            self.broadcasts.pop_front();
            self.first_broadcast += 1;
        }
        self.broadcasts.push_back(Broadcast {
            envelope: Some(envelope),
            sent_at,
        });
    }

    /// Withdraws a player's broadcasts, so that nobody else is shown them.
    pub fn withdraw_broadcasts_of(&mut self, player: PlayerId) {
        for broadcast in &mut self.broadcasts {
            let is_theirs =
                |envelope: &mut Envelope| envelope.permit.is_some_and(|it| it.speaker() == player);
            broadcast.envelope.take_if(is_theirs);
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
            let envelope = broadcast
                .envelope
                .as_ref()
                .filter(|it| it.is_wanted_by(reader, chat))?;
            Some(Dated {
                event: envelope.event.clone(),
                at: broadcast.sent_at,
            })
        });
        let mut recent: Vec<Dated> = newest_first.filter(wanted).take(most).collect();
        recent.reverse();
        recent
    }

    /// The sender of the last `/tell` that the player received since they came
    /// online.
    pub fn last_teller(&self, player: PlayerId) -> Option<PlayerId> {
        self.last_tellers.get(&player).copied()
    }

    /// Takes a player's waiting events: their inbox, and then the broadcasts.
    pub fn collect(&mut self, reader: &Player, chat: &Chat) -> Vec<Arc<Event>> {
        let end = self.next_broadcast();
        let Some(next) = self.next_to_read.get_mut(&reader.id()) else {
            return Vec::new();
        };
        let already_read = next.saturating_sub(self.first_broadcast) as usize;
        *next = end;
        let mut events = Vec::from(self.inboxes.remove(&reader.id()).unwrap_or_default());
        let unread = self.broadcasts.iter().skip(already_read);
        for envelope in unread.filter_map(|broadcast| broadcast.envelope.as_ref()) {
            if envelope.is_wanted_by(reader, chat) {
                events.push(envelope.event.clone());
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
