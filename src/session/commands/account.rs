//! Names, resume codes and accounts.

use super::command::Args;
use crate::door_kind::DoorKind;
use crate::hub::Claim;
use crate::hub::hall::credentials::{self, CredentialEditor, Revoked};
use crate::hub::hall::{Player, arrivals, naming};
use crate::model::{Cause, Credential, Refusal};
use crate::name::Name;
use crate::secret::{Code, Password};
use crate::session::answer::{Outcome, later, once_saved};
use crate::session::ask;
use crate::session::ask::{Argument, Field};
use crate::session::context::Context;
use crate::session::history::History;
use crate::session::turn::Turn;
use crate::ui::{MenuItem, QuestionKind, Reply, Section};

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
const PASSWORD: Field = Field {
    request: "Your password?",
    label: "Password: ",
    kind: QuestionKind::Password,
};
const NEW_PASSWORD: Field = Field {
    request: "Choose a password.",
    label: "New password: ",
    kind: QuestionKind::Password,
};
const NEW_PASSWORD_IN_CLEAR: Field = Field {
    request: "Telnet is not encrypted, so choose a password that you use nowhere else.",
    ..NEW_PASSWORD
};
const NOT_ENCRYPTED: &str =
    "Telnet is not encrypted: use this password nowhere else. Next time, /login.";

