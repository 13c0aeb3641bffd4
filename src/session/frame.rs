//! Gathering a view for the screen, and knowing when the next is needed.

use std::time::{Duration, Instant};

use super::ranks::Ranks;
use super::retry::Retry;
use super::scene::Scene;
use super::turn::Turn;
use crate::clock::Now;
use crate::game::Position;
use crate::hub::{PlayerView, Seat, Stage};
use crate::model::{Event, Handle, Mode, RaceStatus};
use crate::term::Terminal;
use crate::ui::Reply;
use crate::ui::screen::{self, Animation, Frame, Input, RaceScene, Screen, Shared, View, Window};

const REFRESH_EVERY: Duration = Duration::from_secs(1);
const ANIMATION_FRAME: Duration = Duration::from_millis(35);
/// How many of those online are named.
const MOST_NAMES: usize = 24;

/// A [`Screen`], with what a session keeps in order to make its views.
#[derive(Default)]
pub struct Framer {
    pub screen: Screen,
    /// `None` until a scene has needed them.
    ranks: Option<Ranks>,
    /// `None` until a window that shows them needs them again.
    here: Option<Shared<Vec<Handle>>>,
    animation: Option<Box<RunningAnimation>>,
    /// When the open document is next made again, if it is one that changes.
    refresh_at: Option<Instant>,
    /// Where the last frame found the player.
    place: Place,
    /// When the screen next changes by itself.
    due: Option<Instant>,
}

/// What the session has put in front of the hall's game.
#[derive(Clone, Copy)]
pub struct Front<'a> {
    pub scene: &'a Scene,
    pub retry: Option<&'a Retry>,
}

struct RunningAnimation {
    animation: Animation,
    next_frame_at: Instant,
}

/// What notices are about. They go when this changes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Place {
    #[default]
    OwnGame,
    Watching,
    /// With the number of racers.
    Race(RaceStatus, u8),
}

impl Framer {
    pub fn deadline(&self) -> Option<Instant> {
        self.due
    }

    /// Has the next frame look up the ranks, and who is here, again.
    pub fn refresh_cards(&mut self) {
        if let Some(ranks) = &mut self.ranks {
            ranks.mark_stale();
        }
        self.here = None;
    }

    pub fn reply(&mut self, reply: &Reply, now: Now) {
        self.screen.reply(reply, now.unix_ms);
        self.refresh_at = self.refresh_command().map(|_| now.instant + REFRESH_EVERY);
    }

    /// The command that keeps the open document up to date, if it has one.
    pub fn refresh_command(&mut self) -> Option<String> {
        self.screen.open_document()?.document.refresh.clone()
    }

    /// The same, if it is time to run it.
    pub fn take_due_refresh(&mut self, now: Instant) -> Option<String> {
        self.refresh_at.take_if(|due| *due <= now)?;
        let command = self.refresh_command()?;
        self.refresh_at = Some(now + REFRESH_EVERY);
        Some(command)
    }

    /// Shows the move that was made from `before` in a few frames.
    pub fn animate(&mut self, before: Position, now: Instant) {
        self.animation = Some(Box::new(RunningAnimation {
            animation: Animation { before, frame: 1 },
            next_frame_at: now + ANIMATION_FRAME,
        }));
    }

    pub fn stop_animation(&mut self) {
        self.animation = None;
    }

