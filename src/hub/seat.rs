//! One connection's handle on the hub.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::accounts::{Accounts, Claim, KeyClaim};
use super::archive::Archive;
use super::credentials::{Credentials, Entrance};
use super::doorbell::Doorbell;
use super::hall::{
    Access, Directory, Edit, Ended, Hall, Identity, Opponent, Played, PlayerView, Ticket, Visitor,
};
use super::leaderboard::Viewer;
use super::past_games::PastGames;
use super::server::Hub;
use crate::clock::Now;
use crate::config::Config;
use crate::door_kind::DoorKind;
use crate::game::{Dice, Direction, Position, Variant};
use crate::model::{
    Cause, Course, Dated, Event, Fingerprint, GameId, GameState, Handle, Keyring, League, Mode,
    PlayerId, Refusal, Settings, Site, Table, Text, Top, WayIn,
};
use crate::name::Name;
use crate::secret::Code;

const ONLY_LOOKING: &str =
    "Another connection has your games, so this one may only look. Give a bot a key of its own.";

const ONLY_WATCHING: &str = "This page only looks and watches. The game's own page plays.";

/// What a seat may do.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Player,
    /// Another connection has the player, so this one can change nothing.
    Onlooker,
    /// It can only look things up and watch.
    Spectator,
}

/// A guest whom `way_in` brings back, or without one the resume code that is returned.
fn new_guest(way_in: Option<WayIn>) -> (Identity, Option<Code>) {
    if let Some(way_in) = way_in {
        return (Identity::NewGuest(way_in), None);
    }
    let code = Code::random();
    (Identity::NewGuest(WayIn::Code(code.hash())), Some(code))
}

/// A connection's place in the hall, and all that it can do there.
///
/// Each method takes the hall's lock for a moment and acts as the seat's player. Once that player
/// has been taken over, kicked or has left, each is refused.
pub struct Seat {
    hub: Arc<Hub>,
    ticket: Ticket,
    entrance: Entrance,
    /// A guest's resume code, unless they came by a key or a browser. Only this connection knows it; the hall
    /// has its hash.
    code: Option<Code>,
    /// Whether the store keeps this player, as it does from their first move.
    is_kept: bool,
    role: Role,
}

// Coming, going, and who one is.
impl Seat {
    pub fn take(
        hub: Arc<Hub>,
        entrance: Entrance,
        credentials: Credentials,
        now: Now,
    ) -> Result<Self, Refusal> {
        static TAKEN: AtomicU64 = AtomicU64::new(0);
        let is_spectator = matches!(credentials, Credentials::Spectator);
        let visitor = Visitor {
            bell: Arc::default(),
            number: TAKEN.fetch_add(1, Ordering::Relaxed),
            address: entrance.address,
            league: League::People,
            erased: None,
            key: credentials.key(),
            browser: credentials.browser(),
            is_spectator,
            has_shown_ownership: false,
        };
        let yields = matches!(credentials, Credentials::YieldingKey(_));
        let (guest, code) = new_guest(credentials.way_in());
        let ticket = hub.hall.with(|hall| {
            let roster = hall.directory().roster;
            let holder = credentials
                .way_in()
                .and_then(|proof| Some((roster.with_way_in(&proof)?.id(), proof)));
            match holder {
                Some((player, _)) if yields && roster.is_online(player) => {
                    Ok(hall.add_onlooker(player, visitor))
                }
                Some((player, proof)) => {
                    // A guest who has not moved would be dropped as their connection is ended.
                    hall.pin(player);
                    let ticket = hall.arrive(visitor, &Identity::Proved { player, proof }, now);
                    hall.unpin(player);
                    ticket
                }
                None => hall.arrive(visitor, &guest, now),
            }
        })?;
        let is_onlooker = hub
            .hall
            .with(|hall| hall.directory().onlookers.get(&ticket).is_some());
        let role = if is_spectator {
            Role::Spectator
        } else if is_onlooker {
            Role::Onlooker
        } else {
            Role::Player
        };
        hub.metrics.door(entrance.door).sessions.inc();
        let mut seat = Self {
            hub,
            ticket,
            entrance,
            code: code.filter(|_| !is_spectator),
            is_kept: false,
            role,
        };
        seat.is_kept = seat.ask_if_kept();
        Ok(seat)
    }

