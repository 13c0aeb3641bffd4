//! The players whose connection has dropped, and whose activity is kept for their return.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::config::{Limits, Network};
use crate::model::PlayerId;

/// How long an activity is kept, unless `race.grace_seconds` is longer. A race that is under way
/// gives up on a player sooner, by its own rule.
pub const HELD_FOR: Duration = Duration::from_secs(300);

#[derive(Debug)]
struct Place {
    player: PlayerId,
    /// The network that it counts against, unless that is exempt.
    network: Option<Network>,
    until: Instant,
}

/// The held places, oldest first. They have the same limits as connections, in all and for each
/// address.
#[derive(Debug, Default)]
pub struct HeldPlaces(VecDeque<Place>);

impl HeldPlaces {
    /// Holds a player's place. If that exceeds a limit, this returns the player who must give up
    /// theirs: the one who has been away longest.
    pub fn add(
        &mut self,
        player: PlayerId,
        network: Option<Network>,
        until: Instant,
        limits: &Limits,
    ) -> Option<PlayerId> {
        self.0.push_back(Place {
            player,
            network,
            until,
        });
        let exceeds = |count: usize, limit: u32| limit > 0 && count > limit as usize;
        if let Some(network) = network
            && exceeds(self.on(network).count(), limits.connections_per_address)
        {
            return self.on(network).next();
        }
        let oldest = self.0.front()?;
        exceeds(self.0.len(), limits.connections).then_some(oldest.player)
    }

    /// Returns whether the player had a place.
    pub fn remove(&mut self, player: PlayerId) -> bool {
        let index = self.0.iter().position(|place| place.player == player);
        index.and_then(|index| self.0.remove(index)).is_some()
    }

    pub fn contains(&self, player: PlayerId) -> bool {
        self.0.iter().any(|place| place.player == player)
    }

    /// Those who count against a network, from the one who has been away longest.
    pub fn on(&self, network: Network) -> impl Iterator<Item = PlayerId> {
        let places = self.0.iter().filter(move |it| it.network == Some(network));
        places.map(|it| it.player)
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.0.front().map(|place| place.until)
    }

    /// A player whose time is up.
    pub fn overdue(&self, now: Instant) -> Option<PlayerId> {
        let oldest = self.0.front()?;
        (oldest.until <= now).then_some(oldest.player)
    }
}