pub fn whoami(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    args.none()?;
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
            context.refresh_cards();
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

/// The menu items for naming, registering and signing in that apply to this
/// player.
pub fn offers(context: &Context) -> Vec<MenuItem> {
    let offer = |label, command, key, summary| {
        MenuItem::new(Section::You, label, command, summary).key(key)
    };
    let mut offers = if context.handle().is_ok_and(|me| me.guest) {
        vec![
            offer("Choose a name", "name", 'k', "Sets your guest name"),
            offer("Register", "register", 'g', "Reserves a name for you"),
        ]
    } else {
        vec![offer(
            "Change password",
            "password",
            'g',
            "Signs out your other keys and browsers",
        )]
    };
    offers.push(offer(
        "Sign in",
        "login",
        'l',
        "Brings your account's games back",
    ));
    offers.push(offer(
        "Resume by code",
        "resume",
        '8',
        "Brings a guest's games back",
    ));
    offers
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

pub fn logout(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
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
    let is_browser = context
        .seat
        .look(|hall, me| Ok(hall.roster.visitor(me)?.browser.is_some()))?;
    let consequence = if me.guest {
        format!(
            "The games of {me} are kept. If only this browser can open them, you get a resume code."
        )
    } else {
        format!("That signs you out of {me}.")
    };
    let is_needed = is_browser && context.is_stored();
    ask::confirm_if(
        is_needed,
        context,
        format!("{question} {consequence}"),
        "Continue",
        turn,
        then,
    )
}

fn become_new_guest(context: &mut Context, turn: &mut Turn) -> Outcome {
    let old = context.handle()?;
    let old_code = context.useful_code();
    let key_returns =
        context.is_stored() && context.seat.look(credentials::keyring)?.own_key().is_some();
    let fresh_code = context.seat.become_new_guest(None, turn.now)?;
    start_afresh(context);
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
    let (name, password) = name_and_password(args, new_password_field(context))?;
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
        password.obtain(context, turn, move |context, password, turn| {
            let password = choose(password)?;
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
    let had_code = context.useful_code().is_some();
    let revoked = context
        .seat
        .act(|hall, me| CredentialEditor::new(hall, me, turn.now).register(name, password))?;
    context.seat.code = None;
    context.note_new_identity();
    let keyring = context.seat.look(credentials::keyring)?;
    let is_clear_text = context.seat.entrance.door.is_clear_text();
    let mut hello = context.hello()?;
    hello.note = Some(match (keyring.own_key(), keyring.has_password) {
        _ if is_clear_text => NOT_ENCRYPTED,
        (None, _) if context.seat.entrance.door == DoorKind::Web => {
            "This browser remembers you. Elsewhere, sign in."
        }
        (None, _) => "Next time, /login.",
        (Some(_), true) => "Your SSH key signs you in, and elsewhere /login does.",
        (Some(_), false) => "Your SSH key signs you in. /password sets a password too.",
    });
    if had_code {
        hello
            .advice
            .push("Your resume code no longer works.".into());
    }
    hello.advice.extend(revoked.sentence());
    hello.advice.extend(advice_on_key(context));
    if is_clear_text && let Some(ssh) = context.seat.hub().ssh.get() {
        hello.advice.push(format!(
            "SSH is encrypted, and is here too: ssh -p {} to this host.",
            ssh.port
        ));
    }
    Reply::report(hello).into()
}

pub fn password(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    if context.handle()?.guest {
        return Cause::NotAllowed.refuse("A guest has no password. /register makes an account.");
    }
    context.seat.check_may_change()?;
    if !context.seat.look(credentials::keyring)?.has_password {
        return set_first_password(context, args, turn);
    }
    let [old, new] = args.words()?;
    let new = args.argument(new_password_field(context), new);
    args.argument(PASSWORD, old)
        .obtain(context, turn, move |context, old, _| {
            let new = new.clone();
            // The old one is checked before the new one is asked for, so that it can be tried again.
            let checked = context
                .seat
                .accounts()
                .check_password(context.seat.player(Player::id)?, Password::guess(old));
            later(checked, move |context, (), turn| {
                new.obtain(context, turn, change_password)
            })
        })
}

fn change_password(context: &mut Context, typed: &str, _: &mut Turn) -> Outcome {
    let hashed = context.seat.accounts().hash_password(choose(typed)?);
    later(hashed, |context, credential, turn| {
        let revoked = context.seat.act(|hall, me| {
            CredentialEditor::new(hall, me, turn.now).change_password(credential)
        })?;
        report_password("Your password is changed.", revoked)
    })
}

fn set_first_password(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    context
        .seat
        .look(credentials::keyring)?
        .check_may_change()?;
    let misuse = Cause::BadArgument.because("You have no password yet. Use /password NEW");
    let [new] = args.words().map_err(|_| misuse.clone())?;
    let wanted = Argument {
        missing: misuse,
        ..args.argument(new_password_field(context), new)
    };
    wanted.obtain(context, turn, |context, typed, _| {
        let hashed = context.seat.accounts().hash_password(choose(typed)?);
        later(hashed, |context, credential, turn| {
            let revoked = context.seat.act(|hall, me| {
                CredentialEditor::new(hall, me, turn.now).set_first_password(credential)
            })?;
            report_password("Your password is set.", revoked)
        })
    })
}

fn report_password(done: &'static str, revoked: Revoked) -> Outcome {
    match revoked.sentence() {
        Some(revoked) => Reply::done(format!("{done} {revoked}")).into(),
        None => Reply::done(done).into(),
    }
}

fn new_password_field(context: &Context) -> Field {
    if context.seat.entrance.door.is_clear_text() {
        NEW_PASSWORD_IN_CLEAR
    } else {
        NEW_PASSWORD
    }
}

pub fn forget(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [name] = args.words()?;
    args.argument(OWN_NAME, name)
        .obtain(context, turn, |context, name, turn| {
            let own = context.handle()?.name;
            if name.parse().map(Name::key) != Ok(own.key()) {
                return Cause::BadArgument.refuse(format!(
                    "That is not your name, so nothing is erased. You are {own}."
                ));
            }
            // The key has no owner after the erasure, so it becomes the new
            // guest's.
            let key = context.seat.look(credentials::keyring)?.own_key();
            context
                .seat
                .act(|hall, me| arrivals::erase(hall, me, turn.now))?;
            context.seat.become_new_guest(key, turn.now)?;
            start_afresh(context);
            once_saved(context, move |context, _| {
                let guest = context.handle()?;
                Reply::done(format!(
                    "{own} is erased. You are now {guest}, a new guest."
                ))
                .into()
            })
        })
}

fn become_player(context: &mut Context, claim: Claim, turn: &mut Turn) -> Outcome {
    let old_player = context.seat.player(Player::id)?;
    let old_code = context.useful_code();
    let fresh_code = context.seat.switch_to(&claim, turn.now)?;
    let mut hello = context.hello()?;
    hello.note = claim.delay_notice();
    if context.seat.player(Player::id)? != old_player {
        start_afresh(context);
        hello.left_behind = fresh_code.map(|code| code.reveal()).or(old_code);
    }
    hello.advice.extend(advice_on_key(context));
    Reply::report(hello).into()
}

/// Clears the previous player's history and notices. Call it when the
/// connection signs in as another player.
fn start_afresh(context: &mut Context) {
    context.history = History::default();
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

fn choose(password: &str) -> Result<Password, Refusal> {
    Password::choose(password).map_err(|why| Cause::BadArgument.because(why))
}
