//! Finished games: listing them, opening one, and reviewing it. The rule for which are open is here.

use std::cmp::Reverse;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use super::archive::{Archive, Lookup};
use super::hall::{Ghost, watching};
use super::recorded::Recorded;
use super::reviews::{PendingReview, Slice};
use super::server::Hub;
use super::workers::{Kind, Progress, SharedResult};

use crate::clock::Now;
use crate::game::{Recording, Variant};
use crate::model::{
    Cause, GameId, GameLink, GameList, Handle, League, Mode, Period, PlayerId, Refusal, RowResult,
    Table, TableKind, Timeline, Top,
};

use crate::game::Game;
use crate::model::SplitTimes;
use crate::store::{self, GameInfo, Snapshot, Status};
use crate::store::{Reader, StoredReview};

const GAMES_A_PAGE: usize = 20;

/// How many leaderboard rows, and how many of a player's latest games, are
/// searched for the best game.
const TABLE_ROWS: usize = 20;
const OWN_GAMES: usize = 1000;

/// A finished game that has been opened.
#[derive(Clone)]
pub struct Replay {
    pub id: GameId,
    pub player_id: PlayerId,
    pub player: Handle,
    pub mode: Mode,
    pub league: League,
    /// Shared by everyone who views the game at the same time.
    recorded: SharedResult<Recorded>,
}

impl Replay {
    pub fn recording(&self) -> &Arc<Recording> {
        &self.recorded.recording
    }

    pub fn timeline(&self) -> &Timeline {
        &self.recorded.timeline
    }

    pub fn ghost(&self) -> Ghost {
        Ghost {
            handle: self.player,
            league: self.league,
            recording: self.recorded.recording.clone(),
            timeline: self.timeline().clone(),
        }
    }

    /// Refuses a number that is none of the game's moves.
    pub fn check_move(&self, number: u64) -> Result<u32, Refusal> {
        let length = self.recording().length();
        match u32::try_from(number) {
            Ok(number) if (1..=length).contains(&number) => Ok(number),
            _ => Cause::BadArgument.refuse(format!(
                "There is no move {number}: game {} has moves 1 to {length}.",
                self.id.0
            )),
        }
    }
}

/// Finished games as they are at one moment, looked up with one payer's share of the workers.
#[derive(Clone)]
pub struct PastGames {
    archive: Archive,
    now: Now,
}

impl PastGames {
    pub fn new(archive: Archive, now: Now) -> Self {
        Self { archive, now }
    }

    /// `page` counts from 1.
    pub async fn list(self, who: impl Into<Lookup>, page: usize) -> Result<GameList, Refusal> {
        let profile = self.archive.clone().find(who).await?;
        let player = profile.id;
        self.archive.wait_until_saved(player).await;
        let read = self.archive.read(move |store| {
            let skip = (page - 1).saturating_mul(GAMES_A_PAGE);
            let games = store.finished().of(player, skip, GAMES_A_PAGE)?;
            Ok((games, store.finished().count_of(player)?))
        });
        let (games, count) = read.await?;
        let pages = count.div_ceil(GAMES_A_PAGE).max(1);
        if page > pages {
            return Cause::BadArgument
                .refuse(format!("There is no page {page}: the last is {pages}."));
        }
        Ok(GameList {
            id: player,
            player: profile.handle(),
            games,
            page,
            pages,
        })
    }

    /// Opens a finished game, unless its seed could still give someone an
    /// advantage.
    pub async fn open(self, id: GameId) -> Result<Replay, Refusal> {
        let (archive, now) = (&self.archive, self.now);
        let look = move |store: Snapshot| open_game(store, id, now);
        let mut found = archive.read(look).await?;
        // The game may have ended a moment ago, and whose it is may not be known yet.
        if found.is_err() && self.wait_until_all_saved().await {
            found = archive.read(look).await?;
        }
        let (player, info) = found?;
        let recorded = archive.hub().recordings.get(id, self.record(id)).await?;
        archive
            .hub()
            .long_games
            .with(|games| games.note_opened(id, &recorded));
        Ok(Replay {
            id,
            player_id: player,
            player: archive.profile(player).await?.handle(),
            mode: info.mode,
            league: info.league,
            recorded,
        })
    }

