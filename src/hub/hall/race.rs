//! One race: who may enter it, and when each stage ends.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use super::invitations::Invitations;
use super::opponent::{Opponent, OpponentTimer};
use super::race_clock::RaceClock;
use super::racers::{Attendance, Entrant, RacerKind, Racers};
use super::roster::Roster;
use super::series::Series;
use crate::clock::Now;
use crate::config::RaceRules;
use crate::game::Position;
use crate::model::{
    Cause, Event, GameId, GameState, Handle, League, Level, PlayerId, Points, RaceId, RaceSettings,
    RaceState, RaceStatus, Refusal, SeriesState,
};
use crate::name::Name;
use crate::solver::Effort;
use crate::store::RaceRecord;

/// The size limit of a race that has no host.
pub const MAX_RACERS: usize = 8;

/// Who may enter a race, and what it counts for. Only an open one is rated.
#[derive(Debug)]
pub enum RaceKind {
    /// Anyone of this league.
    Open(League),
    /// Only those who are invited.
    Private,
    /// One player, who need not wait.
    Against(Opponent),
    /// Anyone, for as many rounds as its host starts.
    Hosted(Series),
}

/// The step that a race is due to take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transition {
    /// This absent player's grace is over.
    GiveUpOn(PlayerId),
    /// Nobody is left to race against, and nobody may still come.
    CallOff,
    CountDown,
    Start,
    Finish,
    /// The last racer has stopped viewing the standings.
    Close,
}

/// A member whose connection has dropped.
#[derive(Clone, Copy, Debug)]
pub struct Absence {
    pub player: PlayerId,
    pub since: Instant,
    /// The address and the league of that connection.
    pub address: IpAddr,
    pub league: League,
}

/// One race, from its lobby to its standings. A hosted one goes from there to its next countdown.
#[derive(Debug)]
pub struct Race {
    id: RaceId,
    kind: RaceKind,
    /// The rules as they were when the lobby opened.
    rules: RaceRules,
    status: RaceStatus,
    /// When this status ends, if it does by the clock.
    until: Option<Instant>,
    pub racers: Racers,
    pub invitations: Invitations,
    /// Oldest first.
    absences: Vec<Absence>,
    /// Those who have left during the round, and so have a result to come.
    leavers: Vec<PlayerId>,
    /// The solver or a ghost, if one races.
    opponent_timer: Option<OpponentTimer>,
    clock: RaceClock,
    /// The private race that one of its players has opened to follow this one.
    rematch: Option<RaceId>,
}

// Queries.
impl Race {
    pub fn id(&self) -> RaceId {
        self.id
    }

    pub fn host(&self) -> Option<(PlayerId, Handle)> {
        self.series()?.host()
    }

    /// Whether a round is counting down or running.
    pub fn is_under_way(&self) -> bool {
        matches!(self.status, RaceStatus::Countdown | RaceStatus::Running)
    }

    /// Whether it is over, with no round to follow.
    pub fn has_ended(&self) -> bool {
        self.status == RaceStatus::Over && self.series().is_none()
    }

    /// Refuses a move unless the race is running.
    pub fn check_running(&self) -> Result<(), Refusal> {
        match self.status {
            RaceStatus::Running => Ok(()),
            RaceStatus::Gathering | RaceStatus::Countdown => Err(Self::not_started()),
            RaceStatus::Over if self.has_ended() => Cause::NotAllowed
                .refuse("The race is over. /rematch races again; /leave returns to your game."),
            RaceStatus::Over => Cause::NotAllowed.refuse(
                "The round is over. Its host starts the next. /leave returns to your game.",
            ),
        }
    }

    pub fn not_started() -> Refusal {
        Cause::NotAllowed.because("The race has not started. /leave returns to your game.")
    }

    pub fn kind(&self) -> &RaceKind {
        &self.kind
    }

    pub fn series(&self) -> Option<&Series> {
        match &self.kind {
            RaceKind::Hosted(series) => Some(series),
            _ => None,
        }
    }

