//! [`Hall`]: it asks one part to act, and carries what happened to the others.

use std::sync::Arc;
use std::time::Instant;

use rustc_hash::FxHashSet;

use super::audiences::Audiences;
use super::chat::Chat;
use super::directory::{Directory, WhoOrder};
use super::mail::{Letter, Mail};
use super::messenger::Messenger;
use super::onlookers::Onlookers;
use super::opponent::Opponent;
use super::player::{Change, Player, RestoredPlayer};

use super::races::{self, RaceNews, Races, Rematch, SolverTurn};
use super::roster::{Roster, Ticket, Visitor};

use super::tracked_game::Edit;
use super::unsaved::{MAX_WAITING, Unsaved};
use super::wakeups::{Crowd, Wakeups};
use crate::clock::Now;
use crate::config::Config;
use crate::game::{Direction, Position, Variant};
use crate::hub::leaderboard::{Leaderboard, Posting};
use crate::hub::sanctions::Sanctions;
use crate::lock::Lock;
use crate::model::{
    Cause, Course, Event, Farewell, GameId, GameState, Handle, League, Lobby, PlayerId, RaceId,
    Refusal, WayIn, WaysIn,
};
use crate::name::Name;
use crate::secret::DailyKey;
use crate::store::{self, Batch, NextIds, RaceRecord, Snapshot, Update};

/// How many players fall due in one tick, so that keys pass in between.
const DUE_AT_ONCE: usize = 32;

/// Who a connection is to be.
#[derive(Clone, Debug)]
pub enum Identity {
    /// A new guest, whom this will bring back.
    NewGuest(WayIn),
    /// A player who is in memory, for as long as `proof` is one of their ways in.
    Proved { player: PlayerId, proof: WayIn },
}

impl Identity {
    fn shows_ownership(&self) -> bool {
        matches!(self, Self::Proved { proof, .. } if proof.shows_ownership())
    }
}

/// What came of one move.
#[derive(Clone, Copy, Debug)]
pub struct Played {
    /// The position before, if the move changed anything.
    pub before: Option<Position>,
    pub state: GameState,
}

impl Played {
    fn between(before: Position, state: GameState) -> Self {
        let has_moved = state.position.turn != before.turn;
        Self {
            before: has_moved.then_some(before),
            state,
        }
    }
}

/// One transaction's worth of changes, and whose they are.
#[derive(Debug, Default)]
pub struct Checkout {
    pub batch: Batch,
    pub players: Vec<PlayerId>,
}

/// The parts of the hall, under one lock, so that two commands that cross simply take turns.
///
/// The rules are in the parts. Here are the paths between them: `change_player` for whatever
/// happens to a player, and `with_races` for whatever happens in a race. Questions are for its
/// [`Directory`], and all that is said or told is for its [`Messenger`]. A method that takes `me`
/// trusts that the caller has checked their ticket.
pub struct Hall {
    roster: Roster,
    onlookers: Onlookers,
    races: Races,
    audiences: Audiences,
    chat: Chat,
    mail: Mail,
    wakeups: Wakeups,
    unsaved: Unsaved,
    who_order: WhoOrder,
    ids: NextIds,
    config: Arc<Config>,
    daily_key: DailyKey,
    /// It has a lock of its own, so that looking up a rank holds up no move.
    leaderboard: Arc<Lock<Leaderboard>>,
    /// The server is stopping, and whoever comes now is sent away.
    closed: bool,
}

// Setting up, and reading.
impl Hall {
    pub fn load(
        config: Arc<Config>,
        store: Snapshot,
        leaderboard: Arc<Lock<Leaderboard>>,
        sanctions: Arc<Sanctions>,
        now: Now,
    ) -> store::Result<Self> {
        Ok(Self {
            roster: Roster::load(store)?,
            onlookers: Onlookers::default(),
            races: Races::default(),
            audiences: Audiences::default(),
            chat: Chat::new(sanctions),
            mail: Mail::default(),
            wakeups: Wakeups::new(now.instant),
            unsaved: Unsaved::default(),
            who_order: WhoOrder::default(),
            ids: store.next_ids()?,
            config,
            daily_key: store.daily_key()?,
            leaderboard,
            closed: false,
        })
    }