    /// An onlooker takes their player's place, once that is free.
    pub fn stop_looking_if_free(&mut self, now: Now) {
        if self.role == Role::Onlooker
            && self
                .hub
                .hall
                .with(|hall| hall.seat_onlooker(&self.ticket, now))
        {
            self.role = Role::Player;
            self.is_kept = self.ask_if_kept();
        }
    }

    /// Becomes another player. Whoever has that player now is disconnected. Returns a fresh code
    /// for the player that it was, if they need one.
    pub fn switch_to(&mut self, claim: &Claim, now: Now) -> Result<Option<Code>, Refusal> {
        self.become_other(&claim.identity(), now, |access| match claim.link() {
            Some(link) => access.spend_link(link),
            None => Ok(claim.resume_code()),
        })
    }

    /// Becomes a new guest. A key stays with the player that it had, and a browser comes along.
    /// Returns a fresh code for that player, if they need one.
    pub fn log_out(&mut self, now: Now) -> Result<Option<Code>, Refusal> {
        self.become_new_guest(None, now)
    }

    /// Erases the player and all that is theirs, and becomes a new guest. A key of theirs is a new
    /// key then, and so is that guest's.
    pub fn erase(&mut self, now: Now) -> Result<(), Refusal> {
        let key = self.keyring()?.own_key();
        self.as_player(|hall, me| hall.erase(me, now))?;
        self.become_new_guest(key, now).map(drop)
    }

    /// Leaves the hall.
    pub fn give_up(&self, now: Now) {
        self.hub.hall.with(|hall| hall.give_up(&self.ticket, now));
    }

    /// The address of the hall's pages, as far as it is known how this client reaches them.
    pub fn site(&self) -> Option<Site> {
        self.hub.site(self.entrance.address)
    }

    pub fn door(&self) -> DoorKind {
        self.entrance.door
    }

    /// Takes on up to `most` of what closed connections from this address owe for their input, so
    /// that connecting again earns no fresh burst.
    pub fn take_input_debt(&self, most: Duration, now: Now) -> Duration {
        self.hub
            .gate
            .take_input_debt(self.entrance.address, most, now.instant)
    }

    pub fn leave_input_debt(&self, debt: Duration, now: Now) {
        self.hub
            .gate
            .leave_input_debt(self.entrance.address, debt, now.instant);
    }

    pub fn hub(&self) -> &Hub {
        &self.hub
    }

    /// Rings when there is mail, or something on the player's screen has changed.
    pub fn bell(&self) -> &Doorbell {
        self.ticket.bell()
    }

    pub fn player(&self) -> PlayerId {
        self.ticket.player()
    }

    pub fn handle(&self) -> Result<Handle, Refusal> {
        self.look(|directory, me| Ok(directory.roster.player(me)?.handle()))
    }

    /// A guest's resume code.
    pub fn code(&self) -> Option<Code> {
        self.code
    }

    /// Refuses a connection that may only look.
    pub fn check_not_onlooker(&self) -> Result<(), Refusal> {
        self.as_player(|_, _| Ok(()))
    }

    pub fn check_not_spectator(&self) -> Result<(), Refusal> {
        if self.role == Role::Spectator {
            return Cause::NotAllowed.refuse(ONLY_WATCHING);
        }
        Ok(())
    }

    /// For a command that means the player unless it names someone.
    pub fn own_name(&self) -> Result<Name, Refusal> {
        self.check_not_spectator()?;
        Ok(self.handle()?.name)
    }

    /// Whether there is anything to come back to.
    pub fn is_kept(&self) -> bool {
        self.is_kept
    }

    pub fn check_guest_name(&self, name: Name) -> Result<(), Refusal> {
        self.as_player(|hall, me| hall.check_guest_name(me, name))
    }

    pub fn name_guest(&self, name: Name, now: Now) -> Result<(), Refusal> {
        self.as_player(|hall, me| hall.name_guest(me, name, now))
    }

    pub fn settings(&self) -> Result<Settings, Refusal> {
        self.look(|directory, me| Ok(directory.roster.player(me)?.profile().settings))
    }

