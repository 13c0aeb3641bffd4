//! All the races: getting into one, moving in it, and taking each from stage to stage.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::opponent::Opponent;
use super::race::{Absence, MAX_RACERS, Race, RaceKind, Transition};
use super::racers::{Entrant, PlayerResult, RacerKind};
use super::roster::Roster;
use super::series::Series;
use crate::clock::Now;
use crate::config::RaceRules;
use crate::game::{Direction, Position, Variant};
use crate::hub::hall::ids_and_seeds::IdsAndSeeds;
use crate::model::{
    Cause, Event, GameState, Handle, HostedRace, League, Lobby, MAX_HOSTED, PlayerId, RaceId,
    RaceSettings, RaceStatus, Refusal,
};
use crate::name::Name;
use crate::solver::Effort;
use crate::store::RaceRecord;

/// How often the race clocks are checked, while there are races.
const LOOK_EVERY: Duration = Duration::from_millis(40);

/// Something that has happened in a race, for the hall to carry to its other parts.
#[derive(Debug)]
pub enum RaceNews {
    /// The player must stay in memory for their result, even if they leave.
    Entered(PlayerId),
    /// The player no longer has to stay in memory for a result.
    Released(PlayerId),
    /// An absent player has lost their place.
    GivenUp(PlayerId),
    /// The player has moved.
    Moved(PlayerId),
    /// These players' screens show something that has changed.
    Wake(Vec<PlayerId>),
    /// These players' own boards have changed or been replaced.
    NewBoards(Vec<PlayerId>),
    /// The server has something to tell them.
    Announce {
        to: Vec<PlayerId>,
        event: Event,
    },
    /// Like `Announce`, but their watchers are told too.
    Report {
        to: Vec<PlayerId>,
        event: Event,
    },
    /// A lobby has opened, and may be announced to everyone.
    Opened {
        player: PlayerId,
        lobby: Lobby,
        settings: RaceSettings,
    },
    /// A notice to other racers of what a player has done.
    Mention {
        player: PlayerId,
        to: Vec<PlayerId>,
        text: String,
    },
    Finished(Box<PlayerResult>),
    Rated(RaceRecord),
}

/// What races need from the rest of the hall during one call, and where they leave their news.
pub struct Context<'a> {
    pub roster: &'a Roster,
    pub ids: &'a mut IdsAndSeeds,
    pub rules: RaceRules,
    pub now: Now,
    pub news: Vec<RaceNews>,
}

impl Context<'_> {
    /// Describes a player who is entering a race. They are online unless `absence` says otherwise.
    fn entrant(&mut self, player: PlayerId, absence: Option<&Absence>) -> Result<Entrant, Refusal> {
        Ok(Entrant {
            kind: RacerKind::Player(player),
            handle: self.roster.player(player)?.handle(),
            league: match absence {
                Some(absence) => absence.league,
                None => self.roster.visitor(player)?.league,
            },
            game: self.ids.next.take_game(),
        })
    }
}

/// A race whose solver should now find a move, for `Hall::play_solver`.
#[derive(Clone, Copy, Debug)]
pub struct SolverTurn {
    pub race: RaceId,
    pub position: Position,
    pub effort: Effort,
    /// The address of the solver's opponent, which is charged for the search.
    pub address: IpAddr,
}

/// What `/rematch` should do.
#[derive(Debug)]
pub enum Rematch {
    OpenLobby,
    /// A rival has asked first.
    Accept(RaceId),
    /// A new private race, with these rivals invited.
    Invite(Vec<PlayerId>),
    Against(Opponent, RaceSettings),
    /// The next round of a hosted race.
    NextRound,
}

/// Every lobby, running race and set of standings. A player is in one at most.
#[derive(Debug, Default)]
pub struct Races {
    races: BTreeMap<RaceId, Race>,
    entered: FxHashMap<PlayerId, RaceId>,
    /// The latest open race of each league. It may have left its lobby since.
    lobbies: FxHashMap<League, RaceId>,
    next_look: Option<Instant>,
}

impl Races {
    pub fn count(&self) -> usize {
        self.races.len()
    }

