//! Who is told what, and who is woken for it.

use super::audiences::Audiences;
use super::chat::{Chat, Permit, Speech};
use super::mail::{Letter, Mail};
use super::race::Race;
use super::races::Races;
use super::roster::Roster;
use super::speaker::{Origin, Speaker};
use super::wakeups::{Crowd, Wakeups};
use crate::clock::Now;
use crate::config::{Config, Network};
use crate::model::{Cause, Channel, Event, Handle, Lobby, PlayerId, RaceSettings, Refusal, Text};
use crate::name::Name;

/// The hall's parts, lent for telling people things. It can change what may be said, what waits to
/// be read and who is to be woken, and nothing else.
pub struct Messenger<'a> {
    pub roster: &'a Roster,
    pub races: &'a Races,
    pub audiences: &'a Audiences,
    pub config: &'a Config,
    pub chat: &'a mut Chat,
    pub mail: &'a mut Mail,
    pub wakeups: &'a mut Wakeups,
}

// What players say, and what is said of them. All of it passes `permit`.
impl Messenger<'_> {
    pub fn shout(&mut self, me: PlayerId, text: Text, now: Now) -> Result<(), Refusal> {
        let letter = self.write_letter(me, Channel::Shout, text, now)?;
        self.broadcast(letter, now);
        Ok(())
    }

    /// Returns the listener. The sender is not told of a gag, which would only invite a way round.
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

    /// Tells whoever last told `me`, under whatever name they have now. Returns them.
    pub fn reply(&mut self, me: PlayerId, text: Text, now: Now) -> Result<Handle, Refusal> {
        match self.mail.last_teller(me) {
            Some(id) if self.roster.is_online(id) => self.tell_player(me, id, text, now),
            Some(_) => Cause::NotFound.refuse("Whoever last told you something has left."),
            None => Cause::NotFound.refuse("Nobody has told you anything yet. /tell NAME starts."),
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
        let letter = self.write_letter(me, Channel::Tell, text, now)?;
        self.send(&letter, &[id]);
        Ok(handle)
    }

    /// To the sender's race, or to the player and watchers of the game that they play or watch.
    pub fn say(&mut self, me: PlayerId, text: Text, now: Now) -> Result<(), Refusal> {
        if let Some(racers) = self.races.of(me).map(Race::present) {
            let letter = self.write_letter(me, Channel::Say, text, now)?;
            self.send(&letter, &racers);
            return Ok(());
        }
        let player = self.audiences.watched_by(me).unwrap_or(me);
        if self.audiences.count_watchers(player) == 0 {
            return Cause::NotAllowed
                .refuse("Nobody is watching or racing you. /shout reaches everyone.");
        }
        let letter = self.write_letter(me, Channel::Say, text, now)?;
        self.send(&letter, &[player]);
        self.send_to_watchers(&letter, player, self.audiences.watchers_of(player));
        Ok(())
    }

    /// From the operator to everyone.
    pub fn announce(&mut self, text: Text, now: Now) {
        self.broadcast(Letter::from_server(Event::Announce(text)), now);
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

    /// Refuses only a host who is over the rate. Where chat is off or the host is muted, the
    /// invitations stand unannounced, so that friends can still race, and the host is told so.
    pub fn announce_invitations(
        &mut self,
        host: PlayerId,
        guests: &[PlayerId],
        now: Now,
    ) -> Result<(), Refusal> {
        let from = self.roster.player(host)?.handle();
        let unannounced = |why: &str| {
            format!(
                "{why} Your invitation is not announced, but /join {} works.",
                from.name
            )
        };
        let permit = match self.permit(host, Speech::Message, now) {
            Ok(permit) => permit,
            Err(refusal) if refusal.cause == Cause::RateLimited => return Err(refusal),
            Err(refusal) => {
                self.notify(host, unannounced(&refusal.message));
                return Ok(());
            }
        };
        self.send(&Letter::from_player(permit, Event::Invite { from }), guests);
        for &id in guests {
            let guest = self.roster.player(id)?;
            if !guest.profile().settings.chat {
                let why = format!("{} has chat turned off.", guest.handle());
                self.notify(host, unannounced(&why));
            }
        }
        Ok(())
    }

    /// `what` follows the player's name.
    pub fn tell_watchers(&mut self, id: PlayerId, what: &str, now: Now) -> Result<(), Refusal> {
        let watchers = self.audiences.watchers_of(id);
        let text = format!("{} {what}.", self.roster.player(id)?.handle());
        if let Some(letter) = self.mention(id, &watchers, text, now) {
            self.send_to_watchers(&letter, id, watchers);
        }
        Ok(())
    }

    /// Tells everyone in time of a player's win or record, if that is permitted.
    pub fn publish_news(&mut self, id: PlayerId, news: Event, now: Now) {
        if let Ok(permit) = self.permit(id, Speech::News, now) {
            self.mail
                .broadcast(Letter::from_player(permit, news), now.unix_ms);
            self.wakeups.schedule_refresh();
        }
    }

    /// Tells everyone of a lobby that a player has opened, if that is permitted.
    pub fn announce_lobby(&mut self, id: PlayerId, lobby: Lobby, settings: RaceSettings, now: Now) {
        if let Ok(opener) = self.roster.player(id).map(|player| player.handle())
            && let Ok(permit) = self.permit(id, Speech::Lobby(lobby), now)
        {
            let event = Event::LobbyOpened {
                opener,
                lobby,
                settings,
            };
            self.broadcast(Letter::from_player(permit, event), now);
        }
    }

    /// A notice of what a player has done, if it has readers and is permitted. What they did stands
    /// either way.
    pub fn mention(
        &mut self,
        id: PlayerId,
        readers: &[PlayerId],
        text: String,
        now: Now,
    ) -> Option<Letter> {
        if readers.iter().all(|&reader| reader == id) {
            return None;
        }
        match self.permit(id, Speech::Mention, now) {
            Ok(permit) => Some(Letter::from_player(permit, Event::notice(text))),
            Err(refusal) => {
                // Whoever may not talk at all hears of that when they try, not at every step.
                if refusal.cause == Cause::RateLimited {
                    self.notify(id, format!("The others were not told. {}", refusal.message));
                }
                None
            }
        }
    }

    fn write_letter(
        &mut self,
        me: PlayerId,
        channel: Channel,
        text: Text,
        now: Now,
    ) -> Result<Letter, Refusal> {
        let player = self.roster.player(me)?;
        if !player.profile().settings.chat {
            return Cause::NotAllowed.refuse("Your chat is off: /set chat on.");
        }
        let event = Event::Chat {
            channel,
            from: player.handle(),
            text,
        };
        let speech = match channel {
            Channel::Shout => Speech::Shout,
            Channel::Tell | Channel::Say => Speech::Message,
        };
        Ok(Letter::from_player(self.permit(me, speech, now)?, event))
    }

    /// The one way to a letter from a player.
    fn permit(&mut self, id: PlayerId, speech: Speech, now: Now) -> Result<Permit, Refusal> {
        let speaker = self.speaker(id)?;
        self.chat.permit(speaker, speech, self.config.chat, now)
    }

    pub fn speaker(&self, id: PlayerId) -> Result<Speaker, Refusal> {
        let origin = self.roster.visitor(id).ok().map(|visitor| {
            if self.config.limits.exempts(visitor.entrance.address) {
                Origin::Connection(visitor.number)
            } else {
                Origin::Network(Network::of(visitor.entrance.address))
            }
        });
        Ok(Speaker {
            id,
            membership: self.roster.player(id)?.profile().membership,
            origin,
        })
    }
}

// Delivering.
impl Messenger<'_> {
    pub fn notify(&mut self, id: PlayerId, text: impl Into<String>) {
        self.send(&Letter::from_server(Event::notice(text.into())), &[id]);
    }

    /// Delivers a letter to a few, and wakes those who took it.
    pub fn send(&mut self, letter: &Letter, to: &[PlayerId]) {
        for &id in to {
            if self.deliver(letter, id) {
                self.roster.ring(id);
            }
        }
    }

    /// From the server to these players, and to whoever watches them.
    pub fn report(&mut self, event: Event, to: &[PlayerId]) {
        let letter = Letter::from_server(event);
        self.send(&letter, to);
        for &id in to {
            self.send_to_watchers(&letter, id, self.audiences.watchers_of(id));
        }
    }

    /// Delivers a letter to these watchers of a player, who may be many. Returns those who did not
    /// take it.
    pub fn send_to_watchers(
        &mut self,
        letter: &Letter,
        id: PlayerId,
        watchers: Vec<PlayerId>,
    ) -> Vec<PlayerId> {
        let (reached, missed) = watchers
            .into_iter()
            .partition(|&watcher| self.deliver(letter, watcher));
        self.wakeups
            .wake_members(Crowd::WatchersOf(id), reached, self.roster);
        missed
    }

    pub fn deliver(&mut self, letter: &Letter, to: PlayerId) -> bool {
        self.roster
            .player(to)
            .is_ok_and(|reader| self.mail.deliver(letter, reader, self.chat))
    }

    pub fn wake(&mut self, crowd: Crowd) {
        self.wakeups.wake(crowd, self.roster, self.audiences);
    }

    /// Tells everyone at once.
    pub fn broadcast(&mut self, letter: Letter, now: Now) {
        self.mail.broadcast(letter, now.unix_ms);
        self.wake(Crowd::Everyone);
    }
}
