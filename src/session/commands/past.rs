//! Finished games: listing, reviewing, retrying and sharing them.

use std::num::NonZeroU32;

use super::command::{Args, number};
use crate::hub::{PendingReview, Purpose, Replay, ReviewProgress, Stage};
use crate::model::{Address, Cause, GameId, Mode, RaceStatus, Refusal};
use crate::session::answer::{Outcome, later};
use crate::session::context::Context;
use crate::session::pace::Cost;
use crate::session::replay::{ReplayViewer, review_reply};
use crate::session::retry::Retry;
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
        None => context.seat.own_name()?,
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

/// Whether a game is in front that `/review` would take with no id.
pub fn is_after_a_game(context: &Context) -> bool {
    context.retry.is_some() || ended_in_front(context).is_some()
}

pub fn review(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [id] = args.words()?;
    let id = Args::game_id(id)?;
    let wanted = context
        .retry
        .as_ref()
        .filter(|_| id.is_none())
        .map(|retry| retry.number());
    if id.is_none()
        && let Some(viewer) = context.scene.viewer()
        && let Some(review) = viewer.review()
    {
        return review_reply(viewer.replay(), review.clone()).into();
    }
    study(context, id, turn, move |context, replay, turn| {
        let pending = context.seat.past_games(turn.now).review(&replay);
        if !context.output.is_for_a_person() && context.output.screen().is_none() {
            return answer_when_done(replay, pending.progress(), pending);
        }
        let mut viewer = ReplayViewer::new(replay);
        let cost = viewer.go_to_end();
        viewer.begin_review(pending, wanted, turn.now.instant);
        context.open_replay(viewer, turn.now)?;
        context.throttle.charge_work(cost, turn.now.instant);
        Reply::done("Looking at every move. /leave stops that.").into()
    })
}

/// A program counts on one reply, and waits for it.
fn answer_when_done(replay: Replay, progress: ReviewProgress, pending: PendingReview) -> Outcome {
    match progress {
        ReviewProgress::Done(review) => review_reply(&replay, review).into(),
        ReviewProgress::Percent(_) => later(pending.clone().step(), |_, progress, _| {
            answer_when_done(replay, progress, pending)
        }),
    }
}

pub fn retry(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [Some(id), Some(typed)] = args.words()? else {
        let viewer = context.scene.viewer().filter(|_| args.text.is_empty());
        let retry = viewer.map(|viewer| Retry::new(viewer.replay(), viewer.next_move()));
        return begin_retry(context, retry.ok_or_else(|| args.misuse())?, turn);
    };
    let id = Args::game_id(Some(id))?;
    let typed = number(typed, "a move's number")?;
    context.seat.check_not_racing()?;
    study(context, id, turn, move |context, replay, turn| {
        let retry = Retry::new(&replay, replay.check_move(typed)?);
        begin_retry(context, retry, turn)
    })
}

fn begin_retry(context: &mut Context, retry: Retry, turn: &Turn) -> Outcome {
    let note = format!(
        "Move {} of game {} again, with fresh dice. /leave returns to your game.",
        retry.number(),
        retry.source().0
    );
    context.open_retry(retry, turn.now)?;
    context.board_with(note)?.into()
}

pub fn share(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [id] = args.words()?;
    study(
        context,
        Args::game_id(id)?,
        turn,
        |context, replay, turn| {
            let recording = replay.recording();
            let end = *recording.game().position();
            let mut steps = 0;
            let crowding = Share::crowding(end.turn, |turn| {
                steps += recording.steps_to(turn);
                recording.at(turn).board
            });
            context
                .throttle
                .charge_work(Cost::of_steps(steps, &end), turn.now.instant);

            let view = context.seat.view()?;
            let is_own = replay.player == view.me;
            let streak = view
                .streak
                .filter(|streak| is_own && Some(streak.last) == replay.mode.day());
            Reply::report(Share {
                id: replay.id,
                other_player: (!is_own).then_some(replay.player),
                mode: replay.mode,
                end,
                played_ms: replay.timeline().played_ms,
                crowding,
                streak: streak.map(|streak| streak.days),
                has_emoji: context.output.is_protocol() || context.window().blocks,
                address: Address::to_share(
                    replay.id,
                    end.variant,
                    replay.mode,
                    context.seat.site(),
                ),
            })
            .into()
        },
    )
}

/// Opens a game for something that shows no seed, and goes on with it. With no id it is the game
/// that the player looks at, or else their last.
fn study(
    context: &mut Context,
    id: Option<GameId>,
    turn: &Turn,
    then: impl FnOnce(&mut Context, Replay, &mut Turn) -> Outcome + Send + 'static,
) -> Outcome {
    let id = match id.or_else(|| looked_at(context)) {
        Some(id) => id,
        None => last_game(context)?,
    };
    let purpose = Purpose::Study(context.seat.player());
    later(context.seat.past_games(turn.now).open(id, purpose), then)
}

pub fn last_game(context: &Context) -> Result<GameId, Refusal> {
    context.seat.last_game()?.ok_or_else(|| {
        Cause::NotFound.because("You have finished no game yet. /top has others' ids.")
    })
}

fn looked_at(context: &mut Context) -> Option<GameId> {
    if let Some(viewer) = context.scene.viewer() {
        return Some(viewer.replay().id);
    }
    match &context.retry {
        Some(retry) => Some(retry.source()),
        None => ended_in_front(context),
    }
}

/// The game whose end a person has on show, unless that is practice, which is not kept.
fn ended_in_front(context: &Context) -> Option<GameId> {
    let view = context.seat.view().ok().filter(|_| context.can_ask())?;
    let has_ended = match &view.stage {
        Stage::Race(race) => race.status == RaceStatus::Over,
        Stage::Own | Stage::Watching => view.state.position.over,
    };
    (has_ended && view.state.mode != Mode::Practice && view.state.position.moves > 0)
        .then_some(view.state.id)
}
