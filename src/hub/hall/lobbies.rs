//! The ways into a race: the open lobby, an opponent of the server's, hosting, invitations and rematches.

use super::coordinator::Hall;
use super::opponent::Opponent;
use super::race::{MAX_RACERS, Race, RaceKind};
use super::racers::{Entrant, RacerKind};
use super::series::Series;
use super::{activity, racing};
use crate::clock::Now;
use crate::game::Variant;
use crate::model::{
    Cause, Handle, Lobby, MAX_HOSTED, PlayerId, RaceId, RaceSettings, RaceStatus, Refusal,
};
use crate::name::Name;

/// The name of the activity, as in "Your race ended while you were away".
pub const RACE: &str = "race";

/// Enters the open lobby of the player's league. Returns how many are in it now.
pub fn join_open(hall: &mut Hall, me: PlayerId, now: Now) -> Result<usize, Refusal> {
    hall.races.check_not_racing(me)?;
    let league = hall.roster.visitor(me)?.league;
    if let Some(lobby) = hall.races.open_lobby(league) {
        let count = MAX_RACERS.min(lobby.racers.count() + 1);
        enter(hall, me, lobby.id(), now)?;
        return Ok(count);
    }
    let settings = hall.config.race.settings_for(Variant::default());
    open(hall, me, RaceKind::Open(league), settings, now)?;
    if hall.races.open_lobby(league).is_some() {
        hall.messenger()
            .announce_lobby(me, Lobby::Open(league), settings, now);
    }
    Ok(1)
}

/// Starts a race against the solver or a ghost.
pub fn race_against(
    hall: &mut Hall,
    me: PlayerId,
    opponent: Opponent,
    settings: RaceSettings,
    now: Now,
) -> Result<(), Refusal> {
    hall.races.check_not_racing(me)?;
    open(hall, me, RaceKind::Against(opponent), settings, now)
}

/// Opens a race that anyone may join, and that starts when its host says so.
pub fn host(
    hall: &mut Hall,
    me: PlayerId,
    settings: RaceSettings,
    now: Now,
) -> Result<(), Refusal> {
    hall.races.check_not_racing(me)?;
    open(hall, me, RaceKind::Hosted(Series::default()), settings, now)?;
    hall.messenger()
        .announce_lobby(me, Lobby::Hosted, settings, now);
    Ok(())
}

/// Refuses unless the player hosts a race.
fn check_is_host(hall: &Hall, me: PlayerId) -> Result<(), Refusal> {
    match hall.races.of(me).and_then(Race::host) {
        None => Cause::NotAllowed.refuse("You are not hosting a race. /host opens one."),
        Some((id, _)) if id == me => Ok(()),
        Some((_, host)) => {
            Cause::NotAllowed.refuse(format!("{host} is the host, and only they can do that."))
        }
    }
}

/// Removes a member from the race that the player hosts, for good. Returns whom.
pub fn kick(hall: &mut Hall, me: PlayerId, name: Name, now: Now) -> Result<Handle, Refusal> {
    check_is_host(hall, me)?;
    let series = hall
        .races
        .of_mut(me)
        .and_then(Race::series_mut)
        .ok_or_else(Race::not_started)?;
    let found = series
        .members()
        .iter()
        .find(|(_, handle)| handle.name.key() == name.key());
    let &(member, handle) =
        found.ok_or_else(|| Cause::NotFound.because(format!("{name} is not in your race.")))?;
    if member == me {
        return Cause::BadArgument.refuse("That is you. Use /sit to sit out, or /leave to leave.");
    }
    series.kick(member);
    hall.messenger()
        .notify(member, "The host has removed you from the race.");
    racing::leave(hall, member, now);
    Ok(handle)
}

/// Has a member of a hosted race sit the rounds out, or come back. Returns whether they now sit out.
pub fn toggle_sitting(hall: &mut Hall, me: PlayerId, now: Now) -> Result<bool, Refusal> {
    let entrant = entrant(hall, me)?;
    let Some(race) = hall.races.of_mut(me).filter(|race| race.host().is_some()) else {
        return Cause::NotAllowed.refuse("You are not in a hosted race. /host opens one.");
    };
    let (id, is_sitting) = (
        race.id(),
        race.series().is_some_and(|series| !series.is_sitting(me)),
    );
    race.set_sitting(me, entrant, is_sitting);
    racing::mention(
        hall,
        id,
        me,
        if is_sitting {
            "sits out"
        } else {
            "is playing again"
        },
        now,
    );
    racing::advance(hall, id, now);
    Ok(is_sitting)
}

