//! The bans and mutes in force.

use std::net::IpAddr;

use crate::clock::{self, Now};
use crate::model::{Cause, PlayerId, Refusal};
use crate::store::{Sanction, SanctionKind};

/// The operator's list. It is never changed, only replaced as a whole.
#[derive(Debug, Default)]
pub struct Sanctions(Vec<Sanction>);

impl Sanctions {
    pub fn new(all: Vec<Sanction>) -> Self {
        Self(all)
    }

    pub fn in_force(&self, now: Now) -> impl Iterator<Item = &Sanction> {
        self.0
            .iter()
            .filter(move |sanction| sanction.until.is_none_or(|until| now.unix_ms < until))
    }

    pub fn bans_address(&self, address: IpAddr, now: Now) -> bool {
        self.in_force(now)
            .any(|ban| ban.network.is_some_and(|network| network.contains(address)))
    }

    /// Refuses a player who is under a sanction of this kind.
    pub fn check(&self, kind: SanctionKind, player: PlayerId, now: Now) -> Result<(), Refusal> {
        let found = self
            .in_force(now)
            .find(|sanction| sanction.kind == kind && sanction.player == Some(player));
        let Some(sanction) = found else {
            return Ok(());
        };
        let until = sanction
            .until
            .map(|until| format!(" until {}", clock::utc(until)));
        let until = until.unwrap_or_default();
        Cause::NotAllowed.refuse(match kind {
            SanctionKind::Ban => format!("That player is banned{until}."),
            SanctionKind::Mute => format!("The operator has muted you{until}."),
        })
    }
}
