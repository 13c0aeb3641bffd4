//! The changes that the hall hands to the store.

use super::records::{GameSave, NextIds, Profile, RaceRecord};
use crate::model::{GameId, PlayerId, RaceId};

/// Updates that are written in one transaction, in this order.
#[derive(Debug, Default)]
pub struct Batch {
    pub updates: Vec<Update>,
    pub next_ids: NextIds,
}

impl FromIterator<Update> for Batch {
    fn from_iter<T: IntoIterator<Item = Update>>(updates: T) -> Self {
        Self {
            updates: updates.into_iter().collect(),
            next_ids: NextIds::default(),
        }
    }
}

/// One change to the store. It is written whole or not at all.
#[derive(Clone, Debug)]
pub enum Update {
    Profile(Profile),
    Game(GameSave),
    /// Deletes a game that will never be needed again: a practice game, or one that was never
    /// started.
    Discard {
        player: PlayerId,
        game: GameId,
    },
    /// Removes a damaged game from its player's current games. Its rows stay, for the operator to
    /// inspect.
    SetAside {
        player: PlayerId,
        game: GameId,
    },
    Race(RaceRecord),
    /// Erases a player. The name, credentials, statistics and ratings go at once, and a chore
    /// deletes the games.
    Erase(PlayerId),
}

/// What an update is about. Players sort first, because game and race rows refer to player rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Player(PlayerId),
    Game(GameId),
    Race(RaceId),
}

impl Update {
    pub fn subject(&self) -> Subject {
        match self {
            Self::Profile(profile) => Subject::Player(profile.id),
            Self::Erase(player) => Subject::Player(*player),
            Self::Game(save) => Subject::Game(save.game.info.id),
            Self::Discard { game, .. } | Self::SetAside { game, .. } => Subject::Game(*game),
            Self::Race(race) => Subject::Race(race.id),
        }
    }

    /// The players who lose data if this update is never written.
    pub fn players(&self) -> Vec<PlayerId> {
        match self {
            Self::Profile(profile) => vec![profile.id],
            Self::Game(save) => vec![save.game.player],
            Self::Discard { player, .. } | Self::SetAside { player, .. } | Self::Erase(player) => {
                vec![*player]
            }
            Self::Race(race) => race.results.iter().map(|result| result.player).collect(),
        }
    }
}

/// Names the update for the log, with the ids of its rows.
impl std::fmt::Display for Update {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Profile(profile) => write!(f, "player {} ({})", profile.id.0, profile.name),
            Self::Game(GameSave { game, .. }) => {
                write!(f, "game {} of player {}", game.info.id.0, game.player.0)
            }
            Self::Discard { player, game } | Self::SetAside { player, game } => {
                write!(f, "the removal of game {} of player {}", game.0, player.0)
            }
            Self::Race(race) => write!(f, "the result of race {}", race.id.0),
            Self::Erase(player) => write!(f, "the erasure of player {}", player.0),
        }
    }
}