/// Starts the next round of the race that the player hosts. That ends whatever its members were
/// doing between rounds.
pub fn start_round(hall: &mut Hall, me: PlayerId, now: Now) -> Result<(), Refusal> {
    check_is_host(hall, me)?;
    let race = hall.races.of_mut(me).ok_or_else(Race::not_started)?;
    if race.is_under_way() {
        return Cause::NotAllowed.refuse("This round has not ended yet.");
    }
    let members = race.present();
    let mut entrants = Vec::new();
    for &member in members
        .iter()
        .filter(|&&it| race.series().is_some_and(|series| !series.is_sitting(it)))
    {
        let league = match race.absence_of(member) {
            None => hall.roster.visitor(member)?.league,
            Some(absence) if race.is_in_grace(absence, now.instant) => absence.league,
            Some(_) => continue,
        };
        let entrant = Entrant {
            kind: RacerKind::Player(member),
            handle: hall.roster.player(member)?.handle(),
            league,
            game: hall.ids.next.take_game(),
        };
        entrants.push((member, entrant));
    }
    if entrants.is_empty() {
        return Cause::NotAllowed
            .refuse("Everyone is sitting out or away. /sit brings you back in.");
    }
    race.line_up(entrants, hall.ids.take_seed());
    let event = race.count_down(now.instant);
    for &member in &members {
        hall.set_activity(member, Some(RACE), None, now);
    }
    racing::announce(hall, &members, event);
    racing::advance_race_of(hall, me, now);
    Ok(())
}

/// Invites someone to the player's private lobby, which is opened if need be. Returns whom.
pub fn invite(hall: &mut Hall, me: PlayerId, name: Name, now: Now) -> Result<Handle, Refusal> {
    let guest = hall.roster.other_online(me, name)?;
    let (guest, handle) = (guest.id(), guest.handle());
    // A private race would take the player out of their hosted one.
    if let Some((_, host)) = hall.races.of(me).and_then(Race::host) {
        return Cause::NotAllowed.refuse(format!(
            "You are in a hosted race, which needs no invitation. Others enter it with /join {}.",
            host.name
        ));
    }
    match private_lobby_of(hall, me) {
        None => hall.races.check_not_racing(me)?,
        Some(race) if race.has_racer(guest) || race.invitations.has(guest, now.instant) => {
            return Cause::NotAllowed.refuse(format!("{handle} is invited already."));
        }
        Some(race) if race.is_booked_out() => {
            return Cause::NotAllowed.refuse(format!("A race holds {MAX_RACERS} players."));
        }
        Some(_) => {}
    }
    if hall.races.of(guest).is_some_and(Race::is_under_way) {
        return Cause::NotAllowed.refuse(format!("{handle} is in a race."));
    }
    send_invitations(hall, me, &[guest], now)?;
    Ok(handle)
}

/// Enters the named player's race, if it is a hosted one, or a private one that has invited this
/// player. That works while the named player's place is held, too.
pub fn join(hall: &mut Hall, me: PlayerId, name: Name, now: Now) -> Result<(), Refusal> {
    let online = hall.roster.other_online(me, name).map(|it| it.id());
    let host = online.or_else(|refusal| hall.absent_racer(name).ok_or(refusal))?;
    // Two players who invite each other are each alone in a lobby, and either may join the other.
    if private_lobby_of(hall, me).is_none_or(|own| own.racers.count() > 1) {
        hall.races.check_not_racing(me)?;
    }
    let may_join = |race: &&Race| race.host().is_some() || race.invitations.has(me, now.instant);
    let Some(race) = hall.races.of(host).filter(may_join) else {
        return Cause::NotFound.refuse(format!(
            "You have no invitation from {name}, or it has run out."
        ));
    };
    if race.series().is_some_and(|series| series.has_kicked(me)) {
        return Cause::NotAllowed.refuse("The host has removed you from that race.");
    }
    if race.present().contains(&me) {
        return Cause::NotAllowed.refuse("You are in that race already.");
    }
    if race.is_full() && race.first_to_give_way().is_none() {
        return Cause::NotAllowed.refuse(format!("That race is full: it holds {MAX_HOSTED}."));
    }
    enter(hall, me, race.id(), now)
}

