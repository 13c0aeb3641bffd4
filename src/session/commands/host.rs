//! Hosted races.

use super::command::{Args, Commands, number};
use super::race::posted;
use crate::config::MAX_RACE_SECONDS;
use crate::game::Variant;
use crate::hub::Stage;
use crate::model::{Cause, Course, RaceState, RaceStatus, Refusal};
use crate::session::answer::Outcome;
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::ui::Reply;
use crate::ui::phrases::course_words;
use crate::ui::reports::Standings;

pub fn host(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let course = course(context, args)?;
    context.seat.host(course, turn.now)?;
    let name = context.seat.handle()?.name;
    posted(format!(
        "You host {}. Others enter with /join {name}, and /start begins.",
        course_words(course)
    ))
}

/// Reads `[GAME [SIZE]] [to TILE] [for SECONDS]`. With no game it is the player's own.
fn course(context: &Context, args: Args) -> Result<Course, Refusal> {
    let mut game_words = Vec::new();
    let mut goal = None;
    let mut seconds = None;
    let mut words = args.text.split_whitespace();
    while let Some(word) = words.next() {
        let slot = match word.to_ascii_lowercase().as_str() {
            "to" => &mut goal,
            "for" => &mut seconds,
            _ => {
                game_words.push(word);
                continue;
            }
        };
        let value = words.next().ok_or_else(|| args.misuse())?;
        if slot.replace(value).is_some() {
            return Err(args.misuse());
        }
    }

    let variant = match game_words[..] {
        [] => Ok(context.seat.state()?.position.variant),
        [name] => Variant::parse(name, None),
        [name, size] => Variant::parse(name, Some(size)),
        _ => return Err(args.misuse()),
    };
    let variant = variant.map_err(|why| Cause::BadArgument.because(why))?;
    let mut course = context.seat.hub().config().race.course(variant);
    if let Some(goal) = goal {
        course.goal = check_goal(variant, number(goal, "a tile's number")?)?;
    }
    if let Some(seconds) = seconds {
        course.seconds = check_seconds(number(seconds, "a number of seconds")?)?;
    }
    Ok(course)
}

fn check_goal(variant: Variant, goal: u64) -> Result<u32, Refusal> {
    variant
        .race_goals()
        .find(|&it| u64::from(it) == goal)
        .ok_or_else(|| {
            let goals: Vec<String> = variant.race_goals().map(|it| it.to_string()).collect();
            Cause::BadArgument.because(format!(
                "{goal} is no goal of {variant}. Its goals are {}.",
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

pub fn words(_: &Commands, earlier: &[&str]) -> Vec<&'static str> {
    let games = Variant::games()
        .map(Variant::name)
        .filter(|_| earlier.is_empty());
    games.chain(["to", "for"]).collect()
}

pub fn start(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    context.seat.start_round(turn.now)?;
    posted("You have started the round.".into())
}

/// Whether the player hosts a race that waits for them.
pub fn may_start(context: &Context) -> bool {
    race_in_front(context).is_ok_and(|race| {
        let host = race.series.map(|series| series.host);
        matches!(race.status, RaceStatus::Gathering | RaceStatus::Over)
            && host == context.seat.handle().ok()
    })
}

pub fn standings(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    args.none()?;
    let race = *race_in_front(context)?;
    let reader = context.seat.handle()?;
    Reply::report(Standings { race, reader }).into()
}

pub fn race_in_front(context: &Context) -> Result<Box<RaceState>, Refusal> {
    match context.seat.view()?.stage {
        Stage::Race(race) => Ok(race),
        Stage::Own | Stage::Watching => {
            Cause::NotAllowed.refuse("You are in no race, and watch none. /race starts one.")
        }
    }
}
