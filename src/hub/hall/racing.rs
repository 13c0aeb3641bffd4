//! Runs races: moves, racers who leave or drop out, and the steps from the lobby to the standings.

use std::net::IpAddr;

use super::coordinator::Hall;
use super::mail::Envelope;
use super::race::{Absence, Race, Transition};
use super::racers::RacerKind;
use super::wakeups::Crowd;
use crate::clock::Now;
use crate::game::{Direction, Position};
use crate::model::{Cause, Event, GameState, PlayerId, RaceId, RaceStatus, Refusal};
use crate::solver::Effort;
use crate::store::{RaceRecord, Update};

/// A race whose solver should now find a move, for [`play_solver`].
#[derive(Clone, Copy, Debug)]
pub struct SolverTurn {
    pub race: RaceId,
    pub position: Position,
    pub effort: Effort,
    /// The address of the solver's opponent, which is charged for the search.
    pub address: IpAddr,
}

/// Makes a racer's move. Returns their game afterwards.
pub(super) fn play(
    hall: &mut Hall,
    id: RaceId,
    kind: RacerKind,
    direction: Direction,
    now: Now,
) -> Result<GameState, Refusal> {
    let race = hall.races.get_mut(id).ok_or_else(Race::not_started)?;
    race.check_running()?;
    let has_moved = race.racers.play(kind, direction, now);
    let Some(state) = race.state_of(kind) else {
        return Cause::NotAllowed.refuse(
            match race
                .series()
                .is_some_and(|it| matches!(kind, RacerKind::Player(id) if it.is_sitting(id)))
            {
                true => "You are sitting out. /sit brings you back for the next round.",
                false => "You are not in this round. You are in the next.",
            },
        );
    };
    if has_moved {
        let mut rivals = race.present();
        rivals.retain(|&rival| RacerKind::Player(rival) != kind);
        wake(hall, &rivals);
        if let RacerKind::Player(player) = kind {
            let league = hall.roster.visitor(player)?.league;
            hall.update_player(player, now, |player| player.count_move(league));
        }
        advance(hall, id, now);
    }
    Ok(state)
}

pub(super) fn take_solver_turn(hall: &mut Hall, id: RaceId, now: Now) -> Option<SolverTurn> {
    let race = hall.races.get_mut(id)?;
    let (position, effort) = race.take_solver_turn(now.instant)?;
    let rival = *race.present().first()?;
    let address = match race.absence_of(rival) {
        Some(absence) => absence.address,
        None => hall.roster.visitor(rival).ok()?.entrance.address,
    };
    Some(SolverTurn {
        race: id,
        position,
        effort,
        address,
    })
}

/// Makes the move that a [`SolverTurn`] has found, if it found one.
pub fn play_solver(hall: &mut Hall, id: RaceId, direction: Option<Direction>, now: Now) {
    advance(hall, id, now);
    if let Some(direction) = direction {
        // The race may have ended while the solver thought.
        let _ = play(hall, id, RacerKind::Solver, direction, now);
    }
    if let Some(race) = hall.races.get_mut(id) {
        race.rest_solver(now.instant);
    }
}

/// Takes a player out of their race, if they are in one. Before its end that forfeits it.
pub(super) fn leave(hall: &mut Hall, player: PlayerId, now: Now) {
    if let Some(id) = remove(hall, player, now) {
        advance(hall, id, now);
    }
}

/// Notes that a racer's connection has dropped, or with `None` that they are back. The race goes
/// on either way.
pub(super) fn set_absence(hall: &mut Hall, player: PlayerId, absence: Option<Absence>, now: Now) {
    // The grace or the race may have ended since the last tick.
    advance_race_of(hall, player, now);
    let Some(race) = hall.races.of_mut(player) else {
        return;
    };
    race.set_absence(player, absence);
    let (id, has_ended) = (race.id(), race.has_ended());
    if absence.is_none()
        && race.is_under_way()
        && race.is_sitting_out(player)
        && race.series().is_some_and(|it| !it.is_sitting(player))
    {
        hall.messenger().notify(
            player,
            "This round is going on without you. You are in the next.",
        );
    }
    if !has_ended {
        let what = if absence.is_some() {
            "has lost their connection"
        } else {
            "is back"
        };
        mention(hall, id, player, what, now);
    }
    advance(hall, id, now);
}

/// [`advance`] for the race that a player is in.
pub(super) fn advance_race_of(hall: &mut Hall, player: PlayerId, now: Now) {
    if let Some(race) = hall.races.of(player) {
        advance(hall, race.id(), now);
    }
}