    /// Sends whatever has changed since the last frame.
    pub fn draw(
        &mut self,
        seat: &Seat,
        front: Front,
        terminal: Terminal,
        input: Option<Box<Input>>,
        turn: &mut Turn,
    ) {
        self.due = self.refresh_at;
        let Ok(hall) = seat.view() else {
            return;
        };
        let now = turn.now;
        self.advance_animation(now.instant);
        self.follow_place(&hall.stage);
        if let Some(left) = self
            .screen
            .expire(now.unix_ms, matches!(self.place, Place::Race(..)))
        {
            self.ask_for_frame(now.instant + left);
        }

        let window = Window::new(terminal, &hall.settings);
        let mut view = View {
            window,
            keys: hall.settings.keys,
            me: hall.me,
            online: hall.online as u32,
            saving: hall.saving,
            streak: hall
                .streak
                .map_or(0, |streak| streak.days_on(now.day()))
                .try_into()
                .unwrap_or(u16::MAX),
            minutes_to_daily: None,
            scene: screen::Scene::Playing,
            state: hall.state,
            best: hall.state.position.score,
            watchers: hall.watchers as u32,
            ranks: None,
            own_rank_is_live: false,
            here: self.company(seat, window),
            animation: self
                .animation
                .as_ref()
                .map(|it| Box::new(it.animation.clone())),
            texts: self.screen.texts(),
            input,
        };
        if let Scene::Replay(replay) = front.scene {
            view.state = replay.viewer.state();
            view.best = replay.viewer.final_score();
        } else if let Some(retry) = front.retry {
            view.state = retry.state();
            view.best = retry.score_to_beat();
        } else if view.state.mode != Mode::Race && !matches!(hall.stage, Stage::Race(_)) {
            let ranks = Ranks::refresh(self.ranks.take(), seat.hub(), &hall, window, now);
            view.best = ranks.best(&view.state);
            view.ranks = Some(ranks.rows());
            view.own_rank_is_live = ranks.follows(&view.state);
            self.ranks = Some(ranks);
        }
        if view.state.position.over && view.state.mode == Mode::Daily(now.day()) {
            view.minutes_to_daily = Some(now.minutes_left_today());
            let rest_of_minute = 60_000 - now.unix_ms.rem_euclid(60_000);
            self.ask_for_frame(now.instant + Duration::from_millis(rest_of_minute.unsigned_abs()));
        }
        view.scene = self.shown_scene(front, hall, now.instant);
        self.screen.draw(view, turn.out);
    }

    /// The session's own scene if it has one, and else the hall's.
    fn shown_scene(&mut self, front: Front, hall: PlayerView, now: Instant) -> screen::Scene {
        let Front { scene, retry } = front;
        if let Some(retry) = retry.filter(|_| !scene.is_autoplay()) {
            return screen::Scene::Retry {
                number: retry.number(),
            };
        }
        let shown_player = hall.shown_player.handle;
        match (scene, hall.stage) {
            (Scene::Autoplay(_), _) => screen::Scene::Auto,
            (Scene::Replay(replay), _) => screen::Scene::Replay(Box::new(replay.viewer.scene())),
            (_, Stage::Own) if scene.pauses(hall.state.id) => screen::Scene::Won,
            (_, Stage::Own) => screen::Scene::Playing,
            (_, Stage::Watching) => screen::Scene::Watching(shown_player),
            (_, Stage::Race(race)) => screen::Scene::Race(Box::new(RaceScene {
                seconds_left: race.until.map(|until| self.count_down(until, now)),
                racer: shown_player,
                is_watched: shown_player != hall.me,
                state: *race,
            })),
        }
    }

    fn company(&mut self, seat: &Seat, window: Window) -> Option<Shared<Vec<Handle>>> {
        if self.here.is_none() && Frame::of(window).has_hall_cards() {
            self.here = Some(Shared::from(seat.others_online("", MOST_NAMES)));
        }
        self.here.clone()
    }

    fn follow_place(&mut self, stage: &Stage) {
        let place = match stage {
            Stage::Own => Place::OwnGame,
            Stage::Watching => Place::Watching,
            Stage::Race(race) => Place::Race(race.status, race.standings.len() as u8),
        };
        if place == self.place {
            return;
        }
        self.place = place;
        let is_entering_race = matches!(
            place,
            Place::Race(RaceStatus::Gathering | RaceStatus::Countdown, _)
        );
        self.screen.forget_old(|event| match event {
            Event::Notice(_) | Event::RaceStart { .. } | Event::RaceEnd { .. } => true,
            Event::Invite { .. } | Event::LobbyOpened { .. } => is_entering_race,
            _ => false,
        });
    }

    /// The seconds left, rounded up. It asks for a frame when that number changes.
    fn count_down(&mut self, until: Instant, now: Instant) -> u32 {
        let left = until.saturating_duration_since(now);
        if !left.is_zero() {
            let rest_of_second = Duration::new(0, left.subsec_nanos());
            self.ask_for_frame(now + rest_of_second + Duration::from_millis(1));
        }
        left.as_millis().div_ceil(1000) as u32
    }

    fn advance_animation(&mut self, now: Instant) {
        let Some(running) = &mut self.animation else {
            return;
        };
        if running.next_frame_at <= now {
            if running.animation.frame == Animation::FRAMES {
                self.animation = None;
                return;
            }
            running.animation.frame += 1;
            running.next_frame_at = now + ANIMATION_FRAME;
        }
        let next = running.next_frame_at;
        self.ask_for_frame(next);
    }

    fn ask_for_frame(&mut self, moment: Instant) {
        self.due = Some(self.due.map_or(moment, |due| due.min(moment)));
    }
}