    /// The hosted races, newest first.
    pub fn hosted(&self) -> impl Iterator<Item = HostedRace> {
        self.races.values().rev().filter_map(|race| {
            let series = race.series()?;
            Some(HostedRace {
                host: series.host()?.1,
                settings: race.settings(),
                members: series.members().len(),
            })
        })
    }

    /// The race that a player is in, from its lobby to its standings.
    pub fn of(&self, player: PlayerId) -> Option<&Race> {
        self.races.get(self.entered.get(&player)?)
    }

    /// A player's game in their race, once it has started.
    pub fn state_of(&self, player: PlayerId) -> Option<GameState> {
        self.of(player)?.state_of(RacerKind::Player(player))
    }

    pub fn league_of(&self, player: PlayerId) -> Option<League> {
        self.of(player)?.league_of(player)
    }

    /// Whether a player's race is over, with no round to follow.
    pub fn is_at_final_standings(&self, player: PlayerId) -> bool {
        self.of(player)
            .is_some_and(|race| race.status() == RaceStatus::Over && race.series().is_none())
    }

    /// The player of this name whose place in a race is held. A link to their race still works.
    pub fn absent_as(&self, name: Name, roster: &Roster) -> Option<PlayerId> {
        let mut absent = self
            .races
            .values()
            .flat_map(Race::absences)
            .map(|it| it.player);
        absent.find(|&id| {
            roster
                .player(id)
                .is_ok_and(|it| it.handle().name.key() == name.key())
        })
    }

    /// Refuses a player who is in a race that is not over.
    pub fn check_free(&self, player: PlayerId) -> Result<(), Refusal> {
        match self.of(player).map(Race::status) {
            None | Some(RaceStatus::Over) => Ok(()),
            Some(RaceStatus::Gathering) => {
                Cause::NotAllowed.refuse("You are waiting for a race already. /leave gets you out.")
            }
            Some(RaceStatus::Countdown | RaceStatus::Running) => Cause::NotAllowed
                .refuse("You cannot do that during a race. /leave gives up the race."),
        }
    }

    /// Enters the open lobby of the player's league. Returns how many are in it now.
    pub fn join_lobby(
        &mut self,
        player: PlayerId,
        context: &mut Context,
    ) -> Result<usize, Refusal> {
        self.check_free(player)?;
        let league = context.roster.visitor(player)?.league;
        let usual = context.rules.settings_for(Variant::default());
        let latest = self.lobbies.get(&league).copied();
        let gathering = latest.filter(|&id| self.status(id) == Some(RaceStatus::Gathering));
        let id = gathering.unwrap_or_else(|| self.open(RaceKind::Open(league), usual, context));
        self.lobbies.insert(league, id);
        let waiting = self.races.get(&id).map_or(0, Race::count_racers);
        self.enter(player, id, context)?;
        self.advance(id, context);
        if waiting == 0 && self.status(id) == Some(RaceStatus::Gathering) {
            context.news.push(RaceNews::Opened {
                player,
                lobby: Lobby::Open(league),
                settings: usual,
            });
        }
        Ok(waiting + 1)
    }

    /// Starts a race against the solver or a ghost.
    pub fn race_against(
        &mut self,
        player: PlayerId,
        opponent: Opponent,
        settings: RaceSettings,
        context: &mut Context,
    ) -> Result<(), Refusal> {
        self.check_free(player)?;
        let id = self.open(RaceKind::Against(opponent), settings, context);
        self.enter(player, id, context)?;
        self.advance(id, context);
        Ok(())
    }

    /// Opens a race that anyone may join, and that starts when its host says so.
    pub fn host(
        &mut self,
        player: PlayerId,
        settings: RaceSettings,
        context: &mut Context,
    ) -> Result<(), Refusal> {
        self.check_free(player)?;
        let id = self.open(RaceKind::Hosted(Series::default()), settings, context);
        self.enter(player, id, context)?;
        context.news.push(RaceNews::Opened {
            player,
            lobby: Lobby::Hosted,
            settings,
        });
        Ok(())
    }

