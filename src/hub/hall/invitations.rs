//! The open invitations to a private race.

use std::time::Instant;

use crate::model::{Handle, INVITATION_LASTS, PlayerId};

#[derive(Clone, Copy, Debug)]
struct Invitation {
    player: PlayerId,
    handle: Handle,
    until: Instant,
}

/// Oldest first.
#[derive(Debug, Default)]
pub struct Invitations(Vec<Invitation>);

impl Invitations {
    /// Whether the player may still accept one.
    pub fn has(&self, player: PlayerId, now: Instant) -> bool {
        self.0
            .iter()
            .any(|it| it.player == player && it.until > now)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn handles(&self) -> Vec<Handle> {
        self.0.iter().map(|it| it.handle).collect()
    }

    pub fn add(&mut self, player: PlayerId, handle: Handle, now: Instant) {
        self.0.push(Invitation {
            player,
            handle,
            until: now + INVITATION_LASTS,
        });
    }

    pub fn remove(&mut self, player: PlayerId) {
        self.0.retain(|it| it.player != player);
    }

    pub fn remove_expired(&mut self, now: Instant) {
        self.0.retain(|it| it.until > now);
    }

    pub fn rename(&mut self, player: PlayerId, handle: Handle) {
        for invitation in self.0.iter_mut().filter(|it| it.player == player) {
            invitation.handle = handle;
        }
    }
}
