//! Connections that may only look at their player, because another has that player's games.

use rustc_hash::FxHashMap;

use super::roster::{Ticket, Visitor};
use crate::model::{Farewell, PlayerId};

/// Scripts that have come with a player's key while that player was online. They are not online
/// themselves and get no mail. The limits on connections bound their number.
#[derive(Debug, Default)]
pub struct Onlookers {
    by_player: FxHashMap<PlayerId, Vec<Visitor>>,
}

impl Onlookers {
    pub fn add(&mut self, player: PlayerId, visitor: Visitor) -> Ticket {
        let ticket = Ticket::new(player, &visitor);
        self.by_player.entry(player).or_default().push(visitor);
        ticket
    }

    /// Whether anyone looks at this player, who must then stay in memory.
    pub fn has_any(&self, player: PlayerId) -> bool {
        self.by_player.contains_key(&player)
    }

    pub fn get(&self, ticket: &Ticket) -> Option<&Visitor> {
        let visitors = self.by_player.get(&ticket.player())?;
        visitors.iter().find(|visitor| ticket.is_of(visitor))
    }

    pub fn get_mut(&mut self, ticket: &Ticket) -> Option<&mut Visitor> {
        let visitors = self.by_player.get_mut(&ticket.player())?;
        visitors.iter_mut().find(|visitor| ticket.is_of(visitor))
    }

    pub fn remove(&mut self, ticket: &Ticket) -> Option<Visitor> {
        let visitors = self.by_player.get_mut(&ticket.player())?;
        let index = visitors.iter().position(|visitor| ticket.is_of(visitor))?;
        let visitor = visitors.swap_remove(index);
        if visitors.is_empty() {
            self.by_player.remove(&ticket.player());
        }
        Some(visitor)
    }

    /// Tells those whom `is_meant` picks to end. Each then removes itself.
    pub fn send_away(&self, farewell: Farewell, is_meant: impl Fn(PlayerId, &Visitor) -> bool) {
        for (&player, visitors) in &self.by_player {
            for visitor in visitors.iter().filter(|it| is_meant(player, it)) {
                visitor.bell.send_away(farewell);
            }
        }
    }
}
