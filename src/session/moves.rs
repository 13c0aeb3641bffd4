//! Playing the move of one key, or the moves of one line.

use std::borrow::Cow;

use super::activities;
use super::activities::own_game::OwnGame;
use super::answer::{self, Outcome, next_turn};
use super::board_reply;
use super::context::Context;
use crate::game::Direction;
use crate::hub::hall::moves::Played;
use crate::model::{Address, GameState, Mode, Refusal};
use crate::session::Turn;
use crate::ui::{Moves, Reply};

/// A long line is played this many moves at a time, and other connections have
/// their turn in between.
const MOVES_PER_TURN: usize = 64;
/// The time and the words that stand before a game's link in the feed.
const COLUMNS_BEFORE_A_LINK: usize = "00:00 * This game is at ".len();

pub fn play(context: &mut Context, directions: &[Direction], turn: &mut Turn) -> Outcome {
    context.notice_ended_activity(turn);
    context
        .move_guard
        .check(context.output.can_ask(), turn.now.instant)?;
    if activities::change(
        &context.seat,
        |activity, _, _| Ok(activity.step(directions)),
    )? {
        return answer::board();
    }
    context
        .throttle
        .count_further_moves(directions.len().saturating_sub(1), turn.now.instant);
    let line = LineOfMoves {
        length: directions.len(),
        ..LineOfMoves::default()
    };
    line.play(context, directions, turn)
}

/// Gives one move to the player's activity, and shows it.
pub fn play_one(
    context: &mut Context,
    direction: Direction,
    turn: &mut Turn,
) -> Result<Played, Refusal> {
    let played = activities::change(&context.seat, |activity, hall, me| {
        activity.play(hall, me, direction, turn.now)
    })?;
    if let Some(before) = &played.before {
        let is_animated = context.settings.animation;
        context
            .output
            .moved(before, &played.state.position, is_animated, turn);
        context.note_move(turn);
    }
    Ok(played)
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
            if index == MOVES_PER_TURN {
                let rest = rest[index..].to_vec();
                return next_turn(move |context, turn| self.play(context, &rest, turn));
            }
            match play_one(context, direction, turn) {
                Ok(played) => self.count(context, direction, &played, turn),
                // The line has won the game or a race, or the clock has ended the race.
                Err(_) if self.moves.count > 0 => break,
                Err(refusal) => return Err(refusal),
            }
            if self.last.is_some_and(|state| state.position.over) {
                break;
            }
        }
        match self.last {
            // The scene says what came of the moves.
            Some(state) if state.mode == Mode::Puzzle => {
                let mut reply = board_reply::make(context, self.note, turn.now)?;
                if let Reply::State { moves, .. } = &mut reply {
                    *moves = Some(self.moves);
                }
                reply.into()
            }
            Some(state) => Reply::State {
                verdict: None,
                state,
                moves: Some(self.moves),
                note: self.note,
            }
            .into(),
            None => answer::board(),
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
        self.last = Some(*state);
        let Some(before) = &played.before else {
            if self.note.is_none() && !state.position.over && !state.position.allows(direction) {
                self.note = Some(nothing_moved(direction, self.length).into());
            }
            return;
        };
        self.moves
            .add(state.position.score.saturating_sub(before.score));
        if state.position.over {
            offer_link(context, state, turn);
        }
        if state.position.won && !before.won && state.mode != Mode::Race {
            self.note = Some(announce_win(context, state));
        }
    }
}

/// Tells a person at a terminal where the game that has just ended can be seen. A narrow window
/// would cut the link, so there it is left to `/share`.
fn offer_link(context: &mut Context, state: &GameState, turn: &mut Turn) {
    if context.output.is_for_a_terminal()
        && state.mode.has_result()
        && let Some(url) = Address::of_game(state.id, context.seat.site()).url
        && url.len() + COLUMNS_BEFORE_A_LINK <= context.output.terminal().size.columns()
    {
        context
            .output
            .notice(format!("This game is at {url}"), turn);
    }
}

/// Pauses a game that has just been won, for a person who wants that. Returns what to tell them.
fn announce_win(context: &mut Context, state: &GameState) -> Cow<'static, str> {
    if context.settings.pause_on_win
        && context.output.can_ask()
        && !state.position.over
        && activities::change_as(&context.seat, OwnGame::pause_at_win) == Ok(Some(()))
    {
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