    /// Starts the next round of the race that `player` hosts.
    pub fn start_round(&mut self, player: PlayerId, context: &mut Context) -> Result<(), Refusal> {
        let host = self
            .of(player)
            .and_then(Race::series)
            .and_then(Series::host);
        let (Some(&id), Some((host, handle))) = (self.entered.get(&player), host) else {
            return Cause::NotAllowed.refuse("You are not hosting a race. /host opens one.");
        };
        if host != player {
            return Cause::NotAllowed
                .refuse(format!("{handle} is the host, and starts each round."));
        }
        let race = self.race_mut(id)?;
        if matches!(race.status(), RaceStatus::Countdown | RaceStatus::Running) {
            return Cause::NotAllowed.refuse("This round has not ended yet.");
        }
        let mut entrants = Vec::new();
        for member in race.present() {
            let absence = race.absence_of(member);
            let is_in = absence.is_none_or(|it| race.is_in_grace(it, context.now.instant));
            if is_in {
                entrants.push((member, context.entrant(member, absence)?));
            }
            // Everyone in the lobby is kept in memory for a result, and nobody between rounds.
            match (race.status(), is_in) {
                (RaceStatus::Over, true) => context.news.push(RaceNews::Entered(member)),
                (RaceStatus::Gathering, false) => context.news.push(RaceNews::Released(member)),
                _ => {}
            }
        }
        race.line_up(entrants, context.ids.take_seed());
        let event = race.count_down(context.now.instant);
        announce(race, event, context);
        self.advance(id, context);
        Ok(())
    }

    /// Refuses unless `host` may invite `invitee` now.
    pub fn check_invitation(
        &self,
        host: PlayerId,
        invitee: PlayerId,
        handle: Handle,
        now: Instant,
    ) -> Result<(), Refusal> {
        match self
            .private_lobby_of(host)
            .and_then(|id| self.races.get(&id))
        {
            None => self.check_free(host)?,
            Some(race) if race.has_racer(invitee) || race.has_invited(invitee, now) => {
                return Cause::NotAllowed.refuse(format!("{handle} is invited already."));
            }
            Some(race) if race.is_booked_out() => {
                return Cause::NotAllowed.refuse(format!("A race holds {MAX_RACERS} players."));
            }
            Some(_) => {}
        }
        let status = self.of(invitee).map(Race::status);
        if matches!(status, Some(RaceStatus::Countdown | RaceStatus::Running)) {
            return Cause::NotAllowed.refuse(format!("{handle} is in a race."));
        }
        Ok(())
    }

    /// Invites players to the host's private lobby, which is opened if need be.
    pub fn invite(
        &mut self,
        host: PlayerId,
        invitees: Vec<PlayerId>,
        context: &mut Context,
    ) -> Result<RaceId, Refusal> {
        let id = match self.private_lobby_of(host) {
            Some(id) => id,
            None => {
                let settings = context.rules.settings_for(Variant::default());
                let id = self.open(RaceKind::Private, settings, context);
                self.enter(host, id, context)?;
                id
            }
        };
        let race = self.race_mut(id)?;
        for &invitee in &invitees {
            let handle = context.roster.player(invitee)?.handle();
            race.invite(invitee, handle, context.now.instant);
        }
        self.advance(id, context);
        Ok(id)
    }

    /// Enters the race that `host` is in, if it is a hosted one, or a private one that has invited
    /// the player.
    pub fn accept(
        &mut self,
        player: PlayerId,
        host: PlayerId,
        context: &mut Context,
    ) -> Result<(), Refusal> {
        // Two players who invite each other are each alone in a lobby, and
        // either may join the other.
        let waits_alone = self.private_lobby_of(player).is_some()
            && self.of(player).is_some_and(|own| own.count_racers() == 1);
        if !waits_alone {
            self.check_free(player)?;
        }
        let id = self.race_to_join(player, host, context)?;
        self.enter(player, id, context)?;
        self.advance(id, context);
        Ok(())
    }

