//! Running races: from the lobby's end to the ratings.

use std::sync::Arc;
use std::time::Duration;

use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};

use super::entry::Entry;
use super::player::Activity;
use super::race::{MAX_RACERS, Race, Racer};
use super::{Hall, Played, RaceId};
use crate::clock::Now;
use crate::game::{Direction, Position, Step};
use crate::hub::leaderboard::Posting;
use crate::model::{Cause, Event, Handle, League, Mode, PlayerId, RaceStatus, Rating, Refusal};
use crate::name::Name;
use crate::store::{RaceRecord, RaceResult};

/// How often the clocks of races are looked at, while there are any.
const LOOK_EVERY: Duration = Duration::from_millis(40);
/// The solver's pause between moves: about two a second, as a practised person plays.
const SOLVER_PACE_MS: std::ops::Range<u64> = 350..750;

fn seconds(count: u32) -> Duration {
    Duration::from_secs(count.into())
}

impl Hall {
    fn open_races(&self) -> Vec<RaceId> {
        self.races
            .values()
            .filter(|race| race.status != RaceStatus::Over)
            .map(|race| race.id)
            .collect()
    }

    pub(super) fn advance_races(&mut self, now: Now) -> Vec<(RaceId, Position)> {
        if self.races_due.take_if(|due| *due <= now.instant).is_none() {
            return Vec::new();
        }
        let open = self.open_races();
        self.races_due = (!open.is_empty()).then(|| now.instant + LOOK_EVERY);
        open.into_iter().for_each(|id| self.review_race(id, now));
        let solver_turn = |race: &mut Race| {
            race.solver_due.take_if(|due| *due <= now.instant)?;
            Some((race.id, *race.racer(None)?.game.position()))
        };
        self.races.values_mut().filter_map(solver_turn).collect()
    }

    /// Takes a race as far as the time and its racers allow. Every change to a race ends here.
    pub(super) fn review_race(&mut self, id: RaceId, now: Now) {
        if self.races_due.is_none() {
            self.races_due = Some(now.instant + LOOK_EVERY);
            self.ticker.ring();
        }
        while let Some(race) = self.races.get_mut(&id) {
            let is_due = race.until.is_some_and(|until| until <= now.instant);
            match race.status {
                RaceStatus::Gathering => {
                    let is_online = |id| {
                        self.players
                            .get(&id)
                            .is_some_and(|player| player.is_online())
                    };
                    race.invited.retain(|invitation| {
                        invitation.until > now.instant && is_online(invitation.player)
                    });
                    let (count, is_private) = (race.racers.len(), race.lobby.is_none());
                    if is_private && count < 2 {
                        race.until = None;
                    }
                    match (count, is_private, race.invited.is_empty()) {
                        (0, ..) | (1, true, true) => self.call_off(
                            id,
                            "Nobody joined your race. You are back at your own game.",
                        ),
                        (1, true, false) => return,
                        (_, true, true) | (MAX_RACERS.., ..) => self.count_down(id, now),
                        _ if is_due => self.count_down(id, now),
                        _ => return,
                    }
                }
                RaceStatus::Countdown if is_due || race.is_decided() => self.start_race(id, now),
                RaceStatus::Running if is_due || race.is_decided() => self.finish_race(id, now),
                RaceStatus::Over if race.present().next().is_none() => drop(self.races.remove(&id)),
                _ => return,
            }
        }
    }

    fn tell_racers(&mut self, id: RaceId, from: Option<PlayerId>, event: Event) {
        let (event, present) = (
            Arc::new(event),
            self.races
                .get(&id)
                .map(|race| race.present().collect::<Vec<_>>()),
        );
        for player in present.unwrap_or_default() {
            self.send(from, player, &event);
            self.ring_all([player]);
            self.show_change(player);
        }
    }

