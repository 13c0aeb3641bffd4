//! Counts what players add to the store against their address's daily allowance.

use super::roster::Roster;
use crate::clock::Now;
use crate::hub::gate::Gate;
use crate::model::PlayerId;

/// Counts bytes against the address of a player who is online. If it is over its allowance, the
/// player's connection is told how long to wait.
pub fn count(roster: &mut Roster, gate: &Gate, id: PlayerId, bytes: u32, now: Now) {
    let Ok(visitor) = roster.visitor(id) else {
        return;
    };
    let wait = gate.count_stored_bytes(visitor.entrance.address, bytes, now.instant);
    if !wait.is_zero() {
        roster.change_visitor(id, |it| it.slowed_until = Some(now.instant + wait));
        roster.notify(id);
    }
}
