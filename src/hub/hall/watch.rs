//! Following someone else's game.

use std::sync::Arc;

use super::player::{Activity, Player};
use super::sweep::Crowd;
use super::{Hall, Ticket};
use crate::clock::Now;
use crate::model::{Cause, Doing, Event, Handle, Mode, PlayerId, RaceStatus, Refusal};
use crate::name::Name;

impl Hall {
    /// Without a name, the best game in play.
    pub fn watch(
        &mut self,
        ticket: &Ticket,
        name: Option<Name>,
        now: Now,
    ) -> Result<Handle, Refusal> {
        let watcher = ticket.player;
        self.check_free(ticket)?;
        let id = match name {
            Some(name) => self.other_online(ticket, name)?.profile.id,
            None => {
                let in_play = |&id: &PlayerId| {
                    self.presence(id)
                        .is_some_and(|it| matches!(it.doing, Doing::Playing | Doing::Racing))
                };
                let order = self.best_first(now.instant);
                let mut candidates = order
                    .iter()
                    .copied()
                    .filter(|&id| id != watcher)
                    .filter(in_play);
                let best = candidates.find(|&id| self.check_watchable(watcher, id).is_ok());
                best.ok_or_else(|| Cause::NotFound.because("Nobody else is playing right now."))?
            }
        };
        self.check_watchable(watcher, id)?;
        self.stop_activity(watcher, now);
        let me = self.seated_mut(ticket)?;
        me.seat.activity = Activity::Watching {
            player: id,
            seen: None,
        };
        me.ring();
        let player = self.players.get_mut(&id).ok_or_else(super::lapsed)?;
        player.seat.watchers.push(watcher);
        player.ring();
        Ok(player.handle())
    }

    /// Someone online who is not the ticket's own player.
    pub(super) fn other_online(&self, ticket: &Ticket, name: Name) -> Result<&Player, Refusal> {
        match self.online_as(name)? {
            id if id == ticket.player => Cause::BadArgument.refuse("That is you."),
            id => self
                .players
                .get(&id)
                .map(|player| &**player)
                .ok_or_else(super::lapsed),
        }
    }

    /// Nobody may see tiles that they could still be dealt.
    pub(super) fn check_watchable(&self, watcher: PlayerId, id: PlayerId) -> Result<(), Refusal> {
        let (Some(watcher), Some(player)) = (self.players.get(&watcher), self.players.get(&id))
        else {
            return Ok(());
        };
        if self.race_of(player).is_some_and(|race| {
            race.status != RaceStatus::Over && race.racer(Some(watcher.profile.id)).is_some()
        }) {
            return Cause::NotAllowed.refuse("You cannot watch a rival while your race is on.");
        }
        if let Mode::Daily(day) = player.current.info.mode
            && !watcher.held().any(
                |own| matches!(own.info.mode, Mode::Daily(its) if its > day || (its == day && own.position().over)),
            )
        {
            return Cause::NotAllowed.refuse("You may watch the daily board once your own /daily is over.");
        }
        Ok(())
    }

    /// Returns the player to their own game.
    pub(super) fn stop_activity(&mut self, id: PlayerId, now: Now) {
        let Some(player) = self.players.get_mut(&id) else {
            return;
        };
        match std::mem::replace(&mut player.seat.activity, Activity::Solo) {
            Activity::Solo => {}
            Activity::Race(race) => self.leave_race(race, id, now),
            Activity::Watching {
                player: watched, ..
            } => {
                if let Some(watched) = self.players.get_mut(&watched) {
                    watched.seat.watchers.retain(|&watcher| watcher != id);
                    watched.ring();
                }
            }
        }
    }

    /// Returns the player to their own game, unless that would give up a race.
    pub fn stand_up(&mut self, ticket: &Ticket, now: Now) -> Result<(), Refusal> {
        self.check_free(ticket)?;
        self.stop_activity(ticket.player, now);
        Ok(())
    }

    /// Wakes the player's watchers, if there are any, and nobody else.
    pub(super) fn show_change(&mut self, id: PlayerId) {
        if let Some(player) = self
            .players
            .get_mut(&id)
            .filter(|player| !player.seat.watchers.is_empty())
        {
            player.seat.version = player.seat.version.wrapping_add(1);
            self.stir(Crowd::Watchers(id));
        }
    }

    pub(super) fn send_to_watchers(
        &mut self,
        from: Option<PlayerId>,
        id: PlayerId,
        event: &Arc<Event>,
    ) {
        for watcher in self
            .players
            .get(&id)
            .map(|player| player.seat.watchers.clone())
            .unwrap_or_default()
        {
            self.players
                .get_mut(&watcher)
                .map(|watcher| watcher.receive(from, event));
        }
        self.stir(Crowd::Watchers(id));
    }

    /// `what` follows the player's name.
    pub(super) fn tell_watchers(&mut self, id: PlayerId, what: &str) {
        if let Some(player) = self
            .players
            .get(&id)
            .filter(|player| !player.seat.watchers.is_empty())
        {
            self.send_to_watchers(
                None,
                id,
                &Arc::new(Event::notice(format!("{} {what}.", player.handle()))),
            );
        }
    }

    /// Sends those watchers whom `which` picks back to their own games.
    pub(super) fn dismiss_watchers(
        &mut self,
        id: PlayerId,
        why: &str,
        which: impl Fn(&Self, PlayerId) -> bool,
    ) {
        let Some(player) = self
            .players
            .get(&id)
            .filter(|player| !player.seat.watchers.is_empty())
        else {
            return;
        };
        let notice = Arc::new(Event::notice(format!(
            "{} {why}. You are back at your own game.",
            player.handle()
        )));
        let (dismissed, staying): (Vec<_>, Vec<_>) = player
            .seat
            .watchers
            .iter()
            .partition(|&&watcher| which(self, watcher));
        self.players
            .entry(id)
            .and_modify(|player| player.seat.watchers = staying);
        for watcher in &dismissed {
            if let Some(watcher) = self.players.get_mut(watcher) {
                watcher.seat.activity = Activity::Solo;
                watcher.receive(None, &notice);
            }
        }
        self.wake(Crowd::Watchers(id), dismissed);
    }
}
