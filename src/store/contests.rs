//! The tables `contests` and `entries`.

use rusqlite::{Connection, Params, Result, named_params};

use super::columns::{GameName, selected_row};
use crate::model::{
    Contest, ContestId, ContestName, ContestStanding, ContestStatus, GameId, Handle, League,
    Placing, PlayerId,
};
use crate::name::Name;

const MAX_PLACINGS: usize = 10;

selected_row! {
    struct ContestRow {
        id: ContestId,
        name: ContestName,
        organiser: Option<PlayerId>,
        game: GameName,
        size: u8,
        games: u16,
        bot: League,
        starts: i64,
        ends: i64,
        code: Option<Box<str>>,
    }
}

/// Someone who has entered a contest.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub player: PlayerId,
    /// Whether the organiser has removed them.
    pub is_removed: bool,
}

/// The queries on contests.
pub struct Contests<'a>(pub(super) &'a Connection);

impl Contests<'_> {
    pub fn named(&self, name: &ContestName) -> Result<Option<Contest>> {
        Ok(self.select("name = ?1", [name])?.pop())
    }

    pub fn get(&self, id: ContestId) -> Result<Option<Contest>> {
        Ok(self.select("id = ?1", [id])?.pop())
    }

    /// Up to `limit` contests, those that end last first.
    pub fn latest(&self, limit: usize) -> Result<Vec<Contest>> {
        self.select("1 ORDER BY ends DESC LIMIT ?1", [limit])
    }

    /// Up to `limit` public contests that have not ended, those that end soonest first.
    pub fn public(&self, now_ms: i64, limit: usize) -> Result<Vec<Contest>> {
        self.select(
            "ends > ?1 AND code IS NULL ORDER BY ends LIMIT ?2",
            (now_ms, limit),
        )
    }

    /// Up to `limit` contests that a player has opened or is in, those that end last first.
    pub fn of(&self, player: PlayerId, limit: usize) -> Result<Vec<Contest>> {
        let rest = "id IN (SELECT id FROM contests WHERE organiser = ?1
                           UNION SELECT contest FROM entries WHERE player = ?1 AND NOT removed)
                    ORDER BY ends DESC LIMIT ?2";
        self.select(rest, (player, limit))
    }

    /// How many contests a player has opened since a time.
    pub fn count_opened(&self, organiser: PlayerId, since: i64) -> Result<usize> {
        let query = "SELECT count(*) FROM contests WHERE organiser = ?1 AND opened_at > ?2";
        self.0
            .query_row(query, (organiser, since), |row| row.get(0))
    }

    pub fn entries(&self, contest: ContestId) -> Result<Vec<Entry>> {
        let mut select = self
            .0
            .prepare_cached("SELECT player, removed FROM entries WHERE contest = ?1")?;
        let entry = |row: &rusqlite::Row| {
            Ok(Entry {
                player: row.get("player")?,
                is_removed: row.get("removed")?,
            })
        };
        select.query_map([contest], entry)?.collect()
    }

    /// The number of the last game that an entrant has begun, or 0.
    pub fn games_begun(&self, contest: ContestId, player: PlayerId) -> Result<u16> {
        let query = "SELECT coalesce(max(number), 0) FROM games WHERE contest = ?1 AND player = ?2";
        self.0
            .prepare_cached(query)?
            .query_row((contest, player), |row| row.get(0))
    }

    /// Best first. Once the contest `has_ended`, a game that is still in play counts as it stands.
    pub fn standings(&self, contest: &Contest, has_ended: bool) -> Result<Vec<ContestStanding>> {
        // An entrant's games are played in order, so only the one after those finished can be in play.
        let mut select = self.0.prepare_cached(
            "SELECT entries.player, nullif(name, '') AS name, played + (games.id IS NOT NULL) AS counted,
                    total + coalesce(score, 0) AS sum, max(best, coalesce(score, 0)) AS highest
             FROM entries LEFT JOIN players ON players.id = entries.player
             LEFT JOIN games ON :has_ended AND games.contest = entries.contest AND games.player = entries.player
                 AND number = played + 1 AND status = 'playing' AND games.moves > 0
             WHERE entries.contest = :contest AND NOT removed
             ORDER BY sum DESC, name_key",
        )?;
        let mut rows =
            select.query(named_params! { ":contest": contest.id, ":has_ended": has_ended })?;
        let mut standings: Vec<ContestStanding> = Vec::new();
        while let Some(row) = rows.next()? {
            let mean = row.get::<_, u64>("sum")? as f64 / f64::from(contest.games);
            let tied = standings.last().filter(|above| above.mean == mean);
            standings.push(ContestStanding {
                player: row.get("player")?,
                place: tied.map_or(standings.len() as u32 + 1, |above| above.place),
                handle: Handle {
                    name: row.get::<_, Option<Name>>("name")?.unwrap_or(Name::ERASED),
                    guest: false,
                },
                played: row.get("counted")?,
                mean,
                best: row.get("highest")?,
            });
        }
        Ok(standings)
    }

    /// A player's places in their latest contests that have begun.
    pub fn placings(&self, player: PlayerId, now_ms: i64) -> Result<Vec<Placing>> {
        let mut placings = Vec::new();
        for contest in self.of(player, MAX_PLACINGS)? {
            let status = contest.status(now_ms);
            let standings = self.standings(&contest, status == ContestStatus::Ended)?;
            if let Some(own) = standings
                .iter()
                .find(|it| it.player == player && status != ContestStatus::Coming)
            {
                placings.push(Placing {
                    name: contest.name,
                    status,
                    place: own.place,
                    entrants: standings.len(),
                });
            }
        }
        Ok(placings)
    }

    /// Stores a new contest, and returns its id.
    pub(super) fn add(&self, contest: &Contest, opened_at: i64) -> Result<ContestId> {
        self.0.query_row(
            "INSERT INTO contests (name, organiser, game, size, games, bot, opened_at, starts, ends, code)
             VALUES (:name, :organiser, :game, :size, :games, :bot, :opened_at, :starts, :ends, :code)
             RETURNING id",
            named_params! {
                ":name": contest.name,
                ":organiser": contest.organiser,
                ":game": contest.variant.name(),
                ":size": contest.variant.size(),
                ":games": contest.games,
                ":bot": contest.league,
                ":opened_at": opened_at,
                ":starts": contest.starts,
                ":ends": contest.ends,
                ":code": contest.code,
            },
            |row| row.get("id"),
        )
    }

    pub(super) fn apply(&self, contest: ContestId, change: ContestChange) -> Result<()> {
        match change {
            ContestChange::Enter(player) => self.0.execute(
                "INSERT OR IGNORE INTO entries (contest, player) VALUES (?1, ?2)",
                (contest, player),
            ),
            ContestChange::RemoveEntrant(player) => self.0.execute(
                "UPDATE entries SET removed = 1 WHERE contest = ?1 AND player = ?2",
                (contest, player),
            ),
            ContestChange::End(now_ms) => self.0.execute(
                "UPDATE contests SET starts = min(starts, ?2), ends = min(ends, ?2) WHERE id = ?1",
                (contest, now_ms),
            ),
            ContestChange::Delete => self
                .0
                .execute("DELETE FROM contests WHERE id = ?1", [contest]),
        }
        .map(drop)
    }

    /// Adds a contest's game that has just finished to its entrant's sums.
    pub(super) fn count_game(&self, game: GameId) -> Result<()> {
        let mut update = self.0.prepare_cached(
            "UPDATE entries SET played = played + 1, total = total + score, best = max(best, score)
             FROM games WHERE games.id = ?1 AND (entries.contest, entries.player) = (games.contest, games.player)",
        )?;
        update.execute([game]).map(drop)
    }

    /// An erased player's scores stay in the standings without a name. So the others' places do not
    /// change, and nobody hides a bad try by registering again. The contests that they opened stay too.
    pub(super) fn erase_player(&self, player: PlayerId) -> Result<()> {
        let query = "SELECT id FROM games
             WHERE player = ?1 AND held = 1 AND contest IS NOT NULL AND status = 'playing' AND moves > 0";
        let mut in_play = self.0.prepare(query)?;
        for game in in_play.query_map([player], |row| row.get("id"))? {
            self.count_game(game?)?;
        }
        self.0.execute(
            "DELETE FROM entries WHERE player = ?1 AND played = 0",
            [player],
        )?;
        self.0
            .execute(
                "UPDATE contests SET organiser = NULL WHERE organiser = ?1",
                [player],
            )
            .map(drop)
    }

    /// `rest` is the SQL that follows `WHERE`.
    fn select(&self, rest: &str, values: impl Params) -> Result<Vec<Contest>> {
        let query = format!("SELECT {} FROM contests WHERE {rest}", ContestRow::COLUMNS);
        let mut select = self.0.prepare_cached(&query)?;
        let rows = select.query_map(values, ContestRow::read)?;
        rows.map(|row| contest_of(row?)).collect()
    }
}

/// A change to a contest that exists. The store and the hall both take it.
#[derive(Clone, Copy, Debug)]
pub enum ContestChange {
    Enter(PlayerId),
    RemoveEntrant(PlayerId),
    /// Ends it early, at this time.
    End(i64),
    Delete,
}

fn contest_of(row: ContestRow) -> Result<Contest> {
    Ok(Contest {
        id: row.id,
        name: row.name,
        organiser: row.organiser,
        variant: row.game.sized(row.size)?,
        games: row.games,
        league: row.bot,
        starts: row.starts,
        ends: row.ends,
        code: row.code,
    })
}
