//! What an operator can do to a running server.

use std::net::IpAddr;
use std::sync::Arc;

use super::accounts;
use super::archive::Archive;
use super::sanctions::Sanctions;
use super::server::Hub;
use super::workers::Payer;
use crate::clock::Now;
use crate::config::Network;
use crate::model::{Cause, Farewell, GameId, Handle, PlayerId, Presence, Refusal, Text};
use crate::name::Name;
use crate::secret::{Code, Password};
use crate::store::{Sanction, SanctionKind};

const MAX_SANCTIONS: usize = 10_000;
/// How many bearers of a name are renamed in one go.
const RENAME_AT_ONCE: usize = 100;

/// The hub as the admin socket sees it.
pub struct Operator {
    hub: Arc<Hub>,
    archive: Archive,
}

impl Operator {
    pub fn new(hub: Arc<Hub>) -> Self {
        let archive = Archive::new(hub.clone(), Payer::Server);
        Self { hub, archive }
    }

    /// Everyone online with their address, best games first.
    pub fn who(&self, now: Now) -> Vec<(Presence, IpAddr)> {
        self.hub.hall.with(|hall| {
            let order = hall.best_first(now);
            let directory = hall.directory();
            let with_address = |&id| {
                Some((
                    directory.presence(id)?,
                    directory.roster.visitor(id).ok()?.address,
                ))
            };
            order.iter().filter_map(with_address).collect()
        })
    }

    pub fn announce(&self, text: Text) {
        self.hub.hall.with(|hall| hall.announce(text));
    }

    pub fn kick(&self, name: Name, now: Now) -> Result<(), Refusal> {
        self.hub.hall.with(|hall| {
            let player = hall.directory().roster.names().online_as(name)?;
            hall.disconnect(player, Farewell::Kicked, now);
            Ok(())
        })
    }

    /// The bans and mutes in force.
    pub fn sanctions(&self, now: Now) -> Vec<Sanction> {
        self.hub.gate.sanctions().in_force(now).cloned().collect()
    }

    /// Returns how many connections it has ended.
    pub async fn ban_network(
        &self,
        network: Network,
        until: Option<i64>,
    ) -> Result<usize, Refusal> {
        let ban = Sanction {
            kind: SanctionKind::Ban,
            target: network.to_string(),
            player: None,
            network: Some(network),
            until,
        };
        self.impose(ban).await?;
        let config = self.hub.config();
        let is_banned = |address| network.contains(address) && !config.limits.exempts(address);
        Ok(self.hub.hall.with(|hall| {
            let roster = hall.directory().roster;
            let mut banned: Vec<PlayerId> = roster.names().online().collect();
            banned.retain(|&id| {
                roster
                    .visitor(id)
                    .is_ok_and(|visitor| is_banned(visitor.address))
            });
            for &player in &banned {
                hall.disconnect(player, Farewell::Banned, Now::read());
            }
            banned.len()
        }))
    }

    /// A guest can shed a name by connecting again, so banning one who is online bans their address
    /// too.
    pub async fn sanction_player(
        &self,
        kind: SanctionKind,
        name: Name,
        until: Option<i64>,
    ) -> Result<Sanction, Refusal> {
        let profile = self.archive.clone().find(name).await?;
        let player = profile.id;
        let address = self.hub.hall.with(|hall| {
            hall.update_player(player, Now::read(), |player| player.reserve_id());
            hall.directory()
                .roster
                .visitor(player)
                .map(|visitor| visitor.address)
                .ok()
        });
        let is_ban = kind == SanctionKind::Ban;
        let covers_address = is_ban && profile.handle().guest;
        let sanction = Sanction {
            kind,
            target: profile.name.to_string(),
            player: Some(player),
            network: address.filter(|_| covers_address).map(Network::of),
            until,
        };
        self.impose(sanction.clone()).await?;
        if is_ban {
            self.hub
                .hall
                .with(|hall| hall.disconnect(player, Farewell::Banned, Now::read()));
        }
        Ok(sanction)
    }

    /// Lifts sanctions by the network or name that they were given under, or by the name that their
    /// player has now. Returns how many.
    pub async fn lift(&self, kind: SanctionKind, target: &str) -> Result<usize, Refusal> {
        let network = target.parse::<Network>().ok();
        let name = target.parse::<Name>().ok();
        let player = match name {
            Some(name) => self
                .archive
                .clone()
                .find(name)
                .await
                .ok()
                .map(|profile| profile.id),
            None => None,
        };
        let is_meant = move |old: &mut Sanction| {
            let by_name =
                name.is_some_and(|name| old.target.parse().map(Name::key) == Ok(name.key()));
            let by_network = network.is_some() && old.network == network;
            let by_player = player.is_some() && old.player == player;
            old.kind == kind && (by_name || by_network || by_player)
        };
        self.amend_sanctions(move |all| all.extract_if(.., is_meant).count())
            .await
    }