    pub fn config(&self) -> &Arc<Config> {
        &self.config
    }

    /// Wakes everyone, since each session keeps a copy of its limits.
    pub fn reconfigure(&mut self, config: Arc<Config>) {
        self.config = config;
        self.messenger().wake(Crowd::Everyone);
    }

    pub fn set_sanctions(&mut self, sanctions: Arc<Sanctions>) {
        self.chat.set_sanctions(sanctions);
    }

    /// For every question about the hall.
    pub fn directory(&self) -> Directory<'_> {
        Directory {
            roster: &self.roster,
            races: &self.races,
            audiences: &self.audiences,
            unsaved: &self.unsaved,
            onlookers: &self.onlookers,
        }
    }

    /// For all that anyone says or is told.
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

    /// Those online, best games first. In a large hall the order may be two seconds old.
    pub fn best_first(&mut self, now: Now) -> Arc<[PlayerId]> {
        let mut order = std::mem::take(&mut self.who_order);
        let players = order.get(self.directory(), now.instant);
        self.who_order = order;
        players
    }

    /// Refuses unless this guest may take the name, by `/name` or `/register`.
    pub fn check_guest_name(&self, me: PlayerId, name: Name) -> Result<(), Refusal> {
        let handle = self.roster.player(me)?.handle();
        if !handle.guest {
            return Cause::NotAllowed.refuse(format!(
                "You are registered as {handle}, and that name stays."
            ));
        }
        self.check_name(name, Some(me))
    }

    /// Refuses a name that is denied, or held by anyone but `except`.
    pub fn check_name(&self, name: Name, except: Option<PlayerId>) -> Result<(), Refusal> {
        self.roster
            .names()
            .check_free(name, except, &self.config.denied_words)
    }
}

