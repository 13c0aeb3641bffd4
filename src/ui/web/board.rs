//! The parts of a page that its script fills with a live game.

use maud::{Markup, html};

use super::icons::{CLOSE, icon};
use crate::ui::board_html::next_tile;

/// A board with its scores, its panel and its card. `notes` go among the messages above the board.
pub fn stage(notes: Markup) -> Markup {
    html! {
        header {
            h1 #title { "tilehall" }
            dl.figures {
                (next_tile(None))
                div { dt { "Score" } dd #score { "0" } dd #gains {} }
                div { dt { "Best" } dd #best { "0" } }
            }
        }
        #about {
            span #kind {}
            span #me {}
            span #count { "Moves " span #moves { "0" } span #time {} }
        }
        #progress role="group" aria-label="The top tile, and the next to make" {
            span #top-tile.tiles {}
            #bar {}
            span #goal-tile.tiles {}
        }
        #panel {
            section #places aria-labelledby="panel-title" hidden {
                h2 { span #panel-title {} span #panel-note {} span #race-clock role="timer" {} }
                #rows { table { tbody {} } }
                #rivals {}
                a #panel-link href="top" data-sheet draggable="false" aria-label="The whole table" {}
            }
            #notes {
                p #offline role="status" hidden { "Reconnecting…" }
                (notes)
            }
        }
        #room {
            #frame {
                #board.board role="grid" aria-label="The board" aria-readonly="true" {}
                (card())
            }
        }
    }
}

fn card() -> Markup {
    html! {
        #card role="status" hidden {
            div {
                h2 #card-title {}
                #card-body.stack data-scrolls tabindex="0" role="group" aria-labelledby="card-title" {}
                #card-buttons.buttons {}
                button #card-close.bare aria-label="Show the board" hidden { (icon(CLOSE)) }
            }
        }
    }
}
