//! `/help` and `/rules`, made from the tables of commands and games.

use super::command::{Args, Command, Commands};
use crate::game::Variant;
use crate::model::Cause;
use crate::session::answer::Outcome;
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::term;
use crate::ui::{Page, Reply};

const USAGE_COLUMNS: usize = 26;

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
    } else if let Some(variant) = Variant::named(name) {
        page = rules_page(variant);
    } else if name.eq_ignore_ascii_case("keys") {
        page = keys();
    } else {
        let topics: Vec<&str> = commands.topics.iter().map(|topic| topic.word).collect();
        return Cause::NotFound.refuse(format!(
            "No help on {name}. Try keys, {}, or a command such as {}.",
            topics.join(", "),
            commands.nearest(name)
        ));
    }
    Reply::Page(page).into()
}

fn describe(command: &Command, page: &mut Page) {
    let usage = format!("/{}", command.usage);
    if usage.len() > USAGE_COLUMNS {
        page.text(usage);
        page.text(format!("{:USAGE_COLUMNS$} {}", "", command.summary));
    } else {
        page.text(format!("{usage:USAGE_COLUMNS$} {}", command.summary));
    }
}

fn overview(commands: &Commands, letters: &str) -> Page {
    let mut page = Page::titled("Welcome to tilehall");
    page.text(format!(
        "Move with {letters}, the arrows or hjkl. Tiles that match merge; /rules says how."
    ));
    page.text("Keys: / command, ? help, t top, n new game, u undo, q quit. More in /help keys.");
    page.gap();
    page.heading("Games");
    for game in Variant::games() {
        let size = if game.about().sizes.len() > 1 {
            " [SIZE]"
        } else {
            ""
        };
        page.text(format!(
            "{:18} {}",
            format!("/play {}{size}", game.name()),
            game.about().summary
        ));
    }
    page.gap();
    page.heading("Commands, with more in /help TOPIC");
    for topic in commands.topics {
        let word = topic.word;
        let names = topic
            .commands
            .iter()
            .map(|command| format!("/{}", command.name()));
        for (index, line) in term::wrap(&names.collect::<Vec<_>>().join(" "), 70).enumerate() {
            page.text(format!("{:9}{line}", if index == 0 { word } else { "" }));
        }
    }
    page
}

fn keys() -> Page {
    let mut page = Page::titled("Keys");
    page.text("w a s d, the arrows or h j k l move. /set keys azerty or dvorak replaces w a s d.");
    page.text("/ opens the command line, ? shows help, t the top, n starts again, u undoes in practice, q quits.");
    page.text(
        "Enter turns a page and plays on after a win. Ctrl-L redraws. Ctrl-C and Ctrl-D quit.",
    );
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
        _ => context.seat.state()?.position.variant,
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