    /// Ends a race that is not over, without a result.
    fn call_off(&mut self, id: RaceId, why: &'static str) {
        self.tell_racers(id, None, Event::notice(why));
        let Some(race) = self.races.remove(&id) else {
            return;
        };
        for player in race.present() {
            self.players
                .entry(player)
                .and_modify(|player| player.seat.activity = Activity::Solo);
        }
        race.racers
            .iter()
            .filter_map(|racer| racer.player)
            .for_each(|player| self.unpin(player));
    }

    pub(super) fn abandon_races(&mut self) {
        let open = self.open_races();
        open.into_iter()
            .for_each(|id| self.call_off(id, "The race is called off, and changes no rating."));
    }

    fn count_down(&mut self, id: RaceId, now: Now) {
        let Some(race) = self.races.get_mut(&id) else {
            return;
        };
        if race.racers.len() == 1 {
            race.add(
                None,
                Handle {
                    name: Name::SOLVER,
                    guest: false,
                },
                true,
            );
        }
        let wait = race.rules.countdown_seconds;
        (race.status, race.until, race.invited) = (
            RaceStatus::Countdown,
            Some(now.instant + seconds(wait)),
            Vec::new(),
        );
        self.tell_racers(
            id,
            None,
            Event::notice(format!("The race starts in {wait} s.")),
        );
    }

    fn start_race(&mut self, id: RaceId, now: Now) {
        let Some(race) = self.races.get_mut(&id) else {
            return;
        };
        (race.status, race.until) = (
            RaceStatus::Running,
            Some(now.instant + seconds(race.rules.seconds)),
        );
        race.started_at = now.unix_ms;
        race.solver_due = race
            .racer(None)
            .map(|_| now.instant + Duration::from_millis(SOLVER_PACE_MS.end));
        let players: Vec<Handle> = race.racers.iter().map(|racer| racer.handle).collect();
        if let Some(state) = race
            .racers
            .first()
            .and_then(|racer| race.state_of(racer.player))
        {
            let (goal, seconds) = (race.rules.goal, race.rules.seconds);
            self.tell_racers(
                id,
                None,
                Event::RaceStart {
                    players,
                    goal,
                    seconds,
                    state: Box::new(state),
                },
            );
        }
    }

    /// `player` is `None` for the solver.
    pub(super) fn race_move(
        &mut self,
        id: RaceId,
        player: Option<PlayerId>,
        direction: Direction,
        now: Now,
    ) -> Result<Played, Refusal> {
        self.review_race(id, now);
        let not_started =
            || Cause::NotAllowed.because("The race has not started. /leave returns to your game.");
        let race = self.races.get_mut(&id).ok_or_else(not_started)?;
        let before = race.state_of(player).ok_or_else(not_started)?.position;
        if race.status == RaceStatus::Over {
            return Cause::NotAllowed
                .refuse("The race is over. /rematch races again; /leave returns to your game.");
        }
        let moved = race
            .racer_mut(player)
            .is_some_and(|racer| racer.game.apply(&Step::Move(direction)));
        let state = race.state_of(player).ok_or_else(not_started)?;
        if moved {
            let rivals: Vec<_> = race
                .present()
                .filter(|&rival| Some(rival) != player)
                .collect();
            self.ring_all(rivals);
            if let Some(player) = player {
                self.players
                    .entry(player)
                    .and_modify(|player| player.count_move());
                self.save_later(player, now.instant);
                self.show_change(player);
            }
            self.review_race(id, now);
        }
        Ok(Played {
            before: moved.then_some(before),
            state,
        })
    }

    /// The answer to a turn that `tick` handed out.
    pub fn solver_moves(&mut self, id: RaceId, direction: Option<Direction>, now: Now) {
        // The race may have ended while it thought.
        let _ = direction.map(|direction| self.race_move(id, None, direction, now));
        if let Some(race) = self
            .races
            .get_mut(&id)
            .filter(|race| race.status == RaceStatus::Running)
        {
            race.solver_due =
                Some(now.instant + Duration::from_millis(rand::random_range(SOLVER_PACE_MS)));
        }
    }