    /// What a rematch would be for a player who is looking at a race's standings.
    pub fn plan_rematch(
        &self,
        player: PlayerId,
        roster: &Roster,
        now: Now,
    ) -> Result<Rematch, Refusal> {
        let Some(last) = self
            .of(player)
            .filter(|race| race.status() == RaceStatus::Over)
        else {
            return Cause::NotAllowed.refuse("A rematch follows a race. /race starts one.");
        };
        match last.kind() {
            RaceKind::Open(_) => return Ok(Rematch::OpenLobby),
            RaceKind::Against(opponent) => {
                return Ok(Rematch::Against(opponent.clone(), last.settings()));
            }
            RaceKind::Hosted(_) => return Ok(Rematch::NextRound),
            RaceKind::Private => {}
        }
        if let Some(id) = last
            .rematch()
            .filter(|&id| self.has_invited(id, player, now))
        {
            return Ok(Rematch::Accept(id));
        }
        let mut rivals = last.players();
        rivals.retain(|&rival| rival != player && roster.is_online(rival));
        if rivals.is_empty() {
            return Cause::NotFound.refuse("Your rivals have gone. /race joins the open lobby.");
        }
        Ok(Rematch::Invite(rivals))
    }

    /// Carries out what `plan_rematch` has just returned.
    pub fn rematch(
        &mut self,
        player: PlayerId,
        plan: Rematch,
        context: &mut Context,
    ) -> Result<(), Refusal> {
        match plan {
            Rematch::OpenLobby => {
                let handle = context.roster.player(player)?.handle();
                context.news.push(RaceNews::Mention {
                    player,
                    to: self.of(player).map(Race::present).unwrap_or_default(),
                    text: format!("{handle} is in the lobby again: /rematch joins them."),
                });
                self.join_lobby(player, context)?;
            }
            Rematch::Accept(id) => {
                self.enter(player, id, context)?;
                self.advance(id, context);
            }
            Rematch::Against(opponent, settings) => {
                self.race_against(player, opponent, settings, context)?
            }
            Rematch::NextRound => self.start_round(player, context)?,
            Rematch::Invite(rivals) => {
                let last = self.entered.get(&player).copied();
                let next = self.invite(player, rivals, context)?;
                if let Some(last) = last.and_then(|id| self.races.get_mut(&id)) {
                    last.set_rematch(next);
                }
            }
        }
        Ok(())
    }

    /// Takes a player out of their race, if they are in one. Before its end that forfeits it.
    pub fn leave(&mut self, player: PlayerId, context: &mut Context) {
        if let Some(id) = self.remove(player, context) {
            self.advance(id, context);
        }
    }

    /// Holds the place of a player whose connection has dropped. The race goes on without them.
    pub fn note_away(
        &mut self,
        player: PlayerId,
        address: IpAddr,
        league: League,
        context: &mut Context,
    ) {
        let since = context.now.instant;
        self.change_attendance(player, "has lost their connection", context, |race| {
            race.note_away(Absence {
                player,
                since,
                address,
                league,
            })
        });
    }

    pub fn note_return(&mut self, player: PlayerId, context: &mut Context) {
        self.change_attendance(player, "is back", context, |race| race.note_return(player));
    }

    /// Applies `change` to a player's race, and tells the others. `what` follows the player's name.
    fn change_attendance(
        &mut self,
        player: PlayerId,
        what: &str,
        context: &mut Context,
        change: impl FnOnce(&mut Race),
    ) {
        // The grace or the race may have ended since the last tick.
        self.advance_race_of(player, context);
        let has_company = !self.is_at_final_standings(player);
        let Some(race) = self
            .entered
            .get(&player)
            .and_then(|id| self.races.get_mut(id))
        else {
            return;
        };
        change(race);
        if has_company && let Ok(absentee) = context.roster.player(player) {
            let text = format!("{} {what}.", absentee.handle());
            context.news.push(RaceNews::Mention {
                player,
                to: race.present(),
                text,
            });
        }
        context.news.push(RaceNews::Wake(race.present()));
        self.advance_race_of(player, context);
    }