// The paths between the parts.
impl Hall {
    /// The one way to change a player. It has the change saved, posted to the leaderboard and
    /// shown to their watchers, as its kind requires.
    pub fn change_player(
        &mut self,
        id: PlayerId,
        now: Now,
        act: impl FnOnce(&mut Player, &mut NextIds) -> Result<Change, Refusal>,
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
            || player.hand().is_ahead_of_the_store();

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
    fn save_and_post(&mut self, players: &[PlayerId], now: Now) {
        // All are ready before any is posted, so that a bug in posting costs nobody their save.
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

    /// The way to any change of a race that others must hear of. It applies the news that `act`
    /// leaves.
    fn with_races<T>(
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
                // Anyone may watch a hosted race, and a daily in front would bar them.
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
            RaceNews::Moved(player) => self.update_player(player, now, Player::count_move),
            RaceNews::Wake(players) => {
                for player in players {
                    self.roster.ring(player);
                    // Whoever watches a racer sees the whole race.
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
                self.messenger().send(&Letter::from_server(event), &to)
            }
            RaceNews::Report { to, event } => self.messenger().report(event, &to),
            RaceNews::Opened {
                player,
                lobby,
                course,
            } => self.messenger().announce_lobby(player, lobby, course, now),
            RaceNews::Mention { player, to, text } => {
                if let Some(letter) = self.messenger().mention(player, &to, text, now) {
                    self.messenger().send(&letter, &to);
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
}

// Coming and going.
impl Hall {
    /// Seats a connection as `identity`. Whoever had that player is disconnected.
    pub fn arrive(
        &mut self,
        mut visitor: Visitor,
        identity: &Identity,
        now: Now,
    ) -> Result<Ticket, Refusal> {
        self.check_identity(identity, now)?;
        visitor.has_shown_ownership = identity.shows_ownership();
        let id = match identity {
            Identity::NewGuest(way_in) => {
                let name = if visitor.is_spectator {
                    Name::SPECTATOR
                } else {
                    self.roster.names().suggest(&self.config.denied_words)
                };
                let guest = Player::new_guest(name, way_in.clone(), &mut self.ids, now);
                let id = guest.id();
                self.roster.add(guest);
                id
            }
            Identity::Proved { player, .. } => *player,
        };
        self.disconnect(id, Farewell::TakenOver, now);
        self.mail.open_inbox(id);
        self.replace_name_if_taken(id, now)?;
        if self.closed {
            visitor.bell.send_away(Farewell::Shutdown);
        } else if self.unsaved.is_failing() {
            self.messenger().deliver(&saving_notice(true), id);
        } else if self.unsaved.is_rejected(id) {
            self.messenger().deliver(&rejection_notice(true), id);
        }
        self.set_aside_damaged_games(id)?;
        // Letters may have come before there was a bell to ring.
        visitor.bell.ring();
        let ticket = self.roster.seat(id, visitor)?;
        self.update_player(id, now, |player| player.come(now));
        self.wakeups.schedule_refresh();
        Ok(ticket)
    }

    /// Makes `me`'s connection another player. If that is refused, it stays who it was.
    pub fn switch_identity(
        &mut self,
        me: PlayerId,
        identity: &Identity,
        now: Now,
    ) -> Result<Ticket, Refusal> {
        self.races.check_free(me)?;
        self.check_identity(identity, now)?;
        let mut visitor = self.roster.visitor(me)?.clone();
        if matches!(identity, Identity::Proved { player, .. } if *player == me) {
            visitor.has_shown_ownership |= identity.shows_ownership();
            return self.roster.seat(me, visitor);
        }
        self.depart(me, now);
        self.arrive(visitor, identity, now)
    }

    /// Erases the player and all that is theirs. Their connection should become someone else next.
    pub fn erase(&mut self, me: PlayerId, now: Now) -> Result<(), Refusal> {
        self.races.check_free(me)?;
        self.mail.withdraw_letters_of(me);
        self.update_player(me, now, Player::erase);
        self.set_ways_in(me, WaysIn::default(), now);
        self.roster
            .change_visitor(me, |visitor| visitor.erased = Some(me));
        Ok(())
    }

    /// Takes a player offline. They stay in memory until all of theirs is saved.
    pub fn depart(&mut self, id: PlayerId, now: Now) {
        self.return_to_own_game(id, now);
        let watchers = self.audiences.watchers_of(id);
        self.send_watchers_back(id, watchers, "has left", now);
        // A record is news, and whether that is permitted depends on where they are.
        self.post_scores(id, now);
        if let Ok(speaker) = self.messenger().speaker(id) {
            self.chat.note_departure(speaker, now);
        }
        self.mail.close_inbox(id);
        self.roster.unseat(id);
        self.unsaved.take_awaited(id);
        self.update_player(id, now, |player| player.go(now));
        self.release(id);
        self.wakeups.schedule_refresh();
    }

    /// Ends a player's connection, if they have one. Unless another takes it over, those who look
    /// on go too.
    pub fn disconnect(&mut self, id: PlayerId, farewell: Farewell, now: Now) {
        if farewell != Farewell::TakenOver {
            self.onlookers.send_away(farewell, |player, _| player == id);
        }
        if let Ok(visitor) = self.roster.visitor(id) {
            visitor.bell.send_away(farewell);
            self.depart(id, now);
        }
    }

    /// Calls off every race, so that none is rated, and tells every connection to end.
    pub fn close(&mut self, now: Now) {
        self.closed = true;
        self.with_races(now, Races::call_off_all);
        self.make_all_ready(now);
        self.onlookers.send_away(Farewell::Shutdown, |_, _| true);
        for (_, visitor) in self.roster.visitors() {
            visitor.bell.send_away(Farewell::Shutdown);
        }
    }

    /// Lets a connection look at a player whom another has.
    pub fn add_onlooker(&mut self, id: PlayerId, visitor: Visitor) -> Ticket {
        if self.closed {
            visitor.bell.send_away(Farewell::Shutdown);
        }
        self.onlookers.add(id, visitor)
    }

    /// Seats an onlooker whose player has left, and says whether it has.
    pub fn seat_onlooker(&mut self, ticket: &Ticket, now: Now) -> bool {
        let player = ticket.player();
        if !self.roster.is_online(player)
            && ticket.bell().farewell().is_none()
            && let Some(visitor) = self.onlookers.get(ticket).cloned()
            && let Some(proof) = visitor.key.map(WayIn::Key)
            && self
                .arrive(visitor, &Identity::Proved { player, proof }, now)
                .is_ok()
        {
            self.onlookers.remove(ticket);
            return true;
        }
        false
    }

    /// Ends whatever a ticket stands for. One that has lapsed ends nothing, so a dying connection
    /// cannot unseat the one that came after it.
    pub fn give_up(&mut self, ticket: &Ticket, now: Now) {
        if let Ok(player) = self.roster.check(ticket) {
            self.depart(player, now);
        } else if self.onlookers.remove(ticket).is_some() {
            self.release(ticket.player());
        }
    }

    /// Changes what is known of a player's connection.
    pub fn change_visitor(&mut self, id: PlayerId, change: impl FnOnce(&mut Visitor)) {
        self.roster.change_visitor(id, change);
    }

    /// Adds a player read from the store, unless a live copy is here. They must be pinned.
    pub fn admit(&mut self, restored: RestoredPlayer) {
        self.roster.add(Player::restore(restored, &mut self.ids));
    }

    /// Keeps a player in memory until `unpin`, and says whether they are there now.
    pub fn pin(&mut self, id: PlayerId) -> bool {
        self.roster.pin(id);
        self.roster.player(id).is_ok()
    }

    pub fn unpin(&mut self, id: PlayerId) {
        self.roster.unpin(id);
        self.release(id);
    }

    /// Drops a player from memory if nothing needs them there. While saving fails, that is the
    /// fate of unsaved ones too, once there are too many.
    fn release(&mut self, id: PlayerId) {
        let is_overflowing = self.unsaved.is_failing() && self.roster.count_away() > MAX_WAITING;
        let may_go =
            !self.unsaved.contains(id) || (is_overflowing && !self.unsaved.is_with_the_writer(id));
        if may_go && !self.onlookers.has_any(id) && self.roster.remove_if_unneeded(id) {
            self.unsaved.forget(id);
        }
    }

    fn check_identity(&self, identity: &Identity, now: Now) -> Result<(), Refusal> {
        let Identity::Proved { player, proof } = identity else {
            return Ok(());
        };
        let player = self.roster.player(*player);
        if !player.is_ok_and(|player| player.profile().ways_in.contains(proof)) {
            return Cause::NotFound.refuse("That code or password no longer works.");
        }
        if proof.has_expired(now.unix_ms) {
            return Cause::NotFound.refuse("That link has expired: each lasts ten minutes.");
        }
        Ok(())
    }

    /// Done when the player comes, and not when they are loaded, so that they are there to be told.
    fn set_aside_damaged_games(&mut self, player: PlayerId) -> Result<(), Refusal> {
        for game in self.roster.change(player, Player::take_damaged)? {
            self.unsaved.add(Update::SetAside { player, game });
            let text = format!(
                "Your saved game {} cannot be read, so it was set aside. The rest is as you left it.",
                game.0
            );
            self.messenger().notify(player, text);
        }
        Ok(())
    }

    /// A guest's name is free while they are away, so someone else may have it by their return.
    fn replace_name_if_taken(&mut self, id: PlayerId, now: Now) -> Result<(), Refusal> {
        let player = self.roster.player(id)?;
        let old = player.handle();
        if old.guest && player.is_kept() && self.check_name(old.name, None).is_err() {
            let new = self.roster.names().suggest(&self.config.denied_words);
            self.update_player(id, now, |player| player.rename(new));
            self.messenger().notify(
                id,
                format!(
                    "The name {} is taken now, so you are ~{new}. /name changes it.",
                    old.name
                ),
            );
        }
        Ok(())
    }
}

// Names and accounts.
impl Hall {
    pub fn name_guest(&mut self, me: PlayerId, name: Name, now: Now) -> Result<(), Refusal> {
        self.check_guest_name(me, name)?;
        self.update_player(me, now, |player| player.rename(name));
        Ok(())
    }

    /// The one way to change how a player is reached. Whoever looks on by a key that has gone is
    /// sent away.
    pub fn set_ways_in(&mut self, id: PlayerId, ways_in: WaysIn, now: Now) {
        self.onlookers
            .send_away(Farewell::KeyRemoved, |player, visitor| {
                player == id && !visitor.key.is_some_and(|key| ways_in.has_key(key))
            });
        self.roster.unindex_ways_in(id);
        self.update_player(id, now, |player| player.set_ways_in(ways_in));
        self.roster.index_ways_in(id);
    }

    /// The operator's rename of one player in memory. Guests who are away may share a name; nobody
    /// else may.
    pub fn rename(&mut self, id: PlayerId, name: Name, now: Now) -> Result<(), Refusal> {
        if self.roster.is_online(id) || !self.roster.player(id)?.handle().guest {
            self.check_name(name, Some(id))?;
        }
        self.update_player(id, now, |player| player.rename(name));
        self.messenger()
            .notify(id, format!("The operator has renamed you to {name}."));
        Ok(())
    }

    /// Nobody changes leagues during a race.
    pub fn set_league(&mut self, ticket: &Ticket, league: League) -> Result<(), Refusal> {
        if let Some(onlooker) = self.onlookers.get_mut(ticket) {
            onlooker.league = league;
            return Ok(());
        }
        let me = self.roster.check(ticket)?;
        if self.roster.visitor(me)?.league != league {
            self.races.check_free(me)?;
            self.roster
                .change_visitor(me, |visitor| visitor.league = league);
        }
        Ok(())
    }
}

// A player's own games.
impl Hall {
    /// Moves in the player's race, or else in their own game.
    pub fn play(
        &mut self,
        me: PlayerId,
        direction: Direction,
        now: Now,
    ) -> Result<Played, Refusal> {
        if self.races.of(me).is_some() {
            return self.play_in_race(me, direction, now);
        }
        let before = *self.directory().at_own_game(me)?.game().position();
        let league = self.roster.visitor(me)?.league;
        self.change_player(me, now, |player, ids| {
            player.play(direction, league, ids, now)
        })?;
        let player = self.roster.player(me)?;
        let state = player.game().state();
        if state.position.won && !before.won && state.mode.has_table() {
            let Position { variant, moves, .. } = state.position;
            let news = format!("{} won {variant} in {moves} moves", player.handle());
            self.messenger().publish_news(me, Event::Feed(news), now);
        }
        Ok(Played::between(before, state))
    }

    /// A seed makes it a practice game.
    pub fn start_again(
        &mut self,
        me: PlayerId,
        seed: Option<u64>,
        now: Now,
    ) -> Result<(), Refusal> {
        self.change_own_game(me, now, |player, ids| player.start_again(seed, ids))?;
        self.messenger().tell_watchers(me, "starts again", now)
    }

    pub fn practise(&mut self, me: PlayerId, now: Now) -> Result<(), Refusal> {
        self.change_own_game(me, now, Player::practise)
    }

    pub fn edit(&mut self, me: PlayerId, edit: Edit, now: Now) -> Result<(), Refusal> {
        self.change_own_game(me, now, |player, _| player.edit(edit))
    }

    pub fn switch_game(&mut self, me: PlayerId, variant: Variant, now: Now) -> Result<(), Refusal> {
        self.return_unless_racing(me, now)?;
        let shown = self.directory().state_of(me)?.id;
        self.change_player(me, now, |player, ids| Ok(player.switch_to(variant, ids)))?;
        if self.directory().state_of(me)?.id != shown {
            self.messenger()
                .tell_watchers(me, &format!("turns to {variant}"), now)?;
        }
        Ok(())
    }

    pub fn open_daily(&mut self, me: PlayerId, variant: Variant, now: Now) -> Result<(), Refusal> {
        self.return_unless_racing(me, now)?;
        let key = self.daily_key;
        self.change_player(me, now, |player, ids| {
            Ok(player.open_daily(variant, now.day(), &key, ids))
        })?;
        let mut barred = self.audiences.watchers_of(me);
        barred.retain(|&watcher| self.directory().check_watchable(watcher, me).is_err());
        self.send_watchers_back(me, barred, "turns to the daily board", now);
        Ok(())
    }

    /// Stops watching, gives up a race, or puts the daily aside.
    pub fn leave(&mut self, me: PlayerId, now: Now) -> Result<(), Refusal> {
        let Ok(player) = self.directory().at_own_game(me) else {
            self.return_to_own_game(me, now);
            return Ok(());
        };
        if !player.game().is_daily() {
            return Cause::NotAllowed.refuse("You are in your own game. /quit disconnects.");
        }
        self.switch_game(me, player.profile().variant, now)
    }

    /// Returns the player to their own game, unless that would give up a race.
    pub fn return_unless_racing(&mut self, me: PlayerId, now: Now) -> Result<(), Refusal> {
        self.races.check_free(me)?;
        self.return_to_own_game(me, now);
        Ok(())
    }

    /// Before something that hides the player's game, such as a replay. Between the rounds of a
    /// hosted race they keep their place in it.
    pub fn step_aside(&mut self, me: PlayerId, now: Now) -> Result<(), Refusal> {
        if self
            .races
            .of(me)
            .is_some_and(|race| race.series().is_some())
        {
            return self.races.check_free(me);
        }
        self.return_unless_racing(me, now)
    }

    /// Takes a game that the store has struck out of the tables, and keeps its copy in memory from
    /// being posted again.
    pub fn strike(&mut self, player: PlayerId, game: GameId) {
        let _ = self.roster.change(player, |player| player.strike(game));
        self.leaderboard.with(|board| board.strike(player, game));
        self.wakeups.schedule_refresh();
    }

    fn change_own_game(
        &mut self,
        me: PlayerId,
        now: Now,
        act: impl FnOnce(&mut Player, &mut NextIds) -> Result<Change, Refusal>,
    ) -> Result<(), Refusal> {
        self.directory().at_own_game(me)?;
        self.change_player(me, now, act)
    }

    fn return_to_own_game(&mut self, id: PlayerId, now: Now) {
        self.stop_watching(id);
        self.with_races(now, |races, context| races.leave(id, context));
    }
}

// Watching, and what a player hears.
impl Hall {
    /// Follows the named player, or else the best game in play. Returns whom.
    pub fn watch(&mut self, me: PlayerId, name: Option<Name>, now: Now) -> Result<Handle, Refusal> {
        self.races.check_free(me)?;
        let id = match name {
            Some(name) => self.roster.other_online(me, name)?.id(),
            None => {
                let order = self.best_first(now);
                self.directory().first_watchable(me, &order)?
            }
        };
        self.directory().check_watchable(me, id)?;
        self.return_to_own_game(me, now);
        self.audiences.start(me, id);
        self.roster.ring(me);
        self.roster.ring(id);
        Ok(self.roster.player(id)?.handle())
    }

    /// Newcomers are not shown what a muted or banned player has shouted.
    pub fn withdraw_letters_of(&mut self, player: PlayerId) {
        self.mail.withdraw_letters_of(player);
    }

    pub fn gag(&mut self, me: PlayerId, other: PlayerId, now: Now) -> Result<(), Refusal> {
        self.change_player(me, now, |player, _| player.gag(other))?;
        let speaker = self.messenger().speaker(other).ok();
        self.chat.note_gag(other, speaker, now);
        Ok(())
    }

    /// Lifts every gag that silences `other`. One may be on an earlier guest from their address,
    /// whom no name finds any more.
    pub fn ungag(&mut self, me: PlayerId, other: PlayerId, now: Now) -> Result<(), Refusal> {
        let speaker = self.messenger().speaker(other).ok();
        let mut gags = self.roster.player(me)?.profile().gags.clone();
        gags.retain(|&gagged| match speaker {
            Some(speaker) => self.chat.gag_covers(gagged, speaker),
            None => gagged == other,
        });
        self.change_player(me, now, |player, _| player.ungag(other, &gags))
    }

    /// Takes all that has come for a player. Of a watched game only the latest state comes.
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
                state: Box::new(self.directory().state_of(watched)?),
            }));
        }
        Ok(events)
    }

    fn stop_watching(&mut self, watcher: PlayerId) {
        if let Some(watched) = self.audiences.stop(watcher) {
            // Their screen shows how many watch.
            self.roster.ring(watched);
        }
    }

    /// Returns some of a player's watchers to their own games. `why` follows the player's name.
    fn send_watchers_back(
        &mut self,
        id: PlayerId,
        mut watchers: Vec<PlayerId>,
        why: &str,
        now: Now,
    ) {
        let Some(player) = self.roster.player(id).ok().filter(|_| !watchers.is_empty()) else {
            return;
        };
        let about = |who: &str| format!("{who} {why}. You are back at your own game.");
        let text = about(&player.handle().to_string());
        for &watcher in &watchers {
            self.audiences.stop(watcher);
        }
        if let Some(letter) = self.messenger().mention(id, &watchers, text, now) {
            watchers = self.messenger().send_to_watchers(&letter, id, watchers);
        }
        // The rest must still learn why their screen has changed.
        let nameless = Letter::from_server(Event::notice(about("The player")));
        self.messenger().send_to_watchers(&nameless, id, watchers);
    }
}

// Races.
impl Hall {
    /// Returns how many are in the lobby now.
    pub fn join_lobby(&mut self, me: PlayerId, now: Now) -> Result<usize, Refusal> {
        self.with_races(now, |races, context| races.join_lobby(me, context))
    }