    pub fn series_mut(&mut self) -> Option<&mut Series> {
        match &mut self.kind {
            RaceKind::Hosted(series) => Some(series),
            _ => None,
        }
    }

    pub fn status(&self) -> RaceStatus {
        self.status
    }

    pub fn rematch(&self) -> Option<RaceId> {
        self.rematch
    }

    /// The players who have not left, with any who wait for the next round.
    pub fn present(&self) -> Vec<PlayerId> {
        match self.series() {
            Some(series) => series.members().iter().map(|&(id, _)| id).collect(),
            None => self.racers.present().collect(),
        }
    }

    /// The members whose connection has dropped, from the one who has been away longest.
    pub fn absent(&self) -> Vec<PlayerId> {
        self.absences.iter().map(|it| it.player).collect()
    }

    pub fn absence_of(&self, player: PlayerId) -> Option<&Absence> {
        self.absences.iter().find(|it| it.player == player)
    }

    /// Whether there is no place for another player.
    pub fn is_full(&self) -> bool {
        self.series()
            .map_or(self.racers.count() >= MAX_RACERS, Series::is_full)
    }

    /// The absent member who must give way to a newcomer if the race is full. A host need not.
    pub fn first_to_give_way(&self) -> Option<PlayerId> {
        let host = self.host().map(|(id, _)| id);
        self.absent()
            .into_iter()
            .find(|&player| Some(player) != host)
    }

    /// An absent player whose grace is over, and who is still in the lobby or the round. Between its
    /// rounds a hosted race waits longer, for as long as the hall holds the player's place.
    fn overdue(&self, now: Instant) -> Option<PlayerId> {
        let is_waiting = match self.status {
            RaceStatus::Gathering => self.series().is_some(),
            RaceStatus::Countdown | RaceStatus::Running => false,
            RaceStatus::Over => true,
        };
        if is_waiting {
            return None;
        }
        let is_overdue = |it: &&Absence| self.is_in_round(it.player) && !self.is_in_grace(it, now);
        self.absences.iter().find(is_overdue).map(|it| it.player)
    }

    pub fn is_in_grace(&self, absence: &Absence, now: Instant) -> bool {
        now < absence.since + seconds(self.rules.grace_seconds)
    }

    pub fn has_racer(&self, player: PlayerId) -> bool {
        self.racers.has(RacerKind::Player(player))
    }

    /// The racer from whose point of view a player sees the race: the player,
    /// unless they sit this round out. Before the start it is always the
    /// player, because a racer's only board is then their own game, which
    /// others must not see.
    pub fn viewpoint_of(&self, player: PlayerId) -> PlayerId {
        if !self.has_started() || self.is_in_round(player) {
            return player;
        }
        self.racers.present().next().unwrap_or(player)
    }

    pub fn is_sitting_out(&self, player: PlayerId) -> bool {
        !self.is_in_round(player) && self.racers.present().next().is_some()
    }

    /// Whether racers and invitations together take every place.
    pub fn is_booked_out(&self) -> bool {
        self.racers.count() + self.invitations.count() >= MAX_RACERS
    }

    /// A racer's game. No board is shown before the start.
    pub fn state_of(&self, kind: RacerKind) -> Option<GameState> {
        self.racers.state_of(kind).filter(|_| self.has_started())
    }

    pub fn seen_by(&self, player: PlayerId) -> RaceState {
        let rivals = if self.has_started() {
            self.racers.rivals_of(RacerKind::Player(player))
        } else {
            Vec::new()
        };
        RaceState {
            status: self.status,
            until: self.until,
            settings: self.racers.settings(),
            standings: self.racers.standings(),
            invited: self.invitations.handles(),
            rivals,
            series: self.series_state(),
            is_sitting_out: false,
        }
    }

