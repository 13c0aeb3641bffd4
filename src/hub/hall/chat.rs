//! Talk: who may speak, how often, and who hears it.

use std::sync::Arc;
use std::time::Duration;

use super::player::Activity;
use super::{Hall, Ticket};
use crate::clock::Now;
use crate::config::ChatPolicy;
use crate::limit::Rate;
use crate::model::{Cause, Channel, Event, Handle, PlayerId, Refusal, Text};
use crate::name::Name;

/// For each player. Invitations count too.
const MESSAGES: Rate = Rate {
    refill: Duration::from_secs(1),
    burst: 10,
};
/// For the whole hall, since a new connection has a new allowance.
const SHOUTS: Rate = Rate {
    refill: Duration::from_millis(200),
    burst: 30,
};
const MAX_GAGS: usize = 100;

impl Hall {
    pub(super) fn charge_message(&mut self, ticket: &Ticket, now: Now) -> Result<(), Refusal> {
        if self
            .seated_mut(ticket)?
            .seat
            .messages
            .try_take(MESSAGES, now.instant)
        {
            return Ok(());
        }
        Cause::RateLimited.refuse("Too many messages: ten at once, then one a second.")
    }

    fn speak(
        &mut self,
        ticket: &Ticket,
        channel: Channel,
        text: Text,
        now: Now,
    ) -> Result<Event, Refusal> {
        let player = self.seated(ticket)?;
        let from = player.handle();
        match self.config.chat {
            ChatPolicy::Off => {
                return Cause::NotAllowed.refuse("The operator has turned chat off.");
            }
            ChatPolicy::Registered if from.guest => {
                return Cause::NotAllowed
                    .refuse("Chat here is for registered players: see /register.");
            }
            _ if !player.profile.settings.chat => {
                return Cause::NotAllowed.refuse("Your chat is off: /set chat on.");
            }
            _ => self.charge_message(ticket, now)?,
        }
        Ok(Event::Chat {
            channel,
            from,
            text,
        })
    }

    pub fn shout(&mut self, ticket: &Ticket, text: Text, now: Now) -> Result<(), Refusal> {
        let event = self.speak(ticket, Channel::Shout, text, now)?;
        if !self.broadcasts.shouts.try_take(SHOUTS, now.instant) {
            return Cause::RateLimited.refuse("Too many are shouting. Try again in a moment.");
        }
        self.broadcast(Some(ticket.player), event);
        Ok(())
    }

    /// The sender is not told of a gag, which would only invite a way around it.
    pub fn tell(
        &mut self,
        ticket: &Ticket,
        name: Name,
        text: Text,
        now: Now,
    ) -> Result<Handle, Refusal> {
        let listener = self.other_online(ticket, name)?;
        let (to, handle) = (listener.profile.id, listener.handle());
        if !listener.profile.settings.chat {
            return Cause::NotAllowed.refuse(format!("{handle} has chat turned off."));
        }
        let event = self.speak(ticket, Channel::Tell, text, now)?;
        self.send(Some(ticket.player), to, &Arc::new(event));
        Ok(handle)
    }

    /// To the sender's race, or to the player and watchers of the game that they play or watch.
    pub fn say(&mut self, ticket: &Ticket, text: Text, now: Now) -> Result<(), Refusal> {
        let (from, seat) = (Some(ticket.player), &self.seated(ticket)?.seat);
        let (listeners, stage) = match seat.activity {
            Activity::Race(race) => (
                self.races
                    .get(&race)
                    .map(|race| race.present().collect())
                    .unwrap_or_default(),
                None,
            ),
            Activity::Watching { player, .. } => (vec![player], Some(player)),
            Activity::Solo if seat.watchers.is_empty() => {
                return Cause::NotAllowed
                    .refuse("Nobody is watching or racing you. /shout reaches everyone.");
            }
            Activity::Solo => (Vec::new(), from),
        };
        let event = Arc::new(self.speak(ticket, Channel::Say, text, now)?);
        listeners
            .into_iter()
            .for_each(|to| self.send(from, to, &event));
        if let Some(stage) = stage {
            self.send_to_watchers(from, stage, &event);
        }
        Ok(())
    }

    /// Gags are kept by id, so they follow a change of name.
    pub fn set_gag(
        &mut self,
        ticket: &Ticket,
        other: PlayerId,
        gagged: bool,
        now: Now,
    ) -> Result<(), Refusal> {
        let player = self.seated_mut(ticket)?;
        let gags = &mut player.profile.gags;
        match (gagged, gags.contains(&other)) {
            _ if other == ticket.player => return Cause::BadArgument.refuse("That is you."),
            (false, false) => return Cause::NotFound.refuse("You have not gagged them."),
            (false, true) => gags.retain(|&id| id != other),
            (true, true) => {}
            (true, false) => {
                // The oldest gives way: its guest may be long gone, and then no name could lift it.
                gags.drain(..(gags.len() + 1).saturating_sub(MAX_GAGS));
                gags.push(other);
            }
        }
        player.backlog.profile_changed = true;
        self.save_later(ticket.player, now.instant);
        Ok(())
    }
}
