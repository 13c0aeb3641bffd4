//! The table of races, and who is in which. `lobbies` gets players into a race, and `racing` runs it.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::race::{Race, RaceKind};
use super::racers::RacerKind;
use crate::model::{
    Cause, GameState, Handle, HostedRace, League, PlayerId, RaceId, RaceStatus, Refusal,
};

/// How often the race clocks are checked, while there are races.
const CHECK_CLOCKS_EVERY: Duration = Duration::from_millis(40);

/// Every lobby, running race and set of standings. A player is in one at most.
#[derive(Debug, Default)]
pub struct Races {
    races: BTreeMap<RaceId, Race>,
    entered: FxHashMap<PlayerId, RaceId>,
    next_look: Option<Instant>,
}

impl Races {
    /// Every race, oldest first.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Race> {
        self.races.values()
    }

    /// The hosted races, newest first.
    pub fn hosted(&self) -> impl Iterator<Item = HostedRace> {
        self.all().rev().filter_map(|race| {
            Some(HostedRace {
                host: race.host()?.1,
                settings: race.racers.settings(),
                members: race.present().len(),
            })
        })
    }

    /// The lobby that `/race` leads to, if one is open.
    pub fn open_lobby(&self, league: League) -> Option<&Race> {
        self.all().rev().find(|race| {
            matches!(race.kind(), RaceKind::Open(open_to) if *open_to == league)
                && race.status() == RaceStatus::Gathering
        })
    }

    pub fn get(&self, id: RaceId) -> Option<&Race> {
        self.races.get(&id)
    }

    /// The race that a player is in, from its lobby to its standings.
    pub fn of(&self, player: PlayerId) -> Option<&Race> {
        self.get(*self.entered.get(&player)?)
    }

    /// A player's game in their race, once it has started.
    pub fn state_of(&self, player: PlayerId) -> Option<GameState> {
        self.of(player)?.state_of(RacerKind::Player(player))
    }

    pub fn league_of(&self, player: PlayerId) -> Option<League> {
        self.of(player)?.racers.league_of(player)
    }

    /// Refuses a player who is in a race that is not over.
    pub fn check_not_racing(&self, player: PlayerId) -> Result<(), Refusal> {
        match self.of(player).map(Race::status) {
            None | Some(RaceStatus::Over) => Ok(()),
            Some(RaceStatus::Gathering) => {
                Cause::NotAllowed.refuse("You are waiting for a race already. /leave gets you out.")
            }
            Some(RaceStatus::Countdown | RaceStatus::Running) => Cause::NotAllowed
                .refuse("You cannot do that during a race. /leave gives up the race."),
        }
    }

    /// Whether the player is in a lobby or a race that is not over.
    pub fn is_racing(&self, player: PlayerId) -> bool {
        self.check_not_racing(player).is_err()
    }

    pub(super) fn get_mut(&mut self, id: RaceId) -> Option<&mut Race> {
        self.races.get_mut(&id)
    }

    pub(super) fn of_mut(&mut self, player: PlayerId) -> Option<&mut Race> {
        self.races.get_mut(self.entered.get(&player)?)
    }

    pub(super) fn add(&mut self, race: Race) {
        self.races.insert(race.id(), race);
    }

    /// Removes a race, with everyone in it.
    pub(super) fn remove(&mut self, id: RaceId) -> Option<Race> {
        let race = self.races.remove(&id)?;
        for player in race.present() {
            self.entered.remove(&player);
        }
        Some(race)
    }

    pub(super) fn note_entry(&mut self, player: PlayerId, id: RaceId) {
        self.entered.insert(player, id);
    }

    /// Returns the race that the player was in.
    pub(super) fn note_exit(&mut self, player: PlayerId) -> Option<&mut Race> {
        self.races.get_mut(&self.entered.remove(&player)?)
    }

    pub(super) fn rename(&mut self, player: PlayerId, handle: Handle) {
        for race in self.races.values_mut() {
            race.rename(player, handle);
        }
    }

    /// Has the clocks checked again soon.
    pub(super) fn schedule_clock_check(&mut self, now: Instant) {
        self.next_look.get_or_insert(now + CHECK_CLOCKS_EVERY);
    }

    pub(super) fn next_due(&self) -> Option<Instant> {
        self.next_look
    }

    /// The races whose clocks should be checked now.
    pub(super) fn take_due(&mut self, now: Instant) -> Vec<RaceId> {
        if self.next_look.take_if(|due| *due <= now).is_none() {
            return Vec::new();
        }
        let unfinished = self.all().filter(|race| race.status() != RaceStatus::Over);
        unfinished.map(Race::id).collect()
    }
}