    pub fn due_transition(&self, now: Instant) -> Option<Transition> {
        if let Some(player) = self.overdue(now) {
            return Some(Transition::GiveUpOn(player));
        }
        let time_is_up = self.until.is_some_and(|until| until <= now);
        match self.status {
            RaceStatus::Gathering => {
                let nobody_may_come = match self.kind {
                    RaceKind::Open(_) | RaceKind::Hosted(_) => false,
                    RaceKind::Private => self.invitations.count() == 0,
                    RaceKind::Against(_) => true,
                };
                if self.present().is_empty() || (self.inviter_is_alone() && nobody_may_come) {
                    return Some(Transition::CallOff);
                }
                let is_full = self.is_full() && self.absences.is_empty() && self.series().is_none();
                (nobody_may_come || is_full || time_is_up).then_some(Transition::CountDown)
            }
            RaceStatus::Countdown => {
                (time_is_up || self.racers.is_decided()).then_some(Transition::Start)
            }
            RaceStatus::Running => {
                (time_is_up || self.racers.is_decided()).then_some(Transition::Finish)
            }
            RaceStatus::Over => self.present().is_empty().then_some(Transition::Close),
        }
    }

    fn is_in_round(&self, player: PlayerId) -> bool {
        self.racers.present().any(|racer| racer == player)
    }

    fn series_state(&self) -> Option<SeriesState> {
        let series = self.series()?;
        let out_of_round = series
            .members()
            .iter()
            .filter(|it| series.is_sitting(it.0) || !self.is_in_round(it.0));
        let (sitting, waiting): (Vec<_>, Vec<_>) =
            out_of_round.partition(|it| series.is_sitting(it.0));
        let handles = |members: Vec<&(PlayerId, Handle)>| members.iter().map(|it| it.1).collect();
        Some(SeriesState {
            host: series.host()?.1,
            rounds: series.rounds(),
            waiting: handles(waiting),
            sitting: handles(sitting),
        })
    }

    /// Whether the inviter is alone in a private lobby. The lobby's clock runs
    /// only once someone else has joined.
    fn inviter_is_alone(&self) -> bool {
        matches!(self.kind, RaceKind::Private) && self.racers.count() < 2
    }

    fn has_started(&self) -> bool {
        matches!(self.status, RaceStatus::Running | RaceStatus::Over)
    }
}

// Coming and going.
impl Race {
    pub fn new(
        id: RaceId,
        kind: RaceKind,
        settings: RaceSettings,
        rules: RaceRules,
        seed: u64,
        now: Instant,
    ) -> Self {
        let (seed, opening) = match &kind {
            RaceKind::Against(Opponent::Ghost(ghost)) => {
                let game = ghost.recording.game();
                (game.seed(), game.opening())
            }
            _ => (seed, None),
        };
        Self {
            id,
            kind,
            rules,
            status: RaceStatus::Gathering,
            until: None,
            racers: Racers::new(settings, seed, opening),
            invitations: Invitations::default(),
            absences: Vec::new(),
            leavers: Vec::new(),
            opponent_timer: None,
            clock: RaceClock::start(now),
            rematch: None,
        }
    }

    /// Adds a player to the lobby. If a hosted race has begun, adds them to its
    /// next round.
    pub fn enter(&mut self, player: PlayerId, entrant: Entrant, now: Instant) {
        if let RaceKind::Hosted(series) = &mut self.kind {
            series.add(player, entrant.handle);
        }
        if self.status != RaceStatus::Gathering {
            return;
        }
        self.racers.add(entrant, None);
        self.invitations.remove(player);
        if self.until.is_none() && !self.inviter_is_alone() && self.series().is_none() {
            self.until = Some(now + seconds(self.rules.lobby_seconds));
        }
    }

    /// A player who leaves the lobby was never in the race. One who leaves later stays in its
    /// standings. Returns whether they have a result to come.
    pub fn leave(&mut self, player: PlayerId) -> bool {
        self.absences.retain(|it| it.player != player);
        if let RaceKind::Hosted(series) = &mut self.kind {
            series.remove(player);
        }
        match self.status {
            RaceStatus::Gathering => {
                self.racers.remove(player);
                if self.inviter_is_alone() {
                    self.until = None;
                }
            }
            RaceStatus::Countdown | RaceStatus::Running => {
                self.racers.set_attendance(player, Attendance::Forfeited)
            }
            RaceStatus::Over => self.racers.set_attendance(player, Attendance::Gone),
        }
        let awaits_result = self.is_under_way() && self.has_racer(player);
        self.leavers.extend(awaits_result.then_some(player));
        awaits_result
    }

