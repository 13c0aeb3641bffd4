//! The tables `race_results` and `ratings`.

use rusqlite::{Connection, Result, named_params};

use super::chores::ERASED;
use super::columns::selected_row;
use super::records::RaceRecord;
use crate::model::{League, PlayerId, Rating};

selected_row! {
    struct RatingRow {
        player: PlayerId,
        bot: League,
        mean: f64,
        uncertainty: f64,
        races: u32,
        rated_at: i64,
    }
}

/// The queries on rated races and on ratings.
pub struct Races<'a>(pub(super) &'a Connection);

impl Races<'_> {
    pub fn ratings_of(&self, player: PlayerId) -> Result<Vec<(League, Rating)>> {
        let query = format!(
            "SELECT {} FROM ratings WHERE player = ?1",
            RatingRow::COLUMNS
        );
        let mut select = self.0.prepare_cached(&query)?;
        let rows = select.query_map([player], RatingRow::read)?;
        rows.map(|row| row.map(|row| (row.bot, rating_of(&row))))
            .collect()
    }

    /// Visits every rating, with the time of its player's last rated race.
    pub fn each_rating(&self, mut visit: impl FnMut(PlayerId, League, Rating, i64)) -> Result<()> {
        let query = format!("SELECT {} FROM ratings", RatingRow::COLUMNS);
        for row in self.0.prepare(&query)?.query_map([], RatingRow::read)? {
            let row = row?;
            visit(row.player, row.bot, rating_of(&row), row.rated_at);
        }
        Ok(())
    }

    pub(super) fn delete_ratings_of(&self, player: PlayerId) -> Result<()> {
        let query = "DELETE FROM ratings WHERE player = ?1";
        self.0.prepare_cached(query)?.execute([player])?;
        Ok(())
    }

    /// Deletes one of a player's race results. Returns false if they have none.
    pub(super) fn delete_one_result_of(&self, player: PlayerId) -> Result<bool> {
        let mut delete = self.0.prepare_cached(
            "DELETE FROM race_results
             WHERE player = ?1 AND race = (SELECT min(race) FROM race_results WHERE player = ?1)",
        )?;
        Ok(delete.execute([player])? > 0)
    }

    /// Saves a race's results and ratings, skipping any racer who has been erased since. A race
    /// that is written late, after a failure, does not overwrite the rating from a later race.
    pub(super) fn save(&self, race: &RaceRecord) -> Result<()> {
        let mut save_result = self.0.prepare_cached(&format!(
            "INSERT OR REPLACE INTO race_results (player, race, place, racers, score, stayed, ended_at)
             SELECT id, :race, :place, :racers, :score, :stayed, :ended_at
             FROM players WHERE id = :player AND id NOT IN {ERASED}"
        ))?;
        let mut save_rating = self.0.prepare_cached(&format!(
            "INSERT INTO ratings (player, bot, mean, uncertainty, races, rated_at)
             SELECT id, :bot, :mean, :uncertainty, :races, :rated_at
             FROM players WHERE id = :player AND id NOT IN {ERASED}
             ON CONFLICT DO UPDATE SET mean = :mean, uncertainty = :uncertainty, races = :races,
                 rated_at = :rated_at WHERE races <= :races"
        ))?;
        for result in &race.results {
            save_result.execute(named_params! {
                ":player": result.player,
                ":race": race.id,
                ":place": result.place,
                ":racers": race.racers,
                ":score": result.score,
                ":stayed": result.stayed,
                ":ended_at": race.ended_at,
            })?;
            save_rating.execute(named_params! {
                ":player": result.player,
                ":bot": race.league,
                ":mean": result.rating.mean,
                ":uncertainty": result.rating.uncertainty,
                ":races": result.rating.races,
                ":rated_at": race.ended_at,
            })?;
        }
        Ok(())
    }
}

fn rating_of(row: &RatingRow) -> Rating {
    Rating {
        mean: row.mean,
        uncertainty: row.uncertainty,
        races: row.races,
    }
}
