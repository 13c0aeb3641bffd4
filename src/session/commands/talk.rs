//! Watching and talking.

use super::command::{Args, first_word};
use crate::hub::Stage;
use crate::model::{Cause, Channel, Dated, Event, Handle, Refusal, Text};
use crate::session::answer::{Field, FieldKind, Outcome, later};
use crate::session::context::Context;
use crate::session::replay::ReplayViewer;
use crate::session::turn::Turn;
use crate::ui::document::{Block, Document};
use crate::ui::{Digits, Reply};

const MOST_MESSAGES: usize = 100;
const TO_THE_HALL: Field = talk_field("What do you shout to the hall?", "Shout to the hall: ");
const TO_THE_RACE: Field = talk_field("What do you say to the race?", "Say to the race: ");
const TO_THE_GAME: Field = talk_field(
    "What do you say to this game's player and watchers?",
    "Say to the game: ",
);

const IN_REPLY: Field = talk_field("What do you reply?", "Reply: ");

const fn talk_field(request: &'static str, label: &'static str) -> Field {
    Field {
        request,
        label,
        kind: FieldKind::Talk,
    }
}

pub fn watch(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let name = args.optional_name()?;
    let player = match context.seat.watch(name, turn.now) {
        Err(refusal)
            if name.is_none()
                && refusal.cause == Cause::NotFound
                && context.output.screen().is_some() =>
        {
            return play_best_of_today(context, refusal, turn);
        }
        watched => watched?,
    };
    Reply::Done(format!("You are watching {player}. /leave returns to your game.").into()).into()
}

/// In place of a live game. `refusal` stands if there is none of those either.
fn play_best_of_today(context: &Context, refusal: Refusal, turn: &Turn) -> Outcome {
    let variant = context.seat.state()?.position.variant;
    later(
        context.seat.past_games(turn.now).best_of_today(variant),
        |context, best, turn| {
            let mut viewer = ReplayViewer::new(best.ok_or(refusal)?);
            let note = format!(
                "Nobody else is playing, so here is the day's best: {} scored {}.",
                viewer.replay().player,
                Digits::grouped(viewer.final_score())
            );
            viewer.go_on(turn.now.instant);
            context.open_replay(viewer, turn.now)?;
            Reply::done(note).into()
        },
    )
}

/// To the race or the watched game, and else to the hall.
pub fn talk(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    match context.seat.view()?.stage {
        Stage::Own => shout(context, args, turn),
        Stage::Watching | Stage::Race(_) => say(context, args, turn),
    }
}

pub fn shout(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    // Before a person types it all.
    context.seat.check_not_muted(turn.now)?;
    args.wanted(TO_THE_HALL, args.all())
        .obtain(context, turn, |context, typed, turn| {
            let text = Text::new(typed)?;
            context.seat.shout(text.clone(), turn.now)?;
            sent(Channel::Shout, None, text)
        })
}

pub fn say(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    context.seat.check_not_muted(turn.now)?;
    let view = context.seat.view()?;
    let is_racer = matches!(view.stage, Stage::Race(race) if race.is_sitting_out || view.shown_player.handle == view.me);
    let field = if is_racer { TO_THE_RACE } else { TO_THE_GAME };
    args.wanted(field, args.all())
        .obtain(context, turn, |context, typed, turn| {
            let text = Text::new(typed)?;
            context.seat.say(text.clone(), turn.now)?;
            sent(Channel::Say, None, text)
        })
}

pub fn tell(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let (name, typed) = first_word(args.text);
    if typed.is_empty() {
        return Err(args.misuse());
    }
    let text = Text::new(typed)?;
    let listener = context.seat.tell(name.parse()?, text.clone(), turn.now)?;
    sent(Channel::Tell, Some(listener), text)
}

pub fn reply(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.wanted(IN_REPLY, args.all())
        .obtain(context, turn, |context, typed, turn| {
            let text = Text::new(typed)?;
            let listener = context.seat.reply(text.clone(), turn.now)?;
            sent(Channel::Tell, Some(listener), text)
        })
}

fn sent(channel: Channel, listener: Option<Handle>, text: Text) -> Outcome {
    Reply::Posted(
        Event::Sent {
            channel,
            listener,
            text,
        }
        .into(),
    )
    .into()
}

/// What the hall has kept for everyone, and what the screen has kept for this player.
pub fn messages(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    args.none()?;

    let mut messages: Vec<Dated> = context.seat.recent_broadcasts(MOST_MESSAGES, |_| true);
    if let Some(screen) = context.output.screen() {
        messages.extend(screen.own_messages());
    }
    messages.sort_by_key(|message| message.at);
    let mut document = Document::titled("Latest messages");
    document.footer = "Times are UTC.".into();
    document.add(if messages.is_empty() {
        Block::Paragraph("Nobody has said anything yet.".into())
    } else {
        Block::Messages(messages)
    });
    Reply::report(document).into()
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
