//! The keys that mean something only in a replay or a review.

use super::replay::ReplayViewer;
use crate::term::Key;

/// The command that a key runs there, without its slash.
pub fn command(viewer: &ReplayViewer, key: Key) -> Option<String> {
    let line = match key {
        Key::Home => "goto start",
        Key::End => "goto end",
        Key::Tab if viewer.review().is_some() => "continue",
        Key::Char('g') => "goto",
        Key::Char('+' | '=') => "speed faster",
        Key::Char('-') => "speed slower",
        Key::Char('r') => "retry",
        Key::Char('v') => "review",
        Key::Char('x') => return Some(format!("race {}", viewer.replay().id.0)),
        _ => return None,
    };
    Some(line.into())
}