    /// [`leave`](Self::leave), without the transitions that may follow. Returns the race.
    fn remove(&mut self, player: PlayerId, context: &mut Context) -> Option<RaceId> {
        let id = self.entered.remove(&player)?;
        let race = self.races.get_mut(&id)?;
        let host = |race: &Race| race.series().and_then(Series::host);
        let old_host = host(race);
        if race.absence_of(player).is_some() {
            context.news.push(RaceNews::GivenUp(player));
        }
        race.leave(player);
        if let Some(new_host) = host(race).filter(|&new| Some(new) != old_host) {
            hand_over(race, new_host, context);
        }
        if race.status() != RaceStatus::Over || race.series().is_some() {
            if let Ok(leaver) = context.roster.player(player) {
                let text = format!("{} has left the race.", leaver.handle());
                context.news.push(RaceNews::Mention {
                    player,
                    to: race.present(),
                    text,
                });
            }
            context.news.push(RaceNews::Wake(race.present()));
        }
        if race.status() == RaceStatus::Gathering {
            context.news.push(RaceNews::Released(player));
        }
        context.news.push(RaceNews::NewBoards(vec![player]));
        Some(id)
    }

    /// Moves in the player's race. Returns their game afterwards.
    pub fn play(
        &mut self,
        player: PlayerId,
        direction: Direction,
        context: &mut Context,
    ) -> Result<GameState, Refusal> {
        let id = *self.entered.get(&player).ok_or_else(not_started)?;
        self.play_as(id, RacerKind::Player(player), direction, context)
    }

    /// Makes the move that a [`SolverTurn`] has found, if it found one.
    pub fn play_solver(&mut self, id: RaceId, direction: Option<Direction>, context: &mut Context) {
        self.advance(id, context);
        if let Some(direction) = direction {
            // The race may have ended while the solver thought.
            let _ = self.play_as(id, RacerKind::Solver, direction, context);
        }
        if let Ok(race) = self.race_mut(id) {
            race.rest_solver(context.now.instant);
        }
    }

    pub fn rename(&mut self, player: PlayerId, handle: Handle) {
        for race in self.races.values_mut() {
            race.rename(player, handle);
        }
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.next_look
    }

    /// The races whose clocks should be checked now, each with
    /// [`advance`](Self::advance).
    pub fn take_due(&mut self, now: Instant) -> Vec<RaceId> {
        if self.next_look.take_if(|due| *due <= now).is_none() {
            return Vec::new();
        }
        self.unfinished()
    }

    pub fn take_solver_turn(
        &mut self,
        id: RaceId,
        roster: &Roster,
        now: Instant,
    ) -> Option<SolverTurn> {
        let race = self.races.get_mut(&id)?;
        let (position, effort) = race.take_solver_turn(now)?;
        let rival = *race.present().first()?;
        let address = match race.absence_of(rival) {
            Some(absence) => absence.address,
            None => roster.visitor(rival).ok()?.entrance.address,
        };
        Some(SolverTurn {
            race: id,
            position,
            effort,
            address,
        })
    }

    /// Applies every transition that is due in a race. This is called after
    /// every change to a race.
    pub fn advance(&mut self, id: RaceId, context: &mut Context) {
        let now = context.now;
        self.next_look.get_or_insert(now.instant + LOOK_EVERY);
        while let Some(race) = self.races.get_mut(&id) {
            race.drop_stale_invitations(context.roster, now.instant);
            if let Some(player) = race.overdue(now.instant) {
                if race.series().is_some() {
                    race.forfeit_round(player);
                    context.news.push(RaceNews::Wake(race.present()));
                } else {
                    self.remove(player, context);
                }
                continue;
            }
            if race.move_ghost(now) {
                context.news.push(RaceNews::Wake(race.present()));
            }
            match race.due_transition(now.instant) {
                None => {
                    if let Some(event) = race.take_clock(now.instant) {
                        context.news.push(RaceNews::Report {
                            to: race.present(),
                            event,
                        });
                    }
                    return;
                }
                Some(Transition::CallOff) => {
                    self.call_off(
                        id,
                        "Nobody joined your race. You are back at your own game.",
                        context,
                    );
                }
                Some(Transition::CountDown) => {
                    if race.count_racers() == 1 {
                        race.add_opponent(
                            context.ids.next.take_game(),
                            context.ids.take_seed(),
                            now.instant,
                        );
                    }
                    let event = race.count_down(now.instant);
                    announce(race, event, context);
                }
                Some(Transition::Start) => {
                    if let Some((to, event)) = race.start(context.roster, now.instant) {
                        context.news.push(RaceNews::Announce { to, event });
                    }
                    context.news.push(RaceNews::NewBoards(race.present()));
                    context.news.push(RaceNews::Wake(race.present()));
                }
                Some(Transition::Finish) => {
                    finish(id, race, context);
                    if race.series().is_none() {
                        for absence in race.absences().to_vec() {
                            self.remove(absence.player, context);
                        }
                    }
                }
                Some(Transition::Close) => {
                    self.races.remove(&id);
                }
            }
        }
    }