/// From a race's standings, starts or joins another race of the same kind.
pub fn rematch(hall: &mut Hall, me: PlayerId, now: Now) -> Result<(), Refusal> {
    let Some(last) = hall
        .races
        .of(me)
        .filter(|race| race.status() == RaceStatus::Over)
    else {
        return Cause::NotAllowed.refuse("A rematch follows a race. /race starts one.");
    };
    let id = last.id();
    match last.kind() {
        RaceKind::Open(_) => {
            racing::mention(
                hall,
                id,
                me,
                "is in the lobby again. /rematch joins them",
                now,
            );
            join_open(hall, me, now).map(drop)
        }
        RaceKind::Against(opponent) => {
            race_against(hall, me, opponent.clone(), last.racers.settings(), now)
        }
        RaceKind::Hosted(_) => start_round(hall, me, now),
        RaceKind::Private => {
            let next = last.rematch().and_then(|next| hall.races.get(next));
            if let Some(next) = next.filter(|next| next.invitations.has(me, now.instant)) {
                return enter(hall, me, next.id(), now);
            }
            let mut rivals = last.racers.players();
            rivals.retain(|&rival| rival != me && hall.roster.is_online(rival));
            if rivals.is_empty() {
                return Cause::NotFound
                    .refuse("Your rivals have gone. /race joins the open lobby.");
            }
            let next = send_invitations(hall, me, &rivals, now)?;
            if let Some(last) = hall.races.get_mut(id) {
                last.set_rematch(next);
            }
            Ok(())
        }
    }
}

fn private_lobby_of(hall: &Hall, player: PlayerId) -> Option<&Race> {
    let race = hall.races.of(player)?;
    (matches!(race.kind(), RaceKind::Private) && race.status() == RaceStatus::Gathering)
        .then_some(race)
}

/// Returns the host's private lobby, which is opened if need be.
fn send_invitations(
    hall: &mut Hall,
    host: PlayerId,
    guests: &[PlayerId],
    now: Now,
) -> Result<RaceId, Refusal> {
    hall.messenger().announce_invitations(host, guests, now)?;
    let id = match private_lobby_of(hall, host) {
        Some(lobby) => lobby.id(),
        None => add_race(
            hall,
            RaceKind::Private,
            hall.config.race.settings_for(Variant::default()),
            now,
        ),
    };
    // The invitations come first, because a private lobby without any is called off.
    if let Some(race) = hall.races.get_mut(id) {
        for &guest in guests {
            race.invitations
                .add(guest, hall.roster.player(guest)?.handle(), now.instant);
        }
        if !race.has_racer(host) {
            enter(hall, host, id, now)?;
        }
    }
    Ok(id)
}

fn open(
    hall: &mut Hall,
    me: PlayerId,
    kind: RaceKind,
    settings: RaceSettings,
    now: Now,
) -> Result<(), Refusal> {
    let id = add_race(hall, kind, settings, now);
    enter(hall, me, id, now)
}

fn add_race(hall: &mut Hall, kind: RaceKind, settings: RaceSettings, now: Now) -> RaceId {
    let id = hall.ids.next.take_race();
    let seed = hall.ids.take_seed();
    hall.races.add(Race::new(
        id,
        kind,
        settings,
        hall.config.race,
        seed,
        now.instant,
    ));
    id
}

fn entrant(hall: &mut Hall, me: PlayerId) -> Result<Entrant, Refusal> {
    Ok(Entrant {
        kind: RacerKind::Player(me),
        handle: hall.roster.player(me)?.handle(),
        league: hall.roster.visitor(me)?.league,
        game: hall.ids.next.take_game(),
    })
}

/// Takes the player from whatever they were doing into a race. If that is full, someone who is
/// away gives way.
fn enter(hall: &mut Hall, me: PlayerId, id: RaceId, now: Now) -> Result<(), Refusal> {
    let entrant = entrant(hall, me)?;
    racing::leave(hall, me, now);
    hall.stop_watching(me);
    let Some(race) = hall.races.get_mut(id) else {
        return Cause::NotFound.refuse("That race has been called off.");
    };
    let displaced = race.first_to_give_way().filter(|_| race.is_full());
    race.enter(me, entrant, now.instant);

    hall.races.note_entry(me, id);
    hall.set_activity(me, Some(RACE), None, now);
    racing::mention(hall, id, me, "joins the race", now);
    if let Some(absent) = displaced {
        racing::leave(hall, absent, now);
    }
    activity::limit_racers_at(hall, hall.roster.visitor(me)?.entrance.address, now);
    racing::advance(hall, id, now);
    Ok(())
}
