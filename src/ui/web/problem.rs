//! The page that says why there is no other.

use maud::html;

use super::document::{Document, Location};

pub fn problem(title: &str, explanation: &str, location: &Location) -> Document {
    let main = html! { h1 { (title) } p { (explanation) } };
    Document::titled(title.into(), explanation.into(), location, main)
}
