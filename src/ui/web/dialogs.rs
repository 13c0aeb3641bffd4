//! The dialogs of the game's page. A form's `data-command` is sent with its fields after it.

use maud::{Markup, html};

use crate::game::Variant;
use crate::model::Level;

pub fn dialogs(is_private: bool) -> Markup {
    html! {
        (dialog("menu", "Menu", menu()))
        (dialog("races", "Race", races()))
        (dialog("naming", "Choose a name", naming()))
        (dialog("registering", "Register", registering(is_private)))
        (dialog("signing-in", "Sign in", signing_in()))
        (dialog("sheet", "", html! { #sheet-body.stack {} }))
        dialog #question aria-labelledby="question-text" {
            form.stack method="dialog" {
                p #question-text {}
                input #question-input aria-labelledby="question-text" autocomplete="off" autocapitalize="none";
                .buttons {
                    button #question-yes.main value="yes" { "Yes" }
                    button #question-no value="no" { "Cancel" }
                }
            }
        }
    }
}

fn dialog(id: &str, title: &str, content: Markup) -> Markup {
    html! {
        dialog id=(id) aria-labelledby={ (id) "-title" } {
            .stack {
                header {
                    h2 id={ (id) "-title" } { (title) }
                    button.small data-closes { "Close" }
                }
                p.complaint role="alert" {}
                (content)
            }
        }
    }
}

fn menu() -> Markup {
    html! {
        h3 { "Play" }
        .buttons {
            @for game in Variant::games() {
                button data-command={ "/play " (game.name()) } title=(game.about().summary) { (game) }
            }
            @for game in Variant::dailies() {
                button data-command={ "/daily " (game.name()) } { "Daily " (game) }
            }
            button data-command="/practice" { "Practice" }
        }
        @for game in Variant::games().filter(|game| game.about().sizes.len() > 1) {
            h3 { (game) " at other sizes" }
            .buttons {
                @for size in game.about().sizes.clone().filter(|&size| usize::from(size) != game.size()) {
                    button.small data-command={ "/play " (game.name()) " " (size) } { (size) "×" (size) }
                }
            }
        }
        h3 { "Browse" }
        .buttons {
            a #my-games.button href="top" data-sheet { "Your games" }
            a.button href="watch" data-sheet { "Who is here" }
            button data-command="/watch" { "Watch" }
            button data-command="/rules" { "Rules" }
            button data-command="/help" { "Commands" }
        }
        h3 { "You" }
        .buttons {
            button.for-guest data-opens="naming" { "Choose a name" }
            button.for-guest data-opens="registering" { "Register" }
            button data-opens="signing-in" { "Sign in" }
            button data-command="/link" { "Play elsewhere" }
            button data-command="/logout" { "Sign out" }
        }
    }
}

fn races() -> Markup {
    html! {
        h3 { "With people" }
        .buttons {
            button.main data-command="/race" { "Join the lobby" }
            a.button href="watch" data-sheet { "Hosted races" }
        }
        h3 { "Against the solver" }
        .buttons {
            @for level in Level::ALL {
                button data-command={ "/race solver " (level.word()) } { (level.word()) }
            }
        }
        h3 { "Against a ghost" }
        .buttons {
            button data-command="/race best" { "Your best" }
            button data-command="/race today" { "Today's best" }
        }
        h3 { "With a friend" }
        form data-command="/invite" { (name_field("Their name", "off")) button { "Invite" } }
        h3 { "Rounds for up to 32" }
        form data-command="/host" {
            label { "Game" select { @for game in Variant::games() { option value=(game.name()) { (game) } } } }
            label { "Size" input type="number" min="1" placeholder="usual"; }
            label { "To tile" input type="number" min="1" placeholder="usual" data-word="to"; }
            label { "Seconds" input type="number" min="1" placeholder="usual" data-word="for"; }
            button { "Host" }
        }
    }
}

fn naming() -> Markup {
    html! {
        p.soft { "A guest's name is free for others while you are away. Register to keep it." }
        form data-command="/name" { (name_field("Name", "off")) button.main { "Choose" } }
    }
}

/// Without a password field, the server makes a password and asks for it back.
fn registering(is_private: bool) -> Markup {
    html! {
        p.soft { "The name becomes yours, with all your games, here and over telnet and SSH." }
        form data-command="/register" {
            (name_field("Name", "username"))
            @if is_private { (password_field("new-password")) }
            button.main { "Register" }
        }
    }
}

fn signing_in() -> Markup {
    html! {
        form data-command="/login" {
            (name_field("Name", "username"))
            (password_field("current-password"))
            button.main { "Sign in" }
        }
        form data-command="/resume" {
            label { "Or a resume code" input required autocomplete="off" autocapitalize="none" spellcheck="false"; }
            button { "Resume" }
        }
    }
}

fn name_field(label: &str, autocomplete: &str) -> Markup {
    html! {
        label {
            (label)
            input required maxlength="17" autocomplete=(autocomplete) autocapitalize="none" spellcheck="false";
        }
    }
}

fn password_field(autocomplete: &str) -> Markup {
    html! { label { "Password" input type="password" required autocomplete=(autocomplete); } }
}
