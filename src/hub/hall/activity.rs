//! Ending what a player is doing, so that they are at their own game again.

use std::net::IpAddr;

use super::coordinator::Hall;
use super::race::Race;
use super::racing;
use crate::clock::Now;
use crate::config::Network;
use crate::model::PlayerId;

/// Whether a player is doing anything but playing their own game.
pub fn has_any(hall: &Hall, id: PlayerId) -> bool {
    hall.roster.activity(id).is_some() || hall.is_racing_or_watching(id)
}

/// Ends whatever else a player is doing. In a race that is not over, they forfeit.
pub fn return_to_own_game(hall: &mut Hall, id: PlayerId, now: Now) {
    hall.stop_watching(id);
    racing::leave(hall, id, now);
    hall.set_activity(id, None, None, now);
}

/// Stops waiting for a player whose connection has dropped. Their profile still names the
/// activity, so they are told of this when they return.
pub(super) fn drop_held_place(hall: &mut Hall, id: PlayerId, now: Now) {
    if hall.held.remove(id) {
        hall.stop_watching(id);
        racing::leave(hall, id, now);
        hall.roster.set_activity(id, None);
        hall.unpin(id);
    }
}

/// Call when a player has entered a race. An address may have no more racers, online or away, than
/// it may have connections, so those who have been away longest give up their places.
pub(super) fn limit_racers_at(hall: &mut Hall, address: IpAddr, now: Now) {
    let network = Network::of(address);
    let limit = hall.config.limits.connections_per_address as usize;
    let mut away: Vec<PlayerId> = hall
        .held
        .on(network)
        .filter(|&id| hall.races.of(id).is_some())
        .collect();
    if away.is_empty() || limit == 0 {
        return;
    }
    let is_there = |&id: &PlayerId| {
        hall.roster
            .visitor(id)
            .is_ok_and(|it| Network::of(it.entrance.address) == network)
    };
    let online = hall
        .races
        .all()
        .flat_map(Race::present)
        .filter(is_there)
        .count();
    away.truncate((online + away.len()).saturating_sub(limit));
    for id in away {
        drop_held_place(hall, id, now);
    }
}