    pub fn set_settings(&self, settings: Settings, now: Now) -> Result<(), Refusal> {
        self.as_player(|hall, me| {
            hall.change_player(me, now, |player, _| Ok(player.set_settings(settings)))
        })
    }

    pub fn set_league(&self, league: League) -> Result<(), Refusal> {
        self.hub
            .hall
            .with(|hall| hall.set_league(&self.ticket, league))
    }

    fn become_new_guest(
        &mut self,
        key: Option<Fingerprint>,
        now: Now,
    ) -> Result<Option<Code>, Refusal> {
        let browser = self.look(|directory, me| Ok(directory.roster.visitor(me)?.browser))?;
        let (guest, code) = new_guest(key.map(WayIn::Key).or(browser.map(WayIn::Browser)));
        self.become_other(&guest, now, |_| Ok(code))
    }

    /// `own_code` gives the resume code of the player that it becomes.
    fn become_other(
        &mut self,
        identity: &Identity,
        now: Now,
        own_code: impl FnOnce(&mut Access) -> Result<Option<Code>, Refusal>,
    ) -> Result<Option<Code>, Refusal> {
        let switch = |hall: &mut Hall, old: PlayerId| {
            let ticket = hall.switch_identity(old, identity, now)?;
            let mut access = Access {
                hall,
                me: ticket.player(),
                now,
            };
            Ok((
                ticket,
                access.take_browser_from(old)?,
                own_code(&mut access)?,
            ))
        };
        let (ticket, left_behind, code) = self.as_player(|hall, old| {
            hall.pin(old);
            let switched = switch(hall, old);
            hall.unpin(old);
            switched
        })?;
        self.ticket = ticket;
        self.code = code;
        self.is_kept = self.ask_if_kept();
        Ok(left_behind)
    }
}

// Ways in. `Access` has the rules.
impl Seat {
    pub fn keyring(&self) -> Result<Keyring, Refusal> {
        self.look(|directory, me| directory.keyring(me, directory.holder_of(&self.ticket)?))
    }

    /// Makes the guest's name their own, and ends their resume code.
    pub fn register(
        &mut self,
        name: Name,
        password: Option<WayIn>,
        now: Now,
    ) -> Result<Ended, Refusal> {
        let ended = self.access(now, |access| access.register(name, password))?;
        self.code = None;
        Ok(ended)
    }

    pub fn change_password(&mut self, password: WayIn, now: Now) -> Result<Ended, Refusal> {
        self.access(now, |access| access.change_password(password))
    }

    pub fn set_first_password(&mut self, password: WayIn, now: Now) -> Result<Ended, Refusal> {
        self.access(now, |access| access.set_first_password(password))
    }

    pub fn add_link(&mut self, now: Now) -> Result<Code, Refusal> {
        self.admit_guest(now)?;
        self.access(now, |access| access.add_link())
    }

    /// The connection's key, if the player may add it.
    pub fn key_to_add(&self) -> Result<Fingerprint, Refusal> {
        self.as_player(|hall, me| hall.directory().key_to_add(me))
    }

    /// Whether whoever has `key` would need a fresh code without it. They must be in memory.
    pub fn holder_needs_code(&self, key: Fingerprint) -> Result<bool, Refusal> {
        self.look(|directory, _| match directory.roster.with_key(key) {
            Some(holder) => directory.needs_code_without(holder.id(), key),
            None => Ok(false),
        })
    }

    /// Returns the fresh code of the guest who had the key, if they need one.
    pub fn add_key(&mut self, _holder: &KeyClaim, now: Now) -> Result<Option<Code>, Refusal> {
        self.admit_guest(now)?;
        self.access(now, |access| access.add_key())
    }

    /// Returns the player's fresh code, if they need one.
    pub fn remove_key(&mut self, key: Fingerprint, now: Now) -> Result<Option<Code>, Refusal> {
        let code = self.access(now, |access| access.remove_key(key))?;
        self.code = code.or(self.code);
        Ok(code)
    }

    fn access<T>(
        &mut self,
        now: Now,
        change: impl FnOnce(&mut Access) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let result = self.as_player(|hall, me| change(&mut Access { hall, me, now }))?;
        self.is_kept = self.ask_if_kept();
        Ok(result)
    }