    /// Returns whom it has invited.
    pub fn invite(&mut self, me: PlayerId, name: Name, now: Now) -> Result<Handle, Refusal> {
        let guest = self.roster.other_online(me, name)?;
        let id = guest.id();
        let handle = guest.handle();
        self.races.check_invitation(me, id, handle, now.instant)?;
        self.messenger().announce_invitations(me, &[id], now)?;
        self.with_races(now, |races, context| races.invite(me, vec![id], context))?;
        Ok(handle)
    }

    pub fn accept(&mut self, me: PlayerId, name: Name, now: Now) -> Result<(), Refusal> {
        let host = self.roster.other_online(me, name)?.id();
        self.with_races(now, |races, context| races.accept(me, host, context))
    }

    pub fn race_against(
        &mut self,
        me: PlayerId,
        opponent: Opponent,
        course: Course,
        now: Now,
    ) -> Result<(), Refusal> {
        self.with_races(now, |races, context| {
            races.race_against(me, opponent, course, context)
        })
    }

    pub fn host(&mut self, me: PlayerId, course: Course, now: Now) -> Result<(), Refusal> {
        self.with_races(now, |races, context| races.host(me, course, context))
    }

    pub fn start_round(&mut self, me: PlayerId, now: Now) -> Result<(), Refusal> {
        self.with_races(now, |races, context| races.start_round(me, context))
    }

