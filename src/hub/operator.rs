//! What an operator can do to a running server.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::accounts;
use super::archive::{Archive, LoadedPlayer};
use super::contests::Contests;
use super::hall::credentials::Revoked;
use super::hall::{Hall, arrivals, credentials, naming, who};

use super::server::Hub;
use super::workers::Payer;
use super::writer::nothing_changed;
use crate::clock::Now;

use crate::model::{
    AbuseReport, Cause, Credentials, DisconnectReason, GameId, Handle, PlayerId, Presence, Refusal,
    Text,
};
use crate::name::Name;
use crate::secret::{self, Password};
use crate::store::{Chore, ChoreKind};

/// How many players with one name are renamed in a batch.
const RENAME_AT_ONCE: usize = 100;
/// This is shorter than the time that a client of the admin socket waits for an
/// answer.
const LONGEST_RECOUNT: Duration = Duration::from_secs(90);
const LOOK_AT_RECOUNT_EVERY: Duration = Duration::from_millis(20);

/// The result of striking a game, which is saved in either case.
pub struct Strike {
    pub player: Handle,
    /// Whether the player's next best has taken the game's place. If not, it will in time.
    pub is_recounted: bool,
}

/// The hub as the admin socket sees it. A change that it reports as made is in the store.
pub struct Operator {
    hub: Arc<Hub>,
    archive: Archive,
}

impl Operator {
    pub fn new(hub: Arc<Hub>) -> Self {
        let archive = Archive::for_operator(hub.clone());
        Self { hub, archive }
    }

    /// Everyone online with their address, best games first.
    pub fn who(&self, now: Now) -> Vec<(Presence, IpAddr)> {
        self.hub.hall.with(|hall| {
            let order = who::best_first(hall, now);
            let with_address = |&id| {
                Some((
                    who::presence(hall, id)?,
                    hall.roster.visitor(id).ok()?.entrance.address,
                ))
            };
            order.iter().filter_map(with_address).collect()
        })
    }

    pub fn announce(&self, text: Text) {
        self.hub
            .hall
            .with(|hall| hall.messenger().announce(text, Now::read()));
    }

    pub fn kick(&self, name: Name, now: Now) -> Result<(), Refusal> {
        self.hub.hall.with(|hall| {
            let player = hall.roster.names().online_as(name)?;
            arrivals::disconnect(hall, player, DisconnectReason::Kicked, now);
            Ok(())
        })
    }

    pub fn contests(&self, now: Now) -> Contests {
        Contests::new(self.archive.clone(), now)
    }

    /// What players have reported, newest first. With `clear` the reports are also deleted.
    pub async fn reports(&self, clear: bool) -> Result<Vec<AbuseReport>, Refusal> {
        if clear {
            self.hub.writer.run(|store| store.take_reports()).await
        } else {
            self.archive.read(|store| store.reports()).await
        }
    }

    /// Renames every player with this name, and returns how many there were.
    pub async fn rename_all(&self, old: Name, new: Name) -> Result<usize, Refusal> {
        self.save_before_acting().await?;
        let mut online = self.hub.hall.look(|hall| {
            let names = hall.roster.names();
            let online = names.online_as(old).ok();
            naming::check_name(hall, new, names.owner(old).or(online)).map(|()| online)
        })?;
        let mut count = 0;
        // A look-alike of the old name is found by the same search, so this goes by id.
        let mut after = None;
        loop {
            let read = self
                .archive
                .read(move |store| store.players().with_name(old, after, RENAME_AT_ONCE));
            let mut bearers = read.await?;
            after = bearers.last().copied();
            // A guest who has not moved is not in the store.
            bearers.extend(online.take());
            count += self
                .rename_together(&bearers, new)
                .await
                .map_err(|failure| match count {
                    0 => failure,
                    _ => failure.cause.because(format!(
                        "{count} were renamed, and the rest were not. {}",
                        failure.message
                    )),
                })?;
            if after.is_none() {
                return Ok(count);
            }
        }
    }

    /// Removes a score from the tables, and waits until the player's next best has its place.
    pub async fn strike(&self, game: GameId) -> Result<Strike, Refusal> {
        self.save_before_acting().await?;
        let hall = self.hub.hall.clone();
        let struck = self.hub.writer.run(move |store| {
            let player = store.strike(game)?;
            // On this thread, so that it comes before the recount's first slice.
            if let Some(player) = player {
                hall.with(|hall| strike_in_memory(hall, player, game));
            }
            Ok(player)
        });
        let Some(player) = struck.await.map_err(nothing_changed)? else {
            return Cause::NotFound.refuse(format!(
                "No game on the leaderboards has the id {}.",
                game.0
            ));
        };
        let is_recounted = self.wait_for_recount(player).await;
        // They may have come back meanwhile, with a copy that was read before the strike.
        self.hub
            .hall
            .with(|hall| strike_in_memory(hall, player, game));
        Ok(Strike {
            player: self.archive.profile(player).await?.handle(),
            is_recounted,
        })
    }

