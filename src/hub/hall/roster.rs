//! Arriving, leaving, and one connection taking a player over from another.

use std::net::IpAddr;
use std::sync::Arc;

use super::entry::Entry;
use super::player::{Player, Seat};
use super::saving::Backlog;
use super::{Hall, Ticket};
use crate::clock::Now;
use crate::config::Config;
use crate::game::{Game, Variant};
use crate::hub::leaderboard::Posting;
use crate::hub::{Claim, Doorbell};
use crate::model::{Cause, Event, Farewell, GameId, League, Mode, PlayerId, Refusal, Settings};
use crate::secret::{CodeHash, WayIn};
use crate::store::Profile;

/// A connection, as the hall knows it.
#[derive(Clone, Debug)]
pub struct Visitor {
    pub bell: Arc<Doorbell>,
    pub address: IpAddr,
    pub league: League,
}

impl Hall {
    pub fn config(&self) -> &Arc<Config> {
        &self.config
    }

    /// Seats a new guest with a new game.
    pub fn arrive(&mut self, visitor: Visitor, code: CodeHash, now: Now) -> Ticket {
        let id = self.next.take_player();
        let variant = Variant::default();
        let profile = Profile {
            id,
            name: self.free_guest_name(),
            membership: crate::store::Membership::Guest,
            ways_in: vec![WayIn::Code(code)],
            settings: Settings::default(),
            gags: Vec::new(),
            variant,
            in_daily: false,
            last_game: None,
            moves: 0,
            seen_at: now.unix_ms,
        };
        let game = Entry::new(
            self.next_game_id(),
            Game::new(variant, rand::random()),
            Mode::Solo,
        );
        self.players.insert(
            id,
            Box::new(Player::new(profile, game, Backlog::unstored())),
        );
        self.seat(id, visitor, now)
    }

    /// Gives the connection another player's seat. Whoever sat there is dismissed.
    pub fn take_over(
        &mut self,
        ticket: &Ticket,
        claim: &Claim,
        now: Now,
    ) -> Result<Ticket, Refusal> {
        let id = claim.pin.player;
        self.check_free(ticket)?;
        let seat = &self.seated(ticket)?.seat;
        let visitor = Visitor {
            bell: ticket.bell.clone(),
            address: seat.address,
            league: seat.league,
        };
        let is_proved = |player: &Player| {
            player.profile.ways_in.contains(&claim.proof) && !player.backlog.erased
        };
        if !self
            .players
            .get(&id)
            .is_some_and(|player| is_proved(player))
        {
            return Cause::NotFound.refuse("That code or password no longer works.");
        }
        if id == ticket.player {
            return Ok(ticket.clone());
        }
        self.depart(ticket, now);
        self.dismiss(id, Farewell::TakenOver, now);
        let displaced = self.players.get(&id).map(|player| player.handle());
        let displaced =
            displaced.filter(|handle| handle.guest && self.check_name(handle.name, None).is_err());
        let new_name = displaced.map(|old| (old.name, self.free_guest_name()));
        if let Some((_, new)) = new_name {
            self.set_name(id, new);
        }
        let ticket = self.seat(id, visitor, now);
        if let Some((old, new)) = new_name {
            self.notify(
                id,
                Event::notice(format!(
                    "The name {old} is taken now, so you are ~{new}. /name changes it."
                )),
            );
        }
        self.save_later(id, now.instant);
        Ok(ticket)
    }

    fn seat(
        &mut self,
        id: PlayerId,
        Visitor {
            bell,
            address,
            league,
        }: Visitor,
        now: Now,
    ) -> Ticket {
        if let Some(player) = self.players.get_mut(&id) {
            let heard = self.broadcasts.end();
            player.seat = Seat {
                bell: Some(bell.clone()),
                address,
                league,
                heard,
                ..Seat::default()
            };
            (player.profile.seen_at, player.backlog.profile_changed) = (now.unix_ms, true);
            self.online.insert(player.profile.name.key(), id);
        }
        if self.closed {
            bell.dismiss(Farewell::Shutdown);
        } else if self.saving_fails() {
            self.notify(id, super::saving::notice(true));
        }
        self.stir_gently();
        Ticket { player: id, bell }
    }

    /// Does nothing if the ticket has lapsed, so a dying connection cannot unseat the one that took over.
    pub fn depart(&mut self, ticket: &Ticket, now: Now) {
        if self.seated(ticket).is_ok() {
            self.unseat(ticket.player, now);
        }
    }

