//! The bottom row, which lists keys.

use super::Widget;
use crate::model::{KeySet, Mode, RaceStatus};
use crate::term::{Grid, Style};
use crate::ui::document::Block;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::{InputKind, Scene, View, Viewing, palette};

/// A key or a command, and what it does.
type Hint = (&'static str, &'static str);

/// Stands for the player's own four letters.
const LETTERS: &str = "wasd";
const MOVE: Hint = (LETTERS, "move");
const MENU: Hint = ("m", "menu");
const TALK: Hint = ("c", "talk");
const HELP: Hint = ("?", "help");
const REVIEW: Hint = ("v", "review");
const RACE_IT: Hint = ("x", "race it");
const COMMAND: Hint = ("/", "command");
const LEAVE: Hint = ("/leave", "returns");
const MOVE_BY_LINES: Hint = (LETTERS, "+ Enter moves");
const SAY: Hint = ("/say", "talks");

/// The hints of one situation: with single keys, and where the terminal sends lines. Each list has
/// the most needed first, since those that do not fit are left out.
type Hints = [&'static [Hint]; 2];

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
    &[("NUMBER", "+ Enter picks"), ("Enter", "goes on")],
];
const IN_MESSAGES: Hints = [
    &[("Up/Down", "scroll"), ("Esc", "closes"), TALK, COMMAND],
    &[("Enter", "goes on"), ("/shout", "talks")],
];
const ON_A_PAGE: Hints = [
    &[
        ("Enter", "goes on"),
        ("Esc", "closes"),
        (LETTERS, "plays"),
        MENU,
        COMMAND,
    ],
    &[("Enter", "goes on"), MOVE_BY_LINES, ("/menu", "")],
];
const AUTO: Hints = [&[("Any key", "stops")], &[("Enter", "stops")]];
const WATCHING: Hints = [
    &[LEAVE, TALK, MENU, ("/who", "lists players")],
    &[LEAVE, SAY, ("/who", "lists players")],
];
const REPLAY_RUNNING: Hints = [
    &[
        ("Enter", "pauses"),
        ("Esc", "returns"),
        ("+ -", "speed"),
        REVIEW,
        RACE_IT,
    ],
    &[("Enter", "pauses"), LEAVE, ("/speed", "N")],
];
const REPLAY_PAUSED: Hints = [
    &[
        ("Enter", "plays"),
        ("Esc", "returns"),
        ("arrows", "step"),
        ("g", "go to"),
        REVIEW,
        ("r", "retry"),
        RACE_IT,
        ("+ -", "speed"),
        ("Home End", ""),
    ],
    &[
        ("Enter", "plays"),
        LEAVE,
        ("right/left", "step"),
        ("/goto", "MOVE"),
        ("/review", ""),
    ],
];
const ANALYSING: Hints = [&[("Esc", "stops")], &[("/leave", "stops")]];
const IN_A_REVIEW: Hints = [
    &[
        ("Tab", "next mistake"),
        ("r", "try it again"),
        ("Esc", "returns"),
        ("arrows", "step"),
        ("v", "list"),
        ("g", "go to"),
    ],
    &[
        ("Enter", "next mistake"),
        ("/retry", ""),
        LEAVE,
        ("right/left", "step"),
        ("/review", "lists"),
    ],
];
const RETRYING: Hints = [
    &[
        MOVE,
        ("v", "review"),
        LEAVE,
        ("u", "undo"),
        ("n", "again"),
        ("/hint", ""),
        ("/auto", ""),
    ],
    &[
        MOVE_BY_LINES,
        LEAVE,
        ("/review", ""),
        ("/undo", ""),
        ("/new", "again"),
        ("/hint", ""),
    ],
];
const IN_THE_GAMES: Hints = [
    &[
        ("Enter", "replays"),
        REVIEW,
        ("Esc", "closes"),
        ("arrows", "choose"),
        RACE_IT,
        ("p", "share"),
    ],
    &[
        ("Enter", "goes on"),
        ("/replay", "ID"),
        ("/review", "ID"),
        ("/race", "ID"),
    ],
];
const HOSTING: Hints = [
    &[("g", "starts"), LEAVE, TALK, ("/standings", "")],
    &[("/start", ""), LEAVE, SAY, ("/standings", "")],
];
const BETWEEN_ROUNDS: Hints = [
    &[LEAVE, TALK, ("/standings", "")],
    &[LEAVE, SAY, ("/standings", "")],
];
const BEFORE_A_RACE: Hints = [&[LEAVE, TALK], &[LEAVE, SAY]];
const IN_A_RACE: Hints = [
    &[MOVE, ("/leave", "gives up"), TALK],
    &[MOVE_BY_LINES, ("/leave", "gives up"), SAY],
];
const AFTER_A_RACE: Hints = [
    &[
        ("r", "rematch"),
        LEAVE,
        REVIEW,
        TALK,
        ("Esc", "shows the board"),
    ],
    &[("/rematch", ""), LEAVE, SAY],
];
const WON: Hints = [
    &[("Enter", "plays on"), MENU, ("Esc", "shows the board")],
    &[("Enter", "plays on"), ("/menu", "")],
];
const DAILY_OVER: Hints = [
    &[
        LEAVE,
        REVIEW,
        ("/share", ""),
        MENU,
        ("Esc", "shows the board"),
    ],
    &[
        LEAVE,
        ("/review", ""),
        ("/share", ""),
        ("/menu", ""),
        ("/top daily", ""),
    ],
];
const PRACTICE_OVER: Hints = [
    &[
        ("n", "new game"),
        ("u", "undo"),
        MENU,
        TALK,
        ("Esc", "shows the board"),
    ],
    &[
        ("/new", "starts again"),
        ("/undo", ""),
        ("/menu", ""),
        ("/board", "shows it"),
    ],
];
const OVER: Hints = [
    &[
        ("n", "new game"),
        REVIEW,
        MENU,
        ("t", "top"),
        TALK,
        ("Esc", "shows the board"),
    ],
    &[
        ("/new", "starts again"),
        ("/review", ""),
        ("/menu", ""),
        ("/top", ""),
        ("/board", "shows it"),
    ],
];
const BY_LINES: &[Hint] = &[
    MOVE_BY_LINES,
    ("/menu", ""),
    ("/help", ""),
    ("/top", ""),
    ("/new", ""),
    ("/quit", ""),
];
const PRACTICE: Hints = [
    &[
        MOVE,
        MENU,
        HELP,
        ("u", "undo"),
        ("/hint", ""),
        ("/auto", ""),
        ("n", "new"),
        COMMAND,
    ],
    BY_LINES,
];
const PLAYING: Hints = [
    &[
        MOVE,
        MENU,
        HELP,
        TALK,
        ("t", "top"),
        ("n", "new"),
        COMMAND,
        ("q", "quit"),
    ],
    BY_LINES,
];

