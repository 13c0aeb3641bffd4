//! `/help` and `/rules`, made from the tables of commands and games.

use super::command::{Args, Command, Commands};
use super::settings::SETTINGS;
use crate::game::Variant;
use crate::model::Cause;
use crate::session::answer::Outcome;
use crate::session::context::Context;
use crate::session::turn::Turn;

use crate::ui::{Page, Reply};

const USAGE_COLUMNS: usize = 26;
const KEY_COLUMNS: usize = 8;

pub fn help(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    let commands = args.commands;
    let [Some(word)] = args.words()? else {
        let keys = context.seat.settings()?.keys;
        return Reply::Page(overview(commands, keys.letters())).into();
    };
    let name = word.trim_start_matches('/');
    let topic = commands
        .topics
        .iter()
        .find(|topic| topic.word.eq_ignore_ascii_case(word));
    let mut page = Page::default();
    if let Some(topic) = topic {
        page.heading(topic.title);
        for command in topic.commands {
            describe(command, &mut page);
        }
    } else if let Some(command) = commands.named(name) {
        describe(command, &mut page);
        if command.name() == "set" {
            describe_settings(&mut page);
        }
    } else if let Some(variant) = Variant::named(name) {
        page = rules_page(variant);
    } else if name.eq_ignore_ascii_case("keys") {
        page = keys();
    } else {
        let topics: Vec<&str> = commands.topics.iter().map(|topic| topic.word).collect();
        let example = commands.nearest(name).unwrap_or_else(|| "top".into());
        return Cause::NotFound.refuse(format!(
            "No help on {name}. Try keys, {}, or a command such as {example}.",
            topics.join(", ")
        ));
    }
    Reply::Page(page).into()
}

pub fn words(commands: &Commands, _: &[&str]) -> Vec<&'static str> {
    let topics = commands.topics.iter().map(|topic| topic.word);
    topics
        .chain(commands.all().map(Command::name))
        .chain(["keys"])
        .collect()
}

fn describe(command: &Command, page: &mut Page) {
    page.entry(
        format!("/{}", command.usage),
        USAGE_COLUMNS,
        command.summary,
    );
}

fn describe_settings(page: &mut Page) {
    page.gap();
    for setting in SETTINGS {
        let usage = format!("/set {} {}", setting.key, setting.choices.join("|"));
        page.entry(usage, USAGE_COLUMNS, setting.summary);
    }
}

/// It starts with the five things that a beginner needs.
fn overview(commands: &Commands, letters: &str) -> Page {
    let mut page = Page::titled("Welcome to tilehall");
    page.entry(
        letters,
        KEY_COLUMNS,
        "Slide the tiles, or use arrows. Equal ones merge",
    );
    page.entry(
        "m",
        KEY_COLUMNS,
        "The menu: other games, races, tables, settings",
    );
    page.entry("n", KEY_COLUMNS, "A new game");
    page.entry("c", KEY_COLUMNS, "Talk to the others here");
    page.entry("q", KEY_COLUMNS, "Quit. Your games are kept");
    page.gap();
    page.text("/ opens the command line. /rules explains the game; /help keys has more.");
    page.gap();
    page.heading("Games");
    for game in Variant::games() {
        let size = if game.about().sizes.len() > 1 {
            " [SIZE]"
        } else {
            ""
        };
        page.entry(
            format!("/play {}{size}", game.name()),
            18,
            game.about().summary,
        );
    }
    page.gap();
    page.heading("Commands, by topic");
    for topic in commands.topics {
        let names: Vec<String> = topic
            .commands
            .iter()
            .map(|it| format!("/{}", it.name()))
            .collect();
        page.entry(format!("/help {}", topic.word), 18, names.join(" "));
    }
    page
}

fn keys() -> Page {
    let mut page = Page::titled("Keys");
    for (key, action) in [
        (
            "wasd",
            "Move, as the arrows and hjkl do. /set keys has others",
        ),
        (
            "m c",
            "The menu, and talk. Each needs a short pause before it",
        ),
        ("? t", "Help, and the top"),
        ("n u q", "A new game, undo in practice, and quit"),
        ("v", "Reviews a game that has just ended"),
        (
            "Enter",
            "Turns a page, plays on after a win, and runs a replay",
        ),
        ("Esc", "Closes the line, a question, the menu or a page"),
        ("PgUp", "Earlier messages"),
        ("^L ^C", "Ctrl-L redraws, and Ctrl-C quits"),
    ] {
        page.entry(key, KEY_COLUMNS, action);
    }
    page.gap();
    page.heading("In a replay or a review");
    for (key, action) in [
        ("a d", "Step back and forward"),
        (
            "w s",
            "Jump; in a review, from mistake to mistake, as Tab does",
        ),
        (
            "g",
            "Goes to a move. Home and End go to the start and the end",
        ),
        ("+ -", "Faster and slower"),
        (
            "v r x",
            "Review the game, try this position again, and race its ghost",
        ),
    ] {
        page.entry(key, KEY_COLUMNS, action);
    }
    page.gap();
    page.heading("On the command line");
    for (key, action) in [
        ("Tab", "Completes commands, their words and names"),
        ("Up", "Recalls earlier lines"),
        ("^A ^E", "To the start, and to the end"),
        (
            "^W ^U ^K",
            "Erase a word, all before the cursor, and all after it",
        ),
        ("^C", "Clears the line"),
    ] {
        page.entry(key, KEY_COLUMNS, action);
    }
    page.gap();
    page.text(
        "With nc your terminal sends whole lines: type one or more moves, such as wasd, and Enter.",
    );
    page.text("For single keys use telnet, or: stty raw -echo; nc HOST PORT; stty sane");
    page
}

pub fn rules(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    let variant = match args.words()? {
        [Some(name), size] => {
            Variant::parse(name, size).map_err(|why| Cause::BadArgument.because(why))?
        }
        _ => context.state()?.position.variant,
    };
    Reply::Page(rules_page(variant)).into()
}

fn rules_page(variant: Variant) -> Page {
    let mut page = Page::titled(format!("The rules of {}", variant.about().title));
    for &paragraph in variant.about().text {
        page.gap();
        page.text(paragraph);
    }
    page
}
