//! Playing moves: the player's, and those that a scene makes by itself.

use std::borrow::Cow;
use std::time::Duration;

use futures::FutureExt;

use super::answer::{Answer, Outcome, later, next_turn};
use super::context::Context;
use super::pace::Cost;
use super::replay::review_reply;
use super::scene::{Scene, Strategy};
use super::turn::Turn;
use crate::game::Direction;
use crate::hub::{Played, ReviewProgress};
use crate::model::{Address, Cause, GameState, Mode, Refusal};
use crate::ui::phrases::split_sentence;
use crate::ui::{Moves, Reply};

/// Between the moves of a game that plays by itself: about as fast as an eye can follow.
const MOVE_EVERY: Duration = Duration::from_millis(160);
/// Without a screen, a review's progress is told in steps of so many percent.
const TOLD_EVERY_PERCENT: u8 = 25;

/// Plays one key's move, or a line's. In a replay they step through it.
pub fn play(context: &mut Context, directions: &[Direction], turn: &mut Turn) -> Outcome {
    if let Some(viewer) = context.scene.viewer() {
        let cost = viewer.seek(directions);
        context.throttle.charge_work(cost, turn.now.instant);
        return viewer.reply().into();
    }
    if let Scene::Won(game) = context.scene
        && context.retry.is_none()
        && context.seat.view()?.state.id == game
    {
        return Cause::NotAllowed.refuse("You won! Enter plays on.");
    }
    let line = LineOfMoves {
        length: directions.len(),
        ..LineOfMoves::default()
    };
    line.play(context, directions, turn)
}

/// What the moves of one key or line have done so far.
#[derive(Default)]
struct LineOfMoves {
    /// How many were typed.
    length: usize,
    moves: Moves,
    note: Option<Cow<'static, str>>,
    /// The game after the last of them, once one has been tried.
    last: Option<GameState>,
}

impl LineOfMoves {
    /// Plays the `rest` of the line, over as many turns as that takes, and answers for all of it.
    fn play(mut self, context: &mut Context, rest: &[Direction], turn: &mut Turn) -> Outcome {
        for (index, &direction) in rest.iter().enumerate() {
            if index > 0 && context.throttle.has_had_its_turn() {
                let rest = rest[index..].to_vec();
                return next_turn(move |context, turn| self.play(context, &rest, turn));
            }
            let played = match play_one(context, direction, turn) {
                Ok(played) => played,
                // The line has won a race, or the clock has ended it.
                Err(_) if self.moves.count > 0 => break,
                Err(refusal) => return Err(refusal),
            };
            self.count(context, direction, &played, turn);
            if played.state.position.over || context.scene.pauses(played.state.id) {
                break;
            }
        }
        match self.last {
            Some(state) => Reply::State {
                state,
                moves: Some(self.moves),
                note: self.note,
            }
            .into(),
            None => context.board()?.into(),
        }
    }

    fn count(
        &mut self,
        context: &mut Context,
        direction: Direction,
        played: &Played,
        turn: &mut Turn,
    ) {
        let state = &played.state;
        if self.last.replace(*state).is_some() {
            context
                .throttle
                .charge_work(Cost::MOVE_IN_LINE, turn.now.instant);
        }
        if let Some(before) = &played.before {
            self.moves
                .add(state.position.score.saturating_sub(before.score));
            if state.position.over {
                offer_link(context, state, turn);
            }
            if state.position.won && !before.won && state.mode != Mode::Race {
                self.note = Some(celebrate(context, state));
            } else if state.position.board.top() > before.board.top()
                && context.can_ask()
                && context.output.screen().is_none()
                && let Some(passed) = state.timing.and_then(|timing| timing.latest)
            {
                self.note = Some(split_sentence(state.position.variant, passed).into());
            }
        } else if self.note.is_none() && !state.position.over {
            self.note = Some(nothing_moved(direction, self.length).into());
        }
    }
}

