//! Updates and reads all the leaderboard tables.

use rustc_hash::FxHashMap;

use super::ranking::{BestGame, LatestRating, Ranked, Ranking};
use super::scope::Scope;
use crate::clock::Day;
use crate::model::{Event, GameId, Handle, League, PlayerId, Rating, Row, RowResult, Table, Top};
use crate::store::{self, RaceRecord, RaceResult, Score, Snapshot};

/// Tables are kept for the last three dates that the clock has shown, so that none is lost if the
/// clock jumps away and back.
const DAYS_KEPT: usize = 3;
/// A record below this score is not announced, because on a new server the lead changes with every
/// move.
const RECORD_POINTS: u64 = 1000;

/// The player whose own row a table should show.
#[derive(Clone, Copy, Debug)]
pub struct Viewer {
    pub player: PlayerId,
    pub handle: Handle,
    /// Their current game. It is shown at its rank without being posted, so that a move need not
    /// update three tables.
    pub live: Option<Score>,
}

/// Each player's best score in every table that can still be requested, and their ratings.
#[derive(Debug, Default)]
pub struct Leaderboard {
    scores: FxHashMap<(Scope, League), Ranking<BestGame>>,
    ratings: FxHashMap<League, Ranking<LatestRating>>,
    handles: FxHashMap<PlayerId, Handle>,
    /// The days whose tables are kept. Today is the last.
    days: Vec<Day>,
}

impl Leaderboard {
    pub fn load(store: Snapshot, today: Day) -> store::Result<Self> {
        // Load yesterday and tomorrow too, in case the clock is wrong now and is about to be
        // corrected.
        let days = vec![Day(today.0.saturating_add(1)), Day(today.0 - 1), today];
        let mut scores: FxHashMap<_, FxHashMap<PlayerId, BestGame>> = FxHashMap::default();
        store.games().each_score(|score| {
            let game = best_game(&score);
            for scope in Scope::all_for(&score).filter(|scope| scope.covers_any(&days)) {
                let table = scores.entry((scope, score.league)).or_default();
                let held = table.entry(score.player).or_insert(game);
                if game.beats(held) {
                    *held = game;
                }
            }
        })?;
        let mut ratings: FxHashMap<League, FxHashMap<PlayerId, LatestRating>> =
            FxHashMap::default();
        store.races().each_rating(|player, league, rating, at| {
            let table = ratings.entry(league).or_default();
            table.insert(player, latest_rating(rating, at));
        })?;
        let mut handles = FxHashMap::default();
        store.players().each(|player, handle| {
            handles.insert(player, handle);
        })?;
        Ok(Self {
            scores: scores
                .into_iter()
                .map(|(key, rows)| (key, rows.into()))
                .collect(),
            ratings: ratings
                .into_iter()
                .map(|(key, rows)| (key, rows.into()))
                .collect(),
            handles,
            days,
        })
    }

    /// Returns an announcement if the score takes an all-time record from another player. The game
    /// may have started before `today`.
    pub fn post_score(&mut self, handle: Handle, score: &Score, today: Day) -> Option<Event> {
        self.set_today(today);
        if self.has_better_score_that_day(score) {
            return None;
        }
        self.handles.entry(score.player).or_insert(handle);
        let news = self.record_announcement(handle, score);
        self.offer(score);
        news
    }

    pub fn post_rating(&mut self, handle: Handle, result: &RaceResult, race: &RaceRecord) {
        self.handles.entry(result.player).or_insert(handle);
        let table = self.ratings.entry(race.league).or_default();
        table.set(result.player, latest_rating(result.rating, race.ended_at));
    }

    pub fn rename(&mut self, player: PlayerId, handle: Handle) {
        self.handles.insert(player, handle);
    }

    pub fn erase(&mut self, player: PlayerId) {
        self.handles.remove(&player);
        for table in self.scores.values_mut() {
            table.remove(player);
        }
        for table in self.ratings.values_mut() {
            table.remove(player);
        }
    }

    /// Takes a game out of every table in which it is its player's best.
    pub fn strike(&mut self, player: PlayerId, game: GameId) {
        for table in self.scores.values_mut() {
            if table.get(player).is_some_and(|best| best.game == game) {
                table.remove(player);
            }
        }
    }

    /// Offers stored scores to the tables again, to replace a struck game. Scores of erased players
    /// are skipped.
    pub fn offer_again(&mut self, scores: &[Score]) {
        for score in scores {
            if self.handles.contains_key(&score.player) {
                self.offer(score);
            }
        }
    }

    /// Whether the player is among the first `rows` of any all-time table.
    pub fn is_leading(&self, player: PlayerId, rows: usize) -> bool {
        self.scores.iter().any(|((scope, _), table)| {
            matches!(scope, Scope::AllTime(_))
                && table
                    .get(player)
                    .is_some_and(|best| table.ahead_of(player, best) < rows)
        })
    }

    /// A player's best in a table of scores.
    pub fn best(&self, table: Table, today: Day, player: PlayerId) -> Option<RowResult> {
        let scope = Scope::of(table.kind, today)?;
        Some(
            self.scores
                .get(&(scope, table.league))?
                .get(player)?
                .result(),
        )
    }