    /// From the standings: the same kind of race again.
    pub fn rematch(&mut self, me: PlayerId, now: Now) -> Result<(), Refusal> {
        let plan = self.races.plan_rematch(me, &self.roster, now)?;
        if let Rematch::Invite(rivals) = &plan {
            self.messenger().announce_invitations(me, rivals, now)?;
        }
        self.with_races(now, |races, context| races.rematch(me, plan, context))
    }

    /// The answer to a turn that `tick` has handed out.
    pub fn play_solver(&mut self, race: RaceId, direction: Option<Direction>, now: Now) {
        self.with_races(now, |races, context| {
            races.play_solver(race, direction, context)
        });
    }

    fn play_in_race(
        &mut self,
        me: PlayerId,
        direction: Direction,
        now: Now,
    ) -> Result<Played, Refusal> {
        // The countdown or the race's time may have run out since the last look.
        self.with_races(now, |races, context| races.advance_race_of(me, context));
        let before = self.directory().state_of(me)?.position;
        let state = self.with_races(now, |races, context| races.play(me, direction, context))?;
        Ok(Played::between(before, state))
    }
}

// Time, and the writer's side.
impl Hall {
    /// Does what is due. Returns the races whose solver should now think.
    pub fn tick(&mut self, now: Now) -> Vec<SolverTurn> {
        let due = std::iter::from_fn(|| self.unsaved.pop_due(now.instant));
        let due: Vec<PlayerId> = due.take(DUE_AT_ONCE).collect();
        self.save_and_post(&due, now);
        self.wakeups
            .advance(now.instant, &self.roster, &self.audiences);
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
            self.unsaved.next_due(),
        ];
        due.into_iter().flatten().min()
    }

