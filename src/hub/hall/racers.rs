//! The racers of one race or round: their games, and how they stand.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use super::rating::{self, Finisher};
use super::roster::Roster;
use super::tracked_game::TrackedGame;
use crate::clock::Now;
use crate::game::{Board, Direction, Game, Position};
use crate::model::{
    GameId, GameState, Handle, League, Mode, PlayerId, Points, RaceSettings, Rating, RatingChange,
    Rival, Standing,
};
use crate::store::RaceResult;

/// Who makes a racer's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RacerKind {
    Player(PlayerId),
    Solver,
    Ghost,
}

/// Someone who enters a race.
#[derive(Clone, Copy, Debug)]
pub struct Entrant {
    pub kind: RacerKind,
    pub handle: Handle,
    pub league: League,
    /// The id that their game will have.
    pub game: GameId,
}

/// One player's result in a finished race.
#[derive(Debug)]
pub struct PlayerResult {
    pub player: PlayerId,
    pub game: TrackedGame,
    /// Their new rating, if they were rated.
    pub rating: Option<Rating>,
}

/// Where a racer is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attendance {
    /// In the race, or looking at its standings.
    Present,
    /// In the race, but their connection has dropped.
    Away,
    /// Left before the end.
    Forfeited,
    /// Left the standings.
    Gone,
}

#[derive(Debug)]
struct Racer {
    kind: RacerKind,
    handle: Handle,
    game: TrackedGame,
    moved_at: Option<Instant>,
    /// A ghost's game may have been given up with moves left.
    has_stopped: bool,
    attendance: Attendance,
    /// Whether they were registered at the start.
    may_be_rated: bool,
    /// Such a racer has never seen the race, and leaving a lobby is free, so they are not rated.
    is_away_since_lobby: bool,
    rating: Option<RatingChange>,
    points: Option<Points>,
}

impl Racer {
    fn player(&self) -> Option<PlayerId> {
        match self.kind {
            RacerKind::Player(player) => Some(player),
            RacerKind::Solver | RacerKind::Ghost => None,
        }
    }

    fn position(&self) -> &Position {
        self.game.position()
    }

    fn has_stayed(&self) -> bool {
        self.attendance != Attendance::Forfeited
    }

    fn has_place(&self) -> bool {
        matches!(self.attendance, Attendance::Present | Attendance::Away)
    }

    fn is_stuck(&self) -> bool {
        self.position().over || self.has_stopped
    }
}

/// The racers of one race or round, who all play the same seed with the same
/// settings.
#[derive(Debug)]
pub struct Racers {
    settings: RaceSettings,
    seed: u64,
    /// The first board, unless the seed gives it.
    opening: Option<Board>,
    /// In the order in which they entered.
    racers: Vec<Racer>,
}

impl Racers {
    pub fn new(settings: RaceSettings, seed: u64, opening: Option<Board>) -> Self {
        Self {
            settings,
            seed,
            opening,
            racers: Vec::new(),
        }
    }

    pub fn settings(&self) -> RaceSettings {
        self.settings
    }

    pub fn count(&self) -> usize {
        self.racers.len()
    }

    pub fn handles(&self) -> Vec<Handle> {
        self.racers.iter().map(|racer| racer.handle).collect()
    }

    /// Every player who is in it, or has left it since the lobby closed.
    pub fn players(&self) -> Vec<PlayerId> {
        self.racers.iter().filter_map(Racer::player).collect()
    }

    /// The players who have not left.
    pub fn present(&self) -> impl Iterator<Item = PlayerId> {
        let present = self.racers.iter().filter(|it| it.has_place());
        present.filter_map(Racer::player)
    }

    pub fn league_of(&self, player: PlayerId) -> Option<League> {
        let racer = self.racers.iter().find(|it| it.player() == Some(player))?;
        Some(racer.game.info().league)
    }

    pub fn has(&self, kind: RacerKind) -> bool {
        self.racers.iter().any(|racer| racer.kind == kind)
    }

