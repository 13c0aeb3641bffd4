//! One race: who is in it, how they stand, and when each stage ends.

use std::cmp::Reverse;
use std::ops::Range;
use std::time::{Duration, Instant};

use super::rating::{self, Finisher};
use super::roster::Roster;
use super::tracked_game::TrackedGame;
use crate::clock::Now;
use crate::config::RaceRules;
use crate::game::{Direction, Game, Position, Step, Variant};
use crate::model::{
    Event, GameId, GameState, Handle, League, Mode, PlayerId, RaceId, RaceState, RaceStatus,
    Rating, RatingChange, Rival, Standing,
};
use crate::name::Name;
use crate::store::{RaceRecord, RaceResult};

pub const MAX_RACERS: usize = 8;
const INVITATION_LASTS: Duration = Duration::from_secs(60);
/// The solver's pause between moves: about two a second, as a practised person plays.
const SOLVER_PAUSE_MS: Range<u64> = 350..750;

/// Who may enter a race, and what it counts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terms {
    /// Anyone of this league. It is rated.
    Open(League),
    /// Only those who are invited. It is not rated.
    Private,
}

/// Who makes a racer's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RacerKind {
    Player(PlayerId),
    Solver,
}

/// The step that a race is due to take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transition {
    /// Nobody is left to race against, and nobody may still come.
    CallOff,
    CountDown,
    Start,
    Finish,
    /// The last racer has left the standings.
    Close,
}

/// What a finished race leaves to one of its players.
#[derive(Debug)]
pub struct PlayerResult {
    pub player: PlayerId,
    pub game: TrackedGame,
    /// Their new rating, if they were rated.
    pub rating: Option<Rating>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Attendance {
    /// In the race, or looking at its standings.
    Present,
    /// Left before the end.
    Forfeited,
    /// Left the standings.
    Gone,
}

#[derive(Debug)]
struct Racer {
    kind: RacerKind,
    handle: Handle,
    league: League,
    game_id: GameId,
    game: Game,
    attendance: Attendance,
    /// Whether they were registered at the start.
    may_be_rated: bool,
    rating: Option<RatingChange>,
}

impl Racer {
    fn player(&self) -> Option<PlayerId> {
        match self.kind {
            RacerKind::Player(player) => Some(player),
            RacerKind::Solver => None,
        }
    }

    fn position(&self) -> &Position {
        self.game.position()
    }

    fn has_stayed(&self) -> bool {
        self.attendance != Attendance::Forfeited
    }
}

#[derive(Clone, Copy, Debug)]
struct Invitation {
    player: PlayerId,
    handle: Handle,
    until: Instant,
}

/// One race, from its lobby to its standings. All its racers play the same seed.
#[derive(Debug)]
pub struct Race {
    terms: Terms,
    /// As they were when the lobby opened.
    rules: RaceRules,
    seed: u64,
    status: RaceStatus,
    /// When this status ends, if it does by the clock.
    until: Option<Instant>,
    /// When this status began, in Unix milliseconds.
    since: i64,
    racers: Vec<Racer>,
    invitations: Vec<Invitation>,
    /// When the solver should next start to think, if it is waiting for that.
    solver_due: Option<Instant>,
    /// The private race that one of its players has opened to follow this one.
    rematch: Option<RaceId>,
}

impl Race {
    pub fn new(terms: Terms, rules: RaceRules, now: Now) -> Self {
        Self {
            terms,
            rules,
            seed: rand::random(),
            status: RaceStatus::Gathering,
            until: None,
            since: now.unix_ms,
            racers: Vec::new(),
            invitations: Vec::new(),
            solver_due: None,
            rematch: None,
        }
    }

    pub fn terms(&self) -> Terms {
        self.terms
    }

    pub fn status(&self) -> RaceStatus {
        self.status
    }

    pub fn rematch(&self) -> Option<RaceId> {
        self.rematch
    }

    pub fn count_racers(&self) -> usize {
        self.racers.len()
    }

