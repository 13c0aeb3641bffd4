//! Blocking and reporting other players.

use futures::{FutureExt, TryFutureExt};

use super::command::{Args, first_word};
use crate::hub::Lookup;
use crate::hub::hall::reporting;
use crate::model::{Cause, PlayerId, Refusal, Text};
use crate::name::Name;
use crate::session::answer::{Outcome, later};
use crate::session::context::Context;
use crate::session::turn::Turn;

use crate::ui::reports::Blocked;
use crate::ui::{Reply, phrases};

pub fn block(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    let found = context.seat.archive().find(args.player()?);
    later(found, |context, other, turn| {
        context.seat.act(|hall, me| {
            let speaker = hall.messenger().speaker_from(&other);
            let gag = hall.chat.new_gag(speaker, turn.now);
            hall.change_player(me, turn.now, |player, _| player.gag(gag))
        })?;
        context.output.forget_lines_of(other.handle(), turn);
        Reply::done(format!("You no longer hear {}.", other.handle())).into()
    })
}

/// Lifts every gag that silences a player. That includes a gag on an earlier guest from their
/// address, who can no longer be found by name. With no name, it lists the gags.
pub fn unblock(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    if args.all().is_none() {
        return list(context);
    }
    context.prepare_change(turn.now);
    let who = args.player()?;
    let found = context.seat.archive().find(who);
    later(found.map(Ok), move |context, found, turn| {
        let (other, name) = match (&found, who) {
            (Ok(other), _) => (other.id, other.handle().to_string()),
            (Err(refusal), Lookup::Id(id)) if refusal.cause == Cause::NotFound => {
                (id, "them".into())
            }
            (Err(refusal), _) => return Err(refusal.clone()),
        };
        context.seat.act(|hall, me| {
            let speaker = found.ok().map(|it| hall.messenger().speaker_from(&it));
            let reader = hall.roster.player(me)?.profile();
            let gags = match speaker {
                Some(speaker) => hall.chat.gags_on(speaker, reader),
                None => Vec::from_iter(reader.gags.iter().copied().find(|it| it.player == other)),
            };
            hall.change_player(me, turn.now, |player, _| player.ungag(other, &gags))
        })?;
        Reply::done(format!("You can hear {name} again.")).into()
    })
}

fn list(context: &Context) -> Outcome {
    let players = context.seat.archive().handles_of(gagged(context)?);
    later(players, |_, players, _| {
        Reply::report(Blocked(players)).into()
    })
}

pub fn gagged(context: &Context) -> Result<Vec<PlayerId>, Refusal> {
    context
        .seat
        .player(|player| player.profile().gags.iter().map(|gag| gag.player).collect())
}

pub fn report(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    let (name, typed) = first_word(args.text);
    if name.is_empty() {
        return Err(args.misuse());
    }
    let name: Name = name.parse()?;
    let comment = match typed {
        "" => String::new(),
        _ => Text::new(typed)?.to_string(),
    };
    context.seat.check_may_change()?;
    // A guest who never moved cannot be found once they have left, but their lines can.
    let named = context
        .seat
        .archive()
        .find(name)
        .map_ok(|profile| profile.id);
    later(named.map(Ok), move |context, named, turn| {
        let report = context
            .seat
            .act(|hall, me| reporting::report(hall, me, name, named, comment, turn.now))?;
        let lines = phrases::count(report.lines.len() as u64, "line");
        later(context.seat.file_report(report), move |_, (), _| {
            Reply::done(format!("The operator has your report, with {lines} of theirs. /block {name} silences them for you.")).into()
        })
    })
}
