//! Getting into a race: the open lobbies, invitations and rematches.

use std::sync::Arc;
use std::time::Duration;

use super::player::{Activity, Player};
use super::race::{Invitation, MAX_RACERS, Race};
use super::{Hall, RaceId, Ticket};
use crate::clock::Now;
use crate::model::{Cause, Event, Handle, League, PlayerId, RaceStatus, Refusal};
use crate::name::Name;

const INVITATION_LASTS: Duration = Duration::from_secs(60);

impl Hall {
    pub(super) fn race_of(&self, player: &Player) -> Option<&Race> {
        if let Activity::Race(race) = player.seat.activity {
            self.races.get(&race)
        } else {
            None
        }
    }

    /// Refuses a player who is in a race that is not over.
    pub fn check_free(&self, ticket: &Ticket) -> Result<(), Refusal> {
        match self.race_of(self.seated(ticket)?).map(|race| race.status) {
            None | Some(RaceStatus::Over) => Ok(()),
            Some(RaceStatus::Gathering) => {
                Cause::NotAllowed.refuse("You are waiting for a race already. /leave gets you out.")
            }
            Some(_) => Cause::NotAllowed.refuse("A race does not allow that. /leave gives it up."),
        }
    }

    fn open_race(&mut self, lobby: Option<League>) -> RaceId {
        let id = self.next.take_race();
        self.races
            .insert(id, Race::new(id, lobby, self.config.race));
        id
    }

    fn enter(&mut self, ticket: &Ticket, id: RaceId, now: Now) -> Result<(), Refusal> {
        self.stop_activity(ticket.player, now);
        let player = self.seated_mut(ticket)?;
        player.seat.activity = Activity::Race(id);
        let (handle, bot) = (player.handle(), player.seat.league.is_bots());
        let race = self.races.get_mut(&id).ok_or_else(super::lapsed)?;
        let waiting: Vec<_> = race.present().collect();
        race.add(Some(ticket.player), handle, bot);
        // A private lobby's clock starts with its first guest.
        if race.lobby.is_some() || race.racers.len() > 1 {
            race.until
                .get_or_insert(now.instant + Duration::from_secs(race.rules.lobby_seconds.into()));
        }
        let joined = Arc::new(Event::notice(format!("{handle} joins the race.")));
        waiting
            .iter()
            .for_each(|&player| self.send(Some(ticket.player), player, &joined));
        self.ring_all(waiting);
        // Their result needs them in memory even if they leave.
        self.pin(ticket.player);
        Ok(())
    }

    /// Returns how many are in the lobby now.
    pub fn join_lobby(&mut self, ticket: &Ticket, now: Now) -> Result<usize, Refusal> {
        self.check_free(ticket)?;
        let lobby = Some(self.seated(ticket)?.seat.league);
        let open = self
            .races
            .values()
            .rfind(|race| race.lobby == lobby && race.status == RaceStatus::Gathering);
        let (waiting, open) = (
            open.map_or(0, |race| race.racers.len()),
            open.map(|race| race.id),
        );
        let id = open.unwrap_or_else(|| self.open_race(lobby));
        self.enter(ticket, id, now)?;
        self.review_race(id, now);
        Ok(waiting + 1)
    }

    fn private_lobby_of(&self, player: &Player) -> Option<&Race> {
        self.race_of(player)
            .filter(|race| race.lobby.is_none() && race.status == RaceStatus::Gathering)
    }

    pub fn invite(&mut self, ticket: &Ticket, name: Name, now: Now) -> Result<Handle, Refusal> {
        let guest = self.other_online(ticket, name)?;
        let (player, handle) = (guest.profile.id, guest.handle());
        let own = self.private_lobby_of(self.seated(ticket)?);
        match own {
            None => self.check_free(ticket)?,
            Some(race)
                if race.racer(Some(player)).is_some()
                    || race.invited.iter().any(|it| it.player == player) =>
            {
                return Cause::NotAllowed.refuse(format!("{handle} is invited already."));
            }
            Some(race) if race.racers.len() + race.invited.len() >= MAX_RACERS => {
                return Cause::NotAllowed.refuse(format!("A race holds {MAX_RACERS} players."));
            }
            Some(_) => {}
        }
        if self
            .race_of(guest)
            .is_some_and(|race| matches!(race.status, RaceStatus::Countdown | RaceStatus::Running))
        {
            return Cause::NotAllowed.refuse(format!("{handle} is in a race."));
        }
        let own = own.map(|race| race.id);
        self.charge_message(ticket, now)?;
        let id = own.map_or_else(|| self.host(ticket, now), Ok)?;
        self.send_invitations(ticket, id, &[(player, handle)], now)?;
        Ok(handle)
    }

