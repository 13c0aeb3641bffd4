//! Reading the hall: what is in front of a player, and who else is here.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::audiences::Audiences;
use super::onlookers::Onlookers;
use super::player::Player;
use super::races::Races;
use super::roster::{Roster, Ticket, Visitor};
use super::tracked_game::TrackedGame;
use super::unsaved::Unsaved;
use crate::game::Direction;
use crate::hub::leaderboard::Viewer;
use crate::model::{
    Cause, Doing, Fingerprint, GameId, GameState, Handle, Keyring, League, Mode, PlayerId,
    Presence, RaceState, RaceStatus, Refusal, Settings, Streak, WayIn,
};
use crate::name::Name;

/// With more online than this, their order is reused for `ORDER_LASTS`, so that a flood of `/who`
/// cannot keep the hall locked.
const SORTED_EACH_TIME: usize = 200;
const ORDER_LASTS: Duration = Duration::from_secs(2);

/// All that the hall adds to one player's screen.
#[derive(Clone, Debug)]
pub struct PlayerView {
    pub me: Handle,
    pub settings: Settings,
    pub streak: Option<Streak>,
    pub online: usize,
    pub saving: bool,
    pub stage: Stage,
    /// The game on show: their own, their race's, or the one that they watch.
    pub state: GameState,
    /// Whoever plays that game, for the ranks beside it.
    pub shown_player: Viewer,
    /// The league in which that game counts.
    pub league: League,
    /// How many watch that game.
    pub watchers: usize,
}

/// Where a player is.
#[derive(Clone, Debug, PartialEq)]
pub enum Stage {
    Own,
    Watching,
    /// In a race, or watching someone who is.
    Race(Box<RaceState>),
}

/// The hall's parts, lent for questions that span several of them. It can change nothing.
#[derive(Clone, Copy)]
pub struct Directory<'a> {
    pub roster: &'a Roster,
    pub races: &'a Races,
    pub audiences: &'a Audiences,
    pub unsaved: &'a Unsaved,
    pub onlookers: &'a Onlookers,
}

impl<'a> Directory<'a> {
    pub fn view_of(self, id: PlayerId) -> Result<PlayerView, Refusal> {
        let me = self.roster.player(id)?;
        let watched = self.audiences.watched_by(id);
        let mut shown_id = watched.unwrap_or(id);
        let stage = match (self.races.of(shown_id), watched) {
            (Some(race), _) => {
                shown_id = race.seat_of(shown_id);
                let mut state = race.seen_by(shown_id);
                state.is_sitting_out = watched.is_none() && race.is_sitting_out(id);
                Stage::Race(Box::new(state))
            }
            (None, Some(_)) => Stage::Watching,
            (None, None) => Stage::Own,
        };
        let shown = if shown_id == id {
            me
        } else {
            self.roster.player(shown_id)?
        };
        let game = shown.game();
        let league = if game.position().moves > 0 {
            game.info().league
        } else {
            self.roster.visitor(shown.id())?.league
        };
        Ok(PlayerView {
            me: me.handle(),
            settings: me.profile().settings,
            streak: me.profile().streak,
            online: self.roster.count_online(),
            saving: self.unsaved.is_saving(id),
            stage,
            state: self.game_of(shown),
            shown_player: Viewer {
                player: shown.id(),
                handle: shown.handle(),
                live: game.score(shown.id()),
            },
            league,
            watchers: self.audiences.count_watchers(shown.id()),
        })
    }

    /// The game that a player's moves go to: their race's once it has started, else their own.
    pub fn state_of(self, id: PlayerId) -> Result<GameState, Refusal> {
        Ok(self.game_of(self.roster.player(id)?))
    }

