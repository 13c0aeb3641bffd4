//! Opening, changing and looking up contests.
//!
//! A change goes into the store first and then into the hall, both on the writer's thread. So what
//! anyone has been told outlasts a crash, and two changes cannot cross.

use super::archive::Archive;
use super::hall::{Hall, contests};
use super::workers::SharedResult;
use crate::clock::{DAY_MS, Now};
use crate::model::{
    Cause, Contest, ContestGame, ContestName, ContestStanding, ContestStatus, PlayerId, Refusal,
};
use crate::name::Name;
use crate::store::ContestChange;

const MAX_OPENED_A_DAY: usize = 10;
/// How many public contests, and how many of a player's own, are listed.
const MAX_LISTED: usize = 50;
/// For this long after a contest's end, its last moves may be on their way into the store.
const SETTLING_MS: i64 = 10_000;
/// Those who fetch a contest's CSV at the same time, and within this span, share one copy.
const CSV_SHARED_MS: i64 = 5000;

/// A contest as it stands.
pub struct ContestResults {
    pub contest: Contest,
    pub status: ContestStatus,
    pub standings: Vec<ContestStanding>,
}

/// The contests at one moment, reached with one payer's share of the workers.
#[derive(Clone)]
pub struct Contests {
    archive: Archive,
    now: Now,
}

impl Contests {
    pub fn new(archive: Archive, now: Now) -> Self {
        Self { archive, now }
    }

    /// Stores a new contest. Its `id` is ignored.
    pub async fn open(
        self,
        organiser: PlayerId,
        mut contest: Contest,
    ) -> Result<ContestResults, Refusal> {
        let (hall, now) = (self.archive.hub().hall.clone(), self.now);
        let opened = self.archive.hub().writer.run(move |store| {
            let stored = store.snapshot().contests();
            if let Some(other) = stored.named(&contest.name)? {
                return Ok(Cause::NameTaken.refuse(format!(
                    "The name {} is taken by another contest.",
                    other.name
                )));
            }
            if stored.count_opened(organiser, now.unix_ms - DAY_MS)? >= MAX_OPENED_A_DAY {
                return Ok(Cause::RateLimited.refuse(format!(
                    "You have opened {MAX_OPENED_A_DAY} contests in a day, which is the limit."
                )));
            }
            if let Err(refusal) = hall.look(|hall| hall.contests.check_may_open(organiser)) {
                return Ok(Err(refusal));
            }
            contest.id = store.add_contest(&contest, now.unix_ms)?;
            hall.with(|hall| hall.contests.add(contest.clone(), now.unix_ms));
            Ok(Ok(contest))
        });
        let contest = opened.await??;
        Ok(ContestResults {
            status: contest.status(now.unix_ms),
            contest,
            standings: Vec::new(),
        })
    }

    pub async fn find(self, name: ContestName) -> Result<Contest, Refusal> {
        let listed = self
            .archive
            .hub()
            .hall
            .look(|hall| Some(hall.contests.named(&name)?.terms.clone()));
        if let Some(contest) = listed {
            return Ok(contest);
        }
        let unknown = Cause::NotFound.because(format!(
            "No contest is called {name}. /contests lists them."
        ));
        self.archive
            .read(move |store| store.contests().named(&name))
            .await?
            .ok_or(unknown)
    }

    /// Enters a player, unless they are in already. Returns how many games they have begun.
    pub async fn enter(
        self,
        contest: Contest,
        player: PlayerId,
        code: Option<String>,
    ) -> Result<u16, Refusal> {
        let (id, now) = (contest.id, self.now);
        let has_entered = self.archive.hub().hall.look(|hall| {
            hall.contests
                .get(id)
                .is_some_and(|it| it.has_entrant(player))
        });
        if !has_entered {
            let ended = contest.has_ended_refusal();
            let check = move |hall: &Hall| {
                contests::check_may_enter(
                    hall,
                    player,
                    hall.contests.get(id).ok_or(ended)?,
                    code.as_deref(),
                    now,
                )
            };
            self.change(contest, ContestChange::Enter(player), check)
                .await?;
            return Ok(0);
        }
        self.archive.wait_until_saved(player).await;
        self.archive
            .read(move |store| store.contests().games_begun(id, player))
            .await
    }

    pub async fn remove_entrant(
        self,
        contest: Contest,
        name: Name,
    ) -> Result<ContestResults, Refusal> {
        let player = self
            .clone()
            .results(contest.name.clone(), None)
            .await?
            .entrant(name)?
            .player;
        self.change(
            contest.clone(),
            ContestChange::RemoveEntrant(player),
            |_| Ok(()),
        )
        .await?;
        self.results(contest.name, None).await
    }

