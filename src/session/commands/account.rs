//! Names, resume codes and accounts.

use super::command::Args;
use super::passwords::{self, NEW_PASSWORD, PASSWORD};
use crate::door_kind::DoorKind;
use crate::hub::Claim;
use crate::hub::hall::credentials::{self, CredentialEditor};
use crate::hub::hall::{Player, arrivals, naming};
use crate::model::{Cause, Credential, Refusal};
use crate::model::{Channel, Event};
use crate::name::Name;
use crate::secret::{Code, Password};
use crate::session::answer::{Outcome, later, once_saved};
use crate::session::ask;
use crate::session::ask::{Argument, Field};
use crate::session::context::Context;
use crate::session::history::History;
use crate::session::turn::Turn;
use crate::ui::{QuestionKind, Reply};

const NAME: Field = Field {
    request: "Which name?",
    label: "Name: ",
    kind: QuestionKind::Word,
};
const OWN_NAME: Field = Field {
    request: "To erase yourself and all your games and scores, type your name.",
    ..NAME
};
const CODE: Field = Field {
    request: "Your resume code?",
    label: "Code: ",
    kind: QuestionKind::Word,
};
const NOT_ENCRYPTED: &str = "This connection is not encrypted, so use the password nowhere else.";
const ERASE: &str = "Erase yourself, with all your games and scores? It cannot be undone.";

pub fn whoami(context: &mut Context, _: Args, _: &mut Turn) -> Outcome {
    Reply::report(context.hello()?).into()
}

pub fn name(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [name] = args.words()?;
    args.argument(NAME, name)
        .obtain(context, turn, |context, name, turn| {
            let name: Name = name.parse()?;
            context.seat.act(|hall, me| {
                naming::check_guest_name(hall, me, name)?;
                hall.change_player(me, turn.now, |player, _| Ok(player.rename(name)))
            })?;
            context.forget_ranks_and_players();
            Reply::report(context.hello()?).into()
        })
}

pub fn resume(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let malformed = || {
        Cause::BadArgument
            .because("Use /resume CODE. A code is 16 letters and digits, in four groups.")
    };
    let wanted = Argument {
        missing: malformed(),
        ..args.argument(CODE, args.all())
    };
    wanted.obtain(context, turn, move |context, typed, turn| {
        let code = Code::parse(typed).ok_or_else(malformed)?;
        context
            .seat
            .act(|hall, me| hall.races.check_not_racing(me))?;
        confirm_leaving(
            context,
            "Switch to the player with this code?",
            turn,
            move |context, _| later(context.seat.accounts().claim_by_code(code), become_player),
        )
    })
}

pub fn login(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    context
        .seat
        .act(|hall, me| hall.races.check_not_racing(me))?;
    let (name, password) = name_and_password(args, PASSWORD)?;
    name.obtain(context, turn, move |context, name, turn| {
        let name: Name = name.parse()?;
        password.obtain(context, turn, move |context, password, turn| {
            let claim = context
                .seat
                .accounts()
                .claim_account(name, Password::guess(password));
            confirm_leaving(context, &format!("Sign in as {name}?"), turn, |_, _| {
                later(claim, become_player)
            })
        })
    })
}

pub fn logout(context: &mut Context, _: Args, turn: &mut Turn) -> Outcome {
    confirm_leaving(context, "Sign out?", turn, become_new_guest)
}

/// Asks before a browser leaves a stored player, because a browser remembers
/// only one.
fn confirm_leaving(
    context: &mut Context,
    question: &str,
    turn: &mut Turn,
    then: impl FnOnce(&mut Context, &mut Turn) -> Outcome + Send + 'static,
) -> Outcome {
    let me = context.handle()?;

    let consequence = if me.guest {
        format!(
            "The games of {me} are kept. If only this browser can open them, you get a resume code."
        )
    } else {
        format!("That signs you out of {me}.")
    };
    let is_needed = has_browser(context)? && context.is_stored();
    ask::confirm_if(
        is_needed,
        context,
        format!("{question} {consequence}"),
        "Continue",
        turn,
        then,
    )
}

fn has_browser(context: &Context) -> Result<bool, Refusal> {
    context
        .seat
        .look(|hall, me| Ok(hall.roster.visitor(me)?.browser.is_some()))
}

fn become_new_guest(context: &mut Context, turn: &mut Turn) -> Outcome {
    let old = context.handle()?;
    let old_code = context.resume_code_if_stored();
    let key_returns =
        context.is_stored() && context.seat.look(credentials::keyring)?.own_key().is_some();
    let fresh_code = context.seat.become_new_guest(None, turn.now)?;
    clear_previous_player(context);
    context.replace_cookie(turn)?;
    let mut hello = context.hello()?;
    hello.left_behind = fresh_code.map(|code| code.reveal()).or(old_code);
    if key_returns {
        hello
            .advice
            .push(format!("Your SSH key still signs you in as {old}."));
    }
    Reply::report(hello).into()
}

pub fn register(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let (name, password) = name_and_password(args, NEW_PASSWORD)?;
    name.obtain(context, turn, move |context, name, turn| {
        let name: Name = name.parse()?;
        // Check the name before asking for the password.
        context
            .seat
            .act(|hall, me| naming::check_guest_name(hall, me, name))?;
        if password.given.is_none() && context.seat.look(credentials::keyring)?.own_key().is_some()
        {
            context.seat.accounts().admit_registration(turn.now)?;
            return finish_registering(context, name, None, turn);
        }
        passwords::obtain_new(&password, context, turn, move |context, password, turn| {
            let accounts = context.seat.accounts();
            accounts.admit_registration(turn.now)?;
            later(
                accounts.hash_password(password),
                move |context, credential, turn| {
                    finish_registering(context, name, Some(credential), turn)
                },
            )
        })
    })
}

