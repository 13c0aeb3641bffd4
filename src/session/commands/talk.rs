//! Watching and talking.

use super::{Args, Outcome, Session, Turn, first_word};
use crate::model::{Refusal, Text};
use crate::session::later;
use crate::ui::{Page, Reply};

pub fn watch(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    let name = args.optional_name()?;
    let player = session.seat.watch(name, turn.now)?;
    Reply::Done(format!("You are watching {player}. /leave returns to your game.").into()).into()
}

fn message(session: &Session, args: Args, typed: &str, turn: &Turn) -> Result<Text, Refusal> {
    session.seat.check_not_muted(turn.now)?;
    if typed.is_empty() {
        Err(args.misuse())
    } else {
        Text::new(typed)
    }
}

pub fn shout(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    let text = message(session, args, args.text, turn)?;
    let said = format!("You shout: {text}");
    session.seat.shout(text, turn.now)?;
    Reply::Said(said).into()
}

pub fn tell(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    let (name, typed) = first_word(args.text);
    let (text, name) = (message(session, args, typed, turn)?, name.parse()?);
    let listener = session.seat.tell(name, text.clone(), turn.now)?;
    Reply::Said(format!("You tell {listener}: {text}")).into()
}

pub fn say(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    let text = message(session, args, args.text, turn)?;
    let said = format!("You say: {text}");
    session.seat.say(text, turn.now)?;
    Reply::Said(said).into()
}

pub fn messages(session: &mut Session, args: Args, _: &mut Turn) -> Outcome {
    args.none()?;
    let page = session.display.screen().map(|screen| screen.feed_page());
    Reply::Help(
        page.unwrap_or_else(|| {
            Page::titled("This display prints each message in full as it comes.")
        }),
    )
    .into()
}

pub fn gag(session: &mut Session, args: Args, _: &mut Turn) -> Outcome {
    set_gag(session, args, true)
}

pub fn ungag(session: &mut Session, args: Args, _: &mut Turn) -> Outcome {
    set_gag(session, args, false)
}

fn set_gag(session: &Session, args: Args, gagged: bool) -> Outcome {
    later(
        session.seat.archive().find(args.name()?),
        move |session, other, turn| {
            if gagged {
                session.seat.gag(other.id, turn.now)?
            } else {
                session.seat.ungag(other.id, turn.now)?
            };
            Reply::Done(
                format!(
                    "You {} hear {}.",
                    if gagged { "no longer" } else { "again" },
                    other.handle()
                )
                .into(),
            )
            .into()
        },
    )
}
