//! Shortens text that an error message or a log line quotes.

use std::borrow::Cow;

/// Returns the text, or only its beginning and end if it has more than `max` characters.
pub fn excerpt(text: &str, max: usize) -> Cow<'_, str> {
    let length = text.chars().count();
    if length <= max {
        return text.into();
    }
    let beginning: String = text.chars().take(max / 2).collect();
    let end: String = text.chars().skip(length - max / 2).collect();
    format!("{beginning}...{end}").into()
}
