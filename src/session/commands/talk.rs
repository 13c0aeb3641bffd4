//! Watching and talking.

use super::command::{Args, first_word};
use crate::hub::hall::{Hall, watching};
use crate::model::{Cause, Channel, Event, Handle, Refusal, Text};
use crate::session::activities;
use crate::session::activities::Activity;
use crate::session::activities::replay::Replaying;
use crate::session::answer::{Outcome, later};
use crate::session::ask::Field;
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::ui::document::{Block, Document};
use crate::ui::{Digits, QuestionKind, Reply};

const MOST_MESSAGES: usize = 100;
const TO_THE_HALL: Field = talk_field("What do you shout to everyone?", "Shout to the hall: ");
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
        kind: QuestionKind::Talk,
    }
}

pub fn watch(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let name = args.optional_name()?;
    let watched = context
        .seat
        .visit(|hall, me| watching::watch(hall, me, name, turn.now));
    let player = match watched {
        Err(refusal)
            if name.is_none()
                && refusal.cause == Cause::NotFound
                && context.output.screen().is_some() =>
        {
            return play_best_of_today(context, refusal, turn);
        }
        watched => watched?,
    };
    Reply::done(format!("You are watching {player}.")).into()
}

/// Replays today's best game when there is no live game to watch. Returns
/// `refusal` if there is none.
fn play_best_of_today(context: &Context, refusal: Refusal, turn: &Turn) -> Outcome {
    let variant = context.seat.look(Hall::game_of)?.position.variant;
    later(
        context.seat.past_games(turn.now).best_of_today(variant),
        |context, best, turn| {
            let replay = best.ok_or(refusal)?;
            let note = format!(
                "Nobody else is playing, so here is the day's best: {} scored {}.",
                replay.player,
                Digits::grouped(replay.recording().game().position().score)
            );
            let mut replaying = Replaying::new(replay);
            replaying.resume_play(turn.now);
            activities::begin(&context.seat, replaying, turn.now)?;
            Reply::done(note).into()
        },
    )
}

/// Talks to the race or the watched game, or else to everyone.
pub fn talk(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    if context
        .seat
        .look(|hall, me| Ok(hall.is_racing_or_watching(me)))?
    {
        say(context, args, turn)
    } else {
        shout(context, args, turn)
    }
}

pub fn shout(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    // Check for a mute before the person types the message.
    context
        .seat
        .act(|hall, me| hall.messenger().check_not_muted(me, turn.now))?;
    args.argument(TO_THE_HALL, args.all())
        .obtain(context, turn, |context, typed, turn| {
            let text = Text::new(typed)?;
            context
                .seat
                .act(|hall, me| hall.messenger().shout(me, text.clone(), turn.now))?;
            sent(Channel::Shout, None, text)
        })
}

pub fn say(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let is_racer = context.seat.act(|hall, me| {
        hall.messenger().check_not_muted(me, turn.now)?;
        Ok(hall.races.of(me).is_some())
    })?;
    let field = if is_racer { TO_THE_RACE } else { TO_THE_GAME };
    args.argument(field, args.all())
        .obtain(context, turn, |context, typed, turn| {
            let text = Text::new(typed)?;
            context
                .seat
                .act(|hall, me| hall.messenger().say(me, text.clone(), turn.now))?;
            sent(Channel::Say, None, text)
        })
}

pub fn tell(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let (name, typed) = first_word(args.text);
    if typed.is_empty() {
        return Err(args.misuse());
    }
    let text = Text::new(typed)?;
    let listener = context.seat.act(|hall, me| {
        hall.messenger()
            .tell(me, name.parse()?, text.clone(), turn.now)
    })?;
    sent(Channel::Tell, Some(listener), text)
}

pub fn reply(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.argument(IN_REPLY, args.all())
        .obtain(context, turn, |context, typed, turn| {
            let text = Text::new(typed)?;
            let listener = context
                .seat
                .act(|hall, me| hall.messenger().reply(me, text.clone(), turn.now))?;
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

/// Shows the hall's recent broadcasts, and the messages that the screen has
/// kept for this player.
pub fn messages(context: &mut Context, _: Args, _: &mut Turn) -> Outcome {
    let mut messages = context.seat.look(|hall, me| {
        Ok(hall
            .mail
            .recent(hall.roster.player(me)?, &hall.chat, MOST_MESSAGES, |_| true))
    })?;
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
