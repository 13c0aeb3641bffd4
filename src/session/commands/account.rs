//! Names, resume codes and accounts.

use super::{Args, Outcome, Session, Turn};
use crate::hub::{Claim, Credentials};
use crate::model::{Cause, Handle, Refusal};
use crate::name::Name;
use crate::secret::{Code, Password};
use crate::session::later;
use crate::session::question::Field;
use crate::ui::{Hello, Reply};

const NAME: Field = Field {
    request: "Which name?",
    label: "Name: ",
    secret: false,
    check: |_| Ok(()),
};
const OWN_NAME: Field = Field {
    request: "To erase yourself and all your games and scores, type your name.",
    ..NAME
};
const PASSWORD: Field = Field {
    request: "Your password?",
    label: "Password: ",
    secret: true,
    ..NAME
};
const NEW_PASSWORD: Field = Field {
    request: "Telnet is not encrypted, so choose a password that you use nowhere else.",
    label: "New password: ",
    secret: true,
    check: |typed| Password::choose(typed).map(drop),
};
const NOT_ENCRYPTED: &str =
    "Telnet is not encrypted: use this password nowhere else. Next time, /login.";

pub fn handle(session: &Session) -> Result<Handle, Refusal> {
    session.seat.handle()
}

pub fn hello(
    session: &Session,
    left_behind: Option<String>,
    note: Option<&'static str>,
) -> Outcome {
    let code = session.seat.code().map(|code| code.reveal());
    Reply::Hello(Box::new(Hello {
        handle: handle(session)?,
        code,
        left_behind,
        note,
    }))
    .into()
}

pub fn whoami(session: &mut Session, args: Args, _: &mut Turn) -> Outcome {
    args.none()?;
    hello(session, None, None)
}

pub fn name(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    let [name] = args.words()?;
    session.obtain((name, args.misuse()), NAME, turn, |session, name, turn| {
        let name = name.parse()?;
        session.seat.name_guest(name, turn.now)?;
        session.display.expect_news();
        hello(session, None, None)
    })
}

pub fn resume(session: &mut Session, args: Args, _: &mut Turn) -> Outcome {
    let malformed = || {
        Cause::BadArgument
            .because("Use /resume CODE. A code is 16 letters and digits, in four groups.")
    };
    let code = Code::parse(args.text).ok_or_else(malformed)?;
    session.seat.check_not_racing()?;
    later(
        session.seat.accounts().claim_guest(code),
        move |session, claim, turn| become_player(session, &claim, turn),
    )
}

pub fn login(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    session.seat.check_not_racing()?;
    with_name_and_password(
        session,
        args,
        PASSWORD,
        turn,
        |_, _| Ok(()),
        |session, name, password| {
            let claim = session
                .seat
                .accounts()
                .claim_account(name, Password::guess(password));
            later(claim, |session, claim, turn| {
                become_player(session, &claim, turn)
            })
        },
    )
}

fn become_player(session: &mut Session, claim: &Claim, turn: &Turn) -> Outcome {
    let (player, code) = (session.seat.player(), session.useful_code());
    session
        .seat
        .switch_to(Credentials::Proved(claim), turn.now)?;
    if session.seat.player() == player {
        return hello(session, None, None);
    }
    session.paused = None;
    change_identity(session);
    hello(session, code, None)
}

fn change_identity(session: &mut Session) {
    session.first_moves = (!session.seat.is_kept()).then_some(0);
    session.display.expect_news();
    session
        .display
        .screen()
        .into_iter()
        .for_each(|screen| screen.forget_resume_code());
}

pub fn register(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    let check = |session: &Session, name| session.seat.check_guest_name(name);
    with_name_and_password(
        session,
        args,
        NEW_PASSWORD,
        turn,
        check,
        |session, name, password| {
            later(
                session
                    .seat
                    .accounts()
                    .hash_first_password(choose(password)?),
                move |session, credential, turn| {
                    session.seat.register(name, credential, turn.now)?;
                    change_identity(session);
                    hello(session, None, Some(NOT_ENCRYPTED))
                },
            )
        },
    )
}

/// Gets both from the arguments or the person, and checks the name before the password is asked for.
fn with_name_and_password(
    session: &mut Session,
    args: Args,
    field: Field,
    turn: &mut Turn,
    check: fn(&Session, Name) -> Result<(), Refusal>,
    then: fn(&mut Session, Name, &str) -> Outcome,
) -> Outcome {
    let spaced = |_| Cause::BadArgument.because("A name and a password hold no space.");
    let [name, password] = args.words().map_err(spaced)?;
    let (password, missing) = (password.map(String::from), args.misuse());
    session.obtain(
        (name, args.misuse()),
        NAME,
        turn,
        move |session, name, turn| {
            let name = name.parse()?;
            check(session, name)?;
            session.obtain(
                (password.as_deref(), missing),
                field,
                turn,
                move |session, password, _| then(session, name, password),
            )
        },
    )
}

fn choose(password: &str) -> Result<Password, Refusal> {
    Password::choose(password).map_err(|why| Cause::BadArgument.because(why))
}

pub fn password(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    if handle(session)?.guest {
        return Cause::NotAllowed.refuse("A guest has no password. /register makes an account.");
    }
    let [old, new] = args.words()?;
    let (new, missing) = (new.map(String::from), args.misuse());
    session.obtain(
        (old, args.misuse()),
        PASSWORD,
        turn,
        move |session, old, turn| {
            let old = Password::guess(old);
            session.obtain(
                (new.as_deref(), missing),
                NEW_PASSWORD,
                turn,
                |session, new, _| {
                    let renewed = session.seat.accounts().hash_new_password(
                        session.seat.player(),
                        old,
                        choose(new)?,
                    );
                    later(renewed, |session, credential, turn| {
                        session.seat.set_way_in(credential, turn.now)?;
                        Reply::Done("Your password is changed.".into()).into()
                    })
                },
            )
        },
    )
}

pub fn forget(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    let [name] = args.words()?;
    session.obtain(
        (name, args.misuse()),
        OWN_NAME,
        turn,
        |session, name, turn| {
            let own = handle(session)?.name;
            if name.parse().map(Name::key) != Ok(own.key()) {
                return Cause::BadArgument.refuse(format!(
                    "That is not your name, so nothing is erased. You are {own}."
                ));
            }
            session.seat.erase(turn.now)?;
            change_identity(session);
            session.once_saved(move |session, _| {
                Reply::Done(
                    format!(
                        "{own} is erased. You are now {}, a new guest.",
                        handle(session)?
                    )
                    .into(),
                )
                .into()
            })
        },
    )
}
