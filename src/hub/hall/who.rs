//! Reading the hall: what one player sees, and who else is here.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::player::{Activity, Player};
use super::{Hall, Ticket};
use crate::hub::Status;
use crate::hub::leaderboard::Viewer;
use crate::model::{
    Doing, GameState, Handle, League, Mode, PlayerId, Presence, RaceState, Refusal, Settings,
};

/// With more online than this, the order of players is reused for a while, so that a flood of `/who`
/// cannot keep the hall locked.
const SORTED_EACH_TIME: usize = 200;
const ORDER_LASTS: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub struct Order(RefCell<Option<(Instant, Arc<[PlayerId]>)>>);

/// What is in front of a player.
#[derive(Clone, Debug)]
pub struct Outlook {
    pub me: Handle,
    pub settings: Settings,
    pub online: usize,
    pub saving: bool,
    pub stage: Stage,
    /// The game on show. What follows describes it, and whoever plays it.
    pub state: GameState,
    pub league: League,
    pub watchers: usize,
    pub contender: Viewer,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stage {
    Own,
    Watching,
    Race(Box<RaceState>),
}

impl Hall {
    pub fn outlook(&self, ticket: &Ticket) -> Result<Outlook, Refusal> {
        let me = self.seated(ticket)?;
        let (stage, shown) = match me.seat.activity {
            Activity::Watching { player, .. } => (
                Stage::Watching,
                self.players.get(&player).map_or(me, |it| it),
            ),
            _ => (
                self.race_of(me).map_or(Stage::Own, |race| {
                    Stage::Race(Box::new(race.seen_by(ticket.player)))
                }),
                me,
            ),
        };
        let (player, entry) = (shown.profile.id, &shown.current);
        Ok(Outlook {
            me: me.handle(),
            settings: me.profile.settings,
            online: self.online.len(),
            saving: !self.saving_fails(),
            stage,
            state: self.state_of(shown),
            league: if entry.position().moves > 0 {
                entry.info.league
            } else {
                shown.seat.league
            },
            watchers: shown.seat.watchers.len(),
            contender: Viewer {
                player,
                handle: shown.handle(),
                live: entry.score(player),
            },
        })
    }

    pub fn settings(&self, ticket: &Ticket) -> Result<Settings, Refusal> {
        Ok(self.seated(ticket)?.profile.settings)
    }

    /// The game that the player's moves go to.
    pub fn own_state(&self, ticket: &Ticket) -> Result<GameState, Refusal> {
        Ok(self.state_of(self.seated(ticket)?))
    }

    /// The race's game once it has started, else the player's own.
    pub(super) fn state_of(&self, player: &Player) -> GameState {
        self.race_of(player)
            .and_then(|race| race.state_of(Some(player.profile.id)))
            .unwrap_or_else(|| player.current.state())
    }

    pub fn presence(&self, id: PlayerId) -> Option<Presence> {
        let player = self.players.get(&id).filter(|player| player.is_online())?;
        let GameState { position, mode, .. } = self.state_of(player);
        let doing = match player.seat.activity {
            Activity::Solo if position.over => Doing::Finished,
            Activity::Solo => Doing::Playing,
            Activity::Watching { .. } => Doing::Watching,
            Activity::Race(_) => Doing::Racing,
        };
        Some(Presence {
            handle: player.handle(),
            bot: player.seat.league.is_bots(),
            doing,
            variant: position.variant,
            mode,
            score: position.score,
            tile: position.top_value(),
            moves: position.moves,
            watchers: player.seat.watchers.len(),
        })
    }

    /// Games in play by score, with practice after them: any score can be set up there.
    pub(super) fn best_first(&self, now: Instant) -> Arc<[PlayerId]> {
        let mut cached = self.order.0.borrow_mut();
        cached.take_if(|(sorted_at, _)| {
            self.online.len() <= SORTED_EACH_TIME || *sorted_at + ORDER_LASTS <= now
        });
        let sort = || {
            let merit = |it: Presence| {
                (
                    matches!(it.doing, Doing::Playing | Doing::Racing),
                    it.mode != Mode::Practice,
                    it.score,
                    it.moves,
                )
            };
            let mut order: Vec<_> = self
                .online
                .values()
                .map(|&id| (Reverse(self.presence(id).map(merit)), id))
                .collect();
            order.sort_unstable();
            (now, order.into_iter().map(|(_, id)| id).collect())
        };
        cached.get_or_insert_with(sort).1.clone()
    }

    /// Some of those online, best first, and how many there are in all.
    pub fn who(&self, skip: usize, count: usize, now: Instant) -> (Vec<Presence>, usize) {
        let order = self.best_first(now);
        (
            order
                .iter()
                .skip(skip)
                .take(count)
                .filter_map(|&id| self.presence(id))
                .collect(),
            self.online.len(),
        )
    }

    /// Everyone online with their address, for the operator.
    pub fn roll_call(&self, now: Instant) -> Vec<(Presence, IpAddr)> {
        let with_address = |id| Some((self.presence(id)?, self.players.get(&id)?.seat.address));
        self.best_first(now)
            .iter()
            .copied()
            .filter_map(with_address)
            .collect()
    }

    pub(in crate::hub) fn status(&self) -> Status {
        Status {
            online: self.online.len(),
            players_in_memory: self.players.len(),
            races: self.races.len(),
            unsaved: self.count_unsaved(),
            saving: !self.saving_fails(),
            ..Status::default()
        }
    }
}
