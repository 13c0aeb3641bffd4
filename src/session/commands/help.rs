//! `/help` and `/rules`, made from the tables of commands and games.

use super::command::{Args, Command, Commands};
use super::settings::{SETTINGS, Setting};
use crate::game::Variant;
use crate::model::Cause;
use crate::session::activities;
use crate::session::answer::Outcome;
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::ui::Reply;
use crate::ui::document::Document;
use crate::ui::reports::first_merges;

const BOARD_KEYS: [(&str, &str); 9] = [
    (
        "wasd",
        "Move, as the arrows and hjkl do. /set keys has other layouts",
    ),
    (
        "m c",
        "Open the menu, and talk. Each needs a short pause before it",
    ),
    ("? t", "Show the help, and the top scores"),
    ("n u q", "Start a new game, undo in practice, and quit"),
    ("v", "Reviews a game that has just ended"),
    (
        "Enter",
        "Shows more, plays on after a win, and runs a replay",
    ),
    ("Esc", "Closes a line, a question, the menu or a table"),
    ("PgUp", "Shows earlier messages"),
    ("^L ^C", "Ctrl-L redraws, and Ctrl-C quits"),
];

const REPLAY_KEYS: [(&str, &str); 5] = [
    ("a d", "Step back and forward"),
    (
        "w s",
        "Jump; in a review, from mistake to mistake, as Tab does",
    ),
    (
        "g",
        "Goes to a move. Home and End go to the start and the end",
    ),
    ("+ -", "Play faster and slower"),
    (
        "v r x",
        "Review the game, try this position again, and race its ghost",
    ),
];

const LINE_KEYS: [(&str, &str); 5] = [
    ("Tab", "Completes commands, their words and names"),
    ("Up", "Recalls earlier lines"),
    ("^A ^E", "Go to the start, and to the end"),
    (
        "^W ^U ^K",
        "Erase a word, all before the cursor, and all after it",
    ),
    ("^C", "Clears the line"),
];

pub fn help(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    let commands = args.commands;
    let [Some(word)] = args.words()? else {
        let keys = context.settings.keys;
        return Reply::report(overview(commands, keys.letters())).into();
    };
    let name = word.trim_start_matches('/');
    let mut topics = commands.topics.iter();
    let document = if let Some(topic) = topics.find(|topic| topic.word.eq_ignore_ascii_case(word)) {
        let mut document = Document::titled(topic.title);
        document.definitions(topic.commands.iter().map(definition));
        document
    } else if let Some(command) = commands.named(name) {
        command_help(command)
    } else if let Some(variant) = Variant::named(name) {
        rules_of(variant)
    } else if name.eq_ignore_ascii_case("keys") {
        keys()
    } else {
        let topics: Vec<&str> = commands.topics.iter().map(|topic| topic.word).collect();
        let example = commands.nearest(name).unwrap_or_else(|| "top".into());
        return Cause::NotFound.refuse(format!(
            "There is no help on {name}. Try keys, {}, or a command such as {example}.",
            topics.join(", ")
        ));
    };
    Reply::report(document).into()
}

pub fn topics(commands: &Commands) -> Vec<&'static str> {
    let topics = commands.topics.iter().map(|topic| topic.word);
    topics
        .chain(commands.all().map(Command::name))
        .chain(["keys"])
        .collect()
}

fn definition(command: &Command) -> (String, &'static str) {
    (format!("/{}", command.usage), command.summary)
}

fn command_help(command: &Command) -> Document {
    let mut document = Document::titled("Help");
    document.definitions([definition(command)]);
    if command.name() == "set" {
        let usage = |it: &Setting| {
            (
                format!("/set {} {}", it.key, it.choices.join("|")),
                it.summary,
            )
        };
        document.definitions(SETTINGS.iter().map(usage));
    }
    document
}

/// The help overview. It starts with the five things that a beginner needs.
fn overview(commands: &Commands, letters: &str) -> Document {
    let mut document = Document::titled("Welcome to tilehall");
    document.definitions([
        (
            letters,
            "Slide the tiles to merge them. The arrows work too",
        ),
        ("m", "The menu: other games, races, tables, settings"),
        ("n", "A new game"),
        ("c", "Talk to the others here"),
        ("q", "Quit. Your games are kept"),
    ]);
    document.paragraph("/ opens the command line. /rules explains the game; /help keys has more.");
    document.heading("Games");
    document.definitions(Variant::games().map(|game| {
        let size = if game.about().sizes.len() > 1 {
            " [SIZE]"
        } else {
            ""
        };
        (format!("/play {}{size}", game.name()), game.about().summary)
    }));
    document.heading("Commands, by topic");
    document.definitions(commands.topics.iter().map(|topic| {
        let names: Vec<String> = topic
            .commands
            .iter()
            .map(|it| format!("/{}", it.name()))
            .collect();
        (format!("/help {}", topic.word), names.join(" "))
    }));
    document
}

fn keys() -> Document {
    let mut document = Document::titled("Keys");
    document.definitions(BOARD_KEYS);
    document.heading("In a replay or a review");
    document.definitions(REPLAY_KEYS);
    document.heading("On the command line");
    document.definitions(LINE_KEYS);
    document.list([
        "With nc your terminal sends whole lines: type one or more moves, such as wasd, and Enter.",
        "For single keys use telnet, or: stty raw -echo; nc HOST PORT; stty sane",
    ]);
    document
}

pub fn rules(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let words: Vec<&str> = args.text.split_whitespace().collect();
    let variant = args
        .variant(&words)?
        .unwrap_or(activities::variant(&context.seat, turn.now)?);
    Reply::report(rules_of(variant)).into()
}

fn rules_of(variant: Variant) -> Document {
    let mut document = Document::titled(format!("The rules of {}", variant.about().title));
    document.list(first_merges(variant));
    for &paragraph in variant.about().text {
        document.paragraph(paragraph);
    }
    document
}