    /// The game of a racer who has not left.
    pub fn state_of(&self, kind: RacerKind) -> Option<GameState> {
        let mut racers = self.racers.iter();
        let racer = racers.find(|it| it.kind == kind && it.has_place())?;
        Some(racer.game.state())
    }

    pub fn add(&mut self, entrant: Entrant, points: Option<Points>) {
        let game = Game::with_opening(self.settings.variant, self.seed, self.opening);
        let mut game = TrackedGame::new(entrant.game, game, Mode::Race);
        if entrant.league.is_bots() {
            game.count_for_bots();
        }
        self.racers.push(Racer {
            kind: entrant.kind,
            handle: entrant.handle,
            game,
            moved_at: None,
            has_stopped: false,
            attendance: Attendance::Present,
            may_be_rated: false,
            is_away_since_lobby: false,
            rating: None,
            points,
        });
    }

    /// Removes a player as if they had never entered.
    pub fn remove(&mut self, player: PlayerId) {
        self.racers.retain(|racer| racer.player() != Some(player));
    }

    /// Notes where a player is, unless they have left.
    pub fn set_attendance(&mut self, player: PlayerId, attendance: Attendance) {
        if let Some(racer) = self.present_mut(RacerKind::Player(player)) {
            racer.attendance = attendance;
        }
    }

    pub fn set_away_since_lobby(&mut self, player: PlayerId, is_away: bool) {
        if let Some(racer) = self.present_mut(RacerKind::Player(player)) {
            racer.is_away_since_lobby = is_away;
        }
    }

    pub fn rename(&mut self, player: PlayerId, handle: Handle) {
        for racer in self
            .racers
            .iter_mut()
            .filter(|it| it.player() == Some(player))
        {
            racer.handle = handle;
        }
    }

    /// Says whether the move changed the racer's board.
    pub fn play(&mut self, kind: RacerKind, direction: Direction, now: Now) -> bool {
        let Some(racer) = self.present_mut(kind) else {
            return false;
        };
        let thought = racer.moved_at.map_or(Duration::ZERO, |at| now.instant - at);
        let has_moved = racer.game.play(direction, thought, now);
        if has_moved {
            racer.moved_at = Some(now.instant);
        }
        has_moved
    }

    pub fn stop(&mut self, kind: RacerKind) {
        if let Some(racer) = self.present_mut(kind) {
            racer.has_stopped = true;
        }
    }

    /// Someone has the goal tile, every board is stuck, or there is nobody left to race.
    pub fn is_decided(&self) -> bool {
        let staying = || self.racers.iter().filter(|racer| racer.has_stayed());
        // A host may start a round alone.
        staying().count() < self.count().min(2)
            || staying().any(|racer| self.has_reached_goal(racer))
            || staying().all(Racer::is_stuck)
    }

    /// Best first.
    pub fn standings(&self) -> Vec<Standing> {
        let mut standings: Vec<Standing> = self.racers.iter().map(|it| self.standing(it)).collect();
        standings.sort_by_key(|standing| standing.place);
        standings
    }

    /// The others, in the order in which they entered.
    pub fn rivals_of(&self, kind: RacerKind) -> Vec<Rival> {
        let Some(own) = self.state_of(kind) else {
            return Vec::new();
        };
        let others = self.racers.iter().filter(|racer| racer.kind != kind);
        let rival = |racer: &Racer| Rival {
            standing: self.standing(racer),
            position: *racer.position(),
            nearness: 0,
        };
        let mut rivals: Vec<Rival> = others.map(rival).collect();
        // Sort those who have stayed first, then by the gap in score. The
        // higher score breaks a tie.
        let mut nearest_first: Vec<&mut Rival> = rivals.iter_mut().collect();
        nearest_first.sort_by_key(|Rival { standing, .. }| {
            (
                standing.left,
                standing.score.abs_diff(own.position.score),
                Reverse(standing.score),
            )
        });
        for (nearness, rival) in nearest_first.into_iter().enumerate() {
            rival.nearness = nearness;
        }
        rivals
    }

    /// Fixes who may be rated: those who are registered now.
    pub fn note_accounts(&mut self, roster: &Roster) {
        for racer in &mut self.racers {
            let player = racer.player().and_then(|id| roster.player(id).ok());
            racer.may_be_rated = player.is_some_and(|player| !player.handle().guest);
        }
    }

