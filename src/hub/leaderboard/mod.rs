//! The leaderboard: every table, in memory.

mod ranking;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

use crate::clock::Day;
use crate::game::Variant;
use crate::model::{
    Event, GameId, Handle, League, Listing, Period, PlayerId, Rating, Row, Table, Top,
};
use crate::store::{self, Score, Store};
use ranking::{Best, Ranking};

/// Today, and the two days that were today before it: a clock that steps away and back finds its tables whole.
const DAYS_KEPT: usize = 3;
/// On a new server the lead changes with every move. Below this it is not news.
const RECORD_POINTS: u64 = 1000;

/// A change that the hall hands over.
#[derive(Clone, Debug)]
pub enum Posting {
    /// With what day it is, which an old game does not tell.
    Score(Handle, Score, Day),
    Rating {
        player: PlayerId,
        handle: Handle,
        league: League,
        rating: Rating,
        at: i64,
    },
    Renamed(PlayerId, Handle),
    Erased(PlayerId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Scope {
    AllTime(Variant),
    /// By its Monday.
    Week(Variant, Day),
    Day(Variant, Day),
    Daily(Day),
    Ratings,
}

impl Scope {
    fn of(listing: Listing, today: Day) -> Self {
        match listing {
            Listing::Scores(variant, Period::All) => Self::AllTime(variant),
            Listing::Scores(variant, Period::Week) => Self::Week(variant, today.monday()),
            Listing::Scores(variant, Period::Today) => Self::Day(variant, today),
            Listing::Daily => Self::Daily(today),
            Listing::Ratings => Self::Ratings,
        }
    }

    /// The tables that a score counts in, as far as they are kept.
    fn all_for(score: &Score, days: &[Day]) -> impl Iterator<Item = Self> {
        let periods = [Period::All, Period::Week, Period::Today]
            .map(|period| Listing::Scores(score.variant, period));
        let listings = periods
            .into_iter()
            .filter(|_| !score.daily)
            .chain(score.daily.then_some(Listing::Daily));
        listings
            .map(|listing| Self::of(listing, score.day))
            .filter(move |scope| scope.is_kept(days))
    }

    fn is_kept(self, days: &[Day]) -> bool {
        match self {
            Self::AllTime(_) | Self::Ratings => true,
            Self::Week(_, monday) => days.iter().any(|day| day.monday() == monday),
            Self::Day(_, day) | Self::Daily(day) => days.contains(&day),
        }
    }
}

impl From<&Score> for Best {
    fn from(score: &Score) -> Self {
        Self {
            points: score.points,
            at: score.scored_at,
            game: score.game,
            tile: score.tile,
            moves: score.moves,
        }
    }
}

fn rating_row(rating: Rating, at: i64) -> Best {
    Best {
        points: rating.points(),
        at,
        game: GameId(0),
        tile: 0,
        moves: rating.races,
    }
}

#[derive(Debug, Default)]
pub struct Leaderboard {
    tables: FxHashMap<(Scope, League), Ranking>,
    handles: FxHashMap<PlayerId, Handle>,
    /// Today is the last.
    days: Vec<Day>,
}

impl Leaderboard {
    pub fn load(store: &Store, today: Day) -> store::Result<Self> {
        // Yesterday and tomorrow too, in case the clock is wrong now and is about to be set.
        let days = vec![Day(today.0.saturating_add(1)), Day(today.0 - 1), today];
        let mut bests: FxHashMap<_, FxHashMap<PlayerId, Best>> = FxHashMap::default();
        store.each_score(None, |score| {
            for scope in Scope::all_for(&score, &days) {
                let best = Best::from(&score);
                let held = bests
                    .entry((scope, score.league))
                    .or_default()
                    .entry(score.player)
                    .or_insert(best);
                if best.beats(held) {
                    *held = best;
                }
            }
        })?;
        store.each_rating(|player, league, rating, at| {
            bests
                .entry((Scope::Ratings, league))
                .or_default()
                .insert(player, rating_row(rating, at));
        })?;
        let mut handles = FxHashMap::default();
        store.each_player(|player, handle| handles.extend([(player, handle)]))?;
        Ok(Self {
            tables: bests
                .into_iter()
                .map(|(key, bests)| (key, bests.into()))
                .collect(),
            handles,
            days,
        })
    }

    fn turn_to(&mut self, today: Day) {
        if self.days.last() != Some(&today) {
            self.days.retain(|&day| day != today);
            self.days.push(today);
            self.days.drain(..self.days.len().saturating_sub(DAYS_KEPT));
            self.tables
                .retain(|(scope, _), _| scope.is_kept(&self.days));
        }
    }

    /// Returns the news, if this takes an all-time record from someone else.
    pub(super) fn post(&mut self, posting: &Posting) -> Option<Event> {
        match *posting {
            Posting::Score(handle, score, today) => {
                self.turn_to(today);
                self.handles.entry(score.player).or_insert(handle);
                let news = self.record_news(handle, &score);
                self.offer(&score);
                return news;
            }
            Posting::Rating {
                player,
                handle,
                league,
                rating,
                at,
            } => {
                self.handles.entry(player).or_insert(handle);
                self.tables
                    .entry((Scope::Ratings, league))
                    .or_default()
                    .set(player, rating_row(rating, at));
            }
            // Even with no score yet: the first may be on its way from another thread, under the old name.
            Posting::Renamed(player, handle) => self.handles.extend([(player, handle)]),
            Posting::Erased(player) => {
                self.handles.remove(&player);
                self.tables
                    .values_mut()
                    .for_each(|table| table.remove(player));
            }
        }
        None
    }

    fn offer(&mut self, score: &Score) {
        for scope in Scope::all_for(score, &self.days) {
            self.tables
                .entry((scope, score.league))
                .or_default()
                .offer(score.player, score.into());
        }
    }

    fn record_news(&self, handle: Handle, score: &Score) -> Option<Event> {
        (!score.daily && score.points >= RECORD_POINTS).then_some(())?;
        let (holder, record) = self
            .tables
            .get(&(Scope::AllTime(score.variant), score.league))?
            .at(0)?;
        let whose = if score.league.is_bots() { "bots' " } else { "" };
        (holder != score.player && score.points > record.points).then(|| {
            Event::Feed(format!(
                "{handle} takes the {whose}all-time record in {}",
                score.variant
            ))
        })
    }

    /// Replaces all of a player's scores.
    pub(super) fn rescore(&mut self, player: PlayerId, scores: &[Score]) {
        let tables = self
            .tables
            .iter_mut()
            .filter(|((scope, _), _)| *scope != Scope::Ratings);
        tables.for_each(|(_, table)| table.remove(player));
        scores.iter().for_each(|score| self.offer(score));
    }

    /// Whether the player is among the first `rows` of any all-time table.
    pub(super) fn is_leading(&self, player: PlayerId, rows: usize) -> bool {
        let mut all_time = self
            .tables
            .iter()
            .filter(|((scope, _), _)| matches!(scope, Scope::AllTime(_)));
        all_time.any(|(_, table)| {
            table
                .best(player)
                .is_some_and(|best| table.ahead_of(player, best) < rows)
        })
    }

    /// A player's points in a table.
    pub fn points(&self, table: Table, today: Day, player: PlayerId) -> Option<u64> {
        Some(self.ranking(table, today)?.best(player)?.points)
    }

    fn ranking(&self, table: Table, today: Day) -> Option<&Ranking> {
        self.tables
            .get(&(Scope::of(table.listing, today), table.league))
    }

    /// The `first` rows of a table, and the rows around `viewer`. A `live` score of the viewer's is shown
    /// in its place without being posted, which spares every move the upkeep of three tables.
    pub fn top(&self, table: Table, today: Day, first: usize, viewer: Option<Viewer>) -> Top {
        let mut top = Top {
            table,
            first: Vec::new(),
            you: None,
            near: Vec::new(),
        };
        let ranking = self.ranking(table, today);
        let row = |index: usize, handle, best: &Best| {
            let Best {
                points: score,
                tile,
                moves,
                game,
                ..
            } = *best;
            Row {
                rank: index as u32 + 1,
                handle,
                score,
                tile,
                moves,
                game,
            }
        };
        // Where the viewer is shown, and where their posted row is if that is further down.
        let mut shift = None;
        if let Some(Viewer {
            player,
            handle,
            live,
        }) = viewer
        {
            let counts = |score: &Score| {
                score.league == table.league
                    && Scope::all_for(score, &[today])
                        .any(|scope| scope == Scope::of(table.listing, today))
            };
            let posted = ranking.and_then(|ranking| ranking.best(player));
            let live = live.filter(counts).map(|score| Best::from(&score));
            let ahead = |best: &Best| ranking.map_or(0, |ranking| ranking.ahead_of(player, best));
            if let Some(best) = live
                .filter(|live| posted.is_none_or(|posted| live.beats(posted)))
                .or(posted.copied())
            {
                let index = ahead(&best);
                let posted_index = posted.map_or(usize::MAX, |posted| {
                    if *posted == best {
                        index
                    } else {
                        ahead(posted)
                    }
                });
                (top.you, shift) = (Some(row(index, handle, &best)), Some((index, posted_index)));
            }
        }
        let row_at = |index: usize| {
            let source = match shift {
                Some((shown, _)) if index == shown => return top.you,
                Some((shown, posted)) if shown < index && index <= posted => index - 1,
                _ => index,
            };
            let (player, best) = ranking?.at(source)?;
            Some(row(index, *self.handles.get(&player)?, best))
        };
        let around = shift.map_or(0..0, |(shown, _)| {
            shown.saturating_sub(1).max(first)..shown + 2
        });
        (top.first, top.near) = (
            (0..first).map_while(row_at).collect(),
            around.filter_map(row_at).collect(),
        );
        top
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Viewer {
    pub player: PlayerId,
    pub handle: Handle,
    pub live: Option<Score>,
}
