//! The contests that the hall keeps in memory, so that a move never waits for the store.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::model::{
    Cause, Contest, ContestId, ContestName, ContestStatus, League, PlayerId, Refusal,
};
use crate::secret::Code;
use crate::store::{self, ContestChange, Snapshot};

/// The most contests that may be open or coming at once: on the server, opened by one player, and
/// entered by one player.
const MAX_UNFINISHED: usize = 500;
const MAX_ORGANISED: usize = 5;
const MAX_ENTERED: usize = 20;
/// The latest that have ended stay too, so that an entrant who comes back is told.
const MAX_IN_MEMORY: usize = 2 * MAX_UNFINISHED;

/// A contest and the people in it.
#[derive(Debug)]
pub struct ListedContest {
    pub terms: Contest,
    /// The stage that its people have been told of. It never goes back, even if the clock does.
    pub status: ContestStatus,
    entrants: FxHashSet<PlayerId>,
    removed: FxHashSet<PlayerId>,
    /// Those who have tried to play before the start. They are told of it, but are no entrants.
    early: FxHashSet<PlayerId>,
}

impl ListedContest {
    pub fn has_entrant(&self, player: PlayerId) -> bool {
        self.entrants.contains(&player)
    }

    /// Whether the player has entered it or opened it.
    pub fn concerns(&self, player: PlayerId) -> bool {
        self.has_entrant(player) || self.terms.organiser == Some(player)
    }

    /// Everyone who is told when it starts or ends.
    pub fn audience(&self) -> Vec<PlayerId> {
        let all = self
            .entrants
            .iter()
            .chain(&self.early)
            .chain(&self.terms.organiser);
        all.copied().collect::<FxHashSet<_>>().into_iter().collect()
    }

    pub fn status_at(&self, now_ms: i64) -> ContestStatus {
        self.status.max(self.terms.status(now_ms))
    }

    /// Refuses a player, on a connection of this league, who may not play in it.
    pub fn check_admits(
        &self,
        player: PlayerId,
        league: League,
        now_ms: i64,
    ) -> Result<(), Refusal> {
        let name = &self.terms.name;
        if self.status_at(now_ms) == ContestStatus::Ended {
            return Err(self.terms.has_ended_refusal());
        }
        if self.removed.contains(&player) {
            return Cause::NotAllowed.refuse(format!("The organiser has removed you from {name}."));
        }
        match (self.terms.league, league) {
            (League::People, League::Bots) => Cause::NotAllowed.refuse(format!(
                "The contest {name} is for people, so a bot cannot play in it."
            )),
            (League::Bots, League::People) => Cause::NotAllowed.refuse(format!(
                "The contest {name} is for bots. A bot sends /json first."
            )),
            _ => Ok(()),
        }
    }

    /// Refuses a newcomer who lacks the code of a private contest.
    pub fn check_code(&self, player: PlayerId, given: Option<&str>) -> Result<(), Refusal> {
        let name = &self.terms.name;
        let Some(code) = self
            .terms
            .code
            .as_deref()
            .filter(|_| !self.concerns(player))
        else {
            return Ok(());
        };
        // Hashes are compared, so that the time of the comparison reveals nothing.
        let hash = |text| Code::parse(text).map(|code| code.hash());
        match given {
            Some(given) if hash(given).is_some() && hash(given) == hash(code) => Ok(()),
            Some(_) => Cause::NotAllowed.refuse(format!("That is the wrong code for {name}.")),
            None => Cause::NotAllowed.refuse(format!(
                "The contest {name} is private. Its organiser has the code."
            )),
        }
    }
}

/// Every contest that has not ended, and the latest that have. The store has the rest.
#[derive(Debug, Default)]
pub struct ContestList {
    contests: BTreeMap<ContestId, ListedContest>,
    /// No contest starts or ends before this time.
    next_change_at: i64,
}

impl ContestList {
    pub fn load(store: Snapshot, now_ms: i64) -> store::Result<Self> {
        let mut list = Self::default();
        for terms in store.contests().latest(MAX_IN_MEMORY)? {
            let id = terms.id;
            list.add(terms, now_ms);
            for entry in store.contests().entries(id)? {
                list.apply(
                    id,
                    if entry.is_removed {
                        ContestChange::RemoveEntrant(entry.player)
                    } else {
                        ContestChange::Enter(entry.player)
                    },
                );
            }
        }
        Ok(list)
    }

    pub fn all(&self) -> impl Iterator<Item = &ListedContest> {
        self.contests.values()
    }

    pub fn get(&self, id: ContestId) -> Option<&ListedContest> {
        self.contests.get(&id)
    }