fn finish_registering(
    context: &mut Context,
    name: Name,
    password: Option<Credential>,
    turn: &mut Turn,
) -> Outcome {
    let had_code = context.resume_code_if_stored().is_some();
    let revoked = context
        .seat
        .act(|hall, me| CredentialEditor::new(hall, me, turn.now).register(name, password))?;
    context.seat.code = None;
    context.note_new_identity();
    context.replace_cookie(turn)?;
    let keyring = context.seat.look(credentials::keyring)?;
    let is_clear_text = !context.seat.entrance.is_private();
    let mut hello = context.hello()?;
    hello.note = Some(match (keyring.own_key(), keyring.has_password) {
        (None, _) if has_browser(context)? => "This browser remembers you. Elsewhere, sign in.",
        (None, _) => "Next time, sign in with /login.",
        (Some(_), true) => "Your SSH key signs you in, and elsewhere /login does.",
        (Some(_), false) => "Your SSH key signs you in. /password sets a password too.",
    });
    if is_clear_text {
        hello.advice.push(NOT_ENCRYPTED.into());
    }
    if had_code {
        hello
            .advice
            .push("Your resume code no longer works.".into());
    }
    hello.advice.extend(revoked.sentence());
    hello.advice.extend(advice_on_key(context));
    if is_clear_text
        && context.seat.entrance.door == DoorKind::Telnet
        && let Some(ssh) = context.seat.hub().ssh.get()
    {
        hello.advice.push(format!(
            "SSH is encrypted, and is here too: ssh -p {} to this host.",
            ssh.port
        ));
    }
    Reply::report(hello).into()
}

pub fn forget(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [name] = args.words()?;
    context.seat.check_may_change()?;
    let was_given = name.is_some();
    args.argument(OWN_NAME, name)
        .obtain(context, turn, move |context, name, turn| {
            let own = context.handle()?.name;
            if name.parse().map(Name::key) != Ok(own.key()) {
                return Cause::BadArgument.refuse(format!(
                    "That is not your name, so nothing is erased. You are {own}."
                ));
            }
            let confirm = move |context: &mut Context, turn: &mut Turn| {
                ask::confirm_if(was_given, context, ERASE, "Erase", turn, erase)
            };
            let keyring = context.seat.look(credentials::keyring)?;
            match keyring.check_may_change() {
                Ok(()) => confirm(context, turn),
                Err(missing) if keyring.has_password => {
                    let password = Argument {
                        field: PASSWORD,
                        given: None,
                        missing,
                    };
                    passwords::check(&password, context, turn, confirm)
                }
                Err(refusal) => Err(refusal),
            }
        })
}

fn erase(context: &mut Context, turn: &mut Turn) -> Outcome {
    let own = context.handle()?.name;
    // The key has no owner after the erasure, so it becomes the new guest's.
    let key = context.seat.look(credentials::keyring)?.own_key();
    context
        .seat
        .act(|hall, me| arrivals::erase(hall, me, turn.now))?;
    let saved = context.seat.saved();
    context.seat.become_new_guest(key, turn.now)?;
    clear_previous_player(context);
    context.replace_cookie(turn)?;
    once_saved(saved, move |context, _| {
        let guest = context.handle()?;
        Reply::done(format!(
            "{own} is erased. You are now {guest}, a new guest."
        ))
        .into()
    })
}

fn become_player(context: &mut Context, claim: Claim, turn: &mut Turn) -> Outcome {
    let old_player = context.seat.player(Player::id)?;
    let old_code = context.resume_code_if_stored();
    let fresh_code = context.seat.switch_to(&claim, turn.now)?;
    context.replace_cookie(turn)?;
    let mut hello = context.hello()?;
    hello.note = claim.delay_notice();
    if context.seat.player(Player::id)? != old_player {
        clear_previous_player(context);
        hello.left_behind = fresh_code.map(|code| code.reveal()).or(old_code);
    }
    hello.advice.extend(advice_on_key(context));
    Reply::report(hello).into()
}

/// Clears the previous player's history, private messages and notices. Call it when the
/// connection signs in as another player.
fn clear_previous_player(context: &mut Context) {
    context.history = History::default();
    context.output.forget(|event| {
        matches!(
            event,
            Event::Chat {
                channel: Channel::Tell,
                ..
            } | Event::Sent { .. }
        )
    });
    context.note_new_identity();
}

/// Advice for a connection whose key is not its player's. A key is never added
/// automatically.
fn advice_on_key(context: &Context) -> Option<String> {
    let keyring = context.seat.look(credentials::keyring).ok()?;
    if keyring.in_use.is_none() || keyring.own_key().is_some() {
        return None;
    }
    let advice = if keyring.may_change {
        "This SSH key is not yours yet. After /sshkeys add, it signs you in."
    } else {
        "This SSH key is not yours. To add it, /login with your password, and then /sshkeys add."
    };
    Some(advice.into())
}

/// The two arguments of `/login` and `/register`.
fn name_and_password(args: Args, password_field: Field) -> Result<(Argument, Argument), Refusal> {
    let Ok([name, password]) = args.words() else {
        return Cause::BadArgument.refuse("Names and passwords cannot contain spaces.");
    };
    Ok((
        args.argument(NAME, name),
        args.argument(password_field, password),
    ))
}