    /// Whether this player must not be answered before a save. Asking clears it.
    pub fn take_awaited_save(&mut self, me: PlayerId) -> bool {
        self.unsaved.take_awaited(me)
    }

    /// Has every change so far written at the writer's next look.
    pub fn make_all_ready(&mut self, now: Now) {
        self.save_and_post(&self.unsaved.scheduled(), now);
    }

    /// The players whom the writer should now `check_out`. Each stays in memory until `check_in`.
    pub fn begin_writing(&mut self) -> Vec<PlayerId> {
        self.unsaved.begin_writing()
    }

    /// Moves these players' changes into `checkout`, with the races that have been rated.
    pub fn check_out(&mut self, players: &[PlayerId], checkout: &mut Checkout, now: Now) {
        for &id in players {
            let is_online = self.roster.is_online(id);
            let _ = self.roster.change(id, |player| {
                player.add_to(&mut checkout.batch, is_online, now)
            });
            checkout.players.push(id);
        }
        checkout.batch.updates.extend(self.unsaved.take_others());
        checkout.batch.next_ids = self.ids;
    }

    /// Lets the writer erase a player who is not in memory, and says whether that is so. Whoever
    /// loads them before `check_in` waits for it.
    pub fn check_out_absent(&mut self, id: PlayerId) -> bool {
        let is_absent = !self.roster.holds(id);
        if is_absent {
            self.unsaved.begin_writing_absent(id);
        }
        is_absent
    }