    /// The player, if they are at their own game, and neither watching nor in a race.
    pub fn at_own_game(self, id: PlayerId) -> Result<&'a Player, Refusal> {
        if self.audiences.watched_by(id).is_some() {
            return Cause::NotAllowed.refuse("You are watching. /leave returns to your game.");
        }
        if self.races.of(id).is_some() {
            return Cause::NotAllowed
                .refuse("A race does not allow that. /leave returns to your game.");
        }
        self.roster.player(id)
    }

    /// Whether a move now would change a board.
    pub fn would_move(self, id: PlayerId, direction: Direction) -> bool {
        let is_racing = self
            .races
            .of(id)
            .is_some_and(|race| race.status() == RaceStatus::Running);
        let may_move = is_racing || self.at_own_game(id).is_ok();
        may_move
            && self
                .state_of(id)
                .is_ok_and(|state| state.position.allows(direction))
    }

    /// `None` for someone who is not online.
    pub fn presence(self, id: PlayerId) -> Option<Presence> {
        let league = self.roster.visitor(id).ok()?.league;
        let player = self.roster.player(id).ok()?;
        let GameState { position, mode, .. } = self.game_of(player);
        let doing = if self.races.of(id).is_some() {
            Doing::Racing
        } else if self.audiences.watched_by(id).is_some() {
            Doing::Watching
        } else if position.over {
            Doing::Finished
        } else {
            Doing::Playing
        };
        Some(Presence {
            handle: player.handle(),
            bot: league.is_bots(),
            doing,
            variant: position.variant,
            mode,
            score: position.score,
            tile: position.top_value(),
            moves: position.moves,
            watchers: self.audiences.count_watchers(id),
        })
    }

    /// Refuses to let anyone see tiles that they could still be dealt.
    pub fn check_watchable(self, watcher: PlayerId, id: PlayerId) -> Result<(), Refusal> {
        let race = self.races.of(id);
        if race.is_some_and(|race| race.status() != RaceStatus::Over && race.has_racer(watcher)) {
            return Cause::NotAllowed.refuse("You cannot watch a rival while your race is on.");
        }
        let game = self.roster.player(id)?.game();
        let Some(day) = game.info().mode.day() else {
            return Ok(());
        };
        let is_past_it = |own: &TrackedGame| {
            let own_day = own.info().mode.day();
            let is_same_board =
                own_day == Some(day) && own.position().variant == game.position().variant;
            own_day > Some(day) || (is_same_board && own.position().over)
        };
        if !self.roster.player(watcher)?.hand().held().any(is_past_it) {
            return Cause::NotAllowed
                .refuse("You may watch the daily board once your own /daily is over.");
        }
        Ok(())
    }

    /// Whether `player` is online and playing that game now, so that `/watch` would show it.
    pub fn can_watch(self, watcher: Option<PlayerId>, player: Name, game: GameId) -> bool {
        let Ok(id) = self.roster.names().online_as(player) else {
            return false;
        };
        self.state_of(id).is_ok_and(|state| {
            let is_allowed = match watcher {
                Some(watcher) => watcher == id || self.check_watchable(watcher, id).is_ok(),
                None => state.mode.day().is_none(),
            };
            is_allowed && state.id == game && !state.position.over
        })
    }

    /// The first of `candidates` who has a game in play that `watcher` may see.
    pub fn first_watchable(
        self,
        watcher: PlayerId,
        candidates: &[PlayerId],
    ) -> Result<PlayerId, Refusal> {
        let found = candidates.iter().copied().find(|&id| {
            id != watcher
                && self.presence(id).is_some_and(is_in_play)
                && self.check_watchable(watcher, id).is_ok()
        });
        found.ok_or_else(|| Cause::NotFound.because("Nobody else is playing right now."))
    }

    fn game_of(self, player: &Player) -> GameState {
        let in_race = self.races.state_of(player.id());
        in_race.unwrap_or_else(|| player.game().state())
    }
}

// Connections, and ways in.
impl<'a> Directory<'a> {
    /// The connection that holds a ticket, whether it plays or looks on.
    pub fn holder_of(self, ticket: &Ticket) -> Result<&'a Visitor, Refusal> {
        match self.roster.check(ticket) {
            Ok(player) => self.roster.visitor(player),
            Err(lapsed) => self.onlookers.get(ticket).ok_or(lapsed),
        }
    }

    /// A player's ways in, as one of their connections sees them.
    pub fn keyring(self, id: PlayerId, visitor: &Visitor) -> Result<Keyring, Refusal> {
        let player = self.roster.player(id)?;
        let ways_in = &player.profile().ways_in;
        let in_use = visitor.key;
        Ok(Keyring {
            keys: ways_in.keys().collect(),
            in_use,
            has_password: ways_in.has_password(),
            may_change: player.handle().guest
                || visitor.has_shown_ownership
                || in_use.is_some_and(|key| ways_in.has_key(key)),
        })
    }

    /// The connection's key, if its player may add it.
    pub fn key_to_add(self, me: PlayerId) -> Result<Fingerprint, Refusal> {
        let keyring = self.keyring(me, self.roster.visitor(me)?)?;
        let Some(key) = keyring.in_use else {
            return Cause::NotAllowed.refuse(
                "This connection has no key. Come by ssh with the key, /login or /resume, and add it there.",
            );
        };
        if keyring.own_key().is_some() {
            return Cause::NotAllowed.refuse("This connection's key is yours already.");
        }
        keyring.check_may_change()?;
        Ok(key)
    }

    /// Whether taking `key` from a player must get them a fresh code: they are a guest who has
    /// games, or may yet have, and no other way in. It refuses an account's last way in.
    pub fn needs_code_without(self, id: PlayerId, key: Fingerprint) -> Result<bool, Refusal> {
        let player = self.roster.player(id)?;
        let handle = player.handle();
        let is_last = player
            .profile()
            .ways_in
            .is_last(&WayIn::Key(key), handle.guest);
        if is_last && !handle.guest {
            return Cause::NotAllowed.refuse(format!(
                "That key is the only way into {handle}. As {handle}, first set a /password or add another key."
            ));
        }
        Ok(is_last && (player.is_kept() || self.roster.is_online(id)))
    }
}

/// Those online, best games first, as they were last sorted.
#[derive(Debug, Default)]
pub struct WhoOrder {
    sorted_at: Option<Instant>,
    players: Arc<[PlayerId]>,
}

impl WhoOrder {
    /// Games in play come first, by score. Practice comes after them: any score can be set up there.
    pub fn get(&mut self, directory: Directory, now: Instant) -> Arc<[PlayerId]> {
        let is_fresh = self
            .sorted_at
            .is_some_and(|sorted_at| now < sorted_at + ORDER_LASTS);
        if !is_fresh || directory.roster.count_online() <= SORTED_EACH_TIME {
            let merit = |presence: Presence| {
                (
                    is_in_play(presence),
                    presence.mode != Mode::Practice,
                    presence.score,
                    presence.moves,
                )
            };
            let mut players: Vec<PlayerId> = directory.roster.names().online().collect();
            players.sort_by_cached_key(|&id| (Reverse(directory.presence(id).map(merit)), id));
            self.players = players.into();
            self.sorted_at = Some(now);
        }
        self.players.clone()
    }
}

fn is_in_play(presence: Presence) -> bool {
    matches!(presence.doing, Doing::Playing | Doing::Racing)
}