    /// Call before whatever makes the store keep the player.
    fn admit_guest(&self, now: Now) -> Result<(), Refusal> {
        if self.is_kept {
            return Ok(());
        }
        self.hub
            .gate
            .admit_guest(self.entrance.address, now.instant)
    }
}

// Playing.
impl Seat {
    /// All that the hall adds to the player's screen.
    pub fn view(&self) -> Result<PlayerView, Refusal> {
        self.look(|directory, me| directory.view_of(me))
    }

    /// The game that the player's moves go to: their race's, or else their own.
    pub fn state(&self) -> Result<GameState, Refusal> {
        self.look(|directory, me| directory.state_of(me))
    }

    pub fn play(&mut self, direction: Direction, now: Now) -> Result<Played, Refusal> {
        self.check_not_spectator()?;
        // Only a move that is really made counts a guest against their address.
        if !self.is_kept && self.look(|directory, me| Ok(directory.would_move(me, direction)))? {
            self.admit_guest(now)?;
        }
        let played = self.as_player(|hall, me| hall.play(me, direction, now))?;
        if played.before.is_some() {
            self.is_kept = true;
            self.hub.metrics.moves.inc();
            self.hub.metrics.door(self.door()).moves.inc();
            if played.state.position.moves == 1 && played.state.mode != Mode::Practice {
                self.hub.gate.count_game(self.entrance.address, now.instant);
            }
            if played.state.position.over {
                self.hub.metrics.games.inc();
            }
        }
        Ok(played)
    }

    /// How long the player's address must wait before it starts another game.
    pub fn game_wait(&self, now: Now) -> Duration {
        self.hub.gate.game_wait(self.entrance.address, now.instant)
    }

    /// Refuses unless the game in front may be given up or turned into practice.
    pub fn check_replaceable(&self) -> Result<(), Refusal> {
        self.look(|directory, me| directory.at_own_game(me)?.check_replaceable())
    }

    /// A seed makes it a practice game.
    pub fn start_again(&self, seed: Option<u64>, now: Now) -> Result<(), Refusal> {
        self.as_player(|hall, me| hall.start_again(me, seed, now))
    }

    pub fn switch_game(&self, variant: Variant, now: Now) -> Result<(), Refusal> {
        self.as_player(|hall, me| hall.switch_game(me, variant, now))
    }

    pub fn open_daily(&self, variant: Variant, now: Now) -> Result<(), Refusal> {
        self.as_player(|hall, me| hall.open_daily(me, variant, now))
    }

    pub fn practise(&self, now: Now) -> Result<(), Refusal> {
        self.as_player(|hall, me| hall.practise(me, now))
    }

    /// The position of the player's game, if that is practice, and the dice of its next step.
    pub fn practice_position(&self) -> Result<(Position, Dice), Refusal> {
        self.look(|directory, me| {
            let player = directory.at_own_game(me)?;
            player.check_practising()?;
            let game = player.game().game();
            Ok((
                *game.position(),
                Dice::new(game.seed(), game.position().turn + 1),
            ))
        })
    }

    pub fn edit(&self, edit: Edit, now: Now) -> Result<(), Refusal> {
        self.as_player(|hall, me| hall.edit(me, edit, now))
    }

    /// Stops watching, gives up a race, or puts the daily aside.
    pub fn leave(&self, now: Now) -> Result<(), Refusal> {
        self.as_watcher(|hall, me| hall.leave(me, now))
    }

    /// Before something that hides the player's game. It is refused if that would give up a race.
    /// An onlooker leaves the player where they are.
    pub fn step_aside(&self, now: Now) -> Result<(), Refusal> {
        if self.role != Role::Player {
            return Ok(());
        }
        self.as_player(|hall, me| hall.step_aside(me, now))
    }
}

// With others.
impl Seat {
    /// Refuses a player who is in a race that is not over.
    pub fn check_not_racing(&self) -> Result<(), Refusal> {
        self.look(|directory, me| directory.races.check_free(me))
    }

    /// Returns how many are in the lobby now.
    pub fn join_lobby(&self, now: Now) -> Result<usize, Refusal> {
        self.as_player(|hall, me| hall.join_lobby(me, now))
    }

