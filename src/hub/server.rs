//! [`Hub`]: everything that is shared, started and stopped together.

use std::net::{IpAddr, SocketAddr};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::gate::Gate;
use super::hall::{Hall, arrivals, saving, who};
use super::leaderboard::{Leaderboard, Viewer};
use super::recorded::{LongGames, Recorded};
use super::reviews::Reviews;
use super::sanctions::Sanctions;
use super::shared_hall::SharedHall;
use super::workers::{SingleFlight, Workers};
use super::writer::{WriterHandle, WriterThread};
use crate::clock::{Day, Now};
use crate::config::Config;
use crate::door_kind::DoorKind;
use crate::game::{Direction, Position};
use crate::lock::Lock;
use crate::metrics::Metrics;
use crate::model::ContestId;
use crate::model::{
    Cause, Fingerprint, GameId, HostedRace, PlayerId, Presence, Refusal, RowResult, Site, Table,
    Top,
};
use crate::secret::{CookieKey, HostKey};
use crate::store::{self, OpenError};

/// Why the hub cannot start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Store(#[from] OpenError),
    #[error("cannot start threads: {0}")]
    Threads(#[from] std::io::Error),
}

/// Counts for the operator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Status {
    pub connections: u32,
    /// Those of them that have turned out to be SSH.
    pub ssh_connections: u32,
    /// Those of them at the web door, for pages or WebSockets.
    pub web_connections: u32,
    pub online: usize,
    /// Those online, and those who left and are not saved yet or are still in a race.
    pub players_in_memory: usize,
    pub races: usize,
    pub addresses: usize,
    pub unsaved: usize,
    pub saving: bool,
}

/// The SSH door's port and host key.
#[derive(Clone, Copy, Debug)]
pub struct SshAddress {
    pub port: u16,
    pub host_key: Fingerprint,
}

/// What all connections share.
///
/// The hall, the leaderboard and the gate have a lock each. The hall uses the other two while
/// it is locked itself. They never use the hall or each other, so the locks cannot deadlock.
pub struct Hub {
    pub(super) hall: Arc<SharedHall>,
    pub(super) leaderboard: Arc<Lock<Leaderboard>>,
    pub(super) writer: WriterHandle,
    pub(super) workers: Workers,
    /// Jobs that run only once when several clients ask for them at the same
    /// time.
    pub(super) loads: SingleFlight<PlayerId, ()>,
    pub(super) recordings: SingleFlight<GameId, Recorded>,
    pub(super) searches: SingleFlight<Position, Option<Direction>>,
    pub(super) exports: SingleFlight<(ContestId, i64), String>,
    pub(super) reviews: Lock<Reviews>,
    pub(super) long_games: Lock<LongGames>,
    pub gate: Arc<Gate>,
    pub metrics: Arc<Metrics>,
    pub started: Instant,
    pub host_key: HostKey,
    pub cookie_key: CookieKey,
    /// Each is set once that door is open.
    pub ssh: OnceLock<SshAddress>,
    pub web: OnceLock<SocketAddr>,
}

impl Hub {
    /// Opens the store in `folder`, or one in memory, loads what is answered from memory, and
    /// starts the threads.
    pub fn open(
        config: Config,
        folder: Option<&Path>,
        now: Now,
    ) -> Result<(Arc<Self>, WriterThread), StartError> {
        let metrics = Arc::<Metrics>::default();
        let opened = store::open(folder, Workers::thread_count(), |store| {
            let leaderboard = Arc::new(Lock::new(Leaderboard::load(store, now.day())?));
            let sanctions = Arc::new(Sanctions::new(store.sanctions()?));
            let gate = Arc::new(Gate::new(
                Arc::new(config.clone()),
                sanctions,
                metrics.clone(),
            ));
            let hall = Hall::load(
                store,
                leaderboard.clone(),
                gate.clone(),
                metrics.clone(),
                now,
            )?;
            Ok((hall, leaderboard, gate, store.host_key()?))
        })?;
        let (hall, leaderboard, gate, host_key) = opened.loaded;
        let cookie_key = CookieKey::derive(&hall.daily_key);
        let hall = Arc::new(SharedHall::new(hall));
        let workers = Workers::start(opened.readers)?;
        let (thread, writer) = WriterThread::start(
            opened.store,
            hall.clone(),
            leaderboard.clone(),
            metrics.clone(),
            now,
        )?;
        let hub = Self {
            hall,
            leaderboard,
            writer,
            workers,
            loads: SingleFlight::default(),
            recordings: SingleFlight::default(),
            searches: SingleFlight::default(),
            exports: SingleFlight::default(),
            reviews: Lock::new(Reviews::default()),
            long_games: Lock::new(LongGames::default()),
            gate,
            metrics,
            started: now.instant,
            host_key,
            cookie_key,
            ssh: OnceLock::new(),
            web: OnceLock::new(),
        };
        Ok((Arc::new(hub), thread))
    }

