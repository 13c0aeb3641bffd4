//! How events reach a player: a small inbox each, and one numbered ring for what goes to everyone.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::player::{Activity, Player};
use super::sweep::Crowd;
use super::{Hall, Ticket};
use crate::limit::{Bucket, Rate};
use crate::model::{Event, PlayerId};

const RING_LENGTH: usize = 256;
/// A full inbox takes no more from other players, so they cannot crowd out what the server has to say.
const INBOX_FOR_PLAYERS: usize = 64;
const INBOX_LENGTH: usize = 96;
const NEWS: Rate = Rate {
    refill: Duration::from_secs(10),
    burst: 5,
};

#[derive(Debug, Default)]
pub struct Broadcasts {
    /// Each with its sender, if a player sent it.
    ring: VecDeque<(Option<PlayerId>, Arc<Event>)>,
    first: u64,
    news: Bucket,
    pub shouts: Bucket,
}

impl Broadcasts {
    pub fn end(&self) -> u64 {
        self.first + self.ring.len() as u64
    }

    fn push(&mut self, from: Option<PlayerId>, event: Event) {
        if self.ring.len() == RING_LENGTH {
            self.ring.pop_front();
            self.first += 1;
        }
        self.ring.push_back((from, Arc::new(event)));
    }
}

impl Player {
    fn wants(&self, from: Option<PlayerId>, event: &Event) -> bool {
        let is_talk = matches!(event, Event::Chat { .. } | Event::Feed(_));
        (self.profile.settings.chat || !is_talk)
            && from.is_none_or(|from| from != self.profile.id && !self.profile.gags.contains(&from))
    }

    /// Without ringing. Says whether it was taken.
    pub(super) fn receive(&mut self, from: Option<PlayerId>, event: &Arc<Event>) -> bool {
        let waiting = self.seat.inbox.len();
        let taken = self.is_online()
            && self.wants(from, event)
            && (from.is_none() || waiting < INBOX_FOR_PLAYERS);
        if taken {
            self.seat
                .inbox
                .drain(..(waiting + 1).saturating_sub(INBOX_LENGTH));
            self.seat.inbox.push_back(event.clone());
        }
        taken
    }
}

impl Hall {
    pub(super) fn send(&mut self, from: Option<PlayerId>, to: PlayerId, event: &Arc<Event>) {
        if let Some(player) = self.players.get_mut(&to)
            && player.receive(from, event)
        {
            player.ring();
        }
    }

    pub(super) fn notify(&mut self, to: PlayerId, event: Event) {
        self.send(None, to, &Arc::new(event));
    }

    pub fn broadcast(&mut self, from: Option<PlayerId>, event: Event) {
        self.broadcasts.push(from, event);
        self.stir(Crowd::Everyone);
    }

    /// Tells everyone of a win or a record, unless there have been too many lately.
    pub(in crate::hub) fn spread(&mut self, news: Event) {
        if self.broadcasts.news.try_take(NEWS, self.ticked) {
            self.broadcasts.push(None, news);
            self.stir_gently();
        }
    }

    /// All that has come for this player. Of a watched game only the latest state comes, so a slow watcher skips.
    pub fn collect_mail(&mut self, ticket: &Ticket) -> Vec<Arc<Event>> {
        let Ok(player) = self.seated(ticket) else {
            return Vec::new();
        };
        let unread = player.seat.heard.saturating_sub(self.broadcasts.first) as usize;
        let wanted = self
            .broadcasts
            .ring
            .iter()
            .skip(unread)
            .filter(|(from, event)| player.wants(*from, event));
        let mut mail: Vec<_> = player
            .seat
            .inbox
            .iter()
            .chain(wanted.map(|(_, event)| event))
            .cloned()
            .collect();
        let mut activity = player.seat.activity;
        if let Activity::Watching {
            player: watched,
            seen,
        } = &mut activity
            && let Some(watched) = self.players.get(watched)
            && seen.replace(watched.seat.version) != Some(watched.seat.version)
        {
            mail.push(Arc::new(Event::Watch {
                player: watched.handle(),
                state: Box::new(self.state_of(watched)),
            }));
        }
        let heard = self.broadcasts.end();
        if let Ok(Player { seat, .. }) = self.seated_mut(ticket) {
            (seat.inbox, seat.heard, seat.activity) = (VecDeque::new(), heard, activity);
        }
        mail
    }
}
