//! Getting into races, and out of whatever is in front of the player.

use super::command::{Args, Commands, Offer, number};
use crate::game::Variant;
use crate::hub::{Opponent, Purpose, Replay, Stage};
use crate::model::{Cause, Event, GameId, Level, Mode};
use crate::session::answer::{Field, FieldKind, Outcome, later};
use crate::session::ask;
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::ui::phrases::course_words;
use crate::ui::{Reply, Section};

const RIVAL: Field = Field {
    request: "Whom do you invite?",
    label: "Name: ",
    kind: FieldKind::Word,
};

/// On the screen it stands among the race's other notices, and goes with them.
pub fn posted(text: String) -> Outcome {
    Reply::Posted(Event::notice(text).into()).into()
}

pub fn race(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [Some(word), level] = args.words()? else {
        return join_lobby(context, turn);
    };
    context.seat.check_not_racing()?;
    let variant = context.seat.state()?.position.variant;
    let past = context.seat.past_games(turn.now);
    match (word.to_ascii_lowercase().as_str(), level) {
        ("solver", level) => race_solver(context, variant, level, turn),
        ("best", None) => later(
            past.best_of(context.seat.player(), variant),
            move |context, best, turn| {
                let none = || {
                    Cause::NotFound.because(format!("You have finished no game of {variant} yet."))
                };
                race_ghost(context, best.ok_or_else(none)?, turn)
            },
        ),
        ("today", None) => later(past.best_of_today(variant), |context, best, turn| {
            let none = || {
                Cause::NotFound.because("Nobody has finished a game today. /race solver races you.")
            };
            race_ghost(context, best.ok_or_else(none)?, turn)
        }),
        (_, None) => {
            let id = GameId(number(word, "a game's id, best, today or solver")?);
            later(past.open(id, Purpose::Replay), race_ghost)
        }
        _ => Err(args.misuse()),
    }
}

fn race_solver(
    context: &mut Context,
    variant: Variant,
    level: Option<&str>,
    turn: &Turn,
) -> Outcome {
    let word = level.unwrap_or(Level::Normal.word());
    let Some(level) = Level::ALL
        .into_iter()
        .find(|level| level.word().eq_ignore_ascii_case(word))
    else {
        return Cause::BadArgument.refuse(format!(
            "No level {word}. The levels are {}.",
            Level::ALL.map(Level::word).join(", ")
        ));
    };
    let course = context.seat.hub().config().race.course(variant);
    context
        .seat
        .race_against(Opponent::Solver(level), course, turn.now)?;
    posted(format!(
        "You race the solver ({}): {}.",
        level.word(),
        course_words(course)
    ))
}

fn race_ghost(context: &mut Context, replay: Replay, turn: &mut Turn) -> Outcome {
    let variant = replay.recording().game().position().variant;
    let course = context.seat.hub().config().race.course(variant);
    context
        .seat
        .race_against(Opponent::Ghost(replay.ghost().into()), course, turn.now)?;
    posted(format!(
        "You race {}'s ghost from game {}: {}.",
        replay.player,
        replay.id.0,
        course_words(course)
    ))
}

pub fn words(_: &Commands, earlier: &[&str]) -> Vec<&'static str> {
    match earlier {
        [] => vec!["solver", "best", "today"],
        ["solver"] => Level::ALL.map(Level::word).into(),
        _ => Vec::new(),
    }
}

/// For the menu: the lobby, two ghosts, and the way to the rest.
pub fn offers(_: &Context) -> Vec<Offer> {
    let offer = |label, command, key, summary| {
        Offer::new(Section::Together, label, command, summary).key(key)
    };
    vec![
        offer("Race", "race", 'r', "Joins the open lobby"),
        offer(
            "Race your best",
            "race best",
            'i',
            "Its ghost plays beside you, on the same tiles",
        ),
        offer(
            "Race today's best",
            "race today",
            '!',
            "Its ghost plays beside you, on the same tiles",
        ),
        offer(
            "More races",
            "menu races",
            '+',
            "The solver, an invitation, or your own for 32",
        ),
    ]
}

pub fn other_races() -> Vec<Offer> {
    let solver = |level: Level| {
        let word = level.word();
        Offer::new(
            Section::Play,
            format!("The solver, {word}"),
            format!("race solver {word}"),
            "At your game, and at once",
        )
    };
    let mut offers: Vec<Offer> = Level::ALL
        .into_iter()
        .zip('1'..)
        .map(|(level, key)| solver(level).key(key))
        .collect();
    offers.push(Offer::new(
        Section::Together,
        "Invite to a race",
        "invite",
        "A private race of up to eight",
    ));
    offers.push(Offer::new(
        Section::Together,
        "Host a race",
        "host",
        "Rounds and points, for up to 32",
    ));
    offers
}

pub fn is_in_race(context: &Context) -> bool {
    context.state().is_ok_and(|state| state.mode == Mode::Race)
}

fn join_lobby(context: &mut Context, turn: &Turn) -> Outcome {
    let text = match context.seat.join_lobby(turn.now)? {
        1 => "You are in the lobby. If nobody comes, the solver races you.".into(),
        count => format!("You are in the lobby, one of {count}."),
    };
    posted(text)
}

pub fn invite(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [name] = args.words()?;
    args.wanted(RIVAL, name)
        .obtain(context, turn, |context, name, turn| {
            let guest = context.seat.invite(name.parse()?, turn.now)?;
            posted(format!(
                "You have invited {guest}, who has a minute to /join you."
            ))
        })
}

pub fn join(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let name = args.name()?;
    context.seat.accept(name, turn.now)?;
    let is_late = matches!(context.seat.view()?.stage, Stage::Race(race) if race.is_sitting_out);
    posted(
        if is_late {
            "You have joined the race, and are in its next round."
        } else {
            "You have joined the race."
        }
        .into(),
    )
}

pub fn rematch(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    context.seat.rematch(turn.now)?;
    posted("You are in for a rematch.".into())
}

pub fn leave(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    let back = || Reply::Done("Back at your own game.".into()).into();
    if context.uncover().was_anything() {
        return Reply::done(context.return_note()).into();
    }
    let leave = move |context: &mut Context, turn: &mut Turn| {
        context.seat.leave(turn.now)?;
        back()
    };
    let racing =
        context.seat.state()?.mode == Mode::Race && context.seat.check_not_racing().is_err();
    if racing {
        ask::confirm_giving_up(context, "Give up the race? y confirms.", turn, leave)
    } else {
        leave(context, turn)
    }
}
