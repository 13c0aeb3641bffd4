//! Watching and talking.

use super::command::{Args, first_word};
use crate::model::{Refusal, Text};
use crate::session::answer::Outcome;
use crate::session::answer::later;
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::ui::{Page, Reply};

pub fn watch(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let name = args.optional_name()?;
    let player = context.seat.watch(name, turn.now)?;
    Reply::Done(format!("You are watching {player}. /leave returns to your game.").into()).into()
}

fn message(context: &Context, args: Args, typed: &str, turn: &Turn) -> Result<Text, Refusal> {
    context.seat.check_not_muted(turn.now)?;
    if typed.is_empty() {
        Err(args.misuse())
    } else {
        Text::new(typed)
    }
}

pub fn shout(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let text = message(context, args, args.text, turn)?;
    let said = format!("You shout: {text}");
    context.seat.shout(text, turn.now)?;
    Reply::Said(said).into()
}

pub fn tell(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let (name, typed) = first_word(args.text);
    let text = message(context, args, typed, turn)?;
    let name = name.parse()?;
    let listener = context.seat.tell(name, text.clone(), turn.now)?;
    Reply::Said(format!("You tell {listener}: {text}")).into()
}

pub fn say(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let text = message(context, args, args.text, turn)?;
    let said = format!("You say: {text}");
    context.seat.say(text, turn.now)?;
    Reply::Said(said).into()
}

pub fn messages(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    args.none()?;
    let page = context.output.screen().map(|screen| screen.feed_page());
    Reply::Page(
        page.unwrap_or_else(|| {
            Page::titled("This display prints each message in full as it comes.")
        }),
    )
    .into()
}

pub fn gag(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    let found = context.seat.archive().find(args.name()?);
    later(found, |context, other, turn| {
        context.seat.gag(other.id, turn.now)?;
        Reply::done(format!("You no longer hear {}.", other.handle())).into()
    })
}

pub fn ungag(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    let found = context.seat.archive().find(args.name()?);
    later(found, |context, other, turn| {
        context.seat.ungag(other.id, turn.now)?;
        Reply::done(format!("You again hear {}.", other.handle())).into()
    })
}
