//! What an operator can do to a running server.

use std::sync::Arc;

use serde::Serialize;

use super::Hub;
use crate::clock::Now;
use crate::config::{Config, Network};
use crate::model::{Cause, Farewell, GameId, Handle, Refusal};
use crate::name::Name;
use crate::secret::{Code, Password};
use crate::store::{Sanction, SanctionKind};

const MAX_SANCTIONS: usize = 10_000;
/// How many bearers of a name are renamed in one go.
const RENAME_AT_ONCE: usize = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Status {
    pub connections: u32,
    pub online: usize,
    /// Those online, and those who left and are not saved yet or are still in a race.
    pub players_in_memory: usize,
    pub races: usize,
    pub addresses: usize,
    pub unsaved: usize,
    pub saving: bool,
}

impl Hub {
    pub fn status(&self) -> Status {
        let (connections, addresses) = self.gate(|gate| (gate.open, gate.tracked_addresses()));
        Status {
            connections,
            addresses,
            ..self.hall(|hall| hall.status())
        }
    }

    pub fn config(&self) -> Arc<Config> {
        self.gate(|gate| gate.config.clone())
    }

    pub fn reconfigure(&self, config: Config) {
        let config = Arc::new(config);
        self.gate(|gate| gate.config = config.clone());
        self.hall(|hall| hall.reconfigure(config));
    }

    /// Waits until every change so far is in the store.
    pub async fn save_all(self: &Arc<Self>) -> Result<(), Refusal> {
        self.hall(|hall| hall.hurry_all());
        self.confirm_saved().await
    }

    async fn confirm_saved(self: &Arc<Self>) -> Result<(), Refusal> {
        if self.clone().saved().await {
            Ok(())
        } else {
            Cause::Unavailable.refuse("Saving fails: see the server's log.")
        }
    }

    pub fn sanctions(&self, now: Now) -> Vec<Sanction> {
        self.gate(|gate| gate.sanctions.in_force(now.unix_ms).cloned().collect())
    }