    pub fn named(&self, name: &ContestName) -> Option<&ListedContest> {
        self.all()
            .find(|it| it.terms.name.as_str().eq_ignore_ascii_case(name.as_str()))
    }

    /// Whether a player's game in this contest can still take moves.
    pub fn is_open_to(&self, id: ContestId, player: PlayerId, now_ms: i64) -> bool {
        self.get(id).is_some_and(|it| {
            it.status_at(now_ms) != ContestStatus::Ended && it.has_entrant(player)
        })
    }

    pub fn check_may_open(&self, organiser: PlayerId) -> Result<(), Refusal> {
        if self
            .unfinished()
            .filter(|it| it.terms.organiser == Some(organiser))
            .count()
            >= MAX_ORGANISED
        {
            return Cause::RateLimited.refuse(format!(
                "You have {MAX_ORGANISED} contests that have not ended, which is the limit."
            ));
        }
        if self.unfinished().count() >= MAX_UNFINISHED {
            return Cause::Unavailable.refuse(format!(
                "The server has {MAX_UNFINISHED} contests that have not ended, which is the limit."
            ));
        }
        Ok(())
    }

    pub fn check_has_room(&self, contest: &ListedContest, player: PlayerId) -> Result<(), Refusal> {
        let Contest { name, .. } = &contest.terms;
        let most = contest.terms.max_entrants();
        if contest.entrants.len() >= most || contest.removed.len() >= most {
            return Cause::NotAllowed
                .refuse(format!("The contest {name} is full: it holds {most}."));
        }
        if self
            .unfinished()
            .filter(|it| it.has_entrant(player))
            .count()
            >= MAX_ENTERED
        {
            return Cause::RateLimited.refuse(format!(
                "You are in {MAX_ENTERED} contests that have not ended, which is the limit."
            ));
        }
        Ok(())
    }

    pub(in crate::hub) fn add(&mut self, terms: Contest, now_ms: i64) {
        if self.contests.len() >= MAX_IN_MEMORY
            && let Some(oldest) = self
                .all()
                .min_by_key(|it| (it.status != ContestStatus::Ended, it.terms.ends))
        {
            self.contests.remove(&oldest.terms.id.clone());
        }
        let listed = ListedContest {
            status: terms.status(now_ms),
            terms,
            entrants: FxHashSet::default(),
            removed: FxHashSet::default(),
            early: FxHashSet::default(),
        };
        self.contests.insert(listed.terms.id, listed);
        self.next_change_at = i64::MIN;
    }

    pub(super) fn apply(&mut self, id: ContestId, change: ContestChange) {
        let Some(contest) = self.contests.get_mut(&id) else {
            return;
        };
        match change {
            ContestChange::Enter(player) => drop(contest.entrants.insert(player)),
            ContestChange::RemoveEntrant(player) => {
                contest.entrants.remove(&player);
                contest.removed.insert(player);
            }
            ContestChange::End(now_ms) => {
                contest.terms.starts = contest.terms.starts.min(now_ms);
                contest.terms.ends = contest.terms.ends.min(now_ms);
                self.next_change_at = i64::MIN;
            }
            ContestChange::Delete => drop(self.contests.remove(&id)),
        }
    }

    pub(super) fn note_early(&mut self, id: ContestId, player: PlayerId) {
        if let Some(contest) = self
            .contests
            .get_mut(&id)
            .filter(|it| it.early.len() < it.terms.max_entrants())
        {
            contest.early.insert(player);
        }
    }

    /// When a contest next starts or ends, in Unix milliseconds.
    pub(super) fn next_change(&self) -> Option<i64> {
        (self.next_change_at < i64::MAX).then_some(self.next_change_at)
    }

    /// The contests that have reached another stage since the last call.
    pub(super) fn take_changed(&mut self, now_ms: i64) -> Vec<ContestId> {
        let mut changed = Vec::new();
        if now_ms < self.next_change_at {
            return changed;
        }
        self.next_change_at = i64::MAX;
        for (&id, contest) in &mut self.contests {
            let status = contest.status_at(now_ms);
            changed
                .extend((std::mem::replace(&mut contest.status, status) != status).then_some(id));
            self.next_change_at = self.next_change_at.min(match status {
                ContestStatus::Coming => contest.terms.starts,
                ContestStatus::Open => contest.terms.ends,
                ContestStatus::Ended => i64::MAX,
            });
        }
        changed
    }

    fn unfinished(&self) -> impl Iterator<Item = &ListedContest> {
        self.all().filter(|it| it.status != ContestStatus::Ended)
    }
}
