//! Quoting the operator's own input back to them.

use std::borrow::Cow;

/// The text, or if it has more than `most` characters, its beginning and its end.
pub fn excerpt(text: &str, most: usize) -> Cow<'_, str> {
    let length = text.chars().count();
    if length <= most {
        return text.into();
    }
    let beginning: String = text.chars().take(most / 2).collect();
    let end: String = text.chars().skip(length - most / 2).collect();
    format!("{beginning}...{end}").into()
}
