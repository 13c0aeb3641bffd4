//! Slow queries, which run on the workers: players who may be offline, and the
//! best move.

use std::net::IpAddr;
use std::str::FromStr;
use std::sync::Arc;

use super::hall::{Player, RestoredPlayer, TrackedGame, who};
use super::server::Hub;
use super::workers::{Kind, Payer, Progress};
use super::writer::store_failed;
use crate::clock::Now;
use crate::game::{Direction, Game, Playback, Position, Recording};
use crate::model::Handle;
use crate::model::{Cause, GameStats, PlayerId, PlayerInfo, Refusal, Risks};
use crate::name::{InvalidName, Name};
use crate::review::Reason;
use crate::solver::{self, Effort};
use crate::store::{self, DamagedGame, Profile, Snapshot};

/// How much of a game is played back in one slice: a few milliseconds' worth on the largest board.
const STEPS_PER_SLICE: usize = 4096;
/// A trend has up to `RECENT_SCORES` scores for each variant, taken from the
/// latest `GAMES_FOR_TRENDS` games.
const RECENT_SCORES: usize = 30;
const GAMES_FOR_TRENDS: usize = 200;

/// Which player is meant. Guests can have the same name at different times, but never the same id.
#[derive(Clone, Copy, Debug)]
pub enum Lookup {
    Name(Name),
    Id(PlayerId),
}

impl From<Name> for Lookup {
    fn from(name: Name) -> Self {
        Self::Name(name)
    }
}

/// No name starts with a digit, so a number is an id.
impl FromStr for Lookup {
    type Err = InvalidName;

    fn from_str(text: &str) -> Result<Self, InvalidName> {
        match text.parse() {
            Ok(id) => Ok(Self::Id(PlayerId(id))),
            Err(_) => text.parse().map(Self::Name),
        }
    }
}

/// Keeps a player in the hall's memory until it is dropped.
pub struct LoadedPlayer {
    hub: Arc<Hub>,
    player: PlayerId,
}

impl LoadedPlayer {
    pub fn player(&self) -> PlayerId {
        self.player
    }
}

impl Drop for LoadedPlayer {
    fn drop(&mut self) {
        self.hub.hall.with(|hall| hall.unpin(self.player));
    }
}

/// Looks things up with one payer's share of the workers.
///
/// A read does not wait for the writer, unless it is about a player whose latest changes are on
/// their way into the store. So everyone sees at once what they have just done.
#[derive(Clone)]
pub struct Archive {
    hub: Arc<Hub>,
    /// Who asks, unless it is the operator.
    pub(super) address: Option<IpAddr>,
}

impl Archive {
    pub(super) fn for_operator(hub: Arc<Hub>) -> Self {
        Self { hub, address: None }
    }

    pub fn for_address(hub: Arc<Hub>, address: IpAddr) -> Self {
        Self {
            hub,
            address: Some(address),
        }
    }

    pub(super) fn hub(&self) -> &Arc<Hub> {
        &self.hub
    }

    pub(super) fn payer(&self) -> Payer {
        self.address.map_or(Payer::Server, Payer::from)
    }

    /// Finds a player. A name means its registered owner, else the guest who is
    /// online, else the guest last seen.
    pub async fn find(self, who: impl Into<Lookup>) -> Result<Profile, Refusal> {
        let name = match who.into() {
            Lookup::Name(name) => name,
            Lookup::Id(id) => return self.profile(id).await,
        };
        let (holder, just_left) = self.hub.hall.look(|hall| {
            let roster = &hall.roster;
            let names = roster.names();
            let holder = names.owner(name).or(names.online_as(name).ok());
            let kept = roster.away_as(name).filter(|player| player.is_stored());
            (
                holder,
                kept.map(|player| player.profile().clone())
                    .collect::<Vec<_>>(),
            )
        });
        if let Some(player) = holder {
            return self.profile(player).await;
        }
        let mut stored = self
            .read(move |store| store.players().find_by_name(name))
            .await?;
        if let Some(profile) = &stored
            && self.wait_until_saved(profile.id).await
        {
            // That may have renamed or erased them.
            stored = self
                .read(move |store| store.players().find_by_name(name))
                .await?;
        }
        let last_seen = stored
            .into_iter()
            .chain(just_left)
            .max_by_key(|profile| profile.seen_at);
        last_seen.ok_or_else(|| Cause::NotFound.because(format!("Nobody is called {name}.")))
    }

    /// Each of these players with their name, unless they have been erased or pruned.
    pub async fn handles_of(
        self,
        players: Vec<PlayerId>,
    ) -> Result<Vec<(PlayerId, Option<Handle>)>, Refusal> {
        let mut handles = Vec::new();
        for id in players {
            handles.push(match self.clone().profile(id).await {
                Err(refusal) if refusal.cause == Cause::NotFound => (id, None),
                found => (id, Some(found?.handle())),
            });
        }
        Ok(handles)
    }