/// Takes the next step of a replay that is running, of its review, or of a game that plays by itself.
pub fn advance_scene(context: &mut Context, turn: &mut Turn) -> Outcome {
    let practice = context
        .scene
        .is_autoplay()
        .then(|| context.practice_position());
    match &mut context.scene {
        Scene::Hall | Scene::Won(_) => Ok(Answer::Nothing),
        Scene::Replay(replay) => {
            if let Some((pending, percent)) = replay.viewer.pending_review() {
                return later(pending.step().map(Ok), move |context, progress, turn| {
                    follow_review(context, percent, progress, turn)
                });
            }
            let cost = replay.viewer.play_on(turn.now.instant);
            context.throttle.charge_work(cost, turn.now.instant);
            // The next frame shows it. A reply would also close an open page.
            if context.output.screen().is_some() {
                return Ok(Answer::Nothing);
            }
            replay.viewer.reply().into()
        }
        Scene::Autoplay(autoplay) => {
            let Some(Ok((position, _))) = practice else {
                context.scene = Scene::Hall;
                return Ok(Answer::Nothing);
            };
            match &mut autoplay.strategy {
                Strategy::Solver => later(context.seat.archive().best_move(position), play_chosen),
                Strategy::Corner(corner) => {
                    let choice = corner.next_move(&position);
                    play_chosen(context, choice, turn)
                }
            }
        }
    }
}

/// Shows what a step has made of the review, which had come to `before` percent.
fn follow_review(
    context: &mut Context,
    before: u8,
    progress: Result<ReviewProgress, Refusal>,
    turn: &mut Turn,
) -> Outcome {
    let has_screen = context.output.screen().is_some();
    let Some(viewer) = context.scene.viewer() else {
        return Ok(Answer::Nothing);
    };
    match progress.inspect_err(|_| viewer.end_review())? {
        ReviewProgress::Percent(percent) => {
            viewer.note_progress(percent, turn.now.instant);
            if !has_screen && percent / TOLD_EVERY_PERCENT > before / TOLD_EVERY_PERCENT {
                return Ok(Answer::Aside(
                    format!("The review is {percent}% done.").into(),
                ));
            }
            Ok(Answer::Nothing)
        }
        ReviewProgress::Done(review) => {
            let cost = viewer.show_review(review.clone());
            context.throttle.charge_work(cost, turn.now.instant);
            // The screen has all that on a card.
            if !has_screen {
                context
                    .output
                    .reply(&review_reply(viewer.replay(), review), turn);
            }
            viewer.reply().into()
        }
    }
}

/// Plays autoplay's choice, and stops it if there was none or that is refused.
fn play_chosen(context: &mut Context, choice: Option<Direction>, turn: &mut Turn) -> Outcome {
    // From now, and not from when the search began: after a slow one there must still be time for
    // a frame.
    if let Scene::Autoplay(autoplay) = &mut context.scene {
        autoplay.due = turn.now.instant + MOVE_EVERY;
    }
    let played = choice.map(|direction| play_one(context, direction, turn));
    if !matches!(played, Some(Ok(_))) {
        context.scene = Scene::Hall;
    }
    played.transpose()?;
    Ok(Answer::Nothing)
}

fn play_one(
    context: &mut Context,
    direction: Direction,
    turn: &mut Turn,
) -> Result<Played, Refusal> {
    let played = context.play(direction, turn.now)?;
    if let Some(before) = &played.before {
        let animated = context.seat.settings().is_ok_and(|it| it.animation);
        context
            .output
            .moved(before, &played.state.position, animated, turn);
        if context.retry.is_none() {
            context.note_move(turn);
        }
    }
    Ok(played)
}

/// Tells a person where the game that has just ended can be seen.
fn offer_link(context: &mut Context, state: &GameState, turn: &mut Turn) {
    if context.can_ask()
        && state.mode.has_table()
        && let Some(url) = Address::of_game(state.id, context.seat.site()).url
    {
        let when = if state.mode.day().is_some() {
            "From tomorrow, this game is at"
        } else {
            "This game is at"
        };
        context.output.notice(format!("{when} {url}"), turn);
    }
}

/// Pauses a game that has just been won, for a person who wants that. Returns what to tell them.
fn celebrate(context: &mut Context, state: &GameState) -> Cow<'static, str> {
    let wants_pause = context.seat.settings().is_ok_and(|it| it.pause_on_win);
    if wants_pause && context.can_ask() && context.retry.is_none() && !state.position.over {
        context.scene = Scene::Won(state.id);
        return "You win! Enter plays on.".into();
    }
    let variant = state.position.variant;
    format!("You win: you made {}!", variant.value(variant.goal())).into()
}

fn nothing_moved(direction: Direction, moves_in_line: usize) -> &'static str {
    match direction {
        _ if moves_in_line > 1 => "Not all of those moves changed the board.",
        Direction::Up => "Up changes nothing.",
        Direction::Left => "Left changes nothing.",
        Direction::Down => "Down changes nothing.",
        Direction::Right => "Right changes nothing.",
    }
}
