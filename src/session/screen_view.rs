//! Draws the terminal screen, and tracks when the next frame is due.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::turn::Turn;
use crate::clock::Now;
use crate::game::Position;
use crate::hub::Seat;
use crate::hub::hall::who;
use crate::model::Handle;
use crate::ui::Reply;
use crate::ui::screen::{Animation, Canvas, Screen, View};

const REFRESH_EVERY: Duration = Duration::from_secs(1);
const ANIMATION_FRAME: Duration = Duration::from_millis(35);
/// How many online players are listed by name.
const MOST_NAMES: usize = 24;

/// A [`Screen`], with what a session keeps in order to make its views.
#[derive(Default)]
pub struct ScreenView {
    pub screen: Screen,

    /// The online players to list, or `None` if they must be looked up again.
    here: Option<Arc<[Handle]>>,
    animation: Option<Box<RunningAnimation>>,
    /// When the open document is next refreshed, if it is one that changes.
    refresh_at: Option<Instant>,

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
        self.screen.remove_stale_notices(&view.scene);
        if let Some(left) = self.screen.expire(now.unix_ms, view.scene.race.is_some()) {
            self.ask_for_frame(now.instant + left);
        }
        let here = self.here.get_or_insert_with(|| {
            if !Canvas::of(view.window).has_hall_cards() {
                return Arc::default();
            }
            let others = seat.look(|hall, me| Ok(who::others_online(hall, me, "", MOST_NAMES)));
            others.unwrap_or_default().into()
        });
        view.here = here.clone();
        view.animation = self
            .animation
            .as_ref()
            .map(|it| Box::new(it.animation.clone()));
        view.texts = self.screen.texts();
        self.screen.draw(view, turn.out);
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