    /// How each game in a table can be viewed.
    /// The table itself does not need the store, so if the store cannot be
    /// read, only the links to replays are missing.
    pub fn links(self, top: &Top) -> impl Future<Output = Vec<(GameId, GameLink)>> + use<> {
        let rows = top.first.iter().chain(&top.near);
        let games: Vec<(PlayerId, GameId)> = rows
            .filter_map(|row| match row.result {
                RowResult::Game { id, .. } => Some((row.player, id)),
                RowResult::Rating { .. } => None,
            })
            .collect();
        async move {
            let ids = games.iter().map(|&(_, id)| id).collect();
            let replayable = self.clone().replayable(ids).await;
            self.archive.hub().hall.look(|hall| {
                let link = |(player, id)| match &replayable {
                    Ok(open) if open.contains(&id) => Some((id, GameLink::Replay)),
                    _ if watching::can_watch(hall, player, id) => Some((id, GameLink::Watch)),
                    Ok(_) => Some((id, GameLink::Closed)),
                    Err(_) => None,
                };
                games.into_iter().filter_map(link).collect()
            })
        }
    }

    /// Those of these games whose replays are open.
    async fn replayable(self, games: Vec<GameId>) -> Result<Vec<GameId>, Refusal> {
        let now = self.now;
        let read = self.archive.read(move |store| {
            let mut open = Vec::new();
            for id in games {
                if open_game(store, id, now)?.is_ok() {
                    open.push(id);
                }
            }
            Ok(open)
        });
        read.await
    }

    /// The best open game that was begun today. One of `variant` comes before others, and a
    /// person's before a bot's.
    pub async fn best_of_today(self, variant: Variant) -> Result<Option<Replay>, Refusal> {
        self.wait_until_all_saved().await;
        let today = self.now.day();
        let mut candidates = Vec::new();
        for league in [League::People, League::Bots] {
            let table = Table {
                kind: TableKind::Scores(variant, Period::Today),
                league,
            };
            // The table has each player's best, which may be in play and hide a finished one.
            for row in self.archive.hub().top(table, today, TABLE_ROWS, None).first {
                if let RowResult::Game { id, score, .. } = row.result {
                    candidates.push((true, !league.is_bots(), score, id));
                }
            }
            let latest = self
                .archive
                .read(move |store| store.finished().best_of(today, league));
            for game in latest.await? {
                candidates.push((
                    game.variant == variant,
                    !league.is_bots(),
                    game.score,
                    game.id,
                ));
            }
        }
        candidates.sort_by_key(|&candidate| Reverse(candidate));
        self.first_open(candidates.into_iter().map(|(.., id)| id).collect())
            .await
    }

    /// A player's best open game of a variant.
    pub async fn best_of(
        self,
        player: PlayerId,
        variant: Variant,
    ) -> Result<Option<Replay>, Refusal> {
        self.archive.wait_until_saved(player).await;
        let latest = self
            .archive
            .read(move |store| store.finished().of(player, 0, OWN_GAMES));
        let latest = latest
            .await?
            .into_iter()
            .filter(|game| game.variant == variant);
        let mut candidates: Vec<_> = latest.map(|game| (game.score, game.id)).collect();
        for league in [League::People, League::Bots] {
            let table = Table {
                kind: TableKind::Scores(variant, Period::All),
                league,
            };
            if let Some(RowResult::Game { id, score, .. }) =
                self.archive.hub().best(table, self.now.day(), player)
            {
                candidates.push((score, id));
            }
        }
        candidates.sort_by_key(|&candidate| Reverse(candidate));
        candidates.truncate(TABLE_ROWS);
        self.first_open(candidates.into_iter().map(|(_, id)| id).collect())
            .await
    }

    /// Opens a practice game, which only its player has.
    pub async fn open_practice(
        self,
        id: GameId,
        player_id: PlayerId,
        player: Handle,
        game: Game,
    ) -> Result<Replay, Refusal> {
        let no_splits = SplitTimes::default();
        let recorded = self.play_back(game.at_start(), game.log().to_vec(), &no_splits, 0);
        Ok(Replay {
            id,
            player_id,
            player,
            mode: Mode::Practice,
            league: League::People,
            recorded: SharedResult::unshared(recorded.await?),
        })
    }