    /// Renames everyone who bears the name, and says how many they were.
    pub async fn rename_all(&self, old: Name, new: Name) -> Result<usize, Refusal> {
        self.hub.save_all().await?;
        let mut renamed = self.rename_online(old, new)?;
        loop {
            self.hub.save_all().await?;
            let mut absent = self
                .archive
                .read(move |store| store.players().bearers(old, RENAME_AT_ONCE))
                .await?;
            absent.retain(|profile| profile.name != new);
            if absent.is_empty() {
                return Ok(renamed);
            }
            for profile in absent {
                let _pin = self.archive.load_player(profile.id).await?;
                self.hub
                    .hall
                    .with(|hall| hall.rename(profile.id, new, Now::read()))?;
                renamed += 1;
            }
        }
    }

    /// Removes a score from the tables, where the player's next best takes its place. Returns whose
    /// it was.
    pub async fn strike(&self, game: GameId) -> Result<Handle, Refusal> {
        self.hub.hall.with(|hall| hall.strike(game));
        self.hub.save_all().await?;
        let hub = self.hub.clone();
        let struck = self.hub.writer.run(move |store| {
            let Some(player) = store.strike(game)? else {
                return Ok(None);
            };
            let mut scores = Vec::new();
            store
                .snapshot()
                .games()
                .each_score_of(player, |score| scores.push(score))?;
            hub.leaderboard
                .with(|board| board.replace_scores(player, &scores));
            // They may have come back, with a copy read before the strike.
            hub.hall.with(|hall| hall.strike(game));
            Ok(Some(player))
        });
        let Some(player) = struck.await? else {
            return Cause::NotFound.refuse(format!("No ranked game has the id {}.", game.0));
        };
        Ok(self.archive.profile(player).await?.handle())
    }

    /// Gives an account a random password, and ends its connection in case that is a thief's.
    pub async fn reset_password(&self, name: Name) -> Result<String, Refusal> {
        let player = accounts::owner_of(&self.hub, name)?;
        self.hub.save_all().await?;
        let password = Code::random().reveal();
        let way_in = accounts::hash(&self.hub, Payer::Server, Password::guess(&password)).await?;
        let _pin = self.archive.load_player(player).await?;
        self.hub.hall.with(|hall| {
            hall.update_player(player, Now::read(), |player| {
                player.set_ways_in(vec![way_in])
            });
            hall.disconnect(player, Farewell::Kicked, Now::read());
        });
        self.hub.writer.saved().await;
        Ok(password)
    }

    /// Checks the new name, and renames whoever is online under the old. Returns how many that was.
    fn rename_online(&self, old: Name, new: Name) -> Result<usize, Refusal> {
        self.hub.hall.with(|hall| {
            let names = hall.directory().roster.names();
            let online = names.online_as(old).ok();
            hall.check_name(new, names.owner(old).or(online))?;
            let Some(player) = online else {
                return Ok(0);
            };
            hall.rename(player, new, Now::read())?;
            Ok(1)
        })
    }

    /// It takes the place of an earlier one of its kind on the same target.
    async fn impose(&self, new: Sanction) -> Result<(), Refusal> {
        let added = self.amend_sanctions(|all| {
            all.retain(|old| {
                old.kind != new.kind || old.target != new.target || old.player != new.player
            });
            if all.len() >= MAX_SANCTIONS {
                return Cause::TooLong
                    .refuse(format!("There are {MAX_SANCTIONS} bans and mutes already."));
            }
            all.push(new);
            Ok(())
        });
        added.await?
    }

    /// Changes the list in the store first, so that what is in force always outlasts a restart. The
    /// writer's thread does it, so two changes cannot cross.
    async fn amend_sanctions<T: Send + 'static>(
        &self,
        amend: impl FnOnce(&mut Vec<Sanction>) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let hub = self.hub.clone();
        let amended = self.hub.writer.run(move |store| {
            let mut all: Vec<Sanction> = hub
                .gate
                .sanctions()
                .in_force(Now::read())
                .cloned()
                .collect();
            let result = amend(&mut all);
            store.replace_sanctions(&all)?;
            hub.gate.set_sanctions(Arc::new(Sanctions::new(all)));
            Ok(result)
        });
        amended.await
    }
}
