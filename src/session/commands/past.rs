//! Finished games: listing, reviewing, retrying and sharing them.

use std::num::NonZeroU32;

use super::command::{Args, number};
use crate::clock::Now;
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
        let mut pending = context.seat.past_games(turn.now).review(&replay);
        // A program expects exactly one reply.
        if !context.output.is_for_a_terminal() {
            return later(pending.finished(), move |_, review, _| {
                Reply::report(review_report(&replay, review)).into()
            });
        }
        let begun = async move {
            pending
                .wait_for(|review| review.from <= review.length)
                .await?;
            Ok(pending)
        };
        later(begun, move |context, pending, turn| {
            let replaying = Replaying::with_review(replay, pending, at_move, turn.now.instant);
            activities::begin(&context.seat, replaying, turn.now)?;
            if context.output.shows_scene() {
                return answer::board();
            }
            Reply::done("Reviewing every move. /leave stops the review.").into()
        })
    })
}

/// Opens a finished game, and goes on with it. With no id it is the game that the player's activity is
/// about, or else the practice game that has just ended, or else their last.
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
    let past_games = context.seat.past_games(turn.now);
    if let Some((id, game)) = finished_practice(context, id, turn.now)? {
        let (player, handle) = context.seat.player(|it| (it.id(), it.handle()))?;
        return later(past_games.open_practice(id, player, handle, game), then);
    }
    let id = id.map_or_else(|| last_game(context), Ok)?;
    later(past_games.open(id), then)
}

/// The player's practice game with this id, or else the one on the board, if it is over.
fn finished_practice(
    context: &Context,
    id: Option<GameId>,
    now: Now,
) -> Result<Option<(GameId, Game)>, Refusal> {
    activities::read(&context.seat, |activity, hall, me| {
        let found = match id {
            None => Some(activity.scene(hall, me, now)?.state.id)
                .zip(activity.practice_game(hall, me).ok()),
            Some(id) => {
                let mut games = hall.roster.subject_of(me)?.games().open_games();
                games
                    .find(|it| it.info().id == id && it.info().mode == Mode::Practice)
                    .map(|it| (id, it.game()))
            }
        };
        Ok(found
            .filter(|(_, game)| game.position().over)
            .map(|(id, game)| (id, game.clone())))
    })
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
    // A practice game has no page to share.
    let is_in_practice = id.is_none()
        && finished_practice(context, None, turn.now)?.is_some()
        && activities::read(&context.seat, |activity, _, _| {
            Ok(activity.source_game().is_none())
        })?;
    let id = if is_in_practice {
        Some(last_game(context)?)
    } else {
        Args::game_id(id)?
    };
    with_finished_game(context, id, turn, |context, replay, _| {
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