    /// Gives an account a random password, and ends its connection in case that is a thief's.
    /// Every other credential is revoked too.
    pub async fn reset_password(&self, name: Name) -> Result<(String, Revoked), Refusal> {
        let player = accounts::owner_of(&self.hub, name)?;
        self.save_before_acting().await?;
        let password = secret::random_password();
        let credential =
            accounts::hash(&self.hub, Payer::Server, Password::guess(&password)).await?;
        let _pin = self.archive.load_player(player).await?;
        let credentials = Credentials::only(credential);
        let old_credentials = self.replace_credentials(player, credentials.clone())?;
        if !self.hub.writer.saved_for(&[player]).await {
            // Nobody is told the new password, so it must not take effect when saving works again.
            self.replace_credentials(player, old_credentials)?;
            return Cause::Unavailable.refuse(
                "The new password was not saved, so the old one stays: see the server's log.",
            );
        }
        Ok((
            password,
            Revoked::between(&old_credentials, &credentials, Now::read()),
        ))
    }

    /// Replaces the player's credentials and ends their connection. Returns the
    /// old credentials.
    fn replace_credentials(&self, id: PlayerId, new: Credentials) -> Result<Credentials, Refusal> {
        self.hub.hall.with(|hall| {
            let now = Now::read();
            let old = hall.roster.player(id)?.profile().credentials.clone();
            credentials::set_credentials(hall, id, new, now);
            arrivals::disconnect(hall, id, DisconnectReason::Kicked, now);
            Ok(old)
        })
    }

    /// Saves everything, so that the store has the players and games that the
    /// action is about.
    async fn save_before_acting(&self) -> Result<(), Refusal> {
        self.hub.save_all().await.map_err(nothing_changed)
    }

    /// Says whether the recount has ended in time.
    async fn wait_for_recount(&self, player: PlayerId) -> bool {
        let recount = Chore {
            kind: ChoreKind::Recount,
            player,
        };
        let deadline = Instant::now() + LONGEST_RECOUNT;
        while Instant::now() < deadline {
            // The writer answers between slices, by which time their results
            // are on the leaderboard.
            let look = self
                .hub
                .writer
                .run(move |store| store.snapshot().chores().contains(recount));
            match look.await {
                Ok(true) => tokio::time::sleep(LOOK_AT_RECOUNT_EVERY).await,
                Ok(false) => return true,
                Err(_) => return false,
            }
        }
        false
    }

    /// Renames all these players, or else none of them. Returns how many had another name before.
    async fn rename_together(&self, players: &[PlayerId], new: Name) -> Result<usize, Refusal> {
        let mut pins = Vec::new();
        for &player in players {
            match self.archive.load_player(player).await {
                Ok(pin) => pins.push(pin),
                // They have been pruned or erased since they were listed.
                Err(refusal) if refusal.cause == Cause::NotFound => {}
                Err(refusal) => return Err(refusal),
            }
        }
        let mut renamed: Vec<(PlayerId, Name)> = Vec::new();
        let mut outcome = self.hub.hall.with(|hall| {
            for player in pins.iter().map(LoadedPlayer::player) {
                let old = hall.roster.player(player)?.handle().name;
                if old != new {
                    naming::rename(hall, player, new, Now::read())?;
                    renamed.push((player, old));
                }
            }
            Ok(renamed.len())
        });
        if outcome.is_ok() && !self.hub.writer.saved_for(players).await {
            outcome = Cause::Unavailable
                .refuse("The new name was not saved, so the old one stays: see the server's log.");
        }
        self.hub.hall.with(|hall| {
            for (player, old) in renamed {
                if outcome.is_ok() {
                    let notice = format!("The operator has renamed you to {new}.");
                    hall.messenger().notify(player, notice);
                } else if naming::rename(hall, player, old, Now::read()).is_err() {
                    outcome = Cause::NameTaken.refuse(
                        "The new name was not saved, and cannot be undone because the old one is now taken.",
                    );
                }
            }
        });
        outcome
    }
}

/// Removes a struck game from the leaderboard, and keeps its copy in memory
/// from being posted again.
fn strike_in_memory(hall: &mut Hall, player: PlayerId, game: GameId) {
    let _ = hall.roster.change(player, |player| player.strike(game));
    hall.leaderboard.with(|board| board.strike(player, game));
    hall.wakeups.schedule_refresh();
}
