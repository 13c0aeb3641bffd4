//! Draws the terminal screen, and tracks when the next frame is due.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::turn::Turn;
use crate::clock::Now;
use crate::game::Position;
use crate::hub::Seat;
use crate::hub::hall::who;
use crate::model::{Event, Handle, RaceStatus};
use crate::ui::screen::{Animation, Frame, Screen, View};
use crate::ui::{Reply, Scene};

const REFRESH_EVERY: Duration = Duration::from_secs(1);
const ANIMATION_FRAME: Duration = Duration::from_millis(35);
/// How many online players are listed by name.
const MOST_NAMES: usize = 24;

/// A [`Screen`], with what a session keeps in order to make its views.
#[derive(Default)]
pub struct ScreenView {
    pub screen: Screen,

    /// The online players to list, if the window has room for them.
    here: Option<Arc<Vec<Handle>>>,
    here_is_current: bool,
    animation: Option<Box<RunningAnimation>>,
    /// When the open document is next refreshed, if it is one that changes.
    refresh_at: Option<Instant>,
    /// What the last frame showed: the kind of activity, and a race's status and number of racers.
    /// Notices are about this, so they are removed when it changes.
    subject: (&'static str, Option<(RaceStatus, usize)>),
    /// When the screen next changes by itself.
    due: Option<Instant>,
}

struct RunningAnimation {
    animation: Animation,
    next_frame_at: Instant,
}

impl ScreenView {
    pub fn deadline(&self) -> Option<Instant> {
        self.due
    }

    pub fn reply(&mut self, reply: &Reply, now: Now) {
        self.screen.reply(reply, now.unix_ms);
        self.refresh_at = self.refresh_command().map(|_| now.instant + REFRESH_EVERY);
    }

    /// The command that keeps the open document up to date, if it has one.
    pub fn refresh_command(&mut self) -> Option<String> {
        self.screen.open_document()?.document.refresh.clone()
    }

    /// The refresh command, if it is time to run it.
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

    /// Makes the next frame look up the online players again.
    pub fn forget_who_is_online(&mut self) {
        self.here = None;
        self.here_is_current = false;
    }

    /// Completes `view` with the screen's own parts, and sends what has changed
    /// since the last frame.
    pub fn draw(&mut self, mut view: View, seat: &Seat, turn: &mut Turn) {
        let now = turn.now;
        self.due = self
            .refresh_at
            .into_iter()
            .chain(view.scene.changes_at.take())
            .min();
        self.advance_animation(now.instant);
        self.remove_stale_notices(&view.scene);
        if let Some(left) = self.screen.expire(now.unix_ms, view.scene.race.is_some()) {
            self.ask_for_frame(now.instant + left);
        }
        if !self.here_is_current && Frame::of(view.window).has_hall_cards() {
            let others = seat.look(|hall, me| Ok(who::others_online(hall, me, "", MOST_NAMES)));
            self.here = others.ok().map(Arc::new);
        }
        self.here_is_current = true;
        view.here = self.here.clone();
        view.animation = self
            .animation
            .as_ref()
            .map(|it| Box::new(it.animation.clone()));
        view.texts = self.screen.texts();
        self.screen.draw(view, turn.out);
    }

    fn remove_stale_notices(&mut self, scene: &Scene) {
        let race = scene
            .race
            .as_ref()
            .map(|race| (race.state.status, race.state.standings.len()));
        let old = std::mem::replace(&mut self.subject, (scene.kind, race));
        if old == self.subject {
            return;
        }
        let is_entering_race = matches!(
            race,
            Some((RaceStatus::Gathering | RaceStatus::Countdown, _))
        );
        self.screen.forget_old(|event| match event {
            Event::Notice(_) | Event::RaceStart { .. } | Event::RaceEnd { .. } => true,
            Event::Invite { .. } | Event::LobbyOpened { .. } => is_entering_race,
            _ => false,
        });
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