    /// Makes every tile and every daily board follow from `seed`, so that a test can be repeated.
    #[cfg(any(test, feature = "internals"))]
    pub fn make_repeatable(&self, seed: u64) {
        self.hall.with(|hall| {
            hall.ids.make_repeatable(seed);
            hall.daily_key.0 = std::array::from_fn(|_| hall.ids.take_seed() as u8);
        });
    }

    pub fn config(&self) -> Arc<Config> {
        self.gate.config()
    }

    pub fn reconfigure(&self, config: Config) {
        let config = Arc::new(config);
        self.gate.reconfigure(config.clone());
        self.hall.with(|hall| hall.reconfigure(config));
    }

    pub fn status(&self) -> Status {
        let by_door = self.gate.count_connections();
        let addresses = self.gate.count_addresses();
        self.hall.with(|hall| Status {
            connections: by_door.iter().sum(),
            ssh_connections: by_door[DoorKind::Ssh as usize],
            web_connections: by_door[DoorKind::Web as usize],
            online: hall.roster.count_online(),
            players_in_memory: hall.roster.count_online() + hall.roster.count_away(),
            races: hall.races.all().count(),
            addresses,
            unsaved: hall.unsaved.count(),
            saving: !hall.unsaved.is_failing(),
        })
    }

    /// Where `client` finds the web door. Without `domain` or `web_url` that is known only if the door is on one
    /// address, or the client is on this machine.
    pub fn site(&self, client: IpAddr) -> Option<Site> {
        let door = self.web.get()?;
        if let Some(url) = self.config().public_url() {
            return Some(Site(url.to_string()));
        }
        if door.ip().is_unspecified() {
            return client
                .is_loopback()
                .then(|| Site(format!("http://localhost:{}", door.port())));
        }
        (client.is_loopback() || !door.ip().is_loopback()).then(|| Site(format!("http://{door}")))
    }

    /// Some of those online, best games first, and how many there are in all.
    pub fn who(&self, skip: usize, count: usize, now: Now) -> (Vec<Presence>, usize) {
        self.hall.with(|hall| {
            let order = who::best_first(hall, now);
            let page = order.iter().skip(skip).take(count);
            (
                page.filter_map(|&id| who::presence(hall, id)).collect(),
                hall.roster.count_online(),
            )
        })
    }

    /// The newest hosted races, up to `most`.
    pub fn hosted_races(&self, most: usize) -> Vec<HostedRace> {
        self.hall
            .with(|hall| hall.races.hosted().take(most).collect())
    }

    /// The `first` rows of a table, and the rows around `viewer`.
    pub fn top(&self, table: Table, today: Day, first: usize, viewer: Option<Viewer>) -> Top {
        self.leaderboard
            .with(|board| board.top(table, today, first, viewer))
    }

    /// A player's best in a table of scores.
    pub fn best(&self, table: Table, today: Day, player: PlayerId) -> Option<RowResult> {
        self.leaderboard
            .with(|board| board.best(table, today, player))
    }

    /// Waits until the store has been given every change so far.
    pub async fn save_all(&self) -> Result<(), Refusal> {
        self.hall
            .with(|hall| saving::make_all_ready(hall, Now::read()));
        if !self.writer.saved().await {
            return Cause::Unavailable.refuse("The server cannot save: see its log.");
        }
        Ok(())
    }

    /// Whether the store lacks changes that it has rejected.
    pub fn has_rejected_changes(&self) -> bool {
        self.hall.with(|hall| hall.unsaved.has_rejected())
    }

    /// Tells every connection to end, including any that arrives later.
    pub fn close(&self, now: Now) {
        self.hall.with(|hall| arrivals::close(hall, now));
    }

    /// Saves everything and closes the store, or says why that has failed by `deadline`.
    pub async fn stop(&self, writer: WriterThread, deadline: Instant) -> Result<(), String> {
        // The readers close first: only the last connection folds the log into the store's file,
        // and only if it may write.
        self.workers.stop();
        let patience = deadline.min(Instant::now() + Duration::from_secs(1));
        while !self.workers.have_stopped() && Instant::now() < patience {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        writer.stop(deadline).await
    }
}
