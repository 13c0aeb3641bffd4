//! [`Hall`] owns the state that all players share, and coordinates changes that
//! affect several parts of it.

use std::sync::Arc;
use std::time::Instant;

use super::audiences::Audiences;
use super::chat::Chat;
use super::held::HeldPlaces;
use super::ids_and_seeds::IdsAndSeeds;
use super::mail::{Envelope, Mail};
use super::messenger::Messenger;
use super::player::{Change, Player};
use super::races::{self, RaceNews, Races, SolverTurn};
use super::roster::Roster;
use super::unsaved::{MAX_WAITING, Unsaved};
use super::wakeups::{Crowd, Wakeups};
use crate::clock::Now;
use crate::config::Config;
use crate::hub::gate::Gate;
use crate::hub::leaderboard::{Leaderboard, Posting};
use crate::lock::Lock;
use crate::metrics::Metrics;
use crate::model::{Event, GameState, Lobby, PlayerId, Refusal};
use crate::secret::DailyKey;
use crate::store::{self, RaceRecord, Snapshot, Update};

/// How many players are saved in one tick, so that keys are answered in between.
const SAVES_PER_TICK: usize = 32;

/// The state that all players share. It is behind one lock, so concurrent
/// commands run one after the other.
///
/// A command uses the part that it needs directly. Two kinds of change concern several parts, and
/// so go through here: [`change_player`](Self::change_player) and [`with_races`](Self::with_races).
pub struct Hall {
    pub roster: Roster,
    pub races: Races,
    pub audiences: Audiences,
    pub chat: Chat,
    pub mail: Mail,
    pub unsaved: Unsaved,
    pub ids: IdsAndSeeds,
    pub config: Arc<Config>,
    pub daily_key: DailyKey,
    /// The leaderboard has its own lock, so that looking up a rank delays no
    /// move.
    pub(in crate::hub) leaderboard: Arc<Lock<Leaderboard>>,
    pub(in crate::hub) wakeups: Wakeups,
    pub(super) held: HeldPlaces,
    pub(super) gate: Arc<Gate>,
    pub(super) metrics: Arc<Metrics>,
    /// When the online players were last sorted, and their order, best games
    /// first.
    pub(super) who_order: Option<(Instant, Arc<[PlayerId]>)>,
    /// Whether the server is stopping. New connections are then disconnected.
    pub(super) is_closed: bool,
}

impl Hall {
    pub(in crate::hub) fn load(
        store: Snapshot,
        leaderboard: Arc<Lock<Leaderboard>>,
        gate: Arc<Gate>,
        metrics: Arc<Metrics>,
        now: Now,
    ) -> store::Result<Self> {
        Ok(Self {
            roster: Roster::load(store)?,
            races: Races::default(),
            audiences: Audiences::default(),
            chat: Chat::new(gate.sanctions()),
            mail: Mail::default(),
            unsaved: Unsaved::default(),
            ids: IdsAndSeeds::new(store.next_ids()?),
            config: gate.config(),
            daily_key: store.daily_key()?,
            leaderboard,
            wakeups: Wakeups::new(now.instant),
            held: HeldPlaces::default(),
            gate,
            metrics,
            who_order: None,
            is_closed: false,
        })
    }

    /// Wakes everyone, since each session keeps a copy of its limits.
    pub fn reconfigure(&mut self, config: Arc<Config>) {
        self.config = config;
        self.messenger().wake(Crowd::Everyone);
    }

