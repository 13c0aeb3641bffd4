//! Finished games: listing, reviewing, retrying and sharing them.

use std::num::NonZeroU32;

use super::command::{Args, number};

use crate::game::Game;
use crate::hub::Replay;
use crate::hub::hall::Player;
use crate::model::Mode;
use crate::model::{Address, Cause, GameId, Refusal};
use crate::session::activities;
use crate::session::activities::puzzle;
use crate::session::activities::replay::{Replaying, review_report};
use crate::session::answer;
use crate::session::answer::{Outcome, later};
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::ui::Reply;
use crate::ui::Scene;
use crate::ui::reports::{Games, Share};

const PERCENT_PER_PAGE_REPLY: u8 = 15;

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
    if let Some(id) = Args::game_id(id)? {
        return with_finished_game(context, Some(id), turn, |context, replay, turn| {
            show_review(context, replay, None, turn)
        });
    }
    if let Some(report) = activities::read_as(&context.seat, Replaying::review_report)?.flatten() {
        return Reply::report(report).into();
    }
    let (ended_practice, at_move) = activities::read(&context.seat, |activity, hall, me| {
        let scene = activity.scene(hall, me, turn.now)?;
        // A retry has no id of its own.
        let id = if scene.kind == Scene::OWN_GAME {
            scene.state.id
        } else {
            GameId(0)
        };
        let game = activity
            .practice_game(hall, me)
            .ok()
            .filter(|game| game.position().over);
        Ok((
            game.map(|game| (id, game.clone())),
            activity.source_game().and_then(|it| it.at_move),
        ))
    })?;
    match ended_practice {
        Some((id, game)) => with_practice(context, id, game, turn, |context, replay, turn| {
            show_review(context, replay, None, turn)
        }),
        None => with_finished_game(context, None, turn, move |context, replay, turn| {
            show_review(context, replay, at_move, turn)
        }),
    }
}

/// `at_move` is where a terminal opens the review, if not at the turning point.
fn show_review(
    context: &mut Context,
    replay: Replay,
    at_move: Option<u32>,
    turn: &mut Turn,
) -> Outcome {
    let pending = context.seat.past_games(turn.now).review(&replay);
    if !context.output.is_for_a_terminal() {
        // A program expects one reply with all of it. The web page asks again until it has all.
        let percent = if context.output.is_page() {
            PERCENT_PER_PAGE_REPLY
        } else {
            100
        };
        return later(pending.wait_for_progress(percent), move |_, pending, _| {
            Reply::report(review_report(&replay, pending.latest())).into()
        });
    }
    later(
        pending.wait_for_progress(0),
        move |context, pending, turn| {
            let replaying = Replaying::with_review(replay, pending, at_move, turn.now.instant);
            activities::begin(&context.seat, replaying, turn.now)?;
            if context.output.shows_scene() {
                return answer::board();
            }
            Reply::done("Reviewing every move. /leave stops the review.").into()
        },
    )
}

/// Opens a finished game, and goes on with it. It may be a practice game that the player still has.
/// With no id it is the game that the player's activity is about, or else their last.
pub fn with_finished_game(
    context: &mut Context,
    id: Option<GameId>,
    turn: &mut Turn,
    then: impl FnOnce(&mut Context, Replay, &mut Turn) -> Outcome + Send + 'static,
) -> Outcome {
    let source = activities::read(&context.seat, |activity, _, _| Ok(activity.source_game()))?;
    if let Some(source) = source.filter(|it| id.is_none_or(|id| id == it.replay.id)) {
        return then(context, source.replay, turn);
    }
    let id = id.map_or_else(|| last_game(context), Ok)?;
    let practice = context.seat.player(|player| {
        let game = player.games().open_games().find(|it| it.info().id == id)?;
        (game.info().mode == Mode::Practice && game.position().over).then(|| game.game().clone())
    })?;
    match practice {
        Some(game) => with_practice(context, id, game, turn, then),
        None => later(context.seat.past_games(turn.now).open(id), then),
    }
}

fn with_practice(
    context: &Context,
    id: GameId,
    game: Game,
    turn: &Turn,
    then: impl FnOnce(&mut Context, Replay, &mut Turn) -> Outcome + Send + 'static,
) -> Outcome {
    let (player, handle) = context.seat.player(|it| (it.id(), it.handle()))?;
    later(
        context
            .seat
            .past_games(turn.now)
            .open_practice(id, player, handle, game),
        then,
    )
}

pub fn last_game(context: &Context) -> Result<GameId, Refusal> {
    let last = context.seat.player(|player| player.profile().last_game)?;
    last.ok_or_else(|| {
        Cause::NotFound
            .because("You have not finished a game yet. /top lists other players' games.")
    })
}

pub fn share(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [id] = args.words()?;
    if let (None, Some(link)) = (id, puzzle::link(context)?) {
        return Reply::report(link).into();
    }
    with_finished_game(context, Args::game_id(id)?, turn, |context, replay, _| {
        if !replay.mode.is_ranked() {
            return Cause::NotAllowed
                .refuse("A practice game is not kept, so it cannot be shared.");
        }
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
