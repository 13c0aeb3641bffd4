//! Watching another player's game or race.

use super::activity::Activity;
use super::racing;
use super::results::{LEAVE, review_action, show_result};
use crate::clock::Now;

use crate::hub::hall::Hall;

use crate::hub::hall::watching::WATCHING;
use crate::model::{Cause, PlayerId, Refusal};
use crate::ui::Scene;
use crate::ui::scene::{Best, Label, MoveKeys};

/// The hall's `Audiences` say whom the player watches.
pub struct Watching;

impl Activity for Watching {
    fn scene(&self, hall: &Hall, me: PlayerId, now: Now) -> Result<Scene, Refusal> {
        let watched = hall.audiences.watched_by(me).unwrap_or(me);
        let mut scene = match hall.races.of(watched) {
            Some(_) => racing::race_scene(hall, me, watched, now)?,
            None => game_scene(hall, watched)?,
        };
        scene.kind = WATCHING;
        scene.move_keys = MoveKeys::Nothing;
        scene
            .labels
            .push(Label::new("Watching").detail(scene.player));
        let has_ended = scene.state.position.over && scene.state.mode.has_result();
        let review = has_ended.then(|| review_action(scene.state.id));
        scene.actions = [LEAVE].into_iter().chain(review).collect();
        Ok(scene)
    }

    fn refusal(&self) -> Refusal {
        Cause::NotAllowed.because("You are watching. /leave returns to your game.")
    }
}

fn game_scene(hall: &Hall, watched: PlayerId) -> Result<Scene, Refusal> {
    let player = hall.roster.player(watched)?;
    let mut scene = Scene::new(WATCHING, player.game().state(), player.handle());
    scene.best = Best::OnLeaderboard(watched);
    scene.labels.extend(Label::of_mode(scene.state.mode));
    if scene.state.position.over {
        show_result(&mut scene, []);
    }
    Ok(scene)
}