    /// The `first` rows of a table, and the rows around `viewer`.
    pub fn top(&self, table: Table, today: Day, first: usize, viewer: Option<Viewer>) -> Top {
        let Some(scope) = Scope::of(table.kind, today) else {
            let ranking = self.ratings.get(&table.league);
            let own = viewer.and_then(|viewer| OwnRow::of(viewer, ranking, None));
            return self.excerpt(table, today, ranking, first, own);
        };
        let ranking = self.scores.get(&(scope, table.league));
        let own = viewer.and_then(|viewer| {
            let posted = ranking.and_then(|ranking| ranking.get(viewer.player));
            let better = viewer
                .live
                .filter(|live| live.league == table.league)
                .filter(|live| Scope::all_for(live).any(|other| other == scope))
                .map(|live| best_game(&live))
                .filter(|live| posted.is_none_or(|posted| live.beats(posted)));
            OwnRow::of(viewer, ranking, better)
        });
        self.excerpt(table, today, ranking, first, own)
    }

    fn excerpt<T: Ranked>(
        &self,
        table: Table,
        today: Day,
        ranking: Option<&Ranking<T>>,
        first: usize,
        own: Option<OwnRow>,
    ) -> Top {
        let row_at = |index: usize| {
            let source = match own {
                Some(own) if index == own.index => return Some(own.row),
                Some(own) if own.has_passed(index) => index - 1,
                _ => index,
            };
            let (player, entry) = ranking?.at(source)?;
            Some(row(index, player, *self.handles.get(&player)?, entry))
        };
        let near = match own {
            Some(own) => own.index.saturating_sub(1).max(first)..own.index + 2,
            None => 0..0,
        };
        Top {
            table,
            today,
            first: (0..first).map_while(row_at).collect(),
            you: own.map(|own| own.row),
            near: near.filter_map(row_at).collect(),
        }
    }

    /// Drops the tables of days that are too long ago.
    fn set_today(&mut self, today: Day) {
        if self.days.last() == Some(&today) {
            return;
        }
        self.days.retain(|&day| day != today);
        self.days.push(today);
        self.days.drain(..self.days.len().saturating_sub(DAYS_KEPT));
        self.scores
            .retain(|(scope, _), _| scope.covers_any(&self.days));
    }

    /// Whether the player has a better score on the same day, and therefore in that week and in all
    /// time too.
    fn has_better_score_that_day(&self, score: &Score) -> bool {
        let table = self.scores.get(&(Scope::day_of(score), score.league));
        let held = table.and_then(|table| table.get(score.player));
        held.is_some_and(|held| !best_game(score).beats(held))
    }

    fn offer(&mut self, score: &Score) {
        for scope in Scope::all_for(score).filter(|scope| scope.covers_any(&self.days)) {
            let table = self.scores.entry((scope, score.league)).or_default();
            table.offer(score.player, best_game(score));
        }
    }

    fn record_announcement(&self, handle: Handle, score: &Score) -> Option<Event> {
        if score.daily || score.points < RECORD_POINTS {
            return None;
        }
        let variant = score.variant;
        let all_time = self.scores.get(&(Scope::AllTime(variant), score.league))?;
        let (holder, record) = all_time.at(0)?;
        if holder == score.player || score.points <= record.points {
            return None;
        }
        let whose = if score.league.is_bots() { "bots' " } else { "" };
        Some(Event::Feed(format!(
            "{handle} takes the {whose}all-time record in {variant}"
        )))
    }
}

/// The viewer's row as it is shown. Their current game may place it above their posted entry.
#[derive(Clone, Copy)]
struct OwnRow {
    row: Row,
    index: usize,
    /// The index of their posted entry, if they have one.
    posted_index: Option<usize>,
}

impl OwnRow {
    /// `better` is shown in place of the viewer's posted entry.
    fn of<T: Ranked>(
        viewer: Viewer,
        ranking: Option<&Ranking<T>>,
        better: Option<T>,
    ) -> Option<Self> {
        let index_of =
            |entry: &T| ranking.map_or(0, |ranking| ranking.ahead_of(viewer.player, entry));
        let posted = ranking.and_then(|ranking| ranking.get(viewer.player));
        let posted_index = posted.map(index_of);
        let (entry, index) = match &better {
            Some(better) => (better, index_of(better)),
            None => (posted?, posted_index?),
        };
        Some(Self {
            row: row(index, viewer.player, viewer.handle, entry),
            index,
            posted_index,
        })
    }

    /// Whether the row shown at `index` has moved down by one to make room for the viewer's row.
    fn has_passed(&self, index: usize) -> bool {
        self.index < index && self.posted_index.is_none_or(|posted| index <= posted)
    }
}

fn row(index: usize, player: PlayerId, handle: Handle, entry: &impl Ranked) -> Row {
    Row {
        player,
        rank: index as u32 + 1,
        handle,
        result: entry.result(),
    }
}

fn best_game(score: &Score) -> BestGame {
    BestGame {
        points: score.points,
        at: score.scored_at,
        game: score.game,
        tile: score.tile,
        moves: score.moves,
    }
}

fn latest_rating(rating: Rating, at: i64) -> LatestRating {
    LatestRating {
        points: rating.points(),
        at,
        races: rating.races,
        provisional: rating.is_provisional(),
    }
}
