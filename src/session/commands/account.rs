//! Names, resume codes and accounts.

use super::command::{Args, Offer};
use crate::hub::{Claim, Credentials};
use crate::model::{Cause, Refusal};
use crate::name::Name;
use crate::secret::{Code, Password};
use crate::session::answer::Outcome;
use crate::session::answer::later;
use crate::session::answer::{Field, FieldKind, once_saved};
use crate::session::ask::Wanted;
use crate::session::context::Context;
use crate::session::history::History;
use crate::session::scene::Scene;
use crate::session::turn::Turn;
use crate::ui::{Hello, Reply, Section};

const NAME: Field = Field {
    request: "Which name?",
    label: "Name: ",
    kind: FieldKind::Word,
};
const OWN_NAME: Field = Field {
    request: "To erase yourself and all your games and scores, type your name.",
    ..NAME
};
const CODE: Field = Field {
    request: "Your resume code?",
    label: "Code: ",
    kind: FieldKind::Word,
};
const PASSWORD: Field = Field {
    request: "Your password?",
    label: "Password: ",
    kind: FieldKind::Password,
};
const NEW_PASSWORD: Field = Field {
    request: "Telnet is not encrypted, so choose a password that you use nowhere else.",
    label: "New password: ",
    kind: FieldKind::Password,
};
const NOT_ENCRYPTED: &str =
    "Telnet is not encrypted: use this password nowhere else. Next time, /login.";

pub fn whoami(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    args.none()?;
    Reply::from(context.hello()?).into()
}

pub fn name(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [name] = args.words()?;
    args.wanted(NAME, name)
        .obtain(context, turn, |context, name, turn| {
            context.seat.name_guest(name.parse()?, turn.now)?;
            context.output.refresh_cards();
            Reply::from(context.hello()?).into()
        })
}

pub fn resume(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let malformed = || {
        Cause::BadArgument
            .because("Use /resume CODE. A code is 16 letters and digits, in four groups.")
    };
    let wanted = Wanted {
        missing: malformed(),
        ..args.wanted(CODE, args.all())
    };
    wanted.obtain(context, turn, move |context, typed, _| {
        let code = Code::parse(typed).ok_or_else(malformed)?;
        context.seat.check_not_racing()?;
        later(context.seat.accounts().claim_guest(code), become_player)
    })
}

/// For the menu: the ways to be known, as far as they apply.
pub fn offers(context: &Context) -> Vec<Offer> {
    let offer =
        |label, command, key, summary| Offer::new(Section::You, label, command, summary).key(key);
    let mut offers = if context.seat.handle().is_ok_and(|me| me.guest) {
        vec![
            offer("Choose a name", "name", 'k', "Names you, as a guest"),
            offer(
                "Register",
                "register",
                'g',
                "Makes a name yours, with a password",
            ),
        ]
    } else {
        vec![offer(
            "Change password",
            "password",
            'g',
            "Asks for the old one first",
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
    context.seat.check_not_racing()?;
    let (name, password) = name_and_password(args, PASSWORD)?;
    name.obtain(context, turn, move |context, name, turn| {
        let name: Name = name.parse()?;
        password.obtain(context, turn, move |context, password, _| {
            let accounts = context.seat.accounts();
            later(
                accounts.claim_account(name, Password::guess(password)),
                become_player,
            )
        })
    })
}

pub fn register(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let (name, password) = name_and_password(args, NEW_PASSWORD)?;
    name.obtain(context, turn, move |context, name, turn| {
        let name: Name = name.parse()?;
        // Before the password is asked for.
        context.seat.check_guest_name(name)?;
        password.obtain(context, turn, move |context, password, _| {
            let hashed = context
                .seat
                .accounts()
                .hash_first_password(choose(password)?);
            later(hashed, move |context, way_in, turn| {
                context.seat.register(name, way_in, turn.now)?;
                context.note_new_identity();
                Reply::from(Hello {
                    note: Some(NOT_ENCRYPTED),
                    ..context.hello()?
                })
                .into()
            })
        })
    })
}

pub fn password(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    if context.seat.handle()?.guest {
        return Cause::NotAllowed.refuse("A guest has no password. /register makes an account.");
    }
    let [old, new] = args.words()?;
    let new = args.wanted(NEW_PASSWORD, new);
    args.wanted(PASSWORD, old)
        .obtain(context, turn, move |context, old, _| {
            let new = new.clone();
            // The old one is checked before the new one is asked for, so that it can be tried again.
            let checked = context
                .seat
                .accounts()
                .check_password(context.seat.player(), Password::guess(old));
            later(checked, move |context, (), turn| {
                new.obtain(context, turn, set_password)
            })
        })
}

fn set_password(context: &mut Context, typed: &str, _: &mut Turn) -> Outcome {
    let hashed = context.seat.accounts().hash_password(choose(typed)?);
    later(hashed, |context, way_in, turn| {
        context.seat.set_way_in(way_in, turn.now)?;
        Reply::done("Your password is changed.").into()
    })
}

pub fn forget(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [name] = args.words()?;
    args.wanted(OWN_NAME, name)
        .obtain(context, turn, |context, name, turn| {
            let own = context.seat.handle()?.name;
            if name.parse().map(Name::key) != Ok(own.key()) {
                return Cause::BadArgument.refuse(format!(
                    "That is not your name, so nothing is erased. You are {own}."
                ));
            }
            context.seat.erase(turn.now)?;
            context.history = History::default();
            context.note_new_identity();
            once_saved(context, move |context, _| {
                let guest = context.seat.handle()?;
                Reply::done(format!(
                    "{own} is erased. You are now {guest}, a new guest."
                ))
                .into()
            })
        })
}

fn become_player(context: &mut Context, claim: Claim, turn: &mut Turn) -> Outcome {
    let old_player = context.seat.player();
    let old_code = context.useful_code();
    context
        .seat
        .switch_to(Credentials::Proved(&claim), turn.now)?;
    let mut hello = context.hello()?;
    hello.note = claim.slowing();
    if context.seat.player() != old_player {
        context.scene = Scene::Hall;
        context.history = History::default();
        context.note_new_identity();
        hello.left_behind = old_code;
    }
    Reply::from(hello).into()
}

/// The two arguments of `/login` and `/register`.
fn name_and_password(args: Args, password_field: Field) -> Result<(Wanted, Wanted), Refusal> {
    let Ok([name, password]) = args.words() else {
        return Cause::BadArgument.refuse("A name and a password hold no space.");
    };
    Ok((
        args.wanted(NAME, name),
        args.wanted(password_field, password),
    ))
}

fn choose(password: &str) -> Result<Password, Refusal> {
    Password::choose(password).map_err(|why| Cause::BadArgument.because(why))
}
