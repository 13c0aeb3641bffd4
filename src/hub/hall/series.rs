//! The rounds of a hosted race: who is in it, who hosts, and their points.

use crate::model::{Handle, MAX_HOSTED, PlayerId};

/// Points are kept for this many players, so that one who reconnects still has
/// theirs.
const MOST_SCORED: usize = 4 * MAX_HOSTED;

/// What a hosted race keeps from round to round.
#[derive(Debug, Default)]
pub struct Series {
    /// Everyone in it, in the order in which they came. The first is the host.
    members: Vec<(PlayerId, Handle)>,
    /// Ordered by when each player last scored, oldest first.
    points: Vec<(PlayerId, u32)>,
    /// The members who sit the rounds out.
    sitting: Vec<PlayerId>,
    /// Those whom the host has removed, oldest first.
    kicked: Vec<PlayerId>,
    rounds: u32,
}

impl Series {
    pub fn members(&self) -> &[(PlayerId, Handle)] {
        &self.members
    }

    pub fn host(&self) -> Option<(PlayerId, Handle)> {
        self.members.first().copied()
    }

    pub fn is_full(&self) -> bool {
        self.members.len() >= MAX_HOSTED
    }

    /// How many rounds have been started.
    pub fn rounds(&self) -> u32 {
        self.rounds
    }

    pub fn points_of(&self, player: PlayerId) -> u32 {
        let found = self.points.iter().find(|&&(id, _)| id == player);
        found.map_or(0, |&(_, points)| points)
    }

    pub fn add(&mut self, player: PlayerId, handle: Handle) {
        self.members.push((player, handle));
    }

    pub fn remove(&mut self, player: PlayerId) {
        self.members.retain(|&(id, _)| id != player);
        self.set_sitting(player, false);
    }

    pub fn is_sitting(&self, player: PlayerId) -> bool {
        self.sitting.contains(&player)
    }

    pub fn set_sitting(&mut self, player: PlayerId, is_sitting: bool) {
        self.sitting.retain(|&id| id != player);
        self.sitting.extend(is_sitting.then_some(player));
    }

    pub fn has_kicked(&self, player: PlayerId) -> bool {
        self.kicked.contains(&player)
    }

    /// Keeps a player from joining again, and takes their points.
    pub fn kick(&mut self, player: PlayerId) {
        self.points.retain(|&(id, _)| id != player);
        self.kicked.push(player);
        if self.kicked.len() > MOST_SCORED {
            self.kicked.remove(0);
        }
    }

    pub fn rename(&mut self, player: PlayerId, handle: Handle) {
        for member in self.members.iter_mut().filter(|it| it.0 == player) {
            member.1 = handle;
        }
    }

    pub fn begin_round(&mut self) {
        self.rounds = self.rounds.saturating_add(1);
    }

    pub fn award(&mut self, player: PlayerId, points: u32) {
        let total = self.points_of(player).saturating_add(points);
        self.points.retain(|&(id, _)| id != player);
        self.points.push((player, total));
        if self.points.len() > MOST_SCORED {
            self.points.remove(0);
        }
    }
}