    /// Rates the registered racers against each other, if there are at least
    /// two and one of them has moved.
    pub fn rate(&mut self, league: League, roster: &Roster) -> Option<Vec<RaceResult>> {
        let mut players = Vec::new();
        let mut finishers = Vec::new();
        let mut anyone_has_moved = false;
        for racer in self
            .racers
            .iter()
            .filter(|racer| racer.may_be_rated && !racer.is_away_since_lobby)
        {
            let player = roster.player(racer.player()?).ok()?;
            players.push(player);
            finishers.push(Finisher {
                rating: player.rating(league).unwrap_or_else(rating::newcomer),
                place: self.place(racer),
            });
            anyone_has_moved |= racer.position().moves > 0;
        }
        if finishers.len() < 2 || !anyone_has_moved {
            return None;
        }
        let mut results = Vec::new();
        let ratings = rating::after_race(&finishers);
        for ((player, finisher), rating) in players.into_iter().zip(finishers).zip(ratings) {
            // An erased player still counts as an opponent, but has no rating
            // to keep.
            if player.is_erased() {
                continue;
            }
            let player = player.id();
            let racer = self
                .racers
                .iter_mut()
                .find(|it| it.player() == Some(player))?;
            racer.rating = Some(RatingChange {
                before: finisher.rating.points(),
                after: rating.points(),
                provisional: rating.is_provisional(),
            });
            results.push(RaceResult {
                player,
                place: finisher.place,
                score: racer.position().score,
                stayed: racer.has_stayed(),
                rating,
            });
        }
        Some(results)
    }

    /// Gives each player who has stayed a point, and one more for each racer
    /// behind them. Returns the points awarded.
    pub fn award_points(&mut self) -> Vec<(PlayerId, u32)> {
        let places: Vec<u8> = self.racers.iter().map(|racer| self.place(racer)).collect();
        let mut awards = Vec::new();
        for (racer, place) in self.racers.iter_mut().zip(&places) {
            if racer.has_stayed()
                && let Some(player) = racer.player()
                && let Some(points) = &mut racer.points
            {
                points.gained = 1 + places.iter().filter(|&other| other > place).count() as u32;
                points.total = points.total.saturating_add(points.gained);
                awards.push((player, points.gained));
            }
        }
        awards
    }

    /// Each player's result.
    pub fn results(&self, rated: &[RaceResult]) -> Vec<PlayerResult> {
        let result_of = |racer: &Racer| {
            let player = racer.player()?;
            let rated = rated.iter().find(|result| result.player == player);
            Some(PlayerResult {
                player,
                game: racer.game.clone(),
                rating: rated.map(|result| result.rating),
            })
        };
        self.racers.iter().filter_map(result_of).collect()
    }

    fn present_mut(&mut self, kind: RacerKind) -> Option<&mut Racer> {
        let mut racers = self.racers.iter_mut();
        racers.find(|it| it.kind == kind && it.has_place())
    }

    fn has_reached_goal(&self, racer: &Racer) -> bool {
        racer.position().top_value() >= self.settings.goal.into()
    }

    fn place(&self, racer: &Racer) -> u8 {
        // Staying comes first, then the goal, then the score.
        let sort_key = |racer: &Racer| {
            (
                racer.has_stayed(),
                self.has_reached_goal(racer),
                racer.position().score,
            )
        };
        let own = sort_key(racer);
        1 + self
            .racers
            .iter()
            .filter(|other| sort_key(other) > own)
            .count() as u8
    }

    fn standing(&self, racer: &Racer) -> Standing {
        Standing {
            place: self.place(racer),
            handle: racer.handle,
            bot: racer.game.info().league.is_bots(),
            ghost: racer.kind == RacerKind::Ghost,
            score: racer.position().score,
            tile: racer.position().top_value(),
            stuck: racer.is_stuck(),
            left: !racer.has_stayed(),
            away: racer.attendance == Attendance::Away,
            rating: racer.rating,
            points: racer.points,
        }
    }
}
