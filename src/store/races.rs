//! The results of rated races, and the ratings that follow from them.

use rusqlite::{Connection, Row, params};

use super::{RaceRecord, Result, Store};
use crate::model::{League, PlayerId, Rating};

/// A racer who has erased themselves since is passed over.
pub(super) fn save(sql: &Connection, races: &[RaceRecord]) -> Result<()> {
    for (race, result) in races
        .iter()
        .flat_map(|race| race.results.iter().map(move |result| (race, result)))
    {
        let Rating {
            mean,
            uncertainty,
            races,
        } = result.rating;
        sql.prepare_cached(
            "INSERT OR REPLACE INTO race_results SELECT id, ?2, ?3, ?4, ?5, ?6, ?7 FROM players WHERE id = ?1",
        )?
        .execute(params![
            result.player,
            race.id,
            result.place,
            race.racers,
            result.score,
            result.stayed,
            race.ended_at
        ])?;
        sql.prepare_cached("INSERT OR REPLACE INTO ratings SELECT id, ?2, ?3, ?4, ?5, ?6 FROM players WHERE id = ?1")?
            .execute(params![result.player, race.league, mean, uncertainty, races, race.ended_at])?;
    }
    Ok(())
}

fn read_rating(row: &Row) -> Result<(League, Rating)> {
    Ok((
        row.get(1)?,
        Rating {
            mean: row.get(2)?,
            uncertainty: row.get(3)?,
            races: row.get(4)?,
        },
    ))
}

impl Store {
    pub fn ratings_of(&self, player: PlayerId) -> Result<Vec<(League, Rating)>> {
        self.sql
            .prepare_cached("SELECT * FROM ratings WHERE player = ?1")?
            .query_map([player], read_rating)?
            .collect()
    }

    /// With the time of each player's last rated race.
    pub fn each_rating(&self, mut visit: impl FnMut(PlayerId, League, Rating, i64)) -> Result<()> {
        let mut select = self.sql.prepare("SELECT * FROM ratings")?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let (league, rating) = read_rating(row)?;
            visit(row.get(0)?, league, rating, row.get(5)?);
        }
        Ok(())
    }
}