/// The keys and commands that are of most use just now.
#[derive(PartialEq)]
pub struct KeyHints {
    hints: List,
    keys: KeySet,
}

/// Lists are compared by where they are, which is quicker than by what they say.
struct List(&'static [Hint]);

impl PartialEq for List {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl KeyHints {
    pub fn of(view: &View) -> Self {
        let [by_keys, by_lines] = hints(view);
        let hints = if view.window.single_keys {
            by_keys
        } else {
            by_lines
        };
        Self {
            hints: List(hints),
            keys: view.keys,
        }
    }
}

fn hints(view: &View) -> Hints {
    if let Some(input) = &view.input {
        return match input.kind {
            InputKind::Command => COMMAND_LINE,
            InputKind::Line => LINE,
            InputKind::YesOrNo => YES_OR_NO,
        };
    }
    if let Some(open) = &view.texts.open {
        return match open.document.blocks.first() {
            Some(Block::Menu(_)) => IN_THE_MENU,
            Some(Block::Messages(_)) => IN_MESSAGES,
            _ if !open.document.rows_to_pick().is_empty() => IN_THE_GAMES,
            _ => ON_A_PAGE,
        };
    }
    match (&view.scene, view.state.mode) {
        (Scene::Auto, _) => AUTO,
        (Scene::Watching(_), _) => WATCHING,
        (Scene::Replay(replay), _) => match replay.viewing {
            Viewing::Paused => REPLAY_PAUSED,
            Viewing::Running => REPLAY_RUNNING,
            Viewing::Analysing(_) => ANALYSING,
            Viewing::Review(_) => IN_A_REVIEW,
        },
        (Scene::Retry { .. }, _) => RETRYING,
        (Scene::Race(race), _) if race.is_watched && !race.state.is_sitting_out => WATCHING,
        (Scene::Race(race), _) => match (race.state.status, &race.state.series) {
            (RaceStatus::Running, _) if race.state.is_sitting_out => BETWEEN_ROUNDS,
            (RaceStatus::Running, _) => IN_A_RACE,
            (RaceStatus::Countdown, _) | (RaceStatus::Gathering, None) => BEFORE_A_RACE,
            (RaceStatus::Over, None) => AFTER_A_RACE,
            (_, Some(series)) if series.host == view.me => HOSTING,
            (_, Some(_)) => BETWEEN_ROUNDS,
        },
        (Scene::Won, _) => WON,
        (Scene::Playing, Mode::Daily(_)) if view.state.position.over => DAILY_OVER,
        (Scene::Playing, Mode::Practice) if view.state.position.over => PRACTICE_OVER,
        (Scene::Playing, _) if view.state.position.over => OVER,
        (Scene::Playing, Mode::Practice) => PRACTICE,
        (Scene::Playing, _) => PLAYING,
    }
}

impl Widget for KeyHints {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        // Caps take room that a narrow window does not have.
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
        let mut pen = grid.pen(layout.frame.size.rows - 1, 0);
        for &(key, action) in self.hints.0 {
            let key = if key == LETTERS {
                self.keys.letters()
            } else {
                key
            };
            let space = usize::from(!action.is_empty());
            if pen.column() + key.len() + space + action.len() + 2 * padding > layout.width() {
                continue;
            }
            pen.style(key_style).repeat(' ', padding).text(key);
            pen.style(label_style)
                .repeat(' ', space)
                .text(action)
                .repeat(' ', padding);
            pen.style(Style::PLAIN).repeat(' ', gap);
        }
    }
}