    /// [`advance`](Self::advance) for the race that a player is in.
    pub fn advance_race_of(&mut self, player: PlayerId, context: &mut Context) {
        if let Some(&id) = self.entered.get(&player) {
            self.advance(id, context);
        }
    }

    /// Ends every race that is not over, without a result.
    pub fn call_off_all(&mut self, context: &mut Context) {
        for id in self.unfinished() {
            self.call_off(
                id,
                "The race is called off, and changes no rating.",
                context,
            );
        }
    }

    fn status(&self, id: RaceId) -> Option<RaceStatus> {
        self.races.get(&id).map(Race::status)
    }

    fn race_mut(&mut self, id: RaceId) -> Result<&mut Race, Refusal> {
        self.races.get_mut(&id).ok_or_else(not_started)
    }

    fn unfinished(&self) -> Vec<RaceId> {
        let unfinished = self
            .races
            .iter()
            .filter(|(_, race)| race.status() != RaceStatus::Over);
        unfinished.map(|(&id, _)| id).collect()
    }

    fn private_lobby_of(&self, player: PlayerId) -> Option<RaceId> {
        let id = *self.entered.get(&player)?;
        let race = self.races.get(&id)?;
        let is_private = matches!(race.kind(), RaceKind::Private);
        (is_private && race.status() == RaceStatus::Gathering).then_some(id)
    }

    /// The race that `/join` with the name of `host` leads to.
    fn race_to_join(
        &self,
        player: PlayerId,
        host: PlayerId,
        context: &Context,
    ) -> Result<RaceId, Refusal> {
        if let Some(series) = self.of(host).and_then(Race::series)
            && let Some(&id) = self.entered.get(&host)
        {
            if self.entered.get(&player) == Some(&id) {
                return Cause::NotAllowed.refuse("You are in that race already.");
            }
            if series.is_full() && self.of(host).and_then(Race::first_to_give_way).is_none() {
                return Cause::NotAllowed
                    .refuse(format!("That race is full: it holds {MAX_HOSTED}."));
            }
            return Ok(id);
        }
        let lobby = self.private_lobby_of(host);
        if let Some(id) = lobby.filter(|&id| self.has_invited(id, player, context.now)) {
            return Ok(id);
        }
        let name = context.roster.player(host)?.handle().name;
        Cause::NotFound.refuse(format!(
            "You have no invitation from {name}, or it has run out."
        ))
    }

    fn has_invited(&self, id: RaceId, player: PlayerId, now: Now) -> bool {
        self.races
            .get(&id)
            .is_some_and(|race| race.has_invited(player, now.instant))
    }

    fn open(&mut self, kind: RaceKind, settings: RaceSettings, context: &mut Context) -> RaceId {
        let id = context.ids.next.take_race();
        let race = Race::new(
            kind,
            settings,
            context.rules,
            context.ids.take_seed(),
            context.now.instant,
        );
        self.races.insert(id, race);
        id
    }