    pub async fn end(self, contest: Contest) -> Result<ContestResults, Refusal> {
        self.change(
            contest.clone(),
            ContestChange::End(self.now.unix_ms),
            |_| Ok(()),
        )
        .await?;
        self.results(contest.name, None).await
    }

    /// Deletes a contest and its standings. Its games stay with their players.
    pub async fn delete(self, name: ContestName) -> Result<(), Refusal> {
        let contest = self.clone().find(name).await?;
        self.change(contest, ContestChange::Delete, |_| Ok(()))
            .await
    }

    /// A contest with its standings, in which the `reader` sees all that they have just done.
    pub async fn results(
        self,
        name: ContestName,
        reader: Option<PlayerId>,
    ) -> Result<ContestResults, Refusal> {
        let contest = self.clone().find(name).await?;
        let (hub, now) = (self.archive.hub(), self.now);
        let listed_status = hub.hall.with(|hall| {
            contests::advance(hall, now);
            hall.contests.get(contest.id).map(|it| it.status)
        });
        let status = listed_status.unwrap_or(ContestStatus::Ended);
        if (0..SETTLING_MS).contains(&(now.unix_ms - contest.ends)) {
            hub.writer.saved().await;
        } else if let Some(reader) = reader {
            self.archive.wait_until_saved(reader).await;
        }
        let read = self.archive.read(move |store| {
            let standings = store
                .contests()
                .standings(&contest, status == ContestStatus::Ended)?;
            Ok(ContestResults {
                contest,
                status,
                standings,
            })
        });
        read.await
    }

    /// An entrant's games that count, in their order.
    pub fn games_of(
        self,
        results: &ContestResults,
        player: PlayerId,
    ) -> impl Future<Output = Result<Vec<ContestGame>, Refusal>> + use<> {
        let (id, has_ended) = (results.contest.id, results.status == ContestStatus::Ended);
        async move {
            self.archive
                .read(move |store| store.finished().in_contest(id, player, has_ended))
                .await
        }
    }

    /// All games of a contest, after `heading`, each as `write_row` writes it.
    pub async fn csv(
        self,
        name: ContestName,
        heading: &str,
        write_row: fn(&mut String, &Contest, &ContestStanding, &ContestGame),
    ) -> Result<SharedResult<String>, Refusal> {
        let results = self.clone().results(name, None).await?;
        let has_ended = results.status == ContestStatus::Ended;
        let write = async {
            let mut text = heading.to_owned();
            for &standing in results
                .standings
                .iter()
                .filter(|it| it.handle.name != Name::ERASED)
            {
                let contest = results.contest.clone();
                // The rows are written on a worker too, since there may be a quarter of a million.
                let rows = self.archive.read(move |store| {
                    let mut rows = String::new();
                    for game in
                        store
                            .finished()
                            .in_contest(contest.id, standing.player, has_ended)?
                    {
                        write_row(&mut rows, &contest, &standing, &game);
                    }
                    Ok(rows)
                });
                text += &rows.await?;
            }
            Ok(text)
        };
        let key = (results.contest.id, self.now.unix_ms / CSV_SHARED_MS);
        self.archive.hub().exports.get(key, write).await
    }

    /// The contests that a player has opened or is in, and then the public ones that have not ended.
    pub async fn list(self, player: Option<PlayerId>) -> Result<Vec<Contest>, Refusal> {
        let now_ms = self.now.unix_ms;
        let read = self.archive.read(move |store| {
            let mut all =
                player.map_or(Ok(Vec::new()), |it| store.contests().of(it, MAX_LISTED))?;
            let mut public = store.contests().public(now_ms, MAX_LISTED)?;
            public.retain(|contest| !all.contains(contest));
            all.extend(public);
            all.sort_by_key(|contest| contest.status(now_ms) == ContestStatus::Ended);
            Ok(all)
        });
        read.await
    }

    /// Makes a change, if `check` passes.
    async fn change(
        &self,
        contest: Contest,
        change: ContestChange,
        check: impl FnOnce(&Hall) -> Result<(), Refusal> + Send + 'static,
    ) -> Result<(), Refusal> {
        let (hall, now) = (self.archive.hub().hall.clone(), self.now);
        let changed = self.archive.hub().writer.run(move |store| {
            let allowed = hall.look(check);
            if allowed.is_ok() {
                store.change_contest(contest.id, change)?;
                hall.with(|hall| contests::apply(hall, &contest, change, now));
            }
            Ok(allowed)
        });
        changed.await?
    }
}

impl ContestResults {
    pub fn entrant(&self, name: Name) -> Result<ContestStanding, Refusal> {
        let found = self
            .standings
            .iter()
            .find(|it| it.handle.name.key() == name.key());
        found.copied().ok_or_else(|| {
            Cause::NotFound.because(format!(
                "{name} is not in the contest {}.",
                self.contest.name
            ))
        })
    }
}
