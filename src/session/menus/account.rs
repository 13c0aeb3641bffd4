//! The menu for a player's name and account.

use crate::hub::hall::credentials;
use crate::model::Keyring;
use crate::session::context::Context;
use crate::ui::Action;
use crate::ui::FieldKind::{Code, NewPassword, Password, Username, Word};
use crate::ui::{FormField, MenuItem};

pub fn items(context: &Context) -> Vec<MenuItem> {
    let (Ok(me), Ok(keyring)) = (context.handle(), context.seat.look(credentials::keyring)) else {
        return MenuItem::section("Elsewhere", sign_in_items());
    };
    // Where others could read a new password on its way, the server makes one.
    let is_private = context.seat.entrance.is_private();
    let mut own = if me.guest {
        for_a_guest(is_private)
    } else {
        vec![password_item(&keyring, is_private)]
    };
    own.push(MenuItem::new("Play elsewhere", "link").summary("A link for another device"));
    own.push(MenuItem::new("Blocked players", "ungag").summary("Those whom you do not hear"));
    if keyring.in_use.is_some() || !keyring.keys.is_empty() {
        own.push(
            MenuItem::new("SSH keys", "sshkeys")
                .summary("The keys that sign you in")
                .key('k'),
        );
    }
    // A digit cannot be the next letter of a word that has opened the menu by accident.
    let leaving = [
        MenuItem::new("Sign out", "logout")
            .summary("You become a new guest")
            .key('0'),
        MenuItem::new("Erase yourself", "forget")
            .summary("With all your games and scores")
            .fields([FormField::new("Your name", Word)]),
    ];
    [
        MenuItem::section(
            if me.guest {
                "You are a guest"
            } else {
                "You are registered"
            },
            own,
        ),
        MenuItem::section("Played before?", sign_in_items()),
        MenuItem::section("Leaving", leaving),
    ]
    .concat()
}

fn for_a_guest(is_private: bool) -> Vec<MenuItem> {
    vec![
        MenuItem::new("Choose a name", "name")
            .summary("Others may take it while you are away")
            .fields([FormField::new("Name", Word)])
            .key('n'),
        register_item(is_private),
    ]
}

fn register_item(is_private: bool) -> MenuItem {
    let password = is_private.then(|| FormField::new("Password", NewPassword));
    MenuItem::new("Register", "register")
        .summary("Keeps your name and games for good")
        .fields(
            [FormField::new("Name", Username)]
                .into_iter()
                .chain(password),
        )
}

/// The forms to register and to sign in.
pub fn account_actions(context: &Context) -> [Action; 2] {
    let [sign_in, _] = sign_in_items();
    [
        register_item(context.seat.entrance.is_private()).action,
        sign_in.action,
    ]
}

fn password_item(keyring: &Keyring, is_private: bool) -> MenuItem {
    let old = keyring
        .has_password
        .then(|| FormField::new("Current password", Password));
    let new = is_private.then(|| FormField::new("New password", NewPassword));
    let label = if keyring.has_password {
        "Change password"
    } else {
        "Set a password"
    };
    MenuItem::new(label, "password")
        .summary("A change signs out your other devices")
        .fields(old.into_iter().chain(new))
}

fn sign_in_items() -> [MenuItem; 2] {
    [
        MenuItem::new("Sign in", "login")
            .summary("With your name and password")
            .fields([
                FormField::new("Name", Username),
                FormField::new("Password", Password),
            ])
            .key('i'),
        MenuItem::new("Use a code", "resume")
            .summary("A guest's resume code, or a link's")
            .fields([FormField::new("Code", Code)]),
    ]
}
