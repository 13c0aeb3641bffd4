//! Picking a row of the open document, as in `/games`.

use crate::game::Direction;
use crate::term::Key;
use crate::ui::Action;
use crate::ui::screen::Screen;

/// Whether the open document has rows to pick from, and so handles the keys.
pub fn is_open(screen: &mut Screen) -> bool {
    screen
        .open_document()
        .is_some_and(|open| !open.document.rows_to_pick().is_empty())
}

/// Moves the choice or closes the document. If the key belongs to an action of the picked row or of
/// the document, this returns the action's command. `direction` is what the key would be as a move.
pub fn key(screen: &mut Screen, key: Key, direction: Option<Direction>) -> Option<String> {
    let open = screen.open_document()?;
    let rows = open.document.rows_to_pick();
    let arrow = match (key, direction) {
        (_, Some(Direction::Up)) => Key::Up,
        (Key::Tab, _) | (_, Some(Direction::Down)) => Key::Down,
        (Key::PageUp, _) | (_, Some(Direction::Left)) => Key::Left,
        (Key::PageDown, _) | (_, Some(Direction::Right)) => Key::Right,
        _ => key,
    };
    let mut actions = rows
        .get(open.picked)?
        .actions
        .iter()
        .chain(&open.document.actions);
    if let Some(Action { command, .. }) =
        actions.find(|it| it.key == Some(key) || it.key == Some(arrow))
    {
        return Some(command.to_string());
    }
    let last = rows.len() - 1;
    match arrow {
        Key::Up => open.picked = open.picked.saturating_sub(1),
        Key::Down => open.picked = last.min(open.picked + 1),
        Key::Home => open.picked = 0,
        Key::End => open.picked = last,
        Key::Escape | Key::Char('q') => screen.clear_reply(),
        _ => {}
    }
    None
}