    /// Borrows the parts of the hall that send chat and notices.
    pub fn messenger(&mut self) -> Messenger<'_> {
        Messenger {
            roster: &self.roster,
            races: &self.races,
            audiences: &self.audiences,
            config: &self.config,
            chat: &mut self.chat,
            mail: &mut self.mail,
            wakeups: &mut self.wakeups,
        }
    }

    /// Whether the player is in a race or watches a game, so that `/talk` goes there and not to
    /// everyone.
    pub fn has_company(&self, id: PlayerId) -> bool {
        self.races.of(id).is_some() || self.audiences.watched_by(id).is_some()
    }

    /// The player's game as others see it: their race game once the race has
    /// started, otherwise their own.
    pub fn game_of(&self, id: PlayerId) -> Result<GameState, Refusal> {
        match self.races.state_of(id) {
            Some(state) => Ok(state),
            None => Ok(self.roster.player(id)?.game().state()),
        }
    }

    /// Every change to a player goes through here. Depending on the kind of
    /// change, this saves it, posts it to the leaderboard and shows it to
    /// watchers.
    pub fn change_player(
        &mut self,
        id: PlayerId,
        now: Now,
        act: impl FnOnce(&mut Player, &mut IdsAndSeeds) -> Result<Change, Refusal>,
    ) -> Result<(), Refusal> {
        let old_handle = self.roster.player(id)?.handle();
        let change = self
            .roster
            .change(id, |player| act(player, &mut self.ids))??;
        if change == Change::Nothing {
            return Ok(());
        }
        let player = self.roster.player(id)?;
        let handle = player.handle();
        let is_kept = player.is_kept();
        let is_erased = player.is_erased();
        let must_wait = matches!(change, Change::Result | Change::Account)
            || player.games().is_ahead_of_the_store();

        if is_kept || is_erased {
            match change {
                Change::Board | Change::Details => self.unsaved.schedule(id, now.instant),
                _ => self.save_and_post(&[id], now),
            }
        }
        if must_wait && self.roster.is_online(id) {
            self.unsaved.await_save(id);
        }
        if is_erased {
            self.post(id, &[Posting::Erased(id)], now);
        } else if handle != old_handle {
            self.races.rename(id, handle);
            self.wakeups.schedule_refresh();
            if is_kept {
                self.post(id, &[Posting::Renamed(id, handle)], now);
            }
        }
        if change != Change::Details {
            self.show_to_watchers(id);
        }
        Ok(())
    }

    /// `change_player` for a change that cannot be refused, to a player who may be gone.
    pub fn update_player(
        &mut self,
        id: PlayerId,
        now: Now,
        act: impl FnOnce(&mut Player) -> Change,
    ) {
        let _ = self.change_player(id, now, |player, _| Ok(act(player)));
    }

    /// Hands players to the writer, and posts their scores. The leaderboard does not wait for the
    /// store, so it stays true while saving fails.
    pub(super) fn save_and_post(&mut self, players: &[PlayerId], now: Now) {
        // Queue every save before posting any score, so that a panic in posting
        // loses no save.
        for &id in players {
            self.unsaved.make_ready(id);
        }
        for &id in players {
            self.post_scores(id, now);
        }
    }

    /// Brings the leaderboard up to date with a player's games.
    pub fn post_scores(&mut self, id: PlayerId, now: Now) {
        let scores = self
            .roster
            .change(id, |player| player.take_scores(now.day()));
        self.post(id, &scores.unwrap_or_default(), now);
    }

    fn post(&mut self, id: PlayerId, postings: &[Posting], now: Now) {
        if postings.is_empty() {
            return;
        }
        let records: Vec<Event> = self.leaderboard.with(|board| {
            postings
                .iter()
                .filter_map(|posting| board.post(posting))
                .collect()
        });
        for record in records {
            self.messenger().publish_news(id, record, now);
        }
        self.wakeups.schedule_refresh();
    }

    fn show_to_watchers(&mut self, id: PlayerId) {
        if self.audiences.note_change(id) {
            self.messenger().wake(Crowd::WatchersOf(id));
        }
    }

    /// Every change to a race that others must learn of goes through here. This
    /// runs `act`, and then applies the `RaceNews` that it produced.
    pub fn with_races<T>(
        &mut self,
        now: Now,
        act: impl FnOnce(&mut Races, &mut races::Context) -> T,
    ) -> T {
        let mut context = races::Context {
            roster: &self.roster,
            ids: &mut self.ids,
            rules: self.config.race,
            now,
            news: Vec::new(),
        };
        let result = act(&mut self.races, &mut context);
        for news in context.news {
            self.apply_race_news(news, now);
        }
        result
    }

    fn apply_race_news(&mut self, news: RaceNews, now: Now) {
        match news {
            RaceNews::Entered(player) => {
                self.stop_watching(player);
                self.roster.pin(player);
                // Anyone may watch a hosted race, but not a player whose
                // current game is the daily.
                if self
                    .races
                    .of(player)
                    .is_some_and(|race| race.series().is_some())
                {
                    let _ = self.change_player(player, now, |player, ids| {
                        Ok(player.switch_to(player.profile().variant, ids))
                    });
                }
            }
            RaceNews::Released(player) => self.unpin(player),
            RaceNews::GivenUp(player) => self.drop_held_place(player, now),
            RaceNews::Moved(player) => self.update_player(player, now, Player::count_move),
            RaceNews::Wake(players) => {
                for player in players {
                    self.roster.notify(player);
                    // A racer's watchers see the whole race.
                    if self.audiences.count_watchers(player) > 0 {
                        self.messenger().wake(Crowd::WatchersOf(player));
                    }
                }
            }
            RaceNews::NewBoards(players) => {
                for player in players {
                    self.show_to_watchers(player);
                }
            }
            RaceNews::Announce { to, event } => {
                self.messenger().send(&Envelope::from_server(event), &to)
            }
            RaceNews::Report { to, event } => self.messenger().report(event, &to),
            RaceNews::Opened {
                player,
                lobby,
                settings,
            } => self
                .messenger()
                .announce_lobby(player, lobby, settings, now),
            RaceNews::Mention { player, to, text } => {
                if let Some(envelope) = self.messenger().mention(player, &to, text, now) {
                    self.messenger().send(&envelope, &to);
                }
            }
            RaceNews::Finished(result) => {
                self.update_player(result.player, now, |player| {
                    player.record_race(result.game, result.rating)
                });
            }
            RaceNews::Rated(record) => self.record_ratings(record, now),
        }
    }

    fn record_ratings(&mut self, record: RaceRecord, now: Now) {
        for result in &record.results {
            let Ok(player) = self.roster.player(result.player) else {
                continue;
            };
            let posting = Posting::Rating {
                player: result.player,
                handle: player.handle(),
                league: record.league,
                rating: result.rating,
                at: record.ended_at,
            };
            self.post(result.player, &[posting], now);
        }
        self.unsaved.add(Update::Race(record));
    }

    /// Takes a player out of their race, from the game that they watch and from any other activity.
    /// In a race that is not over, they forfeit.
    pub(super) fn end_activity(&mut self, id: PlayerId, now: Now) {
        self.stop_watching(id);
        self.with_races(now, |races, context| races.leave(id, context));
        self.roster.set_activity(id, None);
    }

    /// Stops waiting for a player whose connection has dropped. Their profile still names the
    /// activity, so they are told of this when they return.
    pub(super) fn drop_held_place(&mut self, id: PlayerId, now: Now) {
        if self.held.remove(id) {
            self.end_activity(id, now);
            self.unpin(id);
        }
    }

    pub fn stop_watching(&mut self, watcher: PlayerId) {
        if let Some(watched) = self.audiences.stop(watcher) {
            // The watched player's screen shows the number of watchers.
            self.roster.notify(watched);
        }
    }

    /// Takes the events that are waiting for a player. For a watched game, only
    /// the latest state is included.
    pub fn collect_mail(&mut self, me: PlayerId) -> Result<Vec<Arc<Event>>, Refusal> {
        let mut events = self.mail.collect(self.roster.player(me)?, &self.chat);
        let league = self.roster.visitor(me)?.league;
        events.retain(|event| match **event {
            Event::LobbyOpened {
                lobby: Lobby::Open(open_to),
                ..
            } => open_to == league,
            _ => true,
        });
        if let Some(watched) = self.audiences.take_change(me) {
            events.push(Arc::new(Event::Watch {
                player: self.roster.player(watched)?.handle(),
                state: Box::new(self.game_of(watched)?),
            }));
        }
        Ok(events)
    }

    /// Keeps a player in memory until `unpin`. Returns false if they have yet to be loaded.
    pub fn pin(&mut self, id: PlayerId) -> bool {
        self.roster.pin(id);
        self.roster.player(id).is_ok()
    }

    pub fn unpin(&mut self, id: PlayerId) {
        self.roster.unpin(id);
        self.release(id);
    }

    /// Drops a player from memory if nothing needs them there. While saving
    /// fails, unsaved players are dropped too once there are too many.
    pub(super) fn release(&mut self, id: PlayerId) {
        let is_overflowing = self.unsaved.is_failing() && self.roster.count_away() > MAX_WAITING;
        let may_go =
            !self.unsaved.contains(id) || (is_overflowing && !self.unsaved.is_with_the_writer(id));
        if may_go && self.roster.remove_if_unneeded(id) {
            self.unsaved.forget(id);
        }
    }

    /// Does what is due. Returns the races whose solver should now think.
    pub fn tick(&mut self, now: Now) -> Vec<SolverTurn> {
        let due = std::iter::from_fn(|| self.unsaved.pop_due(now.instant));
        let due: Vec<PlayerId> = due.take(SAVES_PER_TICK).collect();
        self.save_and_post(&due, now);
        self.wakeups
            .advance(now.instant, &self.roster, &self.audiences);
        while let Some(player) = self.held.overdue(now.instant) {
            self.drop_held_place(player, now);
        }
        let mut turns = Vec::new();
        // One at a time, so that a player's rating from one race is there when the next is rated.
        for id in self.races.take_due(now.instant) {
            self.with_races(now, |races, context| races.advance(id, context));
            turns.extend(self.races.take_solver_turn(id, &self.roster, now.instant));
        }
        turns
    }

    /// When `tick` next has something to do.
    pub fn next_tick(&self) -> Option<Instant> {
        let due = [
            self.wakeups.next_due(),
            self.races.next_due(),
            self.held.next_due(),
            self.unsaved.next_due(),
        ];
        due.into_iter().flatten().min()
    }

    /// Frees spare capacity after many players have left, and returns whether
    /// it did.
    pub fn shrink(&mut self) -> bool {
        let crowd_has_left = self.roster.shrink();
        if crowd_has_left {
            self.audiences.shrink();
            self.mail.shrink();
            self.unsaved.shrink();
            self.who_order = None;
        }
        crowd_has_left
    }
}