    fn host(&mut self, ticket: &Ticket, now: Now) -> Result<RaceId, Refusal> {
        let id = self.open_race(None);
        self.enter(ticket, id, now)?;
        Ok(id)
    }

    fn send_invitations(
        &mut self,
        ticket: &Ticket,
        id: RaceId,
        guests: &[(PlayerId, Handle)],
        now: Now,
    ) -> Result<(), Refusal> {
        let event = Arc::new(Event::Invite {
            from: self.seated(ticket)?.handle(),
        });
        for &(player, handle) in guests {
            let invitation = Invitation {
                player,
                handle,
                until: now.instant + INVITATION_LASTS,
            };
            self.races
                .entry(id)
                .and_modify(|race| race.invited.push(invitation));
            self.send(Some(ticket.player), player, &event);
        }
        self.review_race(id, now);
        Ok(())
    }

    fn has_invited(race: &Race, player: PlayerId, now: Now) -> bool {
        race.status == RaceStatus::Gathering
            && race
                .invited
                .iter()
                .any(|it| it.player == player && it.until > now.instant)
    }

    pub fn accept(&mut self, ticket: &Ticket, name: Name, now: Now) -> Result<(), Refusal> {
        let host = self.other_online(ticket, name)?;
        let race = self
            .private_lobby_of(host)
            .filter(|race| Self::has_invited(race, ticket.player, now));
        // Two who invite each other are each alone in a lobby, and either may walk over.
        let waits_alone = self
            .private_lobby_of(self.seated(ticket)?)
            .is_some_and(|own| own.racers.len() == 1);
        if !waits_alone {
            self.check_free(ticket)?;
        }
        let stale = || {
            Cause::NotFound.because(format!(
                "You have no invitation from {name}, or it has run out."
            ))
        };
        let id = race.ok_or_else(stale)?.id;
        self.enter(ticket, id, now)?;
        self.review_race(id, now);
        Ok(())
    }

    /// From the standings: the open lobby again, or a private race with the same players.
    pub fn rematch(&mut self, ticket: &Ticket, now: Now) -> Result<(), Refusal> {
        let last = self
            .race_of(self.seated(ticket)?)
            .filter(|race| race.status == RaceStatus::Over);
        let last = last.ok_or_else(|| {
            Cause::NotAllowed.because("A rematch follows a race. /race starts one.")
        })?;
        if last.lobby.is_some() {
            let (others, me): (Vec<_>, _) =
                (last.present().collect(), self.seated(ticket)?.handle());
            let again = Arc::new(Event::notice(format!(
                "{me} is in the lobby again: /rematch joins them."
            )));
            others
                .into_iter()
                .for_each(|other| self.send(Some(ticket.player), other, &again));
            return self.join_lobby(ticket, now).map(drop);
        }
        let called = last
            .rematch
            .and_then(|id| self.races.get(&id))
            .filter(|race| Self::has_invited(race, ticket.player, now));
        if let Some(id) = called.map(|race| race.id) {
            self.enter(ticket, id, now)?;
            self.review_race(id, now);
            return Ok(());
        }
        let rivals = last
            .racers
            .iter()
            .filter_map(|racer| self.players.get(&racer.player?));
        let rivals = rivals.filter(|rival| rival.is_online() && rival.profile.id != ticket.player);
        let (last, rivals): (_, Vec<_>) = (
            last.id,
            rivals
                .map(|rival| (rival.profile.id, rival.handle()))
                .collect(),
        );
        if rivals.is_empty() {
            return Cause::NotFound.refuse("Your rivals have gone. /race joins the open lobby.");
        }
        self.charge_message(ticket, now)?;
        let id = self.host(ticket, now)?;
        self.races
            .entry(last)
            .and_modify(|last| last.rematch = Some(id));
        self.send_invitations(ticket, id, &rivals, now)
    }
}
