//! Getting into races.

use super::command::{Args, number};
use crate::game::Variant;
use crate::hub::Replay;
use crate::hub::hall::{Hall, Opponent, Player, lobbies};
use crate::model::{Address, Cause, Event, GameId, Level, Site};
use crate::name::Name;
use crate::session::answer::{Outcome, later};
use crate::session::ask::Field;
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::ui::document::{Block, Document};
use crate::ui::phrases::race_settings;
use crate::ui::{QuestionKind, Reply};

const RIVAL: Field = Field {
    request: "Who do you want to invite?",
    label: "Name: ",
    kind: QuestionKind::Word,
};

/// Replies with a notice. On the screen it appears among the race's other
/// notices, and is removed with them.
pub fn reply_as_notice(text: String) -> Outcome {
    Reply::Posted(Event::notice(text).into()).into()
}

pub fn race(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [Some(word), level] = args.words()? else {
        return join_lobby(context, turn);
    };
    context
        .seat
        .look(|hall, me| hall.races.check_not_racing(me))?;
    let variant = context.seat.look(Hall::game_of)?.position.variant;
    let past = context.seat.past_games(turn.now);
    match (word.to_ascii_lowercase().as_str(), level) {
        ("solver", level) => race_solver(context, variant, level, turn),
        ("best", None) => later(
            past.best_of(context.seat.player(Player::id)?, variant),
            move |context, best, turn| {
                let none = || {
                    Cause::NotFound
                        .because(format!("You have not finished a game of {variant} yet."))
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
            later(past.open(id), race_ghost)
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
    let whom = format!("the solver ({})", level.word());
    race_against(context, Opponent::Solver(level), &whom, variant, turn)
}

fn race_ghost(context: &mut Context, replay: Replay, turn: &mut Turn) -> Outcome {
    let variant = replay.recording().game().position().variant;
    let ghost = Opponent::Ghost(replay.ghost().into());
    let whom = format!("{}'s ghost from game {}", replay.player, replay.id.0);
    race_against(context, ghost, &whom, variant, turn)
}

fn race_against(
    context: &Context,
    opponent: Opponent,
    whom: &str,
    variant: Variant,
    turn: &Turn,
) -> Outcome {
    let mut settings = context.seat.hub().config().race.settings_for(variant);
    if let Opponent::Ghost(ghost) = &opponent {
        // A daily's opening may have the goal on it already.
        let has = ghost.recording.at(0).top_value();
        let next = variant.race_goals().find(|&goal| u64::from(goal) > has);
        settings.goal = settings.goal.max(next.unwrap_or(0));
    }
    context
        .seat
        .act(|hall, me| lobbies::race_against(hall, me, opponent, settings, turn.now))?;
    reply_as_notice(format!(
        "You are racing {whom}: {}.",
        race_settings(settings)
    ))
}

pub fn words(earlier: &[&str]) -> Vec<&'static str> {
    match earlier {
        [] => vec!["solver", "best", "today"],
        ["solver"] => Level::ALL.map(Level::word).into(),
        _ => Vec::new(),
    }
}

fn join_lobby(context: &mut Context, turn: &Turn) -> Outcome {
    let text = match context
        .seat
        .act(|hall, me| lobbies::join_open(hall, me, turn.now))?
    {
        1 => "You are in the lobby. If nobody comes, the solver races you.".into(),
        count => format!("You are in the lobby, one of {count}."),
    };
    reply_as_notice(text)
}

pub fn invite(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [name] = args.words()?;
    let host = context
        .seat
        .look(|hall, me| Ok(hall.races.of(me).and_then(|race| race.host())))?;
    if let (None, Some((_, host))) = (name, host) {
        return Reply::report(link_to_join(host.name, context.seat.site())).into();
    }
    args.argument(RIVAL, name)
        .obtain(context, turn, |context, name, turn| {
            let name: Name = name.parse()?;
            let handle = context
                .seat
                .act(|hall, me| lobbies::invite(hall, me, name, turn.now))?;
            reply_as_notice(format!(
                "You have invited {handle}, who has a minute to join you."
            ))
        })
}

fn link_to_join(host: Name, site: Option<Site>) -> Document {
    let mut document = Document::titled("Invite");
    document.paragraph(format!(
        "Anyone can join by this link. In a terminal, they type /join {host}."
    ));
    document.add(Block::ToCopy {
        lines: Vec::new(),
        address: Address::new(format!("#join={host}"), site),
    });
    document
}

pub fn join(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let name = args.name()?;
    let is_late = context.seat.act(|hall, me| {
        lobbies::join(hall, me, name, turn.now)?;
        Ok(hall
            .races
            .of(me)
            .is_some_and(|race| race.is_sitting_out(me)))
    })?;
    reply_as_notice(
        if is_late {
            "You have joined the race, and are in its next round."
        } else {
            "You have joined the race."
        }
        .into(),
    )
}

/// From the standings: the same kind of race again.
pub fn rematch(context: &mut Context, _: Args, turn: &mut Turn) -> Outcome {
    context
        .seat
        .act(|hall, me| lobbies::rematch(hall, me, turn.now))?;
    reply_as_notice("You have asked for a rematch.".into())
}