    /// The players for whom [`leave`](Self::leave) has returned true since the last call.
    pub fn take_leavers(&mut self) -> Vec<PlayerId> {
        std::mem::take(&mut self.leavers)
    }

    /// Notes that a player is away, or with `None` that they are back.
    pub fn set_absence(&mut self, player: PlayerId, absence: Option<Absence>) {
        let attendance = absence.map_or(Attendance::Present, |_| Attendance::Away);
        self.racers.set_attendance(player, attendance);
        if absence.is_none() || self.status == RaceStatus::Gathering {
            self.racers.set_away_since_lobby(player, absence.is_some());
        }
        self.absences.retain(|it| it.player != player);
        self.absences.extend(absence);
    }

    /// Has a member of a hosted race sit the rounds out, or else play in them again. In a round that
    /// is under way, sitting out forfeits it.
    pub fn set_sitting(&mut self, player: PlayerId, entrant: Entrant, is_sitting: bool) {
        let Some(series) = self.series_mut() else {
            return;
        };
        series.set_sitting(player, is_sitting);
        match (self.status, is_sitting) {
            (RaceStatus::Gathering, true) => self.racers.remove(player),
            (RaceStatus::Gathering, false) => self.racers.add(entrant, None),
            (RaceStatus::Countdown | RaceStatus::Running, true) => self.forfeit_round(player),
            _ => {}
        }
    }

    /// Takes a member of a hosted race out of this round, but not out of the next.
    pub fn forfeit_round(&mut self, player: PlayerId) {
        self.racers.set_attendance(player, Attendance::Forfeited);
    }

    pub fn rename(&mut self, player: PlayerId, handle: Handle) {
        self.racers.rename(player, handle);
        if let RaceKind::Hosted(series) = &mut self.kind {
            series.rename(player, handle);
        }
        self.invitations.rename(player, handle);
    }

    pub fn set_rematch(&mut self, next: RaceId) {
        self.rematch = Some(next);
    }
}

// From stage to stage.
impl Race {
    /// Gives someone who is alone in the lobby an opponent.
    pub fn add_opponent(&mut self, game: GameId, seed: u64, now: Instant) {
        let opponent = match &self.kind {
            RaceKind::Against(opponent) => opponent.clone(),
            _ => Opponent::Solver(Level::Normal),
        };
        let entrant = match &opponent {
            Opponent::Solver(_) => Entrant {
                kind: RacerKind::Solver,
                handle: Handle {
                    name: Name::SOLVER,
                    guest: false,
                },
                league: League::Bots,
                game,
            },
            Opponent::Ghost(ghost) => Entrant {
                kind: RacerKind::Ghost,
                handle: ghost.handle,
                league: ghost.league,
                game,
            },
        };
        self.racers.add(entrant, None);
        self.opponent_timer = Some(OpponentTimer::new(opponent, seed, now));
    }

    /// Lines up a hosted race's members on a fresh seed. Call `count_down` next.
    pub fn line_up(&mut self, entrants: Vec<(PlayerId, Entrant)>, seed: u64) {
        let RaceKind::Hosted(series) = &mut self.kind else {
            return;
        };
        series.begin_round();
        self.racers = Racers::new(self.racers.settings(), seed, None);
        for (player, entrant) in entrants {
            let total = series.points_of(player);
            self.racers.add(entrant, Some(Points { total, gained: 0 }));
        }
        for absence in &self.absences {
            self.racers.set_attendance(absence.player, Attendance::Away);
        }
    }

    /// Closes the lobby. Returns what to tell the racers.
    pub fn count_down(&mut self, now: Instant) -> Event {
        let wait = self.rules.countdown_seconds;
        self.status = RaceStatus::Countdown;
        self.until = Some(now + seconds(wait));
        self.invitations = Invitations::default();
        Event::notice(match self.series() {
            Some(series) => format!("Round {} starts in {wait} s.", series.rounds()),
            None => format!("The race starts in {wait} s."),
        })
    }