    fn enter(
        &mut self,
        player: PlayerId,
        id: RaceId,
        context: &mut Context,
    ) -> Result<(), Refusal> {
        let entrant = context.entrant(player, None)?;
        let handle = entrant.handle;
        self.leave(player, context);
        let race = self.race_mut(id)?;
        if let Some(absent) = race.first_to_give_way().filter(|_| race.is_full()) {
            self.remove(absent, context);
        }
        let race = self.race_mut(id)?;
        let waiting = race.present();
        race.enter(player, entrant, context.now.instant);
        context.news.push(RaceNews::Entered(player));
        if race.status() != RaceStatus::Gathering {
            // No result is coming for a late-comer until the next round.
            context.news.push(RaceNews::Released(player));
        }
        self.entered.insert(player, id);
        context.news.push(RaceNews::Mention {
            player,
            to: waiting.clone(),
            text: format!("{handle} joins the race."),
        });
        context.news.push(RaceNews::Wake(waiting));
        Ok(())
    }

    fn play_as(
        &mut self,
        id: RaceId,
        kind: RacerKind,
        direction: Direction,
        context: &mut Context,
    ) -> Result<GameState, Refusal> {
        let race = self.race_mut(id)?;
        match race.status() {
            RaceStatus::Gathering | RaceStatus::Countdown => return Err(not_started()),
            RaceStatus::Over if race.series().is_some() => {
                return Cause::NotAllowed.refuse(
                    "The round is over. Its host starts the next; /leave returns to your game.",
                );
            }
            RaceStatus::Over => {
                return Cause::NotAllowed.refuse(
                    "The race is over. /rematch races again; /leave returns to your game.",
                );
            }
            RaceStatus::Running => {}
        }
        let moved = race.play(kind, direction, context.now);
        let Some(state) = race.state_of(kind) else {
            return Cause::NotAllowed.refuse("This round began without you. You are in the next.");
        };
        if moved {
            let mut rivals = race.present();
            rivals.retain(|&rival| RacerKind::Player(rival) != kind);
            context.news.push(RaceNews::Wake(rivals));
            if let RacerKind::Player(player) = kind {
                context.news.push(RaceNews::Moved(player));
            }
            self.advance(id, context);
        }
        Ok(state)
    }

    /// Ends a race that is not over, without a result.
    fn call_off(&mut self, id: RaceId, why: &'static str, context: &mut Context) {
        let Some(race) = self.races.remove(&id) else {
            return;
        };
        announce(&race, Event::notice(why), context);
        for player in race.present() {
            self.entered.remove(&player);
        }
        let absent = race.absences().iter().map(|it| it.player);
        context.news.extend(absent.map(RaceNews::GivenUp));

        context
            .news
            .extend(race.players().into_iter().map(RaceNews::Released));
    }
}

/// Tells the racers that their race has reached another stage.
fn announce(race: &Race, event: Event, context: &mut Context) {
    context.news.push(RaceNews::Announce {
        to: race.present(),
        event,
    });
    context.news.push(RaceNews::NewBoards(race.present()));
}

fn hand_over(race: &Race, (player, handle): (PlayerId, Handle), context: &mut Context) {
    context.news.push(RaceNews::Announce {
        to: vec![player],
        event: Event::notice("You are the host now: /start begins each round."),
    });
    context.news.push(RaceNews::Mention {
        player,
        to: race.present(),
        text: format!("{handle} is the host now."),
    });
}

fn finish(id: RaceId, race: &mut Race, context: &mut Context) {
    let (results, record) = race.finish(id, context.roster, context.now);
    for result in results {
        context.news.push(RaceNews::Finished(Box::new(result)));
    }
    let event = Event::RaceEnd {
        standings: race.standings(),
        rated: record.is_some(),
    };
    context.news.extend(record.map(RaceNews::Rated));
    let to = race.present();
    context.news.push(match race.series() {
        Some(_) => RaceNews::Report { to, event },
        None => RaceNews::Announce { to, event },
    });
    context.news.push(RaceNews::NewBoards(race.present()));
    context
        .news
        .extend(race.players().into_iter().map(RaceNews::Released));
}

fn not_started() -> Refusal {
    Cause::NotAllowed.because("The race has not started. /leave returns to your game.")
}