    /// Ends a player's connection, if they have one.
    pub fn dismiss(&mut self, id: PlayerId, farewell: Farewell, now: Now) {
        if let Some(bell) = self
            .players
            .get(&id)
            .and_then(|player| player.seat.bell.as_ref())
        {
            bell.dismiss(farewell);
            self.unseat(id, now);
        }
    }

    fn unseat(&mut self, id: PlayerId, now: Now) {
        self.stop_activity(id, now);
        self.dismiss_watchers(id, "has left", |_, _| true);
        let Some(player) = self.players.get_mut(&id) else {
            return;
        };
        self.online.remove(&player.profile.name.key());
        player.seat = Seat::default();
        (player.profile.seen_at, player.backlog.profile_changed) = (now.unix_ms, true);
        self.post_scores(id);
        self.save_now(id);
        self.release(id);
        self.stir_gently();
    }

    /// Erases the player and all that is theirs. The ticket lapses.
    pub fn erase(&mut self, ticket: &Ticket, now: Now) -> Result<(), Refusal> {
        self.check_free(ticket)?;
        let player = self.seated_mut(ticket)?;
        player.backlog.erased = true;
        let key = player.profile.name.key();
        self.registered.remove(&key);
        self.unseat(ticket.player, now);
        self.postings.push(Posting::Erased(ticket.player));
        Ok(())
    }

    /// Calls off every race, so that none is rated, and tells every connection to end.
    pub fn close(&mut self) {
        self.closed = true;
        self.abandon_races();
        self.hurry_all();
        let bells = self
            .players
            .values()
            .filter_map(|player| player.seat.bell.as_ref());
        bells.for_each(|bell| bell.dismiss(Farewell::Shutdown));
    }

    /// Adds a player read from the store, unless a live copy is here.
    pub(in crate::hub) fn admit(&mut self, mut player: Player) {
        if player.current.info.id == GameId(0) {
            let id = self.next_game_id();
            (
                player.current.info.id,
                player.current.info.origin,
                player.profile.in_daily,
            ) = (id, id, false);
        }
        self.players
            .entry(player.profile.id)
            .or_insert_with(|| Box::new(player));
    }

    /// Keeps a player in memory until `unpin`, and says whether they are here now.
    pub(in crate::hub) fn pin(&mut self, id: PlayerId) -> bool {
        *self.pins.entry(id).or_default() += 1;
        self.players.contains_key(&id)
    }

    pub(in crate::hub) fn unpin(&mut self, id: PlayerId) {
        match self.pins.get_mut(&id) {
            Some(count @ 2..) => *count -= 1,
            _ => {
                self.pins.remove(&id);
                self.release(id);
            }
        }
    }

    pub(in crate::hub) fn holds(&self, id: PlayerId) -> bool {
        self.players.contains_key(&id) || self.pins.contains_key(&id)
    }

    /// Searches everyone in memory. The store's index is asked first, so this serves only those not saved yet.
    pub(in crate::hub) fn guest_with_code(&self, hash: CodeHash) -> Option<PlayerId> {
        let credential = WayIn::Code(hash);
        self.players
            .iter()
            .find(|(_, player)| player.profile.ways_in.contains(&credential))
            .map(|(&id, _)| id)
    }

    pub(in crate::hub) fn addresses(&self) -> impl Iterator<Item = (PlayerId, IpAddr)> {
        self.players
            .iter()
            .filter(|(_, player)| player.is_online())
            .map(|(&id, player)| (id, player.seat.address))
    }

    pub fn profile(&self, id: PlayerId) -> Option<Profile> {
        self.players
            .get(&id)
            .filter(|player| !player.backlog.erased)
            .map(|player| player.profile.clone())
    }

    /// Changes a player who is in memory, and has them saved whether or not they have moved.
    pub(in crate::hub) fn amend_profile(&mut self, id: PlayerId, amend: impl FnOnce(&mut Profile)) {
        if let Some(player) = self.players.get_mut(&id) {
            amend(&mut player.profile);
            (player.backlog.profile_changed, player.backlog.worth_saving) = (true, true);
            self.save_now(id);
        }
    }

    pub fn set_settings(
        &mut self,
        ticket: &Ticket,
        settings: Settings,
        now: Now,
    ) -> Result<(), Refusal> {
        let player = self.seated_mut(ticket)?;
        (player.profile.settings, player.backlog.profile_changed) = (settings, true);
        self.save_later(ticket.player, now.instant);
        Ok(())
    }

    pub fn set_league(&mut self, ticket: &Ticket, league: League) -> Result<(), Refusal> {
        if self.seated(ticket)?.seat.league != league {
            self.check_free(ticket)?;
            self.seated_mut(ticket)?.seat.league = league;
        }
        Ok(())
    }
}