    /// Returns whom it has invited.
    pub fn invite(&self, name: Name, now: Now) -> Result<Handle, Refusal> {
        self.as_player(|hall, me| hall.invite(me, name, now))
    }

    pub fn accept(&self, host: Name, now: Now) -> Result<(), Refusal> {
        self.as_player(|hall, me| hall.accept(me, host, now))
    }

    pub fn race_against(
        &self,
        opponent: Opponent,
        course: Course,
        now: Now,
    ) -> Result<(), Refusal> {
        self.as_player(|hall, me| hall.race_against(me, opponent, course, now))
    }

    pub fn host(&self, course: Course, now: Now) -> Result<(), Refusal> {
        self.as_player(|hall, me| hall.host(me, course, now))
    }

    pub fn start_round(&self, now: Now) -> Result<(), Refusal> {
        self.as_player(|hall, me| hall.start_round(me, now))
    }

    pub fn rematch(&self, now: Now) -> Result<(), Refusal> {
        self.as_player(|hall, me| hall.rematch(me, now))
    }

    /// Follows the named player, or else the best game in play. Returns whom.
    pub fn watch(&self, name: Option<Name>, now: Now) -> Result<Handle, Refusal> {
        self.as_watcher(|hall, me| hall.watch(me, name, now))
    }

    pub fn check_not_muted(&self, now: Now) -> Result<(), Refusal> {
        self.as_player(|hall, me| hall.messenger().check_not_muted(me, now))
    }

    pub fn shout(&self, text: Text, now: Now) -> Result<(), Refusal> {
        self.as_player(|hall, me| hall.messenger().shout(me, text, now))
    }

    /// Returns the listener.
    pub fn tell(&self, name: Name, text: Text, now: Now) -> Result<Handle, Refusal> {
        self.as_player(|hall, me| hall.messenger().tell(me, name, text, now))
    }

    /// Tells whoever last told the player. Returns the listener.
    pub fn reply(&self, text: Text, now: Now) -> Result<Handle, Refusal> {
        self.as_player(|hall, me| hall.messenger().reply(me, text, now))
    }

    pub fn say(&self, text: Text, now: Now) -> Result<(), Refusal> {
        self.as_player(|hall, me| hall.messenger().say(me, text, now))
    }

    pub fn gag(&self, other: PlayerId, now: Now) -> Result<(), Refusal> {
        self.as_player(|hall, me| hall.gag(me, other, now))
    }

    pub fn ungag(&self, other: PlayerId, now: Now) -> Result<(), Refusal> {
        self.as_player(|hall, me| hall.ungag(me, other, now))
    }

    /// All that has come for the player. It is held back while they must wait for a save.
    pub fn collect_mail(&self) -> Result<Collected, Refusal> {
        self.as_watcher(|hall, me| {
            if hall.take_awaited_save(me) {
                return Ok(Collected::AfterSave);
            }
            Ok(Collected::Events {
                events: hall.collect_mail(me)?,
                config: hall.config().clone(),
            })
        })
    }
}

// Looking things up, and slow work.
impl Seat {
    /// The `first` rows of a table, and the player's own with their latest score.
    pub fn top(&self, table: Table, first: usize, now: Now) -> Result<Top, Refusal> {
        let viewer = self.as_anyone(|hall, me| {
            hall.post_scores(me, now);
            let handle = hall.directory().roster.player(me)?.handle();
            Ok(Viewer {
                player: me,
                handle,
                live: None,
            })
        })?;
        Ok(self.hub.top(table, now.day(), first, Some(viewer)))
    }

    /// Up to `most` of the others online whose names begin so, in the order of their names.
    pub fn others_online(&self, start: &str, most: usize) -> Vec<Handle> {
        let found = self.look(|directory, me| {
            let others = directory.roster.names().online().filter(|&id| id != me);
            let handles = others.filter_map(|id| Some(directory.roster.player(id).ok()?.handle()));
            let begins_so = |handle: &Handle| {
                let own = handle.name.as_str().get(..start.len());
                own.is_some_and(|own| own.eq_ignore_ascii_case(start))
            };
            Ok(handles.filter(begins_so).take(most).collect())
        });
        let mut handles: Vec<Handle> = found.unwrap_or_default();
        handles.sort_by(|a, b| a.name.as_str().cmp(b.name.as_str()));
        handles
    }

