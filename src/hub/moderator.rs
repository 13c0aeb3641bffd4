//! Giving and lifting bans and mutes.

use std::sync::Arc;

use super::archive::{Archive, Lookup};
use super::hall::arrivals;
use super::sanctions::Sanctions;
use super::server::Hub;
use super::writer::nothing_changed;
use crate::clock::Now;
use crate::config::Network;
use crate::model::{Cause, DisconnectReason, PlayerId, Refusal, SanctionLength};
use crate::name::Name;
use crate::store::{Profile, Sanction, SanctionKind};

const MAX_SANCTIONS: usize = 10_000;

/// The operator's bans and mutes. A change that it reports as made is in the store.
pub struct Moderator {
    hub: Arc<Hub>,
    archive: Archive,
}

impl Moderator {
    pub fn new(hub: Arc<Hub>) -> Self {
        let archive = Archive::for_operator(hub.clone());
        Self { hub, archive }
    }

    /// The bans and mutes in force.
    pub fn sanctions(&self, now: Now) -> Vec<Sanction> {
        self.hub.gate.sanctions().in_force(now).cloned().collect()
    }

    /// Bans a network, and returns how many connections that ended.
    pub async fn ban_network(
        &self,
        network: Network,
        until: Option<i64>,
        now: Now,
    ) -> Result<usize, Refusal> {
        let ban = Sanction {
            kind: SanctionKind::Ban,
            target: network.to_string(),
            player: None,
            network: Some(network),
            given_at: now.unix_ms,
            until,
        };
        self.impose(ban).await?;
        let reason = DisconnectReason::Banned(SanctionLength::new(now.unix_ms, until));
        let config = self.hub.config();
        let is_banned = |address| network.contains(address) && !config.limits.exempts(address);
        Ok(self.hub.hall.with(|hall| {
            let roster = &hall.roster;
            let visitors = roster
                .visitors()
                .filter(|(_, visitor)| is_banned(visitor.entrance.address));
            let banned: Vec<PlayerId> = visitors.map(|(id, _)| id).collect();
            for &player in &banned {
                arrivals::disconnect(hall, player, reason, Now::read());
            }
            banned.len()
        }))
    }

    /// A guest can shed a name by connecting again, so banning one who is online bans their address
    /// too. Anyone can become a new guest, so a mute always records the address if it is known.
    pub async fn sanction_player(
        &self,
        kind: SanctionKind,
        who: Lookup,
        until: Option<i64>,
        now: Now,
    ) -> Result<Sanction, Refusal> {
        let profile = self.find_speaker(who).await?;
        let player = profile.id;
        let network = self.hub.hall.with(|hall| {
            hall.update_player(player, now, |player| player.ensure_stored());
            match kind {
                SanctionKind::Mute => hall.messenger().network_to_mute(player),
                SanctionKind::Ban if profile.handle().guest => {
                    let visitor = hall.roster.visitor(player).ok()?;
                    Some(Network::of(visitor.entrance.address))
                }
                SanctionKind::Ban => None,
            }
        });
        let mut sanction = Sanction {
            kind,
            target: profile.name.to_string(),
            player: Some(player),
            network,
            given_at: now.unix_ms,
            until,
        };
        // Changing the length of a mute must not free the guests and new
        // accounts that it already covers.
        let sanctions = self.hub.gate.sanctions();
        let is_earlier_mute =
            |old: &&Sanction| old.kind == SanctionKind::Mute && old.player == Some(player);
        if kind == SanctionKind::Mute
            && let Some(earlier) = sanctions.in_force(now).find(is_earlier_mute)
        {
            sanction.network = network.or(earlier.network);
            sanction.given_at = earlier.given_at;
        }
        self.impose(sanction.clone()).await?;
        self.hub
            .hall
            .with(|hall| hall.mail.withdraw_broadcasts_of(player));
        if kind == SanctionKind::Ban {
            let reason = DisconnectReason::Banned(SanctionLength::new(now.unix_ms, until));
            self.hub
                .hall
                .with(|hall| arrivals::disconnect(hall, player, reason, Now::read()));
        }
        Ok(sanction)
    }

    /// Lifts sanctions by the network or name that they were given under, or by the name that their
    /// player has now. Returns how many.
    pub async fn lift(&self, kind: SanctionKind, target: &str) -> Result<usize, Refusal> {
        let network = target.parse::<Network>().ok();
        let name = target.parse::<Name>().ok();
        let player = match target.parse::<Lookup>() {
            Ok(who) => self
                .archive
                .clone()
                .find(who)
                .await
                .ok()
                .map(|profile| profile.id),
            Err(_) => None,
        };
        let is_meant = move |old: &mut Sanction| {
            let by_name =
                name.is_some_and(|name| old.target.parse().map(Name::key) == Ok(name.key()));
            let by_network = network.is_some() && old.network == network;
            let by_player = player.is_some() && old.player == player;
            old.kind == kind && (by_name || by_network || by_player)
        };
        let now_ms = Now::read().unix_ms;
        self.amend_sanctions(move |all| {
            let lifted = all.extract_if(.., is_meant);
            lifted.filter(|it| it.is_in_force(now_ms)).count()
        })
        .await
    }

    /// Finds a player, also by a name that they have shouted under and since given up.
    async fn find_speaker(&self, who: Lookup) -> Result<Profile, Refusal> {
        let found = self.archive.clone().find(who).await;
        if let (Err(_), Lookup::Name(name)) = (&found, who)
            && let Some(id) = self.hub.hall.look(|hall| hall.mail.shouter_named(name))
        {
            return self.archive.profile(id).await;
        }
        found
    }

    /// Adds a sanction, replacing an earlier one of the same kind on the same
    /// target.
    async fn impose(&self, new: Sanction) -> Result<(), Refusal> {
        let added = self.amend_sanctions(|all| {
            all.retain(|old| {
                old.kind != new.kind || old.target != new.target || old.player != new.player
            });
            // Those that have ended stay until their room is needed, since the clock may be wrong.
            if all.len() >= MAX_SANCTIONS {
                all.retain(|old| old.is_in_force(new.given_at));
            }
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
            let mut all = hub.gate.sanctions().to_vec();
            let result = amend(&mut all);
            store.replace_sanctions(&all)?;
            hub.gate.set_sanctions(Arc::new(Sanctions::new(all)));
            Ok(result)
        });
        amended.await.map_err(nothing_changed)
    }
}