    /// What anyone may know about a player, with their statistics.
    pub async fn player_info(
        self,
        who: impl Into<Lookup>,
        now: Now,
    ) -> Result<(PlayerInfo, Vec<GameStats>), Refusal> {
        let profile = self.clone().find(who).await?;
        let player = profile.id;
        self.wait_until_saved(player).await;
        let read = self.read(move |store| {
            Ok((
                store.races().ratings_of(player)?,
                store.totals().of(player)?,
                store.finished().of(player, 0, GAMES_FOR_TRENDS)?,
                store.contests().placings(player, now.unix_ms)?,
            ))
        });
        let (ratings, mut stats, latest, contests) = read.await?;
        for stats in &mut stats {
            let counted = latest
                .iter()
                .filter(|game| game.variant == stats.variant && game.mode.is_on_leaderboard());
            stats.recent = counted.take(RECENT_SCORES).map(|game| game.score).collect();
            stats.recent.reverse();
        }
        let player_info = PlayerInfo {
            id: player,
            handle: profile.handle(),
            presence: self.hub.hall.look(|hall| who::presence(hall, player)),
            seen_at: profile.seen_at,
            streak: profile.daily_tries.streak_on(now.day()),
            contests,
            puzzles: profile.puzzle_score(),
            ratings,
        };
        Ok((player_info, stats))
    }

    /// The solver's move, or `None` if no move changes the board.
    pub async fn best_move(self, position: Position) -> Result<Option<Direction>, Refusal> {
        let search = move |_: &mut _| solver::best_move(&position, Effort::Full);
        let search = self.hub.workers.run(self.payer(), Kind::Search, search);
        Ok(*self.hub.searches.get(position, search).await?)
    }

    /// The solver's move. With it come the risk of each move, unless the position has too many
    /// futures to search, and a reason if one is plain.
    pub async fn hint(
        self,
        position: Position,
    ) -> Result<(Option<Direction>, Option<Risks>, Option<Reason>), Refusal> {
        let direction = self.clone().best_move(position).await?;
        let explain = move |_: &mut _| {
            let risks = solver::assess(&position).risks;
            let reason = direction.and_then(|best| Reason::of_best(&position, best));
            (direction, risks, reason)
        };
        self.hub
            .workers
            .run(self.payer(), Kind::Search, explain)
            .await
    }

    /// Runs a query on a worker's connection.
    pub(super) async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(Snapshot) -> store::Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let result = self
            .hub
            .workers
            .run(self.payer(), Kind::Read, |reader| reader.read(query));
        result
            .await?
            .map_err(|error| store_failed(&self.hub.metrics, error))
    }

    /// The hall's copy if there is one, since it may be newer than the store's.
    pub(super) async fn profile(&self, id: PlayerId) -> Result<Profile, Refusal> {
        let in_memory = self.hub.hall.look(|hall| {
            let player = hall.roster.player(id).ok()?;
            Some(if player.is_erased() {
                Err(Refusal::player_gone())
            } else {
                Ok(player.profile().clone())
            })
        });
        match in_memory {
            Some(profile) => profile,
            None => self
                .read(move |store| store.players().profile(id))
                .await?
                .ok_or_else(Refusal::player_gone),
        }
    }

    /// Brings a player into the hall's memory.
    ///
    /// The pin comes first. While it is held no newer copy can be saved and dropped, so what the
    /// store answers is either current or not needed.
    pub(super) async fn load_player(&self, player: PlayerId) -> Result<LoadedPlayer, Refusal> {
        let is_in_memory = self.hub.hall.with(|hall| hall.pin(player));
        let pin = LoadedPlayer {
            hub: self.hub.clone(),
            player,
        };
        if !is_in_memory {
            self.hub.loads.get(player, self.restore(player)).await?;
        }
        Ok(pin)
    }

    /// Waits until the store has a player's urgent changes, and says whether there were any.
    pub(super) async fn wait_until_saved(&self, player: PlayerId) -> bool {
        let is_pending = self.hub.hall.look(|hall| hall.unsaved.is_pending(player));
        if is_pending {
            self.hub.writer.saved().await;
        }
        is_pending
    }

    /// Loads a player from the store. A game that cannot be read is set aside,
    /// and the rest are loaded.
    async fn restore(&self, player: PlayerId) -> Result<(), Refusal> {
        // They may be a guest who is being pruned at this moment.
        self.wait_until_saved(player).await;
        let stored = self
            .read(move |store| store.whole_player(player))
            .await?
            .ok_or_else(Refusal::player_gone)?;
        let mut games = Vec::new();
        let mut damaged = stored.damaged;
        for game in stored.games {
            let info = game.info;
            let splits = game.splits.clone();
            match self.play_back(game.at_start(), game.log).await? {
                Some(recording) => {
                    games.push(TrackedGame::stored(recording.into_game(), info, splits))
                }
                None => damaged.push(DamagedGame {
                    id: info.id,
                    cause: "its steps are not legal".into(),
                }),
            }
        }
        for DamagedGame { id, cause } in &damaged {
            tracing::error!(
                "game {} of player {} cannot be read, and is set aside: {cause}",
                id.0,
                player.0
            );
        }
        let restored = RestoredPlayer {
            profile: stored.profile,
            ratings: stored.ratings,
            games,
            damaged: damaged.iter().map(|game| game.id).collect(),
        };
        self.hub
            .hall
            .with(|hall| hall.roster.add(Player::restore(restored, &mut hall.ids)));
        Ok(())
    }

    /// Plays a game's steps from its start, in slices. `None` if they are not legal.
    pub(super) async fn play_back(
        &self,
        start: Game,
        log: Vec<u8>,
    ) -> Result<Option<Recording>, Refusal> {
        let size = log.len();
        let mut playback = Playback::new(start, log);
        let slice = move |_: &mut _| match playback.advance(STEPS_PER_SLICE) {
            Ok(None) => Progress::Unfinished,
            Ok(Some(recording)) => Progress::Done(Some(recording)),
            Err(_) => Progress::Done(None),
        };
        self.hub
            .workers
            .run_in_slices(self.payer(), Kind::Rebuild, size, slice)
            .await
    }
}
