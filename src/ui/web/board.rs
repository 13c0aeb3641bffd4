//! The parts of a page that its script fills with a live game.

use maud::{Markup, html};

use crate::ui::board_html::next_tile;

/// A board for a script to fill, under a card that it may show.
pub fn live_board() -> Markup {
    html! {
        #room {
            #frame {
                #board.board role="grid" aria-label="The board" aria-readonly="true" {}
                #card role="status" hidden {}
            }
        }
    }
}

/// The title and scores above a board that a script fills.
pub fn live_scores() -> Markup {
    html! {
        header {
            h1 { span #title { "tilehall" } span #kind {} }
            dl.figures {
                (next_tile(None))
                div { dt { "Score" } dd #score { "0" } }
                div { dt { "Best" } dd #best { "0" } }
            }
        }
        #progress {
            span { "Moves " span #moves { "0" } }
            span #time {}
            span #offline role="status" hidden { "Reconnecting…" }
            span #me {}
        }
        section #race aria-label="The race" hidden {
            h2 { span #race-goal {} span #race-clock role="timer" {} }
            #rivals {}
            #race-standings data-scrolls tabindex="0" role="group" aria-label="Standings" {}
        }
    }
}
