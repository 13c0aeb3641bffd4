//! The bans and mutes in force.

use std::net::IpAddr;

use crate::clock::Now;
use crate::model::{Cause, PlayerId, Refusal, SanctionLength};
use crate::store::{Sanction, SanctionKind};

/// The list of bans and mutes. It is immutable, and is replaced as a whole.
#[derive(Debug, Default)]
pub struct Sanctions(Vec<Sanction>);

impl Sanctions {
    pub fn new(all: Vec<Sanction>) -> Self {
        Self(all)
    }

    /// All of them, including those that have ended.
    pub fn to_vec(&self) -> Vec<Sanction> {
        self.0.clone()
    }

    pub fn in_force(&self, now: Now) -> impl Iterator<Item = &Sanction> {
        self.0
            .iter()
            .filter(move |sanction| sanction.is_in_force(now.unix_ms))
    }

    /// For how long an address is banned, if it is.
    pub fn ban_on_address(&self, address: IpAddr, now: Now) -> Option<SanctionLength> {
        self.longest(SanctionKind::Ban, now, |ban| {
            ban.network.is_some_and(|network| network.contains(address))
        })
    }

    /// Refuses a player who is under a sanction of this kind.
    pub fn check(&self, kind: SanctionKind, player: PlayerId, now: Now) -> Result<(), Refusal> {
        let Some(term) = self.longest(kind, now, |it| it.player == Some(player)) else {
            return Ok(());
        };
        Cause::NotAllowed.refuse(match kind {
            SanctionKind::Ban => format!("That player is banned {term}."),
            SanctionKind::Mute => format!("The operator has muted you {term}."),
        })
    }

    /// The remaining time of the longest sanction of this kind for which `applies` is true, if
    /// there is one.
    pub fn longest(
        &self,
        kind: SanctionKind,
        now: Now,
        applies: impl Fn(&Sanction) -> bool,
    ) -> Option<SanctionLength> {
        let longest = self
            .in_force(now)
            .filter(|sanction| sanction.kind == kind && applies(sanction))
            .max_by_key(|sanction| sanction.until.unwrap_or(i64::MAX))?;
        Some(SanctionLength::new(now.unix_ms, longest.until))
    }
}
