//! Replies and events in words, for the screen and the plain display alike.

use super::page::Line;
use super::{Hello, Page, ReplayInfo, Reply, phrases, review_words, tables};
use crate::model::{Channel, Dated, Event, Lobby, Standing};

/// A reply as a person reads it.
pub enum Words {
    Sentence(String),
    Page(Page),
}

/// The words for a reply. `None` for a state, which each display shows in its own way.
pub fn reply(reply: &Reply) -> Option<Words> {
    use Words::Sentence;
    Some(match reply {
        Reply::State { .. } | Reply::Step(_) => return None,
        Reply::Menu(menu) => Words::Page(tables::menu(menu)),
        Reply::Messages(messages) => Words::Page(latest(messages)),
        Reply::Top(top) => Words::Page(tables::top(&top.top)),
        Reply::Page(page) => Words::Page(page.clone()),
        Reply::Hello(hello) => Sentence(greeting(hello)),
        Reply::Link { code, .. } => Sentence(format!(
            "/resume {code} brings you to any other connection, once, within ten minutes. Keep it secret."
        )),
        Reply::Keys(list) => Words::Page(tables::keys(list)),
        Reply::Settings(settings) => Words::Page(tables::settings(settings)),
        Reply::Games(list) => Words::Page(tables::games(list)),
        Reply::Review(info) => Words::Page(review_words::page(info)),
        Reply::Share(share) => Words::Page(Page {
            lines: share.lines_with_url().into_iter().map(Line::Row).collect(),
        }),
        Reply::Standings(race) => Words::Page(tables::standings(race)),
        Reply::Hint {
            direction: Some(direction),
            ..
        } => Sentence(format!("Hint: {}.", direction.word())),
        Reply::Hint {
            direction: None, ..
        } => Sentence("No move changes the board.".into()),
        Reply::Done(text) | Reply::Question(text) => Sentence(text.to_string()),
        Reply::Posted(posted) => Sentence(bare_event(posted)),
        Reply::Stats(dossier, games) => Words::Page(tables::stats(dossier, games)),
        Reply::Replay(replay) => Sentence(replay_summary(replay)),
        Reply::Who(who) => Words::Page(tables::who(who)),
        Reply::Whois(dossier) => Words::Page(tables::whois(dossier)),
        Reply::Bye { code } => Sentence(goodbye("", code.as_deref())),
        Reply::Error(refusal) => Sentence(refusal.message.to_string()),
    })
}

fn replay_summary(replay: &ReplayInfo) -> String {
    format!(
        "Replay {}: {} scored {} in {}. Seed {}.",
        replay.id.0, replay.player, replay.end.score, replay.end.variant, replay.seed
    )
}

fn greeting(hello: &Hello) -> String {
    let handle = hello.handle;
    let mut text = match &hello.code {
        Some(code) => format!("You are {handle}, a guest. Your resume code is {code}."),
        None if handle.guest => {
            format!("You are {handle}, a guest. Your SSH key brings your games back.")
        }
        None => format!("You are {handle}, registered."),
    };
    if let Some(note) = hello.note {
        text += &format!(" {note}");
    }
    if let Some(code) = &hello.left_behind {
        text += &format!(" The guest you were keeps its games: /resume {code}");
    }
    text
}

/// The last line of a connection. `reason` is empty if the player quit, and `code` is a guest's
/// resume code.
pub fn goodbye(reason: &str, code: Option<&str>) -> String {
    let hint = code.map(resume_hint).unwrap_or_default();
    format!("{reason} Goodbye! {hint}").trim().into()
}

/// The command comes first, so that even the narrowest window shows it.
pub fn resume_hint(code: &str) -> String {
    format!("/resume {code} brings your games back. Keep it secret.")
}

fn latest(messages: &[Dated]) -> Page {
    let mut page = Page::titled("The hall's latest messages, with times in UTC");
    for message in messages {
        page.row(&format!(
            "{} {}",
            phrases::time_of_day(message.at),
            event(&message.event)
        ));
    }
    if messages.is_empty() {
        page.text("Nobody has said anything yet.");
    }
    page
}

/// An event as one line. Only the server's own lines start with `*`, and no name can, so a player
/// cannot pass for the server.
pub fn event(event: &Event) -> String {
    match event {
        Event::Chat { .. } | Event::Sent { .. } => bare_event(event),
        _ => format!("* {}", bare_event(event)),
    }
}

/// An event in words, without the server's mark.
pub fn bare_event(event: &Event) -> String {
    match event {
        Event::Chat {
            channel,
            from,
            text,
        } => match channel {
            Channel::Shout => format!("{from} shouts: {text}"),
            Channel::Tell => format!("{from} tells you: {text}"),
            Channel::Say => format!("{from} says: {text}"),
        },
        Event::Sent {
            listener: Some(listener),
            text,
            ..
        } => format!("You tell {listener}: {text}"),
        Event::Sent {
            channel: Channel::Shout,
            text,
            ..
        } => format!("You shout: {text}"),
        Event::Sent { text, .. } => format!("You say: {text}"),
        Event::Invite { from } => format!("{from} invites you to a race: /join {}", from.name),
        Event::Watch { player, .. } => format!("Watching {player}:"),
        Event::RaceStart { goal, seconds, .. } => {
            format!("Go! The first to {goal} wins, or the best score in {seconds} s.")
        }
        Event::RaceEnd { standings, .. } => match &standings[..] {
            [_, second, ..] if second.place == 1 => "The race is over: a tie.".into(),
            [first, ..] => format!("The race is over: {} wins.", first.name()),
            [] => "The race is over.".into(),
        },
        Event::RaceClock {
            seconds, standings, ..
        } => race_clock(*seconds, standings),
        Event::LobbyOpened {
            opener,
            lobby,
            course,
        } => match lobby {
            Lobby::Open(_) => format!("{opener} has opened a race: /race"),
            Lobby::Hosted => format!(
                "{opener} hosts {}: /join {}",
                phrases::course_words(*course),
                opener.name
            ),
        },
        Event::Announce(text) => format!("From the operator: {text}"),
        Event::Feed(text) => text.clone(),
        Event::ResumeCode(code) => resume_hint(code),
        Event::Welcome(text) => text.to_string(),
        Event::Idle(seconds) => {
            format!("You are idle, and will be disconnected in {seconds} s. Your games are kept.")
        }
        Event::Notice(text) => text.to_string(),
    }
}

/// A sentence that follows a reply's own. A script knows that one as a whole line.
pub fn addition(reply: &Reply) -> Option<String> {
    match reply {
        Reply::Hint {
            direction: Some(_),
            risks: Some(risks),
        } => Some(review_words::risks_sentence(risks)),
        Reply::Link { address, .. } => Some(format!("Or open {}", address.url.as_ref()?)),
        _ => None,
    }
}

fn race_clock(seconds: u32, standings: &[Standing]) -> String {
    const MOST_NAMED: usize = 5;
    let entry = |it: &Standing| format!("{} has {}", it.name(), it.score);
    let mut entries: Vec<String> = standings.iter().take(MOST_NAMED).map(entry).collect();
    if standings.len() > MOST_NAMED {
        entries.push("and /standings has the rest".into());
    }
    format!(
        "{} left: {}.",
        phrases::time_span(seconds.into()),
        entries.join(", ")
    )
}
