//! Sends chat and notices, and wakes the recipients.

use super::audiences::Audiences;
use super::chat::{Chat, ChatKind, ChatPermit};
use super::mail::{Envelope, Mail};
use super::race::Race;
use super::races::Races;
use super::roster::Roster;
use super::speaker::{Origin, Speaker};
use super::wakeups::{Crowd, Wakeups};
use crate::clock::Now;
use crate::config::{Config, Network};
use crate::model::{Cause, Channel, Event, Handle, Lobby, PlayerId, RaceSettings, Refusal, Text};
use crate::name::Name;
use crate::store::Profile;

/// The parts of the hall that are needed to send messages. It can change only
/// the chat limits, the mail and the wake-ups.
pub struct Messenger<'a> {
    pub roster: &'a Roster,
    pub races: &'a Races,
    pub audiences: &'a Audiences,
    pub config: &'a Config,
    pub chat: &'a mut Chat,
    pub mail: &'a mut Mail,
    pub wakeups: &'a mut Wakeups,
}

// Chat from players, and notices about them. All of it is checked by `permit`.
impl Messenger<'_> {
    pub fn shout(&mut self, me: PlayerId, text: Text, now: Now) -> Result<(), Refusal> {
        let envelope = self.chat_envelope(me, Channel::Shout, text, now)?;
        self.broadcast(envelope, now);
        Ok(())
    }

    /// Sends a private message and returns the recipient. The sender is not
    /// told of a gag, since they would only try to evade it.
    pub fn tell(
        &mut self,
        me: PlayerId,
        name: Name,
        text: Text,
        now: Now,
    ) -> Result<Handle, Refusal> {
        let id = self.roster.other_online(me, name)?.id();
        self.tell_player(me, id, text, now)
    }

    /// Answers the last `/tell` that `me` received, even if its sender has been
    /// renamed. Returns the recipient.
    pub fn reply(&mut self, me: PlayerId, text: Text, now: Now) -> Result<Handle, Refusal> {
        match self.mail.last_teller(me) {
            Some(id) if self.roster.is_online(id) => self.tell_player(me, id, text, now),
            Some(_) => Cause::NotFound.refuse("The player who last wrote to you has left."),
            None => {
                Cause::NotFound.refuse("There is no message to reply to. /tell NAME sends one.")
            }
        }
    }

    fn tell_player(
        &mut self,
        me: PlayerId,
        id: PlayerId,
        text: Text,
        now: Now,
    ) -> Result<Handle, Refusal> {
        let listener = self.roster.player(id)?;
        let handle = listener.handle();
        if !listener.profile().settings.chat {
            return Cause::NotAllowed.refuse(format!("{handle} has chat turned off."));
        }
        if self.mail.is_full(id) {
            return Cause::RateLimited.refuse(format!(
                "{handle} has too many unread messages. Try again in a moment."
            ));
        }
        let envelope = self.chat_envelope(me, Channel::Tell, text, now)?;
        self.send(&envelope, &[id]);
        Ok(handle)
    }

    /// Sends a message to the player and the watchers of the game that the sender plays or watches.
    /// A racer's goes to the other racers too.
    pub fn say(&mut self, me: PlayerId, text: Text, now: Now) -> Result<(), Refusal> {
        if let Some(racers) = self.races.of(me).map(Race::present) {
            let envelope = self.chat_envelope(me, Channel::Say, text, now)?;
            self.send(&envelope, &racers);
            self.send_to_watchers(&envelope, me, self.audiences.watchers_of(me));
            return Ok(());
        }
        let player = self.audiences.watched_by(me).unwrap_or(me);
        if self.audiences.count_watchers(player) == 0 {
            return Cause::NotAllowed
                .refuse("Nobody is watching or racing you. /shout reaches everyone.");
        }
        let envelope = self.chat_envelope(me, Channel::Say, text, now)?;
        self.send(&envelope, &[player]);
        self.send_to_watchers(&envelope, player, self.audiences.watchers_of(player));
        Ok(())
    }

    /// Sends the operator's message to everyone.
    pub fn announce(&mut self, text: Text, now: Now) {
        self.broadcast(Envelope::from_server(Event::Announce(text)), now);
    }

    pub fn check_not_muted(&self, me: PlayerId, now: Now) -> Result<(), Refusal> {
        self.chat.check_not_muted(self.speaker(me)?, now)
    }

    /// The network that a player is on or last spoke from, unless it is exempt or not known.
    pub fn network_to_mute(&self, id: PlayerId) -> Option<Network> {
        match self.speaker(id).ok().and_then(|speaker| speaker.origin) {
            Some(origin) => origin.network(),
            None => self.chat.last_network(id),
        }
    }

    /// Notifies the invited players. This is refused only if the host is over
    /// the rate limit. If chat is off or the host is muted, the invitations are
    /// valid but not announced, so that friends can still race, and the host is
    /// told so.
    pub fn announce_invitations(
        &mut self,
        host: PlayerId,
        guests: &[PlayerId],
        now: Now,
    ) -> Result<(), Refusal> {
        let from = self.roster.player(host)?.handle();
        let unannounced = |why: &str| {
            format!(
                "{why} Your invitation is not announced. /join {} still works.",
                from.name
            )
        };
        let permit = match self.permit(host, ChatKind::Message, now) {
            Ok(permit) => permit,
            Err(refusal) if refusal.cause == Cause::RateLimited => return Err(refusal),
            Err(refusal) => {
                self.notify(host, unannounced(&refusal.message));
                return Ok(());
            }
        };
        self.send(
            &Envelope::from_player(permit, Event::Invite { from }),
            guests,
        );
        for &id in guests {
            let guest = self.roster.player(id)?;
            if !guest.profile().settings.chat {
                let why = format!("{} has chat turned off.", guest.handle());
                self.notify(host, unannounced(&why));
            }
        }
        Ok(())
    }

    /// Tells a player's watchers what the player did. `what` follows the
    /// player's name.
    pub fn tell_watchers(&mut self, id: PlayerId, what: &str, now: Now) {
        let watchers = self.audiences.watchers_of(id);
        if let Some(envelope) = self.mention(id, &watchers, what, now) {
            self.send_to_watchers(&envelope, id, watchers);
        }
    }

    /// Adds a player's win or record to the feed, if that is permitted. Others
    /// see it at the next refresh.
    pub fn publish_news(&mut self, id: PlayerId, news: Event, now: Now) {
        if let Ok(permit) = self.permit(id, ChatKind::News, now) {
            self.mail
                .broadcast(Envelope::from_player(permit, news), now.unix_ms);
            self.wakeups.schedule_refresh();
        }
    }

    /// Tells everyone of a lobby that a player has opened, if that is permitted.
    pub fn announce_lobby(&mut self, id: PlayerId, lobby: Lobby, settings: RaceSettings, now: Now) {
        if let Ok(opener) = self.roster.player(id).map(|player| player.handle())
            && let Ok(permit) = self.permit(id, ChatKind::Lobby(lobby), now)
        {
            let event = Event::LobbyOpened {
                opener,
                lobby,
                settings,
            };
            self.broadcast(Envelope::from_player(permit, event), now);
        }
    }

    /// Makes a notice of what a player has done, if it has readers and is
    /// permitted. The action itself takes effect either way. `what` follows the player's name.
    pub fn mention(
        &mut self,
        id: PlayerId,
        readers: &[PlayerId],
        what: &str,
        now: Now,
    ) -> Option<Envelope> {
        if readers.iter().all(|&reader| reader == id) {
            return None;
        }
        let text = format!("{} {what}.", self.roster.player(id).ok()?.handle());
        match self.permit(id, ChatKind::Mention, now) {
            Ok(permit) => Some(Envelope::from_player(permit, Event::notice(text))),
            Err(refusal) => {
                // A player who may not chat at all is told so when they try to
                // chat, not after every action.
                if refusal.cause == Cause::RateLimited {
                    self.notify(id, format!("The others were not told. {}", refusal.message));
                }
                None
            }
        }
    }

    fn chat_envelope(
        &mut self,
        me: PlayerId,
        channel: Channel,
        text: Text,
        now: Now,
    ) -> Result<Envelope, Refusal> {
        let player = self.roster.player(me)?;
        if !player.profile().settings.chat {
            return Cause::NotAllowed
                .refuse("Your chat is off in your settings. /set chat on turns it on.");
        }
        let event = Event::Chat {
            channel,
            from: player.handle(),
            text,
        };
        let kind = match channel {
            Channel::Shout => ChatKind::Shout,
            Channel::Tell | Channel::Say => ChatKind::Message,
        };
        Ok(Envelope::from_player(self.permit(me, kind, now)?, event))
    }

    /// Every event from a player gets its permit here.
    fn permit(&mut self, id: PlayerId, kind: ChatKind, now: Now) -> Result<ChatPermit, Refusal> {
        let speaker = self.speaker(id)?;
        self.chat.permit(speaker, kind, self.config.chat, now)
    }

    pub fn speaker(&self, id: PlayerId) -> Result<Speaker, Refusal> {
        let origin = self.roster.visitor(id).ok().map(|visitor| {
            if self.config.limits.exempts(visitor.entrance.address) {
                Origin::Connection(visitor.number)
            } else {
                Origin::Network(Network::of(visitor.entrance.address))
            }
        });
        let profile = self.roster.player(id)?.profile();
        Ok(Speaker {
            id,
            membership: profile.membership,
            has_played: profile.moves > 0,
            origin,
        })
    }

    /// The same for a player who need not be in memory.
    pub fn speaker_from(&self, profile: &Profile) -> Speaker {
        self.speaker(profile.id).unwrap_or(Speaker {
            id: profile.id,
            membership: profile.membership,
            has_played: profile.moves > 0,
            origin: None,
        })
    }
}

