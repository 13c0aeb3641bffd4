//! `/auto`: the solver or the corner strategy makes the player's moves.

use std::time::{Duration, Instant};

use super::answer::{Answer, Delayed, Outcome, later};
use super::context::Context;
use super::{activities, moves};
use crate::game::Direction;
use crate::session::Turn;
use crate::solver::Corner;
use crate::term::Key;
use crate::ui::scene::{Label, MoveKeys};
use crate::ui::{Action, Scene};

/// About as fast as an eye can follow.
const MOVE_EVERY: Duration = Duration::from_millis(160);

/// Who chooses the moves.
pub enum Strategy {
    Solver,
    Corner(Corner),
}

/// Makes the next move at `moment`, and goes on until a key is pressed or no move is left.
pub fn from(moment: Instant, strategy: Strategy) -> Outcome {
    Ok(Answer::Autoplay(Delayed {
        until: moment,
        then: Box::new(|context, turn| choose(context, strategy, turn)),
    }))
}

fn choose(context: &mut Context, strategy: Strategy, turn: &mut Turn) -> Outcome {
    let position = activities::read(&context.seat, |activity, hall, me| {
        Ok(*activity.practice_game(hall, me)?.position())
    })?;
    match strategy {
        Strategy::Solver => later(
            context.seat.archive().best_move(position),
            |context, choice, turn| play(context, choice, Strategy::Solver, turn),
        ),
        Strategy::Corner(mut corner) => {
            let choice = corner.next_move(&position);
            play(context, choice, Strategy::Corner(corner), turn)
        }
    }
}

fn play(
    context: &mut Context,
    choice: Option<Direction>,
    strategy: Strategy,
    turn: &mut Turn,
) -> Outcome {
    let Some(direction) = choice else {
        return Ok(Answer::Nothing);
    };
    moves::play_one(context, direction, turn)?;
    // Counted from now, so that there is time for a frame after a slow search too.
    from(turn.now.instant + MOVE_EVERY, strategy)
}

/// Marks a scene as being in autoplay.
pub fn show_on(scene: &mut Scene) {
    const STOP: &[Action] = &[Action::new("Stop", "board").key(Key::Enter)];
    scene.labels.push(Label::new("Auto"));
    scene.actions = STOP.into();
    scene.move_keys = MoveKeys::Nothing;
}
