//! Events in words.

use super::{Action, phrases};
use crate::model::{Channel, Event, Lobby, Standing};

/// An event as one line. Only the server's own lines start with `*`, and no name can, so a player
/// cannot pretend to be the server.
pub fn line(event: &Event) -> String {
    match event {
        Event::Chat { .. } | Event::Sent { .. } | Event::Bye { .. } => sentence(event),
        _ => format!("* {}", sentence(event)),
    }
}

/// An event in words, with the command that answers it if there is one.
pub fn sentence(event: &Event) -> String {
    match action(event) {
        Some(action) => format!("{}: /{}", words(event), action.command),
        None => words(event),
    }
}

/// What the player can do about an event.
pub fn action(event: &Event) -> Option<Action> {
    match event {
        Event::LobbyOpened {
            lobby: Lobby::Open(_),
            ..
        } => Some(Action::new("Join", "race")),
        Event::Invite { from: host } | Event::LobbyOpened { opener: host, .. } => {
            Some(Action::with_command("Join", format!("join {}", host.name)))
        }
        _ => None,
    }
}

/// An event in words, without its action.
pub fn words(event: &Event) -> String {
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
        Event::Invite { from } => format!("{from} invites you to a race"),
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
            settings,
        } => match lobby {
            Lobby::Open(_) => format!("{opener} has opened a race"),
            Lobby::Hosted => format!("{opener} hosts {}", phrases::race_settings(*settings)),
        },
        Event::Announce(text) => format!("From the operator: {text}"),
        Event::Feed(text) => text.clone(),
        Event::ResumeCode(code) => phrases::resume_hint(code),
        Event::Welcome(text) => text.to_string(),
        Event::Idle(seconds) => {
            format!("You are idle, and will be disconnected in {seconds} s. Your games are kept.")
        }
        Event::Notice(text) => text.to_string(),
        Event::Bye { reason, code } => phrases::goodbye(&reason.reason(), code.as_deref()),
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