// Delivering.
impl Messenger<'_> {
    pub fn notify(&mut self, id: PlayerId, text: impl Into<String>) {
        self.send(&Envelope::from_server(Event::notice(text.into())), &[id]);
    }

    /// Delivers an event to a few players, and wakes those who accepted it.
    pub fn send(&mut self, envelope: &Envelope, to: &[PlayerId]) {
        for &id in to {
            if self.deliver(envelope, id) {
                self.roster.notify(id);
            }
        }
    }

    /// Sends an event from the server to these players and their watchers.
    pub fn report(&mut self, event: Event, to: &[PlayerId]) {
        let envelope = Envelope::from_server(event);
        self.send(&envelope, to);
        for &id in to {
            self.send_to_watchers(&envelope, id, self.audiences.watchers_of(id));
        }
    }

    /// Delivers an event to these watchers of a player, who may be many.
    /// Returns those who did not accept it.
    pub fn send_to_watchers(
        &mut self,
        envelope: &Envelope,
        id: PlayerId,
        watchers: Vec<PlayerId>,
    ) -> Vec<PlayerId> {
        let (reached, missed) = watchers
            .into_iter()
            .partition(|&watcher| self.deliver(envelope, watcher));
        self.wakeups
            .wake_members(Crowd::WatchersOf(id), reached, self.roster);
        missed
    }

    pub fn deliver(&mut self, envelope: &Envelope, to: PlayerId) -> bool {
        self.roster
            .player(to)
            .is_ok_and(|reader| self.mail.deliver(envelope, reader, self.chat))
    }

    pub fn wake(&mut self, crowd: Crowd) {
        self.wakeups.wake(crowd, self.roster, self.audiences);
    }

    /// Tells everyone at once.
    pub fn broadcast(&mut self, envelope: Envelope, now: Now) {
        self.mail.broadcast(envelope, now.unix_ms);
        self.wake(Crowd::Everyone);
    }
}
