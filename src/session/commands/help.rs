//! `/help` and `/rules`, made from the tables of commands and games.

use super::{Args, COMMANDS, Command, Outcome, Session, Topic, Turn};
use crate::game::Variant;
use crate::model::Cause;
use crate::term;
use crate::ui::{Page, Reply};

const TOPICS: [(Topic, &str, &str); 5] = [
    (Topic::Play, "play", "Playing"),
    (Topic::Practice, "practice", "The practice bench"),
    (Topic::Players, "players", "Names, accounts and past games"),
    (
        Topic::Hall,
        "hall",
        "The hall: watching, talking and racing",
    ),
    (Topic::Displays, "displays", "Displays and settings"),
];
const USAGE_COLUMNS: usize = 26;

pub fn help(session: &mut Session, args: Args, _: &mut Turn) -> Outcome {
    let [Some(word)] = args.words()? else {
        let keys = session.seat.settings()?.keys;
        return Reply::Help(overview(keys.letters())).into();
    };
    let name = word.trim_start_matches('/');
    if let Some(&(topic, _, title)) = TOPICS
        .iter()
        .find(|topic| topic.1.eq_ignore_ascii_case(word))
    {
        let mut page = Page::titled(title);
        COMMANDS
            .iter()
            .filter(|command| command.topic == topic)
            .for_each(|command| describe(command, &mut page));
        return Reply::Help(page).into();
    }
    let page = match (Command::named(name), Variant::named(name)) {
        (Some(command), _) => {
            let mut page = Page::default();
            describe(command, &mut page);
            page
        }
        (_, Some(variant)) => rules_page(variant),
        _ if name.eq_ignore_ascii_case("keys") => keys(),
        _ => {
            let (topics, nearest) = (
                TOPICS.map(|topic| topic.1).join(", "),
                Command::nearest(name),
            );
            return Cause::NotFound.refuse(format!(
                "No help on {name}. Try keys, {topics}, or a command such as {nearest}."
            ));
        }
    };
    Reply::Help(page).into()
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

fn overview(letters: &str) -> Page {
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
    for (topic, word, _) in TOPICS {
        let names = COMMANDS
            .iter()
            .filter(|command| command.topic == topic)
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

pub fn rules(session: &mut Session, args: Args, _: &mut Turn) -> Outcome {
    let variant = match args.words()? {
        [Some(name), size] => {
            Variant::parse(name, size).map_err(|why| Cause::BadArgument.because(why))?
        }
        _ => session.own_state()?.position.variant,
    };
    Reply::Help(rules_page(variant)).into()
}

fn rules_page(variant: Variant) -> Page {
    let mut page = Page::titled(format!("The rules of {}", variant.about().title));
    for &paragraph in variant.about().text {
        page.gap();
        page.text(paragraph);
    }
    page
}
