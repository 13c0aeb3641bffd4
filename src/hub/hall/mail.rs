//! How events reach players.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::chat::{Chat, ChatPermit};
use super::player::Player;
use crate::model::{Channel, Dated, Event, Handle, PlayerId, ReportedLine};
use crate::name::Name;

/// Someone who falls further behind than this misses the oldest broadcasts.
const BROADCASTS_KEPT: usize = 256;
/// An inbox this full accepts no more events from players, which leaves room
/// for the server's.
const INBOX_FOR_PLAYERS: usize = 64;
const INBOX_LENGTH: usize = 96;
/// How many of the private lines that a player has got are kept for a report.
const PRIVATE_LINES_KEPT: usize = 32;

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

    /// The chat line in it, if it holds one.
    fn line(&self) -> Option<HeardLine> {
        let permit = self.permit?;
        let Event::Chat {
            channel,
            from,
            text,
        } = &*self.event
        else {
            return None;
        };
        Some(HeardLine {
            speaker: permit.speaker(),
            from: *from,
            line: ReportedLine {
                at: permit.given_at(),
                channel: *channel,
                text: text.to_string(),
            },
        })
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

/// A chat line that a player has been shown.
pub struct HeardLine {
    pub speaker: PlayerId,
    pub from: Handle,
    pub line: ReportedLine,
}

/// An online player's place in the list of broadcasts, by their numbers.
#[derive(Clone, Copy, Debug)]
struct Bookmark {
    /// The first that was sent after they arrived.
    arrived_at: u64,
    next_to_read: u64,
}

/// What has been sent to one player alone.
#[derive(Debug, Default)]
struct Inbox {
    unread: VecDeque<Arc<Event>>,
    /// The latest tells and says, for a report.
    private_lines: VecDeque<Envelope>,
    /// The sender of the last `/tell`.
    last_teller: Option<PlayerId>,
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
    /// A player has one from the first event that is sent to them alone.
    inboxes: FxHashMap<PlayerId, Inbox>,
    broadcasts: VecDeque<Broadcast>,
    /// The number of the oldest broadcast that is kept.
    first_broadcast: u64,
    /// One for everyone online.
    bookmarks: FxHashMap<PlayerId, Bookmark>,
}

impl Mail {
    /// From now on the player gets mail.
    pub fn open_inbox(&mut self, player: PlayerId) {
        let next = self.next_broadcast();
        self.bookmarks.insert(
            player,
            Bookmark {
                arrived_at: next,
                next_to_read: next,
            },
        );
    }

    /// Stops a player's mail, and drops what they have not read.
    pub fn close_inbox(&mut self, player: PlayerId) {
        self.bookmarks.remove(&player);

        self.inboxes.remove(&player);
    }

    /// Whether a player's inbox takes no more events from other players.
    pub fn is_full(&self, player: PlayerId) -> bool {
        self.inboxes
            .get(&player)
            .is_some_and(|inbox| inbox.unread.len() >= INBOX_FOR_PLAYERS)
    }

    /// Puts an event in the reader's inbox, and returns whether it was
    /// accepted.
    pub fn deliver(&mut self, envelope: &Envelope, reader: &Player, chat: &Chat) -> bool {
        if !self.bookmarks.contains_key(&reader.id()) || !envelope.is_wanted_by(reader, chat) {
            return false;
        }
        if envelope.permit.is_some() && self.is_full(reader.id()) {
            return false;
        }
        let inbox = self.inboxes.entry(reader.id()).or_default();
        if inbox.unread.len() >= INBOX_LENGTH {
            inbox.unread.pop_front();
        }
        inbox.unread.push_back(envelope.event.clone());
        if let Event::Chat { channel, .. } = *envelope.event {
            if inbox.private_lines.len() >= PRIVATE_LINES_KEPT {
                inbox.private_lines.pop_front();
            }
            inbox.private_lines.push_back(envelope.clone());
            if channel == Channel::Tell {
                inbox.last_teller = envelope.permit.map(ChatPermit::speaker);
            }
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
        let newest_first = self
            .open_to(reader.id())
            .rev()
            .filter(|(envelope, _)| envelope.is_wanted_by(reader, chat))
            .map(|(envelope, at)| Dated {
                event: envelope.event.clone(),
                at,
            });
        let mut recent: Vec<Dated> = newest_first.filter(wanted).take(most).collect();
        recent.reverse();
        recent
    }

    /// The chat lines that the reader has lately been shown, oldest first. That includes those from
    /// before they gagged the speaker.
    pub fn heard_by(&self, reader: &Player) -> Vec<HeardLine> {
        let inbox = self.inboxes.get(&reader.id());
        let private = inbox.into_iter().flat_map(|it| &it.private_lines);
        let envelopes = self
            .open_to(reader.id())
            .map(|(envelope, _)| envelope)
            .chain(private);
        let was_gagged = |it: &HeardLine| {
            reader
                .profile()
                .gags
                .iter()
                .any(|gag| gag.player == it.speaker && gag.since < it.line.at)
        };
        let mut lines: Vec<HeardLine> = envelopes
            .filter_map(Envelope::line)
            .filter(|it| !was_gagged(it))
            .collect();
        lines.sort_by_key(|it| it.line.at);
        lines
    }

    /// Who last shouted under this name, if that line is still kept.
    pub fn shouter_named(&self, name: Name) -> Option<PlayerId> {
        let mut lines = self
            .broadcasts
            .iter()
            .filter_map(|it| it.envelope.as_ref()?.line());
        Some(lines.rfind(|it| it.from.name.key() == name.key())?.speaker)
    }

    /// The broadcasts that a player may be shown, with their times. Of those from before they arrived,
    /// that is only the lines of people who had played. Anyone else leaves no trace that the operator
    /// could act on.
    fn open_to(&self, reader: PlayerId) -> impl DoubleEndedIterator<Item = (&Envelope, i64)> {
        let arrived_at = self
            .bookmarks
            .get(&reader)
            .map_or(u64::MAX, |it| it.arrived_at);
        self.broadcasts
            .iter()
            .enumerate()
            .filter_map(move |(index, broadcast)| {
                let envelope = broadcast.envelope.as_ref()?;
                let was_here = self.first_broadcast + index as u64 >= arrived_at;
                (was_here || envelope.permit.is_none_or(ChatPermit::speaker_has_played))
                    .then_some((envelope, broadcast.sent_at))
            })
    }

    /// The sender of the last `/tell` that the player received since they came
    /// online.
    pub fn last_teller(&self, player: PlayerId) -> Option<PlayerId> {
        self.inboxes.get(&player)?.last_teller
    }

    /// Takes a player's waiting events: their inbox, and then the broadcasts.
    pub fn collect(&mut self, reader: &Player, chat: &Chat) -> Vec<Arc<Event>> {
        let end = self.next_broadcast();
        let Some(Bookmark {
            next_to_read: next, ..
        }) = self.bookmarks.get_mut(&reader.id())
        else {
            return Vec::new();
        };
        let already_read = next.saturating_sub(self.first_broadcast) as usize;
        *next = end;
        let inbox = self.inboxes.get_mut(&reader.id());
        let mut events = inbox.map_or_else(Vec::new, |it| std::mem::take(&mut it.unread).into());
        let unread = self.broadcasts.iter().skip(already_read);
        for envelope in unread.filter_map(|broadcast| broadcast.envelope.as_ref()) {
            if envelope.is_wanted_by(reader, chat) {
                events.push(envelope.event.clone());
            }
        }
        events
    }

    fn next_broadcast(&self) -> u64 {
        self.first_broadcast + self.broadcasts.len() as u64
    }
}