    /// Changes the list in the store first, so that what is in force always outlasts a restart.
    async fn amend_sanctions<T: Send + 'static>(
        &self,
        amend: impl FnOnce(&mut Vec<Sanction>) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        self.ask(|store, hub| {
            let mut sanctions = hub.sanctions(Now::read());
            let result = amend(&mut sanctions);
            store.replace_sanctions(&sanctions)?;
            hub.gate(|gate| gate.sanctions.0 = sanctions);
            Ok(result)
        })
        .await
    }

    async fn impose(&self, sanction: Sanction) -> Result<(), Refusal> {
        let added = self.amend_sanctions(|all| {
            all.retain(|old| {
                (old.kind, &old.target, old.player)
                    != (sanction.kind, &sanction.target, sanction.player)
            });
            (all.len() < MAX_SANCTIONS).then(|| all.push(sanction))
        });
        added.await?.ok_or_else(|| {
            Cause::TooLong.because(format!("There are {MAX_SANCTIONS} bans and mutes already."))
        })
    }

    /// Returns how many connections it ended.
    pub async fn ban_network(
        &self,
        network: Network,
        until: Option<i64>,
    ) -> Result<usize, Refusal> {
        let target = network.to_string();
        self.impose(Sanction {
            kind: SanctionKind::Ban,
            target,
            player: None,
            network: Some(network),
            until,
        })
        .await?;
        let mut within = self.hall(|hall| {
            hall.addresses()
                .filter(|seat| network.contains(seat.1))
                .collect::<Vec<_>>()
        });
        self.gate(|gate| within.retain(|&(_, address)| !gate.is_exempt(address)));
        self.hall(|hall| {
            within
                .iter()
                .for_each(|&(player, _)| hall.dismiss(player, Farewell::Banned, Now::read()))
        });
        Ok(within.len())
    }

    /// A guest can shed a name by connecting again, so banning one who is online bans their address too.
    pub async fn sanction_player(
        self: &Arc<Self>,
        kind: SanctionKind,
        name: Name,
        until: Option<i64>,
    ) -> Result<Sanction, Refusal> {
        let profile = self.clone().find(name).await?;
        let (player, bans) = (profile.id, kind == SanctionKind::Ban);
        let address = self.hall(|hall| {
            // Saving them uses up their id, which a newcomer could otherwise get after a restart.
            hall.amend_profile(player, |_| ());
            hall.addresses().find(|seat| seat.0 == player)
        });
        let network = address
            .filter(|_| bans && profile.handle().guest)
            .map(|seat| Network::of(seat.1));
        let sanction = Sanction {
            kind,
            target: profile.name.to_string(),
            player: Some(player),
            network,
            until,
        };
        self.impose(sanction.clone()).await?;
        if bans {
            self.hall(|hall| hall.dismiss(player, Farewell::Banned, Now::read()));
        }
        Ok(sanction)
    }

    /// Lifts sanctions by the network or name that they were given under, or the name their player has now.
    pub async fn lift(
        self: &Arc<Self>,
        kind: SanctionKind,
        target: &str,
    ) -> Result<usize, Refusal> {
        let (network, name) = (target.parse::<Network>().ok(), target.parse::<Name>().ok());
        let player = match name {
            Some(name) => self.clone().find(name).await.ok().map(|profile| profile.id),
            None => None,
        };
        let is_meant = move |old: &mut Sanction| {
            let named =
                name.is_some_and(|name| old.target.parse().map(Name::key) == Ok(name.key()));
            old.kind == kind
                && (named
                    || network.is_some_and(|it| old.network == Some(it))
                    || player.is_some_and(|it| old.player == Some(it)))
        };
        self.amend_sanctions(move |all| all.extract_if(.., is_meant).count())
            .await
    }

    /// Renames everyone who bears the name, and says how many they were.
    pub async fn rename_all(self: &Arc<Self>, old: Name, new: Name) -> Result<usize, Refusal> {
        self.save_all().await?;
        let mut renamed = self.hall(|hall| {
            let online = hall.online_as(old).ok();
            hall.check_name(new, hall.owner(old).or(online))?;
            online.map_or(Ok(0), |player| hall.rename(player, new).map(|()| 1))
        })?;
        loop {
            self.confirm_saved().await?;
            let mut absent = self
                .ask(move |store, _| store.snapshot().players().bearers(old, RENAME_AT_ONCE))
                .await?;
            absent.retain(|profile| profile.name != new);
            if absent.is_empty() {
                return Ok(renamed);
            }
            for profile in absent {
                let _pin = self.summon(profile.id).await?;
                self.hall(|hall| hall.rename(profile.id, new))?;
                renamed += 1;
            }
        }
    }

    /// Removes a score from the tables. The player's next best takes its place.
    pub async fn strike(self: &Arc<Self>, game: GameId) -> Result<Handle, Refusal> {
        self.hall(|hall| hall.strike(game));
        self.save_all().await?;
        let struck = self.ask(move |store, hub| {
            let Some(player) = store.strike(game)? else {
                return Ok(None);
            };
            let mut scores = Vec::new();
            store
                .snapshot()
                .games()
                .each_score_of(player, |score| scores.push(score))?;
            hub.leaderboard(|board| board.replace_scores(player, &scores));
            // They may have come back, with a copy read before the strike.
            hub.hall(|hall| hall.strike(game));
            Ok(Some(player))
        });
        let player = struck.await?.ok_or_else(|| {
            Cause::NotFound.because(format!("No ranked game has the id {}.", game.0))
        })?;
        Ok(self.profile(player).await?.handle())
    }

    /// Gives an account a random password, and ends its connection in case that is a thief's.
    pub async fn reset_password(self: &Arc<Self>, name: Name) -> Result<String, Refusal> {
        let player = self.account(name)?;
        self.confirm_saved().await?;
        let password = Code::random().reveal();
        let credential = self.hash(Password::guess(&password)).await?;
        let _pin = self.summon(player).await?;
        self.hall(|hall| {
            hall.amend_profile(player, |profile| {
                profile.ways_in = vec![credential];
                profile.membership = crate::store::Membership::Registered {
                    at: profile.seen_at,
                }
            });
            hall.dismiss(player, Farewell::Kicked, Now::read());
        });
        self.clone().saved().await;
        Ok(password)
    }
}
