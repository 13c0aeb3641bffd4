//! Starting, changing and leaving games.

use super::command::{Args, Commands, Offer};
use crate::game::Variant;
use crate::model::{Cause, DailyDay, Listing, Refusal, Table, daily_number};
use crate::session::answer::{Answer, Outcome};
use crate::session::ask;
use crate::session::context::Context;
use crate::session::scene::Scene;
use crate::session::turn::Turn;
use crate::ui::{self, Digits, Reply, Section};

pub fn board(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    args.none()?;
    context.output.redraw_all();
    if let Some(screen) = context.output.screen() {
        screen.hide_card();
    }
    if let Some(viewer) = context.scene.viewer() {
        return viewer.reply().into();
    }
    // A program is told of a game that it watches by events, and here gets its own.
    if context.output.is_protocol() || context.retry.is_some() {
        return context.board()?.into();
    }
    Reply::board(context.seat.view()?.state).into()
}

pub fn new(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let seed =
        args.optional_number("a seed: that is a whole number from 0 to 18446744073709551615")?;
    if let Some(retry) = &mut context.retry {
        retry.start_again(seed.unwrap_or_else(rand::random));
        return context
            .board_with("The same position, with other dice.")?
            .into();
    }
    context.seat.check_replaceable()?;
    ask::confirm_giving_up(
        context,
        "Give up this game and start again? y confirms.",
        turn,
        move |context, turn| {
            context.seat.start_again(seed, turn.now)?;
            match seed {
                Some(seed) => context
                    .board_with(format!("A practice game from seed {seed}."))?
                    .into(),
                None if context.can_ask() && context.output.screen().is_none() => {
                    context.board_with("A new game.")?.into()
                }
                None => context.board()?.into(),
            }
        },
    )
}

pub fn switch(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [Some(name), size] = args.words()? else {
        if context.can_ask() {
            return args.commands.run(context, "menu games", turn);
        }
        let games: Vec<_> = Variant::games()
            .map(|game| format!("/play {} ({})", game.name(), game.about().summary))
            .collect();
        return Cause::BadArgument.refuse(format!("Use /play GAME [SIZE]: {}.", games.join(", ")));
    };
    let variant = Variant::parse(name, size).map_err(|why| Cause::BadArgument.because(why))?;
    context.seat.switch_game(variant, turn.now)?;
    context.board()?.into()
}

pub fn daily(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let variant = match args.words()? {
        [None] => Variant::default(),
        [Some(name)] => Variant::parse(name, None)
            .and_then(|variant| variant.check_has_daily().map(|()| variant))
            .map_err(|why| Cause::BadArgument.because(why))?,
    };
    context.seat.open_daily(variant, turn.now)?;
    let note = if context.seat.state()?.position.over {
        daily_result(context, variant, turn)?
    } else if context.can_ask() {
        format!(
            "Daily #{}: the same for all, and one try. /leave puts it aside.",
            daily_number(turn.now.day())
        )
    } else {
        "Today's board: the same for all, and one try. /leave puts it aside.".into()
    };
    context.board_with(note)?.into()
}

fn daily_result(context: &Context, variant: Variant, turn: &Turn) -> Result<String, Refusal> {
    let view = context.seat.view()?;
    let table = Table {
        listing: Listing::Daily(variant, DailyDay::Today),
        league: view.league,
    };
    let own = context.seat.top(table, 0, turn.now)?.you;
    let rank = own.map_or_else(String::new, |row| format!(", rank {}", row.rank));
    Ok(format!(
        "You have played today's board: {} points{rank}. The next opens in {}.",
        Digits::grouped(view.state.position.score),
        ui::phrases::time_span(u64::from(turn.now.minutes_left_today()) * 60)
    ))
}

pub fn daily_words(_: &Commands, _: &[&str]) -> Vec<&'static str> {
    Variant::dailies().map(Variant::name).collect()
}

/// For the menu. Their keys are ones that no word has after `m`: a stray move spoils the day's one
/// try.
pub fn daily_offers(_: &Context) -> Vec<Offer> {
    let summary = "Today's board: the same for all, one try";
    let offer = |(variant, key): (Variant, char)| {
        let offer = if variant == Variant::default() {
            Offer::new(Section::Play, "Daily board", "daily", summary)
        } else {
            Offer::new(
                Section::Play,
                format!("Daily {variant}"),
                format!("daily {}", variant.name()),
                summary,
            )
        };
        offer.key(key)
    };
    Variant::dailies().zip("x#".chars()).map(offer).collect()
}

/// For the menu: each game at its usual size, and the way to the others.
pub fn offers(_: &Context) -> Vec<Offer> {
    let mut offers: Vec<Offer> = Variant::games().map(offer).collect();
    offers.push(
        Offer::new(
            Section::Play,
            "Other sizes",
            "menu games",
            "Smaller and larger boards",
        )
        .key('z'),
    );
    offers
}

/// Every game at every size. A size's key is its last digit.
pub fn all_games() -> Vec<Offer> {
    let mut offers = Vec::new();
    for game in Variant::games() {
        let sizes = game.about().sizes.clone();
        for variant in sizes.clone().filter_map(|size| game.sized(size)) {
            let key = char::from_digit(variant.size() as u32 % 10, 10);
            offers.push(Offer {
                key: key.filter(|_| sizes.len() > 1),
                ..offer(variant)
            });
        }
    }
    offers
}

fn offer(variant: Variant) -> Offer {
    let mut command = format!("play {}", variant.name());
    if !variant.has_usual_size() {
        command += &format!(" {}", variant.size());
    }
    Offer::new(
        Section::Play,
        variant.to_string(),
        command,
        variant.about().summary,
    )
}

pub fn go_on(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    if let Some(viewer) = context.scene.viewer() {
        let cost = viewer.go_on(turn.now.instant);
        context.throttle.charge_work(cost, turn.now.instant);
        return viewer.reply().into();
    }
    context.scene = Scene::Hall;
    context.board()?.into()
}

pub fn quit(_: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    args.none()?;
    Ok(Answer::Quit)
}
