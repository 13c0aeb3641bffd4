//! Who watches whom.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::PlayerId;

/// An index of watchers and watched players, in both directions. A player who
/// neither watches nor is watched has no entry.
#[derive(Debug, Default)]
pub struct Audiences {
    /// Keyed by the watcher.
    watches: FxHashMap<PlayerId, Watch>,
    /// Keyed by the watched player.
    audiences: FxHashMap<PlayerId, Audience>,
}

#[derive(Debug)]
struct Watch {
    player: PlayerId,
    /// The version last sent to the watcher, once one has been.
    seen: Option<u32>,
}

#[derive(Debug, Default)]
struct Audience {
    watchers: FxHashSet<PlayerId>,
    /// Counts the changes to the watched game.
    version: u32,
}

impl Audiences {
    /// The player whom `watcher` follows.
    pub fn watched_by(&self, watcher: PlayerId) -> Option<PlayerId> {
        self.watches.get(&watcher).map(|watch| watch.player)
    }

    pub fn watchers_of(&self, player: PlayerId) -> Vec<PlayerId> {
        let audience = self.audiences.get(&player);
        audience.map_or_else(Vec::new, |audience| {
            audience.watchers.iter().copied().collect()
        })
    }

    pub fn count_watchers(&self, player: PlayerId) -> usize {
        self.audiences
            .get(&player)
            .map_or(0, |audience| audience.watchers.len())
    }

    /// Starts watching. `watcher` must not be watching anyone already.
    pub fn start(&mut self, watcher: PlayerId, player: PlayerId) {
        self.watches.insert(watcher, Watch { player, seen: None });
        self.audiences
            .entry(player)
            .or_default()
            .watchers
            .insert(watcher);
    }

    /// Stops watching, and returns the player who was watched.
    pub fn stop(&mut self, watcher: PlayerId) -> Option<PlayerId> {
        let player = self.watches.remove(&watcher)?.player;
        let audience = self.audiences.get_mut(&player)?;
        audience.watchers.remove(&watcher);
        if audience.watchers.is_empty() {
            self.audiences.remove(&player);
        }
        Some(player)
    }

    /// Notes that a player's game looks different, and says whether anyone is watching it.
    pub fn note_change(&mut self, player: PlayerId) -> bool {
        let Some(audience) = self.audiences.get_mut(&player) else {
            return false;
        };
        audience.version = audience.version.wrapping_add(1);
        true
    }

    /// The watched player, if their game has changed since the last call. Any number of changes
    /// count as one, so a slow watcher skips positions.
    pub fn take_change(&mut self, watcher: PlayerId) -> Option<PlayerId> {
        let watch = self.watches.get_mut(&watcher)?;
        let version = self.audiences.get(&watch.player)?.version;
        let seen = watch.seen.replace(version);
        (seen != Some(version)).then_some(watch.player)
    }
}