    /// The review of a game. It is read from the store, or else made and then stored.
    pub fn review(&self, replay: &Replay) -> PendingReview {
        let (hub, address) = (self.archive.hub(), self.archive.address);
        let recording = replay.recording().clone();
        let job = hub
            .reviews
            .with(|reviews| reviews.job(replay.id, replay.mode.is_ranked(), &recording));
        let (same_job, same_hub) = (job.clone(), Arc::downgrade(hub));
        let slice = move |store: &mut Reader| match same_job.advance(&recording, store) {
            Slice::Unfinished => Progress::Unfinished,
            Slice::Finished => Progress::Done(()),
            Slice::ToStore(id, review) => {
                if let Some(hub) = same_hub.upgrade() {
                    store_review(&hub, address, id, review);
                }
                Progress::Done(())
            }
        };
        job.follow(|| {
            hub.workers
                .run_in_background(self.archive.payer(), Kind::Review, slice)
        })
    }

    async fn first_open(self, games: Vec<GameId>) -> Result<Option<Replay>, Refusal> {
        match self.clone().replayable(games).await?.first() {
            Some(&id) => self.open(id).await.map(Some),
            None => Ok(None),
        }
    }

    /// Waits until the store has everyone's urgent changes, and says whether there were any.
    async fn wait_until_all_saved(&self) -> bool {
        let hub = self.archive.hub();
        let has_pending = hub.hall.look(|hall| hall.unsaved.has_pending());
        if has_pending {
            hub.writer.saved().await;
        }
        has_pending
    }

    async fn record(&self, id: GameId) -> Result<Recorded, Refusal> {
        let game = self
            .archive
            .read(move |store| store.games().get(id))
            .await?;
        let game = game.ok_or_else(|| no_game(id))?;
        self.play_back(game.at_start(), game.log, &game.splits, game.info.played_ms)
            .await
    }

    async fn play_back(
        &self,
        start: Game,
        log: Vec<u8>,
        splits: &SplitTimes,
        played_ms: u32,
    ) -> Result<Recorded, Refusal> {
        let Some(recording) = self.archive.play_back(start, log).await? else {
            return Cause::Unavailable.refuse("That game cannot be read.");
        };
        Ok(Recorded {
            timeline: Timeline::new(&recording, splits, played_ms),
            recording: Arc::new(recording),
        })
    }
}

/// A review counts against the allowance of the address that has asked for it. Beyond that, it is
/// only kept in memory.
fn store_review(hub: &Hub, address: Option<IpAddr>, id: GameId, review: StoredReview) {
    let has_room = |address| {
        hub.gate
            .count_stored_bytes(address, review.bytes(), Instant::now())
            .is_zero()
    };
    if address.is_none_or(has_room) {
        hub.writer
            .run_if_possible(move |store| store.save_review(id, &review));
    }
}

/// A game's player and details, or why it is still secret.
fn open_game(
    store: Snapshot,
    id: GameId,
    now: Now,
) -> store::Result<Result<(PlayerId, GameInfo), Refusal>> {
    let found = store.games().info(id)?;
    let Some((player, info)) =
        found.filter(|(_, info)| info.mode != Mode::Practice && !info.struck)
    else {
        return Ok(Err(no_game(id)));
    };
    // A daily ends with its day, and a contest's game with its contest, even if the game is unfinished.
    let is_past_deadline = match info.mode {
        Mode::Daily(day) => day < now.day(),
        Mode::Contest { id, .. } => store
            .contests()
            .get(id)?
            .is_none_or(|contest| contest.ends <= now.unix_ms),
        _ => false,
    };
    Ok(match is_past_deadline {
        true => Ok((player, info)),
        _ if info.status == Status::Playing || store.games().is_in_play(player, info.origin)? => {
            Cause::NotAllowed.refuse("That game is still in play. Its replay opens when it ends.")
        }
        _ => Ok((player, info)),
    })
}

fn no_game(id: GameId) -> Refusal {
    Cause::NotFound.because(format!("No finished game has the id {}.", id.0))
}
