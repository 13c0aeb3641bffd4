//! The game's page. A button's `data-command` is the line that it sends.

use maud::html;

use super::board::{live_board, live_scores};
use super::dialogs::dialogs;
use super::page::Page;

/// The page is the same for everyone, because all of the player's data comes
/// over the WebSocket.
/// `is_private` says whether nobody on the way can read what is typed. The command line masks the arguments of all but the `unmasked_commands`.
pub fn play(unmasked_commands: &[&str], is_private: bool) -> Page {
    let body = html! {
        main #play {
            (live_scores())
            p #message role="status" {
                "Swipe, or use the arrows or W A S D."
                noscript { " The game needs JavaScript. " a href="top" { "The tables" } " do not." }
            }
            p #not-loaded { "The game has not loaded. " a href="" { "Try again" } }
            (live_board())
            p #speech.spoken aria-live="polite" {}
            #other-actions {}
            nav #actions aria-label="Actions" {
                button.main data-opens="menu" { "Menu" }
                #first-action {}
                button data-opens="races" { "Race" }
                a #tables.button href="top" data-sheet { "Tables" }
                button #open-talk { "Talk" }
            }
        }
        aside #ranks aria-labelledby="ranks-title" {
            h2 #ranks-title { "Today" }
            table.ranked { tbody #ranks-rows {} }
        }
        aside #talk aria-label="Talk" {
            header {
                h2 { "Talk" }
                a #online href="watch" data-sheet { "Who is here" }
                button #close-talk.small { "Close" }
            }
            #lines role="log" aria-label="Messages" tabindex="0" data-scrolls {}
            form #line-form {
                input #line aria-label="A message, or a command" maxlength="1000" data-unmasked=(unmasked_commands.join(" ")) autocomplete="off"
                    autocapitalize="none" enterkeyhint="send";
                button { "Send" }
            }
        }
        (dialogs(is_private))
    };
    Page {
        title: "2048 and Threes!".into(),
        description: "Play 2048 and Threes! at once, with no sign-up. Race, watch, and see where a game went wrong.".into(),
        styles: &["play.css"],
        script: Some("play.js"),
        class: "game",
        body,
    }
}
