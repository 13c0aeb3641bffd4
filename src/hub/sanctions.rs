//! The bans and mutes in force.

use std::net::IpAddr;

use super::Hub;
use crate::clock::{self, Now};
use crate::model::{Cause, PlayerId, Refusal};
use crate::store::{Sanction, SanctionKind};

#[derive(Debug, Default)]
pub struct Sanctions(pub Vec<Sanction>);

impl Sanctions {
    pub fn in_force(&self, now_ms: i64) -> impl Iterator<Item = &Sanction> {
        self.0
            .iter()
            .filter(move |sanction| sanction.until.is_none_or(|until| now_ms < until))
    }

    pub fn bans_address(&self, address: IpAddr, now_ms: i64) -> bool {
        self.in_force(now_ms)
            .any(|ban| ban.network.is_some_and(|network| network.contains(address)))
    }
}

impl Hub {
    /// Refuses a player who is under a sanction of this kind.
    pub fn check_sanction(
        &self,
        kind: SanctionKind,
        player: PlayerId,
        now: Now,
    ) -> Result<(), Refusal> {
        let applies =
            |sanction: &&Sanction| sanction.kind == kind && sanction.player == Some(player);
        let found = self.gate(|gate| {
            gate.sanctions
                .in_force(now.unix_ms)
                .find(applies)
                .map(|found| found.until)
        });
        let Some(until) = found else { return Ok(()) };
        let until = until
            .map(|until| format!(" until {}", clock::utc(until)))
            .unwrap_or_default();
        Cause::NotAllowed.refuse(match kind {
            SanctionKind::Ban => format!("That player is banned{until}."),
            SanctionKind::Mute => format!("The operator has muted you{until}."),
        })
    }

    pub fn check_not_muted(&self, player: PlayerId, now: Now) -> Result<(), Refusal> {
        self.check_sanction(SanctionKind::Mute, player, now)
    }
}
