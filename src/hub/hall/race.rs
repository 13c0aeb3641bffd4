//! One race: who is in it, how they stand, and when it is decided.

use std::cmp::Reverse;
use std::time::Instant;

use super::RaceId;
use crate::config::RaceRules;
use crate::game::{Game, Variant};
use crate::model::{GameState, Handle, League, Mode, PlayerId, RaceState, RaceStatus, Standing};

pub const MAX_RACERS: usize = 8;

#[derive(Debug)]
pub struct Race {
    pub id: RaceId,
    /// Whose open lobby it is; `None` for a private race.
    pub lobby: Option<League>,
    /// As they were when the lobby opened.
    pub rules: RaceRules,
    pub status: RaceStatus,
    pub until: Option<Instant>,
    pub racers: Vec<Racer>,
    pub invited: Vec<Invitation>,
    /// When the solver next moves; `None` while it thinks, or if it is not racing.
    pub solver_due: Option<Instant>,
    /// When the first move became possible, in Unix milliseconds.
    pub started_at: i64,
    /// The private race that follows this one.
    pub rematch: Option<RaceId>,
    seed: u64,
}

#[derive(Debug)]
pub struct Racer {
    /// `None` for the solver.
    pub player: Option<PlayerId>,
    pub handle: Handle,
    pub bot: bool,
    pub game: Game,
    /// They left before the end.
    pub forfeited: bool,
    /// They are still in the race, or looking at its standings.
    pub present: bool,
    pub rating: Option<crate::model::RatingChange>,
}

#[derive(Clone, Copy, Debug)]
pub struct Invitation {
    pub player: PlayerId,
    pub handle: Handle,
    pub until: Instant,
}

impl Race {
    pub fn new(id: RaceId, lobby: Option<League>, rules: RaceRules) -> Self {
        let (status, seed, racers, invited) = (
            RaceStatus::Gathering,
            rand::random(),
            Vec::new(),
            Vec::new(),
        );
        Self {
            id,
            lobby,
            rules,
            status,
            until: None,
            racers,
            invited,
            solver_due: None,
            started_at: 0,
            rematch: None,
            seed,
        }
    }

    pub fn add(&mut self, player: Option<PlayerId>, handle: Handle, bot: bool) {
        let game = Game::new(Variant::default(), self.seed);
        self.racers.push(Racer {
            player,
            handle,
            bot,
            game,
            forfeited: false,
            present: true,
            rating: None,
        });
        self.invited
            .retain(|invitation| Some(invitation.player) != player);
    }

    pub fn racer(&self, player: Option<PlayerId>) -> Option<&Racer> {
        self.racers.iter().find(|racer| racer.player == player)
    }

    pub fn racer_mut(&mut self, player: Option<PlayerId>) -> Option<&mut Racer> {
        self.racers.iter_mut().find(|racer| racer.player == player)
    }

    pub fn present(&self) -> impl Iterator<Item = PlayerId> {
        self.racers
            .iter()
            .filter(|racer| racer.present)
            .filter_map(|racer| racer.player)
    }

    pub fn rename(&mut self, player: PlayerId, handle: Handle) {
        if let Some(racer) = self.racer_mut(Some(player)) {
            racer.handle = handle;
        }
        self.invited
            .iter_mut()
            .filter(|it| it.player == player)
            .for_each(|invitation| invitation.handle = handle);
    }

    fn has_reached_goal(&self, racer: &Racer) -> bool {
        racer.game.position().top_value() >= self.rules.goal.into()
    }

    /// Someone has the goal tile, every board is stuck, or there is nobody left to race.
    pub fn is_decided(&self) -> bool {
        let staying = || self.racers.iter().filter(|racer| !racer.forfeited);
        staying().count() < 2
            || staying().any(|racer| self.has_reached_goal(racer))
            || staying().all(|racer| racer.game.position().over)
    }

    /// Staying comes first, then the goal, then the score.
    pub fn standing(&self, racer: &Racer) -> Standing {
        let merit = |racer: &Racer| {
            (
                !racer.forfeited,
                self.has_reached_goal(racer),
                racer.game.position().score,
            )
        };
        let (
            position,
            Racer {
                handle,
                bot,
                forfeited: left,
                rating,
                ..
            },
        ) = (racer.game.position(), racer);
        let place = 1 + self
            .racers
            .iter()
            .filter(|other| merit(other) > merit(racer))
            .count() as u8;
        let (score, tile, stuck) = (position.score, position.top_value(), position.over);
        Standing {
            place,
            handle: *handle,
            bot: *bot,
            score,
            tile,
            stuck,
            left: *left,
            rating: *rating,
        }
    }

    pub fn standings(&self) -> Vec<Standing> {
        let mut standings: Vec<_> = self
            .racers
            .iter()
            .map(|racer| self.standing(racer))
            .collect();
        standings.sort_by_key(|standing| standing.place);
        standings
    }

    fn has_started(&self) -> bool {
        matches!(self.status, RaceStatus::Running | RaceStatus::Over)
    }

    /// No board is shown before the start.
    pub fn state_of(&self, player: Option<PlayerId>) -> Option<GameState> {
        let racer = self.racer(player).filter(|_| self.has_started())?;
        Some(GameState {
            id: crate::model::GameId(u64::MAX - self.id.0),
            position: *racer.game.position(),
            mode: Mode::Race,
        })
    }

    pub fn seen_by(&self, player: PlayerId) -> RaceState {
        let score = self
            .racer(Some(player))
            .map_or(0, |racer| racer.game.position().score);
        let rivals = self
            .racers
            .iter()
            .filter(|racer| racer.player != Some(player) && self.has_started());
        let closest = rivals.min_by_key(|racer| {
            (
                racer.forfeited,
                racer.game.position().score.abs_diff(score),
                Reverse(racer.game.position().score),
            )
        });
        RaceState {
            status: self.status,
            until: self.until,
            goal: self.rules.goal,
            standings: self.standings(),
            invited: self
                .invited
                .iter()
                .map(|invitation| invitation.handle)
                .collect(),
            rival: closest.map(|racer| (self.standing(racer), *racer.game.position())),
        }
    }
}
