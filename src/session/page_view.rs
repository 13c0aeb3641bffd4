//! Sending a web page its scene whenever that has changed.

use std::time::{Duration, Instant};

use crate::model::{GameState, RaceStatus};
use crate::session::Turn;
use crate::ui::scene::Surroundings;
use crate::ui::{Lines, Scene, json};

/// Every racer's every move changes a race, so a page is sent it only this often.
const RACE_EVERY: Duration = Duration::from_millis(200);

/// What a web page was last sent. This is the web's counterpart of
/// `ScreenView`.
#[derive(Default)]
pub struct PageView {
    last: Option<(Scene, Surroundings)>,
    /// Nothing is sent before this.
    quiet_until: Option<Instant>,
    due: Option<Instant>,
}

impl PageView {
    pub fn deadline(&self) -> Option<Instant> {
        self.due
    }

    /// Records that a reply has sent the page this state, so the next view can
    /// leave it out.
    pub fn note_sent(&mut self, state: &GameState) {
        if let Some((scene, _)) = self
            .last
            .as_mut()
            .filter(|(scene, _)| scene.state.id == state.id)
        {
            scene.state = *state;
        }
    }

    pub fn draw(&mut self, mut scene: Scene, around: Surroundings, turn: &mut Turn) {
        let now = turn.now;
        self.due = scene.changes_at.take();
        if self
            .last
            .as_ref()
            .is_some_and(|(old, old_around)| *old == scene && *old_around == around)
        {
            return;
        }
        if let Some(until) = self.quiet_until.filter(|&until| now.instant < until) {
            self.due = Some(until);
            return;
        }
        let has_state = self
            .last
            .as_ref()
            .is_some_and(|(old, _)| old.kind == scene.kind && old.state == scene.state);
        json::write_view(
            &scene,
            &around,
            !has_state,
            now,
            &mut Lines::for_a_program(turn.out),
        );
        let is_running = scene
            .race
            .as_ref()
            .is_some_and(|race| race.state.status == RaceStatus::Running);
        self.quiet_until = is_running.then(|| now.instant + RACE_EVERY);
        self.last = Some((scene, around));
    }
}
