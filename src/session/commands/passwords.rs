//! `/password`, and getting a new password from a player.

use super::command::Args;
use crate::hub::hall::Player;
use crate::hub::hall::credentials::{self, CredentialEditor, Revoked};
use crate::model::{Cause, Credential, Refusal};
use crate::secret::{self, Password};
use crate::session::answer::{Outcome, later};
use crate::session::ask::{self, Argument, Field};
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::ui::{Question, QuestionKind, Reply};

pub const PASSWORD: Field = Field {
    request: "Your password?",
    label: "Password: ",
    kind: QuestionKind::Password,
};
pub const NEW_PASSWORD: Field = Field {
    request: "Choose a password.",
    label: "New password: ",
    kind: QuestionKind::Password,
};

pub fn password(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    if context.handle()?.guest {
        return Cause::NotAllowed.refuse("A guest has no password. /register makes an account.");
    }
    context.seat.check_may_change()?;
    let keyring = context.seat.look(credentials::keyring)?;
    if !keyring.has_password {
        keyring.check_may_change()?;
        let misuse = Cause::BadArgument.because("You have no password yet. Use /password NEW");
        let [new] = args.words().map_err(|_| misuse.clone())?;
        let new = Argument {
            missing: misuse,
            ..args.argument(NEW_PASSWORD, new)
        };
        return set(
            &new,
            "Your password is set.",
            |editor, new| editor.set_first_password(new),
            context,
            turn,
        );
    }
    let [old, new] = args.words()?;
    let new = args.argument(NEW_PASSWORD, new);
    // The old one is checked before the new one is asked for, so that it can be tried again.
    check(
        &args.argument(PASSWORD, old),
        context,
        turn,
        move |context, turn| {
            set(
                &new,
                "Your password is changed.",
                |editor, new| editor.change_password(new),
                context,
                turn,
            )
        },
    )
}

/// Runs `then` once the player has given their current password.
pub fn check(
    password: &Argument,
    context: &mut Context,
    turn: &mut Turn,
    then: impl Fn(&mut Context, &mut Turn) -> Outcome + Clone + Send + Sync + 'static,
) -> Outcome {
    password.obtain(context, turn, move |context, typed, _| {
        let then = then.clone();
        let me = context.seat.player(Player::id)?;
        let checked = context
            .seat
            .accounts()
            .check_password(me, Password::guess(typed));
        later(checked, move |context, (), turn| then(context, turn))
    })
}

/// Runs `then` with a new password. People reuse their passwords, so nobody is asked to invent one
/// where others could read it on its way. There the server makes one, and has it typed back.
pub fn obtain_new(
    password: &Argument,
    context: &mut Context,
    turn: &mut Turn,
    then: impl Fn(&mut Context, Password, &mut Turn) -> Outcome + Send + Sync + 'static,
) -> Outcome {
    if password.given.is_some() || context.seat.entrance.is_private() {
        return password.obtain(context, turn, move |context, typed, turn| {
            let chosen = Password::choose(typed).map_err(|why| Cause::BadArgument.because(why))?;
            then(context, chosen, turn)
        });
    }
    let made = secret::random_password();
    let text = format!("Your password will be {made} (save it). Type it back.");
    let question = Question::new(QuestionKind::Password, text, "Password: ");
    ask::line(
        context,
        question,
        password.missing.clone(),
        move |context, typed, turn| {
            if typed != made {
                return Cause::BadArgument.refuse(format!("That is not it. Type {made} exactly."));
            }
            then(context, Password::guess(typed), turn)
        },
    )
}

fn set(
    new: &Argument,
    done: &'static str,
    edit: fn(&mut CredentialEditor, Credential) -> Result<Revoked, Refusal>,
    context: &mut Context,
    turn: &mut Turn,
) -> Outcome {
    obtain_new(new, context, turn, move |context, password, _| {
        let hashed = context.seat.accounts().hash_password(password);
        later(hashed, move |context, credential, turn| {
            let revoked = context
                .seat
                .act(|hall, me| edit(&mut CredentialEditor::new(hall, me, turn.now), credential))?;
            context.replace_cookie(turn)?;
            let sentences = [Some(done.into()), revoked.sentence()];
            Reply::done(
                sentences
                    .into_iter()
                    .flatten()
                    .collect::<Vec<String>>()
                    .join(" "),
            )
            .into()
        })
    })
}