    /// Every player who is in it or has left it since the lobby closed.
    pub fn players(&self) -> Vec<PlayerId> {
        self.racers.iter().filter_map(Racer::player).collect()
    }

    /// The players who have not left.
    pub fn present(&self) -> Vec<PlayerId> {
        let present = self
            .racers
            .iter()
            .filter(|racer| racer.attendance == Attendance::Present);
        present.filter_map(Racer::player).collect()
    }

    pub fn has_racer(&self, player: PlayerId) -> bool {
        self.racer(RacerKind::Player(player)).is_some()
    }

    /// Whether the player may still accept an invitation to it.
    pub fn has_invited(&self, player: PlayerId, now: Instant) -> bool {
        let mut invitations = self.invitations.iter();
        invitations.any(|invitation| invitation.player == player && invitation.until > now)
    }

    /// Whether racers and invitations together take every place.
    pub fn is_booked_out(&self) -> bool {
        self.racers.len() + self.invitations.len() >= MAX_RACERS
    }

    /// A racer's game. No board is shown before the start.
    pub fn state_of(&self, kind: RacerKind) -> Option<GameState> {
        let racer = self.racer(kind).filter(|_| self.has_started())?;
        Some(GameState {
            id: racer.game_id,
            position: *racer.position(),
            mode: Mode::Race,
        })
    }

    pub fn seen_by(&self, player: PlayerId) -> RaceState {
        RaceState {
            status: self.status,
            until: self.until,
            goal: self.rules.goal,
            standings: self.standings(),
            invited: self
                .invitations
                .iter()
                .map(|invitation| invitation.handle)
                .collect(),
            rivals: self.rivals_of(RacerKind::Player(player)),
        }
    }

    /// Takes a player into the lobby.
    pub fn enter(
        &mut self,
        player: PlayerId,
        handle: Handle,
        league: League,
        game_id: GameId,
        now: Instant,
    ) {
        self.add_racer(RacerKind::Player(player), handle, league, game_id);
        self.invitations
            .retain(|invitation| invitation.player != player);
        if self.until.is_none() && !self.host_is_alone() {
            self.until = Some(now + seconds(self.rules.lobby_seconds));
        }
    }

    pub fn invite(&mut self, player: PlayerId, handle: Handle, now: Instant) {
        self.invitations.push(Invitation {
            player,
            handle,
            until: now + INVITATION_LASTS,
        });
    }

    /// Drops the invitations that have run out, or whose player has gone.
    pub fn drop_stale_invitations(&mut self, roster: &Roster, now: Instant) {
        self.invitations
            .retain(|invitation| invitation.until > now && roster.is_online(invitation.player));
    }

    /// A player who leaves the lobby was never in the race. One who leaves later stays in its
    /// standings.
    pub fn leave(&mut self, player: PlayerId) {
        let kind = RacerKind::Player(player);
        let attendance = match self.status {
            RaceStatus::Gathering => {
                self.racers.retain(|racer| racer.kind != kind);
                if self.host_is_alone() {
                    self.until = None;
                }
                return;
            }
            RaceStatus::Countdown | RaceStatus::Running => Attendance::Forfeited,
            RaceStatus::Over => Attendance::Gone,
        };
        if let Some(racer) = self.racer_mut(kind) {
            racer.attendance = attendance;
        }
    }

    pub fn rename(&mut self, player: PlayerId, handle: Handle) {
        if let Some(racer) = self.racer_mut(RacerKind::Player(player)) {
            racer.handle = handle;
        }
        for invitation in &mut self.invitations {
            if invitation.player == player {
                invitation.handle = handle;
            }
        }
    }

    pub fn set_rematch(&mut self, next: RaceId) {
        self.rematch = Some(next);
    }

    /// Says whether the move changed the racer's board.
    pub fn play(&mut self, kind: RacerKind, direction: Direction) -> bool {
        let racer = self.racer_mut(kind);
        racer.is_some_and(|racer| racer.game.apply(&Step::Move(direction)))
    }

