//! The bottom row, which lists keys.

use super::Widget;
use crate::model::KeySet;
use crate::term::{Grid, Style};
use crate::ui::Action;
use crate::ui::document::Block;
use crate::ui::scene::MoveKeys;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::{InputKind, View, palette};

/// A key or a command, and what it does.
type Hint = (&'static str, &'static str);

/// The hints of one situation: with single keys, and where the terminal sends lines. Each list has
/// the most needed first, since those that do not fit are left out.
type Hints = [&'static [Hint]; 2];

/// Stands for the player's own four letters.
const LETTERS: &str = "wasd";
const COMMAND: Hint = ("/", "command");
const NONE: Hints = [&[], &[]];

const COMMAND_LINE: Hints = [
    &[
        ("Enter", "runs"),
        ("Esc", "closes"),
        ("Tab", "completes"),
        ("Up", "recalls"),
    ],
    &[],
];
const LINE: Hints = [
    &[("Enter", "sends"), ("Esc", "cancels")],
    &[("Enter", "alone cancels")],
];
const YES_OR_NO: Hints = [
    &[("y", "yes"), ("any other key", "no")],
    &[("y", "+ Enter confirms")],
];
const IN_THE_MENU: Hints = [
    &[
        ("Enter", "picks"),
        ("Esc", "closes"),
        ("arrows", "choose"),
        COMMAND,
    ],
    &[("NUMBER", "+ Enter picks"), ("Enter", "continues")],
];
const IN_MESSAGES: Hints = [
    &[
        ("Up/Down", "scroll"),
        ("Esc", "closes"),
        ("c", "talk"),
        COMMAND,
    ],
    &[("Enter", "continues"), ("/shout", "talks")],
];
const PICKING_A_ROW: Hints = [&[("Esc", "closes"), ("arrows", "choose")], &[]];
const OVER_THE_BOARD: Hints = [&[("Esc", "shows the board"), COMMAND], &[]];
const IN_A_DOCUMENT: Hints = [
    &[
        ("Enter", "continues"),
        ("Esc", "closes"),
        (LETTERS, "plays"),
        ("m", "menu"),
        COMMAND,
    ],
    &[
        ("Enter", "continues"),
        (LETTERS, "+ Enter moves"),
        ("/menu", ""),
    ],
];
const PLAYING: Hints = [
    &[(LETTERS, "move"), ("m", "menu"), ("?", "help")],
    &[(LETTERS, "+ Enter moves"), ("/menu", ""), ("/help", "")],
];
const STEPPING: Hints = [&[("arrows", "step")], &[("right/left", "step")]];
const AFTER_PLAYING: Hints = [
    &[("c", "talk"), ("t", "top"), COMMAND, ("q", "quit")],
    &[("/top", ""), ("/talk", ""), ("/quit", "")],
];
const UNDER_A_CARD: Hints = [
    &[("m", "menu"), ("c", "talk"), ("Esc", "shows the board")],
    &[("/menu", ""), ("/talk", ""), ("/board", "shows it")],
];
const WITHOUT_MOVES: Hints = [
    &[("m", "menu"), ("c", "talk"), COMMAND],
    &[("/menu", ""), ("/talk", "")],
];

/// The keys and commands that are of most use just now: the actions, between hints that always apply.
#[derive(PartialEq)]
pub struct KeyHints<'v> {
    before: &'static [Hint],
    actions: &'v [Action],
    after: &'static [Hint],
    keys: KeySet,
    single_keys: bool,
}

impl<'v> KeyHints<'v> {
    pub fn of(view: &'v View) -> Self {
        let (before, actions, after) = hints(view);
        let single_keys = view.window.single_keys;
        let list = usize::from(!single_keys);
        Self {
            before: before[list],
            actions,
            after: after[list],
            keys: view.keys,
            single_keys,
        }
    }

    fn all(&self) -> impl Iterator<Item = (String, String)> {
        let fixed = |&(key, action): &Hint| {
            let key = if key == LETTERS {
                self.keys.letters()
            } else {
                key
            };
            (key.to_owned(), action.to_owned())
        };
        let actions = self
            .actions
            .iter()
            .map(|action| action.hint(self.single_keys));
        self.before
            .iter()
            .map(fixed)
            .chain(actions)
            .chain(self.after.iter().map(fixed))
    }
}

fn hints(view: &View) -> (Hints, &[Action], Hints) {
    if let Some(input) = &view.input {
        let hints = match input.kind {
            InputKind::Command => COMMAND_LINE,
            InputKind::Line => LINE,
            InputKind::YesOrNo => YES_OR_NO,
        };
        return (hints, &[], NONE);
    }
    if let Some(open) = &view.texts.open {
        let picked = open.document.rows_to_pick().get(open.picked);
        return match (open.document.blocks.first(), picked) {
            (Some(Block::Menu(_)), _) => (IN_THE_MENU, &[], NONE),
            (Some(Block::Messages(_)), _) => (IN_MESSAGES, &[], NONE),
            (_, Some(row)) if view.window.single_keys => (NONE, &row.actions, PICKING_A_ROW),
            _ if open.document.actions.iter().any(|it| it.key.is_some()) => {
                (NONE, &open.document.actions, OVER_THE_BOARD)
            }
            _ => (IN_A_DOCUMENT, &[], NONE),
        };
    }
    let actions = &view.scene.actions;
    match view.scene.move_keys {
        MoveKeys::Play => (PLAYING, actions, AFTER_PLAYING),
        // In a narrow window, a review needs the room to say how it is left.
        MoveKeys::Step if view.review().is_some() && view.window.size().columns < 60 => {
            (NONE, actions, STEPPING)
        }
        MoveKeys::Step => (STEPPING, actions, NONE),
        MoveKeys::Nothing if view.scene.card.is_some() => (NONE, actions, UNDER_A_CARD),
        MoveKeys::Nothing => (NONE, actions, WITHOUT_MOVES),
    }
}

impl Widget for KeyHints<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        // Key caps take room that a narrow window does not have.
        let has_caps = layout.colour && layout.width() >= 60;
        let (key_style, label_style) = if has_caps {
            (palette::KEY, palette::KEY_LABEL)
        } else {
            (Style::BOLD, Style::PLAIN)
        };
        let padding = usize::from(has_caps);
        let gap = if has_caps {
            1
        } else {
            2 + usize::from(layout.width() >= 60)
        };
        let mut pen = grid.pen(layout.canvas.size.rows - 1, 0);
        for (key, action) in self.all() {
            let space = usize::from(!action.is_empty());
            if pen.column() + key.len() + space + action.len() + 2 * padding > layout.width() {
                continue;
            }
            pen.style(key_style).repeat(' ', padding).text(&key);
            pen.style(label_style)
                .repeat(' ', space)
                .text(&action)
                .repeat(' ', padding);
            pen.style(Style::PLAIN).repeat(' ', gap);
        }
    }
}
