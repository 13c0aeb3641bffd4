//! The icons of buttons, as lines in a square of 24 units.

use maud::{Markup, html};

pub const BACK: &str = "M15 5l-7 7 7 7";
pub const CLOSE: &str = "M6 6l12 12M18 6L6 18";
pub const MENU: &str = "M4 6h16M4 12h16M4 18h16";
pub const RACE: &str = "M5 21V4h14l-3 4.5 3 4.5H5";
pub const TABLES: &str = "M9 20V5h6v15M3 20v-9h6M15 14h6v6H3";
pub const TALK: &str = "M4 5h16v11H10l-4 4v-4H4z";

pub fn icon(lines: &str) -> Markup {
    html! { svg.icon viewBox="0 0 24 24" aria-hidden="true" { path d=(lines) {} } }
}
