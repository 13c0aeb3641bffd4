//! Questions that take a moment: about players who may be away, finished games, and the best move.

use std::sync::Arc;

use super::Hub;
use crate::clock::Day;
use crate::game::{Direction, Position, Recording};
use crate::model::{Cause, Dossier, GameId, GameStats, Handle, Mode, PlayerId, Refusal};
use crate::name::Name;
use crate::solver::{self, Effort};
use crate::store::{Profile, Status};

pub struct Replay {
    pub id: GameId,
    pub player: Handle,
    pub mode: Mode,
    pub recording: Recording,
}

impl Hub {
    /// The hall's copy if there is one, since it may be newer than the store's.
    pub(super) async fn profile(&self, player: PlayerId) -> Result<Profile, Refusal> {
        let profile = match self.hall(|hall| hall.profile(player)) {
            None => {
                self.ask(move |store, _| store.snapshot().players().profile(player))
                    .await?
            }
            present => present,
        };
        profile.ok_or_else(|| Cause::NotFound.because("That player is gone."))
    }

    /// Whom a typed name means: its owner, else the guest online, else the one last seen.
    pub async fn find(self: Arc<Self>, name: Name) -> Result<Profile, Refusal> {
        if let Some(player) = self.hall(|hall| hall.owner(name).or(hall.online_as(name).ok())) {
            return self.profile(player).await;
        }
        let last_seen = self
            .ask(move |store, _| store.snapshot().players().bearers(name, 1))
            .await?
            .pop();
        last_seen.ok_or_else(|| Cause::NotFound.because(format!("Nobody is called {name}.")))
    }

    pub async fn dossier(
        self: Arc<Self>,
        name: Name,
    ) -> Result<(Dossier, Vec<GameStats>), Refusal> {
        let profile = self.clone().find(name).await?;
        let player = profile.id;
        let (ratings, stats) = self
            .ask(move |store, _| {
                Ok((
                    store.snapshot().races().ratings_of(player)?,
                    store.snapshot().totals().of(player)?,
                ))
            })
            .await?;
        let presence = self.hall(|hall| hall.presence(player));
        Ok((
            Dossier {
                handle: profile.handle(),
                presence,
                seen_at: profile.seen_at,
                ratings,
            },
            stats,
        ))
    }

    /// A finished game, if nobody can gain from its seed any more.
    pub async fn replay(self: Arc<Self>, id: GameId, today: Day) -> Result<Replay, Refusal> {
        let found = self.ask(move |store, _| {
            store
                .snapshot()
                .games()
                .get(id)?
                .map(|game| Ok((store.snapshot().games().is_in_play(&game)?, game)))
                .transpose()
        });
        let found = found
            .await?
            .filter(|(_, game)| game.info.mode != Mode::Practice && !game.info.struck);
        let (in_play, game) = found.ok_or_else(|| {
            Cause::NotFound.because(format!("No finished game has the id {}.", id.0))
        })?;
        let mode = game.info.mode;
        // A daily ends with its day, wherever it stands.
        if (in_play || game.info.status == Status::Playing) && !matches!(mode, Mode::Daily(_)) {
            return Cause::NotAllowed
                .refuse("That game is still in play. Its replay opens when it ends.");
        }
        if matches!(mode, Mode::Daily(day) if day >= today) {
            return Cause::NotAllowed
                .refuse("Replays of the daily board open when the day is over, at midnight UTC.");
        }
        let player = self.profile(game.player).await?.handle();
        let recording = self
            .workers
            .replays
            .run(move || Recording::new(game.variant, game.seed, &game.log))
            .await?;
        let recording =
            recording.ok_or_else(|| Cause::Unavailable.because("That game cannot be read."))?;
        Ok(Replay {
            id,
            player,
            mode,
            recording,
        })
    }

    pub async fn best_move(
        self: Arc<Self>,
        position: Position,
    ) -> Result<Option<Direction>, Refusal> {
        self.workers
            .solver
            .run(move || solver::best_move(&position, Effort::Full))
            .await
    }
}