    /// Starts the race. Returns the players to notify, and the event for them.
    pub fn start(&mut self, roster: &Roster, now: Instant) -> Option<(Vec<PlayerId>, Event)> {
        let settings = self.racers.settings();
        self.racers.note_accounts(roster);
        self.status = RaceStatus::Running;
        self.until = Some(now + seconds(settings.seconds));
        self.clock = RaceClock::start(now);
        if let Some(timer) = &mut self.opponent_timer {
            timer.start(now);
        }
        let racers: Vec<PlayerId> = self.racers.present().collect();
        let event = Event::RaceStart {
            players: self.racers.handles(),
            goal: settings.goal,
            seconds: settings.seconds,
            // Nobody has moved, so every board is the same.
            state: Box::new(self.state_of(RacerKind::Player(*racers.first()?))?),
        };
        Some((racers, event))
    }

    /// The solver's position and effort, if it should start thinking now. It
    /// gets no further turn until `rest_solver` is called.
    pub fn take_solver_turn(&mut self, now: Instant) -> Option<(Position, Effort)> {
        let effort = self.running_opponent_timer()?.take_solver_turn(now)?;
        Some((self.racers.state_of(RacerKind::Solver)?.position, effort))
    }

    pub fn rest_solver(&mut self, now: Instant) {
        if let Some(timer) = self.running_opponent_timer() {
            timer.rest(now);
        }
    }

    /// Makes the ghost's moves that are due, and returns whether there were
    /// any.
    pub fn move_ghost(&mut self, now: Now) -> bool {
        let Some(ghost) = self.state_of(RacerKind::Ghost) else {
            return false;
        };
        let Some(timer) = self.running_opponent_timer() else {
            return false;
        };
        let moves = timer.take_ghost_moves(ghost.position.moves, now.instant);
        let runs_out = timer.has_run_out(ghost.position.moves + moves.len() as u32);
        for &direction in &moves {
            // It must not run on past the goal.
            if self.racers.is_decided() {
                return true;
            }
            self.racers.play(RacerKind::Ghost, direction, now);
        }
        if runs_out {
            self.racers.stop(RacerKind::Ghost);
        }
        !moves.is_empty()
    }

    /// The clock and the standings, if the racers have gone a second without them.
    pub fn take_clock(&mut self, now: Instant) -> Option<Event> {
        let until = self.until.filter(|_| self.status == RaceStatus::Running)?;
        let (seconds, is_worth_saying) = self.clock.tick(until, now)?;
        Some(Event::RaceClock {
            seconds,
            standings: self.racers.standings(),
            is_worth_saying,
        })
    }

    /// Ends the race. Returns its record if it was rated.
    pub fn finish(&mut self, roster: &Roster, now: Now) -> Option<RaceRecord> {
        self.status = RaceStatus::Over;
        self.until = None;
        // Whoever is away at the end has left.
        for absence in &self.absences {
            self.racers
                .set_attendance(absence.player, Attendance::Forfeited);
        }
        let mut record = None;
        match &mut self.kind {
            &mut RaceKind::Open(league) => {
                record = self.racers.rate(league, roster).map(|results| RaceRecord {
                    id: self.id,
                    league,
                    racers: self.racers.count(),
                    ended_at: now.unix_ms,
                    results,
                });
            }
            RaceKind::Hosted(series) => {
                for (player, points) in self.racers.award_points() {
                    series.award(player, points);
                }
            }
            RaceKind::Private | RaceKind::Against(_) => {}
        }
        record
    }

    fn running_opponent_timer(&mut self) -> Option<&mut OpponentTimer> {
        self.opponent_timer
            .as_mut()
            .filter(|_| self.status == RaceStatus::Running)
    }
}

fn seconds(count: u32) -> Duration {
    Duration::from_secs(count.into())
}