/// Takes every step that is due in a race. Call it after every change to one.
pub(super) fn advance(hall: &mut Hall, id: RaceId, now: Now) {
    hall.races.schedule_clock_check(now.instant);
    while let Some(race) = hall.races.get_mut(id) {
        race.invitations.remove_expired(now.instant);
        let present = race.present();
        let has_ghost_moved = race.move_ghost(now);
        match race.due_transition(now.instant) {
            None => {
                if let Some(event) = race.take_clock(now.instant) {
                    hall.messenger().report(event, &present);
                }
                if has_ghost_moved {
                    wake(hall, &present);
                }
                return;
            }
            Some(Transition::GiveUpOn(player)) if race.host().is_some() => {
                race.forfeit_round(player)
            }
            Some(Transition::GiveUpOn(player)) => drop(remove(hall, player, now)),
            Some(Transition::CallOff) => call_off(
                hall,
                id,
                "Nobody joined your race. You are back at your own game.",
                now,
            ),
            Some(Transition::CountDown) => {
                if race.racers.count() == 1 {
                    race.add_opponent(hall.ids.next.take_game(), hall.ids.take_seed(), now.instant);
                }
                let event = race.count_down(now.instant);
                announce(hall, &present, event);
            }
            Some(Transition::Start) => {
                if let Some((racers, event)) = race.start(&hall.roster, now.instant) {
                    announce(hall, &racers, event);
                }
            }
            Some(Transition::Finish) => finish(hall, id, now),
            Some(Transition::Close) => drop(hall.races.remove(id)),
        }
        wake(hall, &present);
    }
}

/// Ends every race that could go on. The games so far are kept, but nobody is rated.
pub(super) fn call_off_all(hall: &mut Hall, now: Now) {
    let races = hall.races.all().filter(|race| !race.has_ended());
    for id in races.map(Race::id).collect::<Vec<_>>() {
        call_off(
            hall,
            id,
            "The race is called off, and changes no rating.",
            now,
        );
    }
}

/// Tells the racers that their race has reached another stage.
pub(super) fn announce(hall: &mut Hall, racers: &[PlayerId], event: Event) {
    hall.messenger().send(&Envelope::from_server(event), racers);
    for &racer in racers {
        hall.show_to_watchers(racer);
    }
}

/// Tells everyone in a race what a player has done. `what` follows the player's name.
pub(super) fn mention(hall: &mut Hall, id: RaceId, player: PlayerId, what: &str, now: Now) {
    let present = hall.races.get(id).map(Race::present).unwrap_or_default();
    if let Some(envelope) = hall.messenger().mention(player, &present, what, now) {
        hall.messenger().send(&envelope, &present);
    }
    wake(hall, &present);
}

/// Has these racers' screens drawn again, and those of their watchers, who see the whole race.
fn wake(hall: &mut Hall, racers: &[PlayerId]) {
    for &racer in racers {
        hall.roster.notify(racer);
        if hall.audiences.count_watchers(racer) > 0 {
            hall.messenger().wake(Crowd::WatchersOf(racer));
        }
    }
}

/// [`leave`], without the steps that may follow. Returns the race.
fn remove(hall: &mut Hall, player: PlayerId, now: Now) -> Option<RaceId> {
    let race = hall.races.note_exit(player)?;
    let (id, old_host) = (race.id(), race.host());
    if race.leave(player) {
        // They must stay in memory until their result is known.
        hall.roster.pin(player);
    }
    let new_host = race.host().filter(|&new| Some(new) != old_host);
    if !race.has_ended() {
        mention(hall, id, player, "has left the race", now);
    }
    if let Some((host, _)) = new_host {
        hall.messenger()
            .notify(host, "You are the host now. /start begins each round.");
        mention(hall, id, host, "is the host now", now);
    }
    hall.show_to_watchers(player);
    stop_waiting_for(hall, player, now);
    Some(id)
}

/// Call when a player is out of their race. If they are away, their watchers stop waiting for them.
fn stop_waiting_for(hall: &mut Hall, player: PlayerId, now: Now) {
    if !hall.roster.is_online(player) {
        hall.send_watchers_back(player, hall.audiences.watchers_of(player), "has left", now);
    }
}

fn call_off(hall: &mut Hall, id: RaceId, why: &'static str, now: Now) {
    let Some(mut race) = hall.races.remove(id) else {
        return;
    };
    if race.status() == RaceStatus::Running {
        for result in race.racers.results(&[]) {
            hall.update_player(result.player, now, |it| it.record_race(result.game, None));
        }
    }
    announce(hall, &race.present(), Event::notice(why));
    for player in race.present() {
        stop_waiting_for(hall, player, now);
    }
    for player in race.take_leavers() {
        hall.unpin(player);
    }
}

fn finish(hall: &mut Hall, id: RaceId, now: Now) {
    let Some(race) = hall.races.get_mut(id) else {
        return;
    };
    let record = race.finish(&hall.roster, now);
    let results = race
        .racers
        .results(record.as_ref().map_or(&[], |record| &record.results));
    let event = Event::RaceEnd {
        standings: race.racers.standings(),
        rated: record.is_some(),
    };
    let present = race.present();
    let absent = race.absent();
    let leavers = race.take_leavers();
    let has_ended = race.has_ended();
    for result in results {
        hall.update_player(result.player, now, |it| {
            it.record_race(result.game, result.rating)
        });
    }
    if let Some(record) = record {
        post_ratings(hall, record);
    }
    if has_ended {
        announce(hall, &present, event);
        for player in absent {
            remove(hall, player, now);
        }
    } else {
        hall.messenger().report(event, &present);
        for player in present {
            hall.show_to_watchers(player);
        }
    }
    for player in leavers {
        hall.unpin(player);
    }
}

fn post_ratings(hall: &mut Hall, record: RaceRecord) {
    for result in &record.results {
        if let Ok(player) = hall.roster.player(result.player) {
            hall.leaderboard
                .with(|board| board.post_rating(player.handle(), result, &record));
        }
    }
    hall.wakeups.schedule_refresh();
    hall.unsaved.add(Update::Race(record));
}
