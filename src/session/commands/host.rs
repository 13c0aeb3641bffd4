//! Hosted races.

use super::command::{Args, number};
use super::contest;
use super::play::has_game_in_play;
use super::race::reply_as_notice;
use crate::config::MAX_RACE_SECONDS;
use crate::game::Variant;
use crate::hub::hall::{Hall, lobbies};
use crate::model::Mode;
use crate::model::{Cause, RaceSettings, Refusal};
use crate::name::Name;
use crate::session::answer::Outcome;
use crate::session::ask::{self, Field};
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::ui::QuestionKind;
use crate::ui::Reply;
use crate::ui::phrases::race_settings;
use crate::ui::reports::Standings;

const MEMBER: Field = Field {
    request: "Whom do you want to remove?",
    label: "Name: ",
    kind: QuestionKind::Word,
};

pub fn host(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let settings = settings(context, args)?;
    context
        .seat
        .act(|hall, me| lobbies::host(hall, me, settings, turn.now))?;
    let name = context.handle()?.name;
    reply_as_notice(format!(
        "You are hosting {}. Others enter with /join {name}, and /start begins.",
        race_settings(settings)
    ))
}

/// Reads `[GAME [SIZE]] [to TILE] [for SECONDS]`. With no game it is the player's own.
fn settings(context: &Context, args: Args) -> Result<RaceSettings, Refusal> {
    let ([goal, seconds], game_words) = args.options(["to", "for"])?;
    let own = context.seat.look(Hall::game_of)?.position.variant;
    let variant = args.variant(&game_words)?.unwrap_or(own);
    let mut settings = context.seat.hub().config().race.settings_for(variant);
    if let Some(goal) = goal {
        settings.goal = check_goal(variant, number(goal, "a tile's number")?)?;
    }
    if let Some(seconds) = seconds {
        settings.seconds = check_seconds(number(seconds, "a number of seconds")?)?;
    }
    Ok(settings)
}

fn check_goal(variant: Variant, goal: u64) -> Result<u32, Refusal> {
    variant
        .race_goals()
        .find(|&it| u64::from(it) == goal)
        .ok_or_else(|| {
            let goals: Vec<String> = variant.race_goals().map(|it| it.to_string()).collect();
            Cause::BadArgument.because(format!(
                "{goal} is not a goal in {variant}. Its goals are {}.",
                goals.join(", ")
            ))
        })
}

fn check_seconds(seconds: u64) -> Result<u32, Refusal> {
    match u32::try_from(seconds) {
        Ok(seconds @ 1..=MAX_RACE_SECONDS) => Ok(seconds),
        _ => Cause::BadArgument.refuse(format!(
            "A round cannot last {seconds} seconds: it lasts from 1 to {MAX_RACE_SECONDS}."
        )),
    }
}

pub fn words(earlier: &[&str]) -> Vec<&'static str> {
    let games = Variant::games()
        .map(Variant::name)
        .filter(|_| earlier.is_empty());
    games.chain(["to", "for"]).collect()
}

pub fn start(context: &mut Context, _: Args, turn: &mut Turn) -> Outcome {
    context
        .seat
        .act(|hall, me| lobbies::start_round(hall, me, turn.now))?;
    reply_as_notice("You have started the round.".into())
}

pub fn kick(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [name] = args.words()?;
    args.argument(MEMBER, name)
        .obtain(context, turn, |context, name, turn| {
            let name: Name = name.parse()?;
            let handle = context
                .seat
                .act(|hall, me| lobbies::kick(hall, me, name, turn.now))?;
            reply_as_notice(format!("You have removed {handle} from the race."))
        })
}

pub fn sit(context: &mut Context, _: Args, turn: &mut Turn) -> Outcome {
    let is_needed = has_game_in_play(context, Mode::Race, turn.now)?
        && context.seat.look(|hall, me| Ok(hall.races.is_racing(me)))?;
    ask::confirm_if(
        is_needed,
        context,
        "Give up this round, and sit out?",
        "Sit out",
        turn,
        |context, turn| {
            let is_sitting = context
                .seat
                .act(|hall, me| lobbies::toggle_sitting(hall, me, turn.now))?;
            reply_as_notice(
                if is_sitting {
                    "You are sitting out. /sit brings you back."
                } else {
                    "You play in the next round."
                }
                .into(),
            )
        },
    )
}

/// The standings of the race that the player is in or watches, or else of the contest on their board.
pub fn standings(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let is_at_contest = context.seat.look(|hall, me| {
        let mode = hall.roster.subject_of(me)?.game().info().mode;
        Ok(mode.contest().is_some() && !hall.is_racing_or_watching(me))
    })?;
    if is_at_contest {
        return contest::show(context, args.of_subcommand("standings", ""), turn);
    }
    let race = context.seat.look(|hall, me| {
        let member = hall
            .audiences
            .watched_by(me)
            .unwrap_or(hall.roster.subject_of(me)?.id());
        let none = || {
            Cause::NotAllowed.because("You are not in a race or watching one. /race starts one.")
        };
        Ok(hall.races.of(member).ok_or_else(none)?.seen_by(member))
    })?;
    let reader = context.handle()?;
    Reply::report(Standings { race, reader }).into()
}