    /// What was checked out of these players is committed.
    pub fn check_in(&mut self, players: &[PlayerId]) {
        for &id in players {
            self.unsaved.end_writing(id);
            self.release(id);
        }
    }

    /// Tells everyone, if this is a change.
    pub fn set_saving_fails(&mut self, failing: bool, now: Now) {
        if self.unsaved.is_failing() != failing {
            self.unsaved.set_failing(failing);
            self.messenger().broadcast(saving_notice(failing), now);
        }
    }

    /// Takes the players of whom the store rejects a change, and tells those to whom that is news.
    pub fn set_rejected(&mut self, players: FxHashSet<PlayerId>) {
        for id in self.unsaved.set_rejected(players) {
            let notice = rejection_notice(self.unsaved.is_rejected(id));
            self.messenger().send(&notice, &[id]);
            self.release(id);
        }
    }

    /// Gives up the room that a crowd has left behind, and says whether there was any.
    pub fn shrink(&mut self) -> bool {
        let crowd_has_left = self.roster.shrink();
        if crowd_has_left {
            self.audiences.shrink();
            self.mail.shrink();
            self.unsaved.shrink();
            self.who_order = WhoOrder::default();
        }
        crowd_has_left
    }
}

fn saving_notice(failing: bool) -> Letter {
    Letter::from_server(Event::notice(if failing {
        "Saving fails on the server. You can play on, but a restart would lose your latest moves."
    } else {
        "Saving works again."
    }))
}

fn rejection_notice(is_rejected: bool) -> Letter {
    Letter::from_server(Event::notice(if is_rejected {
        "Something of yours cannot be saved. The server keeps trying, but a restart would lose it."
    } else {
        "All of yours is saved again."
    }))
}