    pub(super) fn leave_race(&mut self, id: RaceId, player: PlayerId, now: Now) {
        let Some(race) = self.races.get_mut(&id) else {
            return;
        };
        let status = race.status;
        let Some(racer) = race.racer_mut(Some(player)) else {
            return;
        };
        (racer.present, racer.forfeited) = (false, status != RaceStatus::Over);
        let handle = racer.handle;
        if status == RaceStatus::Gathering {
            race.racers.retain(|racer| racer.present);
            self.unpin(player);
        }
        if status != RaceStatus::Over {
            self.tell_racers(
                id,
                Some(player),
                Event::notice(format!("{handle} has left the race.")),
            );
        }
        self.show_change(player);
        self.review_race(id, now);
    }

    fn finish_race(&mut self, id: RaceId, now: Now) {
        let Some(mut race) = self.races.remove(&id) else {
            return;
        };
        (race.status, race.until, race.solver_due) = (RaceStatus::Over, None, None);
        let rated = race
            .lobby
            .is_some_and(|league| self.rate(&mut race, league, now));
        for racer in &race.racers {
            let Some(id) = racer.player else { continue };
            let mut entry = Entry::new(self.next_game_id(), racer.game.clone(), Mode::Race);
            let info = &mut entry.info;
            (info.league, info.started_at, info.scored_at) = (
                if racer.bot {
                    League::Bots
                } else {
                    League::People
                },
                race.started_at,
                now.unix_ms,
            );
            if let Some(player) = self.players.get_mut(&id) {
                player.retire(entry);
                player.seat.awaits_save |= racer.present;
            }
            self.save_now(id);
            self.unpin(id);
        }
        let standings = race.standings();
        self.races.insert(id, race);
        self.tell_racers(id, None, Event::RaceEnd { standings, rated });
    }

    /// Rates the registered racers against each other, if there are two or more.
    fn rate(&mut self, race: &mut Race, league: League, now: Now) -> bool {
        let before = |racer: &Racer| {
            let player = self
                .players
                .get(&racer.player?)
                .filter(|it| !it.handle().guest && !it.backlog.erased)?;
            let WengLinRating {
                rating: mean,
                uncertainty,
            } = WengLinRating::new();
            let held = player
                .ratings
                .iter()
                .find(|held| held.0 == league)
                .map(|held| held.1);
            Some((
                player.profile.id,
                race.standing(racer),
                held.unwrap_or(Rating {
                    mean,
                    uncertainty,
                    races: 0,
                }),
            ))
        };
        let rated: Vec<_> = race.racers.iter().filter_map(before).collect();
        if rated.len() < 2 {
            return false;
        }
        let skills: Vec<_> = rated
            .iter()
            .map(|(.., old)| {
                [WengLinRating {
                    rating: old.mean,
                    uncertainty: old.uncertainty,
                }]
            })
            .collect();
        let teams: Vec<_> = skills
            .iter()
            .zip(&rated)
            .map(|(skill, it)| (&skill[..], MultiTeamOutcome::new(it.1.place.into())))
            .collect();
        let mut record = RaceRecord {
            id: race.id,
            league,
            racers: race.racers.len(),
            ended_at: now.unix_ms,
            results: Vec::new(),
        };
        for ((player, standing, old), skill) in rated
            .into_iter()
            .zip(weng_lin_multi_team(&teams, &WengLinConfig::new()).concat())
        {
            let rating = Rating {
                mean: skill.rating,
                uncertainty: skill.uncertainty,
                races: old.races.saturating_add(1),
            };
            self.players.entry(player).and_modify(|player| {
                player.ratings.retain(|held| held.0 != league);
                player.ratings.push((league, rating));
            });
            if let Some(racer) = race.racer_mut(Some(player)) {
                racer.rating = Some(crate::model::RatingChange {
                    before: old.points(),
                    after: rating.points(),
                });
            }
            self.postings.push(Posting::Rating {
                player,
                handle: standing.handle,
                league,
                rating,
                at: now.unix_ms,
            });
            record.results.push(RaceResult {
                player,
                place: standing.place,
                score: standing.score,
                stayed: !standing.left,
                rating,
            });
        }
        self.save_race(record);
        true
    }
}
