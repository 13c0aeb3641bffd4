//! `/link` and `/sshkeys`: being the same player from several places.

use super::command::Args;
use crate::hub::DeviceClaim;
use crate::hub::hall::credentials::{self, CredentialEditor};
use crate::model::{Address, Cause, Fingerprint, Refusal};
use crate::secret::Code;
use crate::session::answer::{Outcome, later};
use crate::session::ask;
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::ui::Reply;
use crate::ui::reports::{Link, SshKeys};

const TAKE_FROM_GUEST: &str =
    "A guest has no other way to sign in. Take their key, and get a resume code for them?";
const REMOVE_LAST: &str = "That key is your only way to sign in. Remove it and get a resume code?";

pub fn link(context: &mut Context, _: Args, turn: &mut Turn) -> Outcome {
    let code = context
        .seat
        .act(|hall, me| CredentialEditor::new(hall, me, turn.now).add_link())?
        .reveal();
    let address = Address::of_link(&code, context.seat.site());
    Reply::report(Link { code, address }).into()
}

pub fn keys(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    if args.all().is_none() {
        return list(context, None, None);
    }
    context.prepare_change(turn.now);
    match args.words()? {
        [Some(word), None] if word.eq_ignore_ascii_case("add") => {
            let key = context
                .seat
                .act(|hall, me| credentials::key_to_add(hall, me))?;
            later(
                context.seat.accounts().claim_key(key),
                move |context, holder, turn| {
                    ask_if_last(context, key, TAKE_FROM_GUEST, turn, move |context, turn| {
                        add(context, &holder, turn)
                    })
                },
            )
        }
        [Some(word), Some(number)] if word.eq_ignore_ascii_case("remove") => {
            let key = numbered(context, number)?;
            ask_if_last(context, key, REMOVE_LAST, turn, move |context, turn| {
                remove(context, key, turn)
            })
        }
        _ => Err(args.misuse()),
    }
}

/// The player's key that has this number in the list, if they may remove it.
fn numbered(context: &Context, number: &str) -> Result<Fingerprint, Refusal> {
    context.seat.check_may_change()?;
    let keyring = context.seat.look(credentials::keyring)?;
    keyring.check_may_change()?;
    let Ok(number) = number.parse::<usize>() else {
        return Cause::BadArgument.refuse("Use /sshkeys remove N, with a number from /sshkeys.");
    };
    let key = number
        .checked_sub(1)
        .and_then(|index| keyring.keys.get(index));
    key.copied().ok_or_else(|| {
        Cause::NotFound.because(format!("You have no key {number}. /sshkeys lists them."))
    })
}

/// Asks first if `key` is the last credential of the guest who owns it.
fn ask_if_last(
    context: &mut Context,
    key: Fingerprint,
    question: &'static str,
    turn: &mut Turn,
    then: impl FnOnce(&mut Context, &mut Turn) -> Outcome + Send + 'static,
) -> Outcome {
    let is_needed = context
        .seat
        .look(|hall, _| match hall.roster.with_key(key) {
            Some(holder) => credentials::needs_code_without(hall, holder.id(), key),
            None => Ok(false),
        })?;
    ask::confirm_if(is_needed, context, question, "Continue", turn, then)
}

/// Adds the key. The claim keeps its previous owner in memory until it has been
/// removed from them.
fn add(context: &mut Context, _claim: &DeviceClaim, turn: &mut Turn) -> Outcome {
    let code = context
        .seat
        .act(|hall, me| CredentialEditor::new(hall, me, turn.now).add_key())?;
    context.note_new_identity();
    let note = match code {
        Some(_) => "This key is yours now. It was a guest's.",
        None => "This key is yours now.",
    };
    list(context, Some(note.into()), code)
}

fn remove(context: &mut Context, key: Fingerprint, turn: &mut Turn) -> Outcome {
    let code = context
        .seat
        .act(|hall, me| CredentialEditor::new(hall, me, turn.now).remove_key(key))?;
    context.seat.code = code.or(context.seat.code);
    context.note_new_identity();
    let note = match code {
        Some(_) => format!("{key} is removed. It was this guest's only way to sign in."),
        None => format!("{key} is removed."),
    };
    list(context, Some(note), code)
}

fn list(context: &Context, note: Option<String>, left_behind: Option<Code>) -> Outcome {
    let keyring = context.seat.look(credentials::keyring)?;
    Reply::report(SshKeys {
        keys: keyring.keys,
        in_use: keyring.in_use,
        note,
        left_behind: left_behind.map(|code| code.reveal()),
    })
    .into()
}