    /// The solver's position, if it should start to think now. It has no other turn until `rest_solver`.
    pub fn take_solver_turn(&mut self, now: Instant) -> Option<Position> {
        self.solver_due.take_if(|due| *due <= now)?;
        Some(*self.racer(RacerKind::Solver)?.position())
    }

    /// Sets the time of the solver's next turn.
    pub fn rest_solver(&mut self, now: Instant) {
        if self.status == RaceStatus::Running {
            let pause = Duration::from_millis(rand::random_range(SOLVER_PAUSE_MS));
            self.solver_due = Some(now + pause);
        }
    }

    pub fn due_transition(&self, now: Instant) -> Option<Transition> {
        let time_is_up = self.until.is_some_and(|until| until <= now);
        match self.status {
            RaceStatus::Gathering => {
                let nobody_may_come = self.terms == Terms::Private && self.invitations.is_empty();
                if self.racers.is_empty() || (self.host_is_alone() && nobody_may_come) {
                    return Some(Transition::CallOff);
                }
                let is_complete = nobody_may_come || self.racers.len() >= MAX_RACERS;
                (is_complete || time_is_up).then_some(Transition::CountDown)
            }
            RaceStatus::Countdown => (time_is_up || self.is_decided()).then_some(Transition::Start),
            RaceStatus::Running => (time_is_up || self.is_decided()).then_some(Transition::Finish),
            RaceStatus::Over => self.present().is_empty().then_some(Transition::Close),
        }
    }

    /// Gives someone who is alone in the lobby an opponent.
    pub fn add_solver(&mut self, game_id: GameId) {
        let handle = Handle {
            name: Name::SOLVER,
            guest: false,
        };
        self.add_racer(RacerKind::Solver, handle, League::Bots, game_id);
    }

    /// Closes the lobby. Returns what to tell the racers.
    pub fn count_down(&mut self, now: Now) -> Event {
        let wait = self.rules.countdown_seconds;
        self.begin(RaceStatus::Countdown, now);
        self.until = Some(now.instant + seconds(wait));
        self.invitations.clear();
        Event::notice(format!("The race starts in {wait} s."))
    }

    /// Opens the boards, and fixes who is rated. Returns what to tell the racers.
    pub fn start(&mut self, roster: &Roster, now: Now) -> Option<Event> {
        for racer in &mut self.racers {
            let player = racer.player().and_then(|id| roster.player(id).ok());
            racer.may_be_rated = player.is_some_and(|player| !player.handle().guest);
        }
        self.begin(RaceStatus::Running, now);
        self.until = Some(now.instant + seconds(self.rules.seconds));
        if self.racer(RacerKind::Solver).is_some() {
            self.solver_due = Some(now.instant + Duration::from_millis(SOLVER_PAUSE_MS.end));
        }
        Some(Event::RaceStart {
            players: self.racers.iter().map(|racer| racer.handle).collect(),
            goal: self.rules.goal,
            seconds: self.rules.seconds,
            // Nobody has moved, so every board is the same.
            state: Box::new(self.state_of(self.racers.first()?.kind)?),
        })
    }

