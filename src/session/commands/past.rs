//! Finished games: listing, reviewing, retrying and sharing them.

use std::num::NonZeroU32;

use super::command::{Args, number};
use crate::hub::hall::Player;
use crate::hub::{PendingReview, Replay, ReviewProgress};
use crate::model::{Address, Cause, GameId, Refusal};
use crate::session::activities;
use crate::session::activities::replay::{Replaying, review_report};
use crate::session::answer::{Outcome, later};
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::ui::Reply;
use crate::ui::reports::{Games, Share};

pub fn games(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    // A name begins with a letter.
    let (name, page) = match args.words()? {
        [Some(page), None] if page.starts_with(|it: char| it.is_ascii_digit()) => {
            (None, Some(page))
        }
        [name, page] => (name, page),
    };
    let name = match name {
        Some(name) => name.parse()?,
        None => context.own_name()?,
    };
    let page = match page {
        Some(page) => number::<NonZeroU32>(page, "a page number")?.get() as usize,
        None => 1,
    };
    later(
        context.seat.past_games(turn.now).list(name, page),
        |_, list, turn| {
            let today = turn.now.day();
            Reply::report(Games { list, today }).into()
        },
    )
}

pub fn review(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [id] = args.words()?;
    let id = Args::game_id(id)?;
    let mut at_move = None;
    if id.is_none() {
        if let Some(report) =
            activities::read_as(&context.seat, Replaying::review_report)?.flatten()
        {
            return Reply::report(report).into();
        }
        at_move = activities::read(&context.seat, |activity, _, _| Ok(activity.source_game()))?
            .and_then(|it| it.at_move);
    }
    with_finished_game(context, id, turn, move |context, replay, turn| {
        let pending = context.seat.past_games(turn.now).review(&replay);
        if !context.output.is_for_a_terminal() {
            return answer_when_done(replay, pending.progress(), pending);
        }
        let mut replaying = Replaying::new(replay);
        replaying.go_to_end();
        replaying.begin_review(pending, at_move, turn.now.instant);
        activities::begin(&context.seat, replaying, turn.now)?;
        Reply::done("Reviewing every move. /leave stops the review.").into()
    })
}

/// Opens a finished game, and goes on with it. With no id it is the game
/// that the player's activity is about, or else their last.
pub fn with_finished_game(
    context: &mut Context,
    id: Option<GameId>,
    turn: &Turn,
    then: impl FnOnce(&mut Context, Replay, &mut Turn) -> Outcome + Send + 'static,
) -> Outcome {
    let source = activities::read(&context.seat, |activity, _, _| Ok(activity.source_game()))?;
    let id = id
        .or(source.map(|it| it.id))
        .map_or_else(|| last_game(context), Ok)?;

    later(context.seat.past_games(turn.now).open(id), then)
}

pub fn last_game(context: &Context) -> Result<GameId, Refusal> {
    let last = context.seat.player(|player| player.profile().last_game)?;
    last.ok_or_else(|| {
        Cause::NotFound
            .because("You have not finished a game yet. /top lists other players' games.")
    })
}

/// Runs the review to its end and then replies, because a program expects
/// exactly one reply.
fn answer_when_done(replay: Replay, progress: ReviewProgress, pending: PendingReview) -> Outcome {
    match progress {
        ReviewProgress::Done(review) => Reply::report(review_report(&replay, review)).into(),
        ReviewProgress::Percent(_) => later(pending.clone().step(), |_, progress, _| {
            answer_when_done(replay, progress, pending)
        }),
    }
}

pub fn share(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [id] = args.words()?;
    with_finished_game(context, Args::game_id(id)?, turn, |context, replay, _| {
        let recording = replay.recording();
        let end = *recording.game().position();
        let crowding = Share::crowding(end.turn, |turn| recording.at(turn).board);
        let is_own = replay.player_id == context.seat.player(Player::id)?;
        let day = replay.mode.day().filter(|_| is_own);
        let streak = context
            .seat
            .player(|it| Some(it.profile().daily_tries.streak_up_to(day?)))?;
        Reply::report(Share {
            id: replay.id,
            other_player: (!is_own).then_some(replay.player),
            mode: replay.mode,
            end,
            played_ms: replay.timeline().played_ms,
            crowding,
            streak,
            has_emoji: context.output.is_json() || context.window().blocks,
            address: Address::to_share(replay.id, end.variant, replay.mode, context.seat.site()),
        })
        .into()
    })
}
