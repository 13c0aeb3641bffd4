//! Starting, changing and leaving games.

use super::command::Args;
use super::lookup;
use crate::clock::Now;
use crate::game::{Position, Variant};
use crate::hub::hall::{Hall, Slot, switching, watching};
use crate::model::{Cause, DailyDay, Mode, Refusal, Table, TableKind, daily_number};
use crate::session::answer::{Answer, Outcome};
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::session::{activities, answer, ask};
use crate::ui::scene::MoveKeys;
use crate::ui::{self, Digits, Reply, Scene};

pub fn board(context: &mut Context, _: Args, _: &mut Turn) -> Outcome {
    context.own_name()?;
    context.output.redraw_all();
    context.output.hide_card();
    // A program gets a watched game through events, so `/board` gives it its
    // own game.
    if context.output.is_json() && context.seat.look(watching::is_watching)? {
        return Reply::board(context.seat.look(Hall::game_of)?).into();
    }
    answer::board()
}

/// Whether the player has moved in an unfinished game of this mode, so that
/// leaving it would cost them something.
pub fn has_game_in_play(context: &Context, mode: Mode, now: Now) -> Result<bool, Refusal> {
    let Scene {
        state,
        kind,
        move_keys,
        ..
    } = activities::scene(&context.seat, now)?;
    let is_theirs = kind == Scene::OWN_GAME || move_keys == MoveKeys::Play;
    Ok(is_theirs && state.mode == mode && state.position.moves > 0 && !state.position.over)
}

pub fn new(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let seed =
        args.optional_number("a seed: that is a whole number from 0 to 18446744073709551615")?;
    let scene = activities::scene(&context.seat, turn.now)?;
    let leaves_practice = scene.kind == Scene::OWN_GAME && scene.state.mode == Mode::Practice;
    let is_needed = has_game_in_play(context, Mode::Solo, turn.now)?;
    let is_in_contest =
        seed.is_none() && scene.state.mode.contest().is_some() && scene.move_keys == MoveKeys::Play;
    let (question, label) = match is_in_contest {
        true => ("Give up this game? It counts at its score.", "Give up"),
        false => ("Give up this game and start again?", "Start again"),
    };
    ask::confirm_if(
        is_needed || is_in_contest,
        context,
        question,
        label,
        turn,
        move |context, turn| {
            activities::change(&context.seat, |activity, hall, me| {
                activity.start_again(hall, me, seed, turn.now)
            })?;
            match seed {
                Some(seed) => answer::board_with(format!("A practice game from seed {seed}.")),
                None if leaves_practice => {
                    answer::board_with("Practice is over. This game is ranked.")
                }
                None => answer::board(),
            }
        },
    )
}

pub fn resume_play(context: &mut Context, _: Args, turn: &mut Turn) -> Outcome {
    activities::change(&context.seat, |activity, _, _| {
        activity.resume_play(turn.now);
        Ok(())
    })?;
    answer::board()
}

/// Ends whatever the player is doing. In their own game, it puts a daily or a contest's game aside.
pub fn leave(context: &mut Context, _: Args, turn: &mut Turn) -> Outcome {
    let is_needed = has_game_in_play(context, Mode::Race, turn.now)?;
    ask::confirm_if(
        is_needed,
        context,
        "Give up the race?",
        "Give up",
        turn,
        |context, turn| {
            activities::change(&context.seat, |activity, hall, me| {
                activity.leave(hall, me, turn.now)
            })?;
            let is_in_race = activities::end(&context.seat, turn.now)?;
            Reply::done(match context.seat.player(|it| it.game().slot())? {
                _ if is_in_race => "Back at the race.",
                Slot::Own(_) => "Back at your own game.",
                Slot::Daily(_) => "Back at your daily board.",
                Slot::Contest(_) => "Back at your game in the contest.",
            })
            .into()
        },
    )
}

pub fn daily(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let variant = match args.words()? {
        [None] => Variant::default(),
        [Some(name)] => Variant::parse(name, None)
            .and_then(|variant| variant.check_has_daily().map(|()| variant))
            .map_err(|why| Cause::BadArgument.because(why))?,
    };
    let state = context.seat.act(|hall, me| {
        switching::to_daily(hall, me, variant, turn.now)?;
        hall.game_of(me)
    })?;
    if state.position.over {
        return answer::board_with(daily_result(context, &state.position, turn)?);
    }
    let number = daily_number(turn.now.day());
    answer::board_with(format!(
        "Daily #{number}: the same opening for everyone, and one try."
    ))
}

pub fn switch(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [Some(name), size] = args.words()? else {
        if context.output.can_ask() {
            return args.commands.run(context, "menu games", turn);
        }
        let games: Vec<_> = Variant::games()
            .map(|game| format!("/play {} ({})", game.name(), game.about().summary))
            .collect();
        return Cause::BadArgument.refuse(format!("Use /play GAME [SIZE]: {}.", games.join(", ")));
    };
    let variant = Variant::parse(name, size).map_err(|why| Cause::BadArgument.because(why))?;
    context
        .seat
        .act(|hall, me| switching::to_variant(hall, me, variant, turn.now))?;
    answer::board()
}

fn daily_result(context: &Context, position: &Position, turn: &Turn) -> Result<String, Refusal> {
    let table = Table {
        kind: TableKind::Daily(position.variant, DailyDay::Today),
        league: context.seat.player(|it| it.game().info().league)?,
    };
    let own = lookup::table_with_own_row(context, table, 0, turn.now)?.you;
    let rank = own.map_or_else(String::new, |row| format!(", rank {}", row.rank));
    Ok(format!(
        "You have played today's board: {} points{rank}. The next opens in {}.",
        Digits::grouped(position.score),
        ui::phrases::time_span(u64::from(turn.now.minutes_left_today()) * 60)
    ))
}

pub fn daily_words(_: &[&str]) -> Vec<&'static str> {
    Variant::dailies().map(Variant::name).collect()
}

pub fn quit(_: &mut Context, _: Args, _: &mut Turn) -> Outcome {
    Ok(Answer::Quit)
}
