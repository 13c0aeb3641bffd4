//! Reading the store.

use rusqlite::{Connection, Result};

use super::chores::Chores;
use super::columns::is_data_error;
use super::contests::Contests;
use super::credentials::CredentialsTable;
use super::finished::Finished;
use super::games::Games;
use super::players::Players;
use super::races::Races;
use super::records::{DamagedGame, NextIds, Sanction, StoredPlayer};
use super::reviews::{self, StoredReview};
use super::totals::Totals;
use super::{reports, sanctions};
use crate::model::GameId;
use crate::model::{AbuseReport, PlayerId};
use crate::secret::{DailyKey, HostKey};

/// A consistent view of the store. Code outside this module cannot write through it.
#[derive(Clone, Copy)]
pub struct Snapshot<'a>(pub(super) &'a Connection);

impl<'a> Snapshot<'a> {
    pub fn players(self) -> Players<'a> {
        Players(self.0)
    }

    pub fn credentials(self) -> CredentialsTable<'a> {
        CredentialsTable(self.0)
    }

    pub fn games(self) -> Games<'a> {
        Games(self.0)
    }

    pub fn finished(self) -> Finished<'a> {
        Finished(self.0)
    }

    pub fn totals(self) -> Totals<'a> {
        Totals(self.0)
    }

    pub fn races(self) -> Races<'a> {
        Races(self.0)
    }

    pub fn contests(self) -> Contests<'a> {
        Contests(self.0)
    }

    pub fn chores(self) -> Chores<'a> {
        Chores(self.0)
    }

    pub fn sanctions(self) -> Result<Vec<Sanction>> {
        sanctions::all(self.0)
    }

    /// Newest first.
    pub fn reports(self) -> Result<Vec<AbuseReport>> {
        reports::all(self.0)
    }

    pub fn review(self, game: GameId) -> Result<Option<StoredReview>> {
        reviews::get(self.0, game)
    }

    /// A player with their ratings and their current games.
    pub fn whole_player(self, id: PlayerId) -> Result<Option<StoredPlayer>> {
        let Some(profile) = self.players().profile(id)? else {
            return Ok(None);
        };
        let mut player = StoredPlayer {
            profile,
            ratings: self.races().ratings_of(id)?,
            games: Vec::new(),
            damaged: Vec::new(),
        };
        for game in self.games().current_games_of(id)? {
            match self.games().get(game) {
                Ok(game) => player.games.extend(game),
                Err(error) if is_data_error(&error) => player.damaged.push(DamagedGame {
                    id: game,
                    cause: error.to_string(),
                }),
                Err(error) => return Err(error),
            }
        }
        Ok(Some(player))
    }

    pub fn daily_key(self) -> Result<DailyKey> {
        let query = "SELECT daily_key FROM server";
        self.0
            .query_row(query, [], |row| row.get("daily_key").map(DailyKey))
    }

    pub fn host_key(self) -> Result<HostKey> {
        let query = "SELECT host_key FROM server";
        self.0
            .query_row(query, [], |row| row.get("host_key").map(HostKey))
    }

    pub fn next_ids(self) -> Result<NextIds> {
        let query = "SELECT next_player, next_game, next_race FROM server";
        self.0.query_row(query, [], |row| {
            Ok(NextIds {
                player: row.get("next_player")?,
                game: row.get("next_game")?,
                race: row.get("next_race")?,
            })
        })
    }
}
