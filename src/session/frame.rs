//! Gathering a view for the screen, and knowing when the next is needed.

use std::time::{Duration, Instant};

use super::ranks::Ranks;
use super::scene::Scene;
use super::turn::Turn;
use crate::game::Position;
use crate::hub::{Seat, Stage};
use crate::model::{GameId, Mode, Theme};
use crate::term::Terminal;
use crate::ui::screen::{self, Animation, Screen, View, Window};

const ANIMATION_FRAME: Duration = Duration::from_millis(35);

/// A [`Screen`], with what a session keeps in order to make its views.
#[derive(Default)]
pub struct Framer {
    pub screen: Screen,
    /// `None` until a scene has needed them.
    ranks: Option<Ranks>,
    animation: Option<Box<Animation>>,
    /// When the screen changes by itself: an animation's next frame, or a race clock's next second.
    due: Option<Instant>,
}

impl Framer {
    pub fn deadline(&self) -> Option<Instant> {
        self.due
    }

    /// Has the next frame look the ranks up again.
    pub fn refresh_ranks(&mut self) {
        if let Some(ranks) = &mut self.ranks {
            ranks.mark_stale();
        }
    }

    /// Shows the move that was made from `before` in a few frames.
    pub fn animate(&mut self, before: Position, now: Instant) {
        self.animation = Some(Box::new(Animation { before, frame: 1 }));
        self.due = Some(now + ANIMATION_FRAME);
    }

    pub fn stop_animation(&mut self) {
        self.animation = None;
        self.due = None;
    }

    /// Sends whatever has changed since the last frame. `prompt` is what is being typed.
    pub fn draw(
        &mut self,
        seat: &Seat,
        scene: &Scene,
        terminal: Terminal,
        prompt: String,
        turn: &mut Turn,
    ) {
        let Ok(hall) = seat.view() else {
            return;
        };
        let now = turn.now.instant;
        self.advance_animation(now);

        let mut state = hall.state;
        let mut best = 0;
        let mut ranks = None;
        let mut live_score = None;
        if let Scene::Replay(replay) = scene {
            state = replay.viewer.state();
            best = replay.viewer.final_score();
        } else if state.mode != Mode::Race {
            let found = Ranks::refresh(self.ranks.take(), seat.hub(), &hall, turn.now);
            best = found.best(&state);
            ranks = Some(found.rows());
            live_score = found.live_score(&state);
            self.ranks = Some(found);
        }
        let colour = match hall.settings.theme {
            Some(theme) => theme == Theme::Color,
            None => terminal.kind.has_colour(),
        };
        let watched = screen::Scene::Watching(hall.shown_player.handle);
        let view = View {
            window: Window::new(terminal, colour),
            keys: hall.settings.keys,
            me: hall.me,
            online: hall.online as u32,
            saving: hall.saving,
            scene: self.shown_scene(scene, hall.stage, watched, state.id, now),
            state,
            best,
            watchers: hall.watchers as u32,
            ranks,
            live_score,
            animation: self.animation.clone(),
            texts: self.screen.texts(),
            prompt: prompt.into(),
        };
        self.screen
            .draw(view, terminal.kind.erases_in_colour(), turn.out);
    }

    /// The session's own scene if it has one, and else the hall's.
    fn shown_scene(
        &mut self,
        scene: &Scene,
        stage: Stage,
        watched: screen::Scene,
        game: GameId,
        now: Instant,
    ) -> screen::Scene {
        match (scene, stage) {
            (Scene::Autoplay(_), _) => screen::Scene::Auto,
            (Scene::Replay(replay), _) => screen::Scene::Replay {
                player: replay.viewer.player(),
                length: replay.viewer.length(),
                running: replay.viewer.deadline().is_some(),
            },
            (_, Stage::Own) if scene.pauses(game) => screen::Scene::Won,
            (_, Stage::Own) => screen::Scene::Playing,
            (_, Stage::Watching) => watched,
            (_, Stage::Race(race)) => {
                let seconds_left = race.until.map(|until| self.count_down(until, now));
                screen::Scene::Race { race, seconds_left }
            }
        }
    }

    /// The seconds left, rounded up. It asks for a frame when that number changes.
    fn count_down(&mut self, until: Instant, now: Instant) -> u32 {
        let left = until.saturating_duration_since(now);
        if self.due.is_none() && !left.is_zero() {
            let rest_of_second = Duration::new(0, left.subsec_nanos());
            self.due = Some(now + rest_of_second + Duration::from_millis(1));
        }
        left.as_millis().div_ceil(1000) as u32
    }

    fn advance_animation(&mut self, now: Instant) {
        if self.due.take_if(|due| *due <= now).is_none() {
            return;
        }
        match &mut self.animation {
            Some(animation) if animation.frame < Animation::FRAMES => {
                animation.frame += 1;
                self.due = Some(now + ANIMATION_FRAME);
            }
            _ => self.animation = None,
        }
    }
}
