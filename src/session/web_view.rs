//! Sending a web page its scene whenever that has changed.

use std::time::{Duration, Instant};

use crate::model::RaceStatus;
use crate::session::Turn;
use crate::ui::scene::Surroundings;
use crate::ui::{Lines, Reply, Scene, json};

/// Every racer's every move changes a race, so a page is sent it only this often.
const RACE_EVERY: Duration = Duration::from_millis(200);

/// What a web page was last sent. This is the web's counterpart of
/// `ScreenView`.
#[derive(Default)]
pub struct WebView {
    last: Option<(Scene, Surroundings)>,
    /// Nothing is sent before this.
    quiet_until: Option<Instant>,
    due: Option<Instant>,
    /// The latest move in words, until a reply has carried it to the page's screen reader.
    pub last_move: Option<String>,
}

impl WebView {
    pub fn deadline(&self) -> Option<Instant> {
        self.due
    }

    /// If a reply has sent the page its state, the next view can leave that out.
    pub fn note_sent(&mut self, reply: &Reply) {
        if let (Reply::State { state, .. }, Some((scene, _))) = (reply, &mut self.last)
            && scene.state.id == state.id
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
