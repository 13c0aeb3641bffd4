//! The game's page. A button's `data-command` is the line that it sends.

use maud::{Markup, html};

use super::board::stage;
use super::icons::{BACK, CLOSE, MENU, RACE, TABLES, TALK, icon};
use super::page::Page;

/// The page is the same for everyone, because all of the player's data comes over the WebSocket. The
/// command line masks the arguments of all but the `unmasked_commands`.
pub fn play(unmasked_commands: &[&str]) -> Page {
    let body = html! {
        main #play tabindex="-1" {
            (stage(notes()))
            p #speech.spoken aria-live="polite" {}
            #other-actions {}
            nav #actions aria-label="Actions" {
                button data-command="/menu" { (icon(MENU)) "Menu" }
                button data-command="/menu races" { (icon(RACE)) "Race" }
                a #tables.button href="top" data-sheet draggable="false" { (icon(TABLES)) "Tables" }
                button #open-talk { (icon(TALK)) "Talk" span #unread {} }
                #first-action {}
            }
            (talk(unmasked_commands))
        }
        (sheet())
        (question())
    };
    Page {
        title: "2048 and Threes!".into(),
        description: "Play 2048 and Threes! at once, with no sign-up. Race, watch, and see where a game went wrong.".into(),
        script: Some("play.js"),
        class: "game",
        body,
    }
}

fn notes() -> Markup {
    html! {
        noscript { "The game needs JavaScript. " a href="top" { "The tables" } " do not." }
        p #not-loaded { "The game has not loaded. " a href="" { "Try again" } }
        #rule hidden {
            span.for-touch { "Swipe to slide the tiles and merge them." }
            span.for-keys { "Slide and merge with the arrows or W A S D." }
            #rule-pictures {}
        }
        p #edit-note.soft hidden { "Tap a cell to change it." }
        p #caption role="status" hidden {}
        #message role="status" {}
    }
}

fn talk(unmasked_commands: &[&str]) -> Markup {
    html! {
        section #talk aria-label="Talk" {
            header {
                h2 { "Talk" }
                a #online.button.small href="watch" data-sheet { "Online now" }
                button.small data-command="/messages" { "Earlier" }
                button #close-talk.bare aria-label="Close" { (icon(CLOSE)) }
            }
            #lines role="log" aria-label="Messages" tabindex="0" data-scrolls {}
            form #line-form {
                input #line aria-label="A message" maxlength="1000" data-unmasked=(unmasked_commands.join(" "))
                    autocomplete="off" autocapitalize="none" enterkeyhint="send";
                button { "Send" }
            }
        }
    }
}

fn sheet() -> Markup {
    html! {
        dialog #sheet aria-labelledby="sheet-title" {
            header {
                div {
                    button #sheet-back.bare aria-label="Back" hidden { (icon(BACK)) }
                    h2 #sheet-title tabindex="-1" autofocus {}
                    button #sheet-close.bare aria-label="Close" { (icon(CLOSE)) }
                }
                p #sheet-complaint.complaint role="alert" {}
            }
            #sheet-body.stack {}
        }
    }
}

fn question() -> Markup {
    html! {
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
