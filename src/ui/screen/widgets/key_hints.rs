//! The bottom row, which lists keys.

use super::Widget;
use crate::model::{KeySet, Mode, RaceStatus};
use crate::term::{Grid, Style};
use crate::ui::screen::layout::Layout;
use crate::ui::screen::{Scene, View};

/// One entry in the row.
#[derive(Clone, Copy, PartialEq)]
enum Hint {
    /// What the player's own four letters do.
    Letters(&'static str),
    /// A key or a command, and what it does.
    Key(&'static str, &'static str),
    /// A command whose name says enough.
    Command(&'static str),
}

use Hint::{Command, Key, Letters};

const LEAVE: Hint = Key("/leave", "returns");
const SAY: Hint = Key("/say", "talks");

// Each list has the most needed first, since those that do not fit are left out.
const ON_A_PAGE: &[Hint] = &[
    Key("Enter", "goes on"),
    Key("/", "command"),
    Letters("plays"),
];
const AUTO_BY_KEYS: &[Hint] = &[Key("Any key", "stops")];
const AUTO_BY_LINES: &[Hint] = &[Key("Enter", "stops")];
const WATCHING: &[Hint] = &[LEAVE, SAY, Key("/who", "lists players")];
const REPLAY_RUNNING: &[Hint] = &[Key("Enter", "pauses"), LEAVE];
const REPLAY_PAUSED: &[Hint] = &[
    Key("Enter", "plays"),
    LEAVE,
    Key("right/left", "step"),
    Key("down/up", "jump"),
];
const BEFORE_A_RACE: &[Hint] = &[LEAVE, SAY];
const IN_A_RACE: &[Hint] = &[Letters("move"), Key("/leave", "gives up"), SAY];
const AFTER_A_RACE: &[Hint] = &[Key("r", "rematch"), LEAVE, SAY];
const PRACTICE_BY_KEYS: &[Hint] = &[
    Letters("move"),
    Key("?", "help"),
    Key("u", "undo"),
    Command("/hint"),
    Command("/auto"),
    Key("n", "new"),
    Key("/", "command"),
];
const PLAY_BY_KEYS: &[Hint] = &[
    Letters("move"),
    Key("?", "help"),
    Key("/", "command"),
    Key("t", "top"),
    Key("n", "new"),
    Command("/quit"),
];
const PLAY_BY_LINES: &[Hint] = &[
    Letters("+ Enter moves"),
    Command("/help"),
    Command("/top"),
    Command("/new"),
    Command("/play"),
    Command("/quit"),
];

/// The keys and commands that are of most use in the present scene.
#[derive(PartialEq)]
pub struct KeyHints {
    hints: &'static [Hint],
    keys: KeySet,
}

impl KeyHints {
    pub fn of(view: &View) -> Self {
        Self {
            hints: hints(view),
            keys: view.keys,
        }
    }
}

fn hints(view: &View) -> &'static [Hint] {
    if view.texts.page.is_some() {
        return ON_A_PAGE;
    }
    let single_keys = view.window.single_keys;
    match &view.scene {
        Scene::Auto if single_keys => AUTO_BY_KEYS,
        Scene::Auto => AUTO_BY_LINES,
        Scene::Watching(_) => WATCHING,
        Scene::Replay { running: true, .. } => REPLAY_RUNNING,
        Scene::Replay { running: false, .. } => REPLAY_PAUSED,
        Scene::Race { race, .. } => match race.status {
            RaceStatus::Gathering | RaceStatus::Countdown => BEFORE_A_RACE,
            RaceStatus::Running => IN_A_RACE,
            RaceStatus::Over => AFTER_A_RACE,
        },
        Scene::Playing | Scene::Won if !single_keys => PLAY_BY_LINES,
        Scene::Playing | Scene::Won if view.state.mode == Mode::Practice => PRACTICE_BY_KEYS,
        Scene::Playing | Scene::Won => PLAY_BY_KEYS,
    }
}

impl Widget for KeyHints {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let roomy = layout.width >= 70;
        let arrows = if roomy { "arrows/" } else { "" };
        let gap = if roomy { 3 } else { 2 };
        let mut pen = grid.pen(layout.prompt_row + 1, layout.left);
        let mut add_if_it_fits = |bold: &[&str], plain: &[&str]| {
            let width: usize = bold.iter().chain(plain).map(|text| text.len()).sum();
            if pen.column() + width > layout.right() {
                return;
            }
            for text in bold {
                pen.style(Style::BOLD).text(text);
            }
            for text in plain {
                pen.style(Style::PLAIN).text(text);
            }
            pen.repeat(' ', gap);
        };
        for &hint in self.hints {
            match hint {
                Letters(action) => add_if_it_fits(&[arrows, self.keys.letters()], &[" ", action]),
                Key(key, action) => add_if_it_fits(&[key], &[" ", action]),
                Command(name) => add_if_it_fits(&[name], &[]),
            }
        }
    }
}