    /// The latest `most` of what went to everyone and `is_wanted`, oldest first.
    pub fn recent_broadcasts(&self, most: usize, is_wanted: impl Fn(&Dated) -> bool) -> Vec<Dated> {
        let found = self.as_anyone(|hall, me| {
            Ok(hall
                .messenger()
                .recent(me)?
                .filter(is_wanted)
                .take(most)
                .collect())
        });
        let mut recent: Vec<Dated> = found.unwrap_or_default();
        recent.reverse();
        recent
    }

    /// The player's last game that can be replayed.
    pub fn last_game(&self) -> Result<Option<GameId>, Refusal> {
        self.look(|directory, me| Ok(directory.roster.player(me)?.profile().last_game))
    }

    pub fn archive(&self) -> Archive {
        Archive::for_address(self.hub.clone(), self.entrance.address)
    }

    pub fn past_games(&self, now: Now) -> PastGames {
        PastGames::new(self.archive(), now.day())
    }

    pub fn accounts(&self) -> Accounts {
        Accounts::new(self.hub.clone(), self.entrance.address)
    }

    /// Whether something was decided that the player must not see before it is saved. Asking clears
    /// it.
    pub fn take_awaited_save(&self) -> bool {
        self.as_player(|hall, me| Ok(hall.take_awaited_save(me)))
            .unwrap_or(false)
    }

    /// Completes when the player's urgent changes are committed or saving has failed, and says
    /// which.
    pub fn saved(&self) -> impl Future<Output = bool> + Send + use<> {
        let hub = self.hub.clone();
        let mut players = vec![self.player()];
        let erased = self.look(|directory, me| Ok(directory.roster.visitor(me)?.erased));
        players.extend(erased.unwrap_or(None));
        async move { hub.writer.saved_for(&players).await }
    }

    /// A bug on demand, for the test of what survives one. It makes one move, and panics before it
    /// has let go of the hall's lock.
    #[cfg(debug_assertions)]
    pub fn panic_under_lock(&self) {
        self.hub.hall.with(|hall| {
            for direction in Direction::ALL {
                let played = hall.play(self.player(), direction, Now::read());
                if played.is_ok_and(|played| played.before.is_some()) {
                    break;
                }
            }
            panic!("asked for by a test");
        });
    }

    fn ask_if_kept(&self) -> bool {
        self.look(|directory, me| Ok(directory.roster.player(me)?.is_kept()))
            .unwrap_or(false)
    }

    /// For whatever changes anything.
    fn as_player<T>(
        &self,
        act: impl FnOnce(&mut Hall, PlayerId) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.check_not_spectator()?;
        self.as_watcher(act)
    }

    /// For what a spectator may do too.
    fn as_watcher<T>(
        &self,
        act: impl FnOnce(&mut Hall, PlayerId) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        if self.role == Role::Onlooker {
            return Cause::NotAllowed.refuse(ONLY_LOOKING);
        }
        self.as_anyone(act)
    }

    /// For what an onlooker may do too.
    fn as_anyone<T>(
        &self,
        visit: impl FnOnce(&mut Hall, PlayerId) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.hub.hall.with(|hall| {
            self.check_ticket(hall.directory())?;
            visit(hall, self.player())
        })
    }

    fn look<T>(
        &self,
        look: impl FnOnce(Directory, PlayerId) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.hub.hall.look(|hall| {
            self.check_ticket(hall.directory())?;
            look(hall.directory(), self.player())
        })
    }

    fn check_ticket(&self, directory: Directory) -> Result<(), Refusal> {
        if self.role == Role::Onlooker {
            directory.holder_of(&self.ticket)?;
        } else {
            directory.roster.check(&self.ticket)?;
        }
        Ok(())
    }
}

/// What [`Seat::collect_mail`] finds.
pub enum Collected {
    /// With the settings as they are now, since a reload rings every doorbell.
    Events {
        events: Vec<Arc<Event>>,
        config: Arc<Config>,
    },
    /// It tells of a result that is not saved yet. Ask again once [`Seat::saved`] completes.
    AfterSave,
}
