//! Opening a replay, and moving about in it.

use super::command::{Args, number};
use super::past;
use crate::hub::Replay;
use crate::model::{Cause, Refusal};
use crate::session::activities::replay::{Replaying, SPEEDS};
use crate::session::answer::{Answer, Outcome, later, next_turn};
use crate::session::ask::Field;
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::session::{activities, answer};
use crate::ui::reports::ReplayInfo;
use crate::ui::{QuestionKind, Reply};

const MOVES_PER_PIECE: usize = 8 << 10;
/// What `faster` and `slower` step through.
const SPEED_STEPS: [u8; 8] = [1, 2, 4, 6, 10, 20, 50, 100];
const MOVE: Field = Field {
    request: "Go to which move?",
    label: "Move: ",
    kind: QuestionKind::Word,
};

pub fn replay(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [id, at] = args.words()?;
    let id = match Args::game_id(id)? {
        Some(id) => id,
        None => past::last_game(context)?,
    };
    let at: Option<u64> = at.map(|at| number(at, "a move's number")).transpose()?;
    let opened = context.seat.past_games(turn.now).open(id);
    later(opened, move |context, replay, turn| {
        let at = at.map(|at| replay.check_move(at)).transpose()?;
        let game = replay.recording().game();
        let info = ReplayInfo {
            id,
            player: replay.player,
            seed: game.seed(),
            opening: game.opening(),
            opens_at: at.unwrap_or(0),
            end: *game.position(),
            splits: replay.timeline().splits.clone(),
        };
        if context.output.is_json() {
            let object = info.json().to_string();
            if context.output.can_ask() {
                // The play page goes to the game's own page, and needs no moves.
                context.output.write_part(&format!("{object}\n"), turn);
                return Ok(Answer::Nothing);
            }
            // The object is opened again for one more field.
            let start = object.strip_suffix('}').unwrap_or(&object);
            context
                .output
                .write_part(&format!(r#"{start},"moves":""#), turn);
            return send_moves(context, replay, 0, turn);
        }
        let mut replaying = Replaying::new(replay);
        replaying.go_to_move(info.opens_at);
        activities::begin(&context.seat, replaying, turn.now)?;
        answer::board_with(info.summary())
    })
}

/// Writes a game's moves after the first `sent`, and closes the JSON object. The longest game has two
/// million, so they go a piece at a time, as fast as the client reads them.
fn send_moves(context: &mut Context, replay: Replay, sent: usize, turn: &mut Turn) -> Outcome {
    let piece: String = replay
        .recording()
        .letters(sent)
        .take(MOVES_PER_PIECE)
        .collect();
    context.output.write_part(&piece, turn);
    if piece.len() < MOVES_PER_PIECE {
        context.output.write_part("\"}\n", turn);
        return Ok(Answer::Nothing);
    }

    next_turn(move |context, turn| send_moves(context, replay, sent + MOVES_PER_PIECE, turn))
}

pub fn go_to(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    in_replay(context, |_| Ok(()))?;
    let [word] = args.words()?;
    args.argument(MOVE, word)
        .obtain(context, turn, |context, word, _| {
            in_replay(context, |replaying| {
                match word.to_ascii_lowercase().as_str() {
                    "start" => replaying.go_to_move(0),
                    "end" => replaying.go_to_end(),
                    _ => {
                        let at = replaying
                            .replay()
                            .check_move(number(word, "a move's number, start or end")?)?;
                        if let Some(review) = replaying.review().filter(|review| at < review.from) {
                            return Cause::BadArgument.refuse(format!(
                                "Move {at} has not been reviewed: the review begins at move {}.",
                                review.from
                            ));
                        }
                        replaying.go_to_move(at)
                    }
                }
                Ok(())
            })?;
            answer::board()
        })
}

pub fn speed(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    let old = in_replay(context, |replaying| Ok(replaying.speed()))?;
    let [Some(word)] = args.words()? else {
        return Err(args.misuse());
    };

    let mut steps = SPEED_STEPS.into_iter();
    let speed = match word.to_ascii_lowercase().as_str() {
        "faster" => steps.find(|&step| step > old).unwrap_or(old),
        "slower" => steps.rfind(|&step| step < old).unwrap_or(old),
        typed => typed
            .parse()
            .ok()
            .filter(|speed| SPEEDS.contains(speed))
            .ok_or_else(|| {
                Cause::BadArgument.because(format!(
                    "A speed is from {} to {} moves a second, or faster or slower.",
                    SPEEDS.start(),
                    SPEEDS.end()
                ))
            })?,
    };
    in_replay(context, |replaying| {
        replaying.set_speed(speed);
        Ok(())
    })?;
    Reply::done(format!("The speed is now {speed} a second.")).into()
}

pub fn go_to_words(_: &[&str]) -> Vec<&'static str> {
    vec!["start", "end"]
}

pub fn speed_words(_: &[&str]) -> Vec<&'static str> {
    vec!["faster", "slower"]
}

fn in_replay<T>(
    context: &Context,
    change: impl FnOnce(&mut Replaying) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    activities::change_as(&context.seat, change)?
        .unwrap_or_else(|| Cause::NotAllowed.refuse("No replay is open. /games lists some."))
}
