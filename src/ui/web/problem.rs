//! The error page.

use maud::html;

use super::page::{Location, Page};

pub fn problem(title: &str, explanation: &str, location: &Location) -> Page {
    let main = html! { h1 { (title) } p { (explanation) } };
    Page::titled(title.into(), explanation.into(), location, main)
}