    /// Rates those who were registered at the start against each other, if the race is open, there
    /// are two or more, and one of them has moved. Call it just before `finish`.
    pub fn rate(&mut self, id: RaceId, roster: &Roster, now: Now) -> Option<RaceRecord> {
        let Terms::Open(league) = self.terms else {
            return None;
        };
        let mut players = Vec::new();
        let mut finishers = Vec::new();
        let mut anyone_has_moved = false;
        for racer in self.racers.iter().filter(|racer| racer.may_be_rated) {
            let player = roster.player(racer.player()?).ok()?;
            players.push(player);
            finishers.push(Finisher {
                rating: player.rating(league).unwrap_or_else(rating::newcomer),
                place: self.standing(racer).place,
            });
            anyone_has_moved |= racer.position().moves > 0;
        }
        if finishers.len() < 2 || !anyone_has_moved {
            return None;
        }
        let mut results = Vec::new();
        let ratings = rating::after_race(&finishers);
        for ((player, finisher), rating) in players.into_iter().zip(finishers).zip(ratings) {
            // One who has erased themselves still counts as an opponent, but has no rating to keep.
            if player.is_erased() {
                continue;
            }
            let player = player.id();
            let racer = self.racer_mut(RacerKind::Player(player))?;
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
        Some(RaceRecord {
            id,
            league,
            racers: self.racers.len(),
            ended_at: now.unix_ms,
            results,
        })
    }

    /// Ends the race, and returns what each player takes from it.
    pub fn finish(&mut self, rated: &[RaceResult], now: Now) -> Vec<PlayerResult> {
        let started_at = self.since;
        self.begin(RaceStatus::Over, now);
        self.until = None;
        self.solver_due = None;
        let result_of = |racer: &Racer| {
            let player = racer.player()?;
            let rated = rated.iter().find(|result| result.player == player);
            Some(PlayerResult {
                player,
                game: TrackedGame::raced(
                    racer.game_id,
                    racer.game.clone(),
                    racer.league,
                    started_at,
                    now.unix_ms,
                ),
                rating: rated.map(|result| result.rating),
            })
        };
        self.racers.iter().filter_map(result_of).collect()
    }

    /// Best first.
    pub fn standings(&self) -> Vec<Standing> {
        let mut standings: Vec<Standing> = self
            .racers
            .iter()
            .map(|racer| self.standing(racer))
            .collect();
        standings.sort_by_key(|standing| standing.place);
        standings
    }

    fn begin(&mut self, status: RaceStatus, now: Now) {
        self.status = status;
        self.since = now.unix_ms;
    }

    fn add_racer(&mut self, kind: RacerKind, handle: Handle, league: League, game_id: GameId) {
        self.racers.push(Racer {
            kind,
            handle,
            league,
            game_id,
            game: Game::new(Variant::default(), self.seed),
            attendance: Attendance::Present,
            may_be_rated: false,
            rating: None,
        });
    }

    fn racer(&self, kind: RacerKind) -> Option<&Racer> {
        self.racers.iter().find(|racer| racer.kind == kind)
    }

    fn racer_mut(&mut self, kind: RacerKind) -> Option<&mut Racer> {
        self.racers.iter_mut().find(|racer| racer.kind == kind)
    }

    /// A private lobby's clock runs only while it has a guest.
    fn host_is_alone(&self) -> bool {
        self.terms == Terms::Private && self.racers.len() < 2
    }

    fn has_started(&self) -> bool {
        matches!(self.status, RaceStatus::Running | RaceStatus::Over)
    }

    fn has_reached_goal(&self, racer: &Racer) -> bool {
        racer.position().top_value() >= self.rules.goal.into()
    }

    /// Someone has the goal tile, every board is stuck, or there is nobody left to race.
    fn is_decided(&self) -> bool {
        let staying = || self.racers.iter().filter(|racer| racer.has_stayed());
        staying().count() < 2
            || staying().any(|racer| self.has_reached_goal(racer))
            || staying().all(|racer| racer.position().over)
    }

    fn standing(&self, racer: &Racer) -> Standing {
        // Staying comes first, then the goal, then the score.
        let merit = |racer: &Racer| {
            (
                racer.has_stayed(),
                self.has_reached_goal(racer),
                racer.position().score,
            )
        };
        let ahead = self
            .racers
            .iter()
            .filter(|other| merit(other) > merit(racer));
        Standing {
            place: 1 + ahead.count() as u8,
            handle: racer.handle,
            bot: racer.league.is_bots(),
            score: racer.position().score,
            tile: racer.position().top_value(),
            stuck: racer.position().over,
            left: !racer.has_stayed(),
            rating: racer.rating,
        }
    }

    /// Nobody has rivals before the start.
    fn rivals_of(&self, kind: RacerKind) -> Vec<Rival> {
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
        // Those who have stayed come first, and of two as near, the one ahead.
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
}

fn seconds(count: u32) -> Duration {
    Duration::from_secs(count.into())
}
