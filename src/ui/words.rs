//! Replies and events in words, for the screen and the plain display alike.

use std::fmt;

use super::{Hello, Page, ReplayInfo, Reply, tables};
use crate::game::{Tile, Variant};
use crate::model::{Channel, Event, RatingChange, Standing};

pub enum Words {
    Sentence(String),
    Page(Page),
}

/// `None` for a state, which each display shows in its own way.
pub fn reply(reply: &Reply) -> Option<Words> {
    use Words::Sentence;
    Some(match reply {
        Reply::State { .. } => return None,
        Reply::Top(top) => Words::Page(tables::top(top)),
        Reply::Help(page) => Words::Page(page.clone()),
        Reply::Hello(hello) => Sentence(greeting(hello)),
        Reply::Settings(settings) => Words::Page(tables::settings(settings)),
        Reply::Hint(Some(direction)) => Sentence(format!("Hint: {}.", direction.word())),
        Reply::Hint(None) => Sentence("No move changes the board.".into()),
        Reply::Done(text) | Reply::Question(text) => Sentence(text.to_string()),
        Reply::Said(text) => Sentence(text.clone()),
        Reply::Stats(dossier, games) => Words::Page(tables::stats(dossier, games)),
        Reply::Replay(replay) => {
            let ReplayInfo {
                id,
                player,
                end,
                seed,
                ..
            } = &**replay;
            let (variant, score) = (end.variant, end.score);
            Sentence(format!(
                "Replay {}: {player} scored {score} in {variant}. Seed {seed}.",
                id.0
            ))
        }
        Reply::Who {
            players,
            page,
            pages,
            online,
        } => Words::Page(tables::who(players, *page, *pages, *online)),
        Reply::Whois(dossier) => Words::Page(tables::whois(dossier)),
        Reply::Bye { code } => Sentence(goodbye("", code.as_deref())),
        Reply::Error(refusal) => Sentence(refusal.message.to_string()),
    })
}

fn greeting(
    Hello {
        handle,
        code,
        left_behind,
        note,
    }: &Hello,
) -> String {
    let identity = match code {
        Some(code) => format!("You are {handle}, a guest. Your resume code is {code}."),
        None => format!("You are {handle}, registered."),
    };
    let left_behind = left_behind
        .as_ref()
        .map(|code| format!("The guest you were keeps its games: /resume {code}"));
    [Some(identity), note.map(String::from), left_behind]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn goodbye(reason: &str, code: Option<&str>) -> String {
    let hint = code.map(resume_hint).unwrap_or_default();
    format!("{reason} Goodbye! {hint}").trim().into()
}

/// The command comes first, so that even the narrowest window shows it.
fn resume_hint(code: &str) -> String {
    format!("/resume {code} brings your games back. Keep it secret.")
}

/// Only the server's own lines start with `*`, and no name can.
pub fn event(event: &Event) -> String {
    match event {
        Event::Chat {
            channel: Channel::Shout,
            from,
            text,
        } => format!("{from} shouts: {text}"),
        Event::Chat {
            channel: Channel::Tell,
            from,
            text,
        } => format!("{from} tells you: {text}"),
        Event::Chat {
            channel: Channel::Say,
            from,
            text,
        } => format!("{from} says: {text}"),
        Event::Invite { from } => format!("* {from} invites you to a race: /join {}", from.name),
        Event::Watch { player, .. } => format!("* Watching {player}:"),
        Event::RaceStart { goal, seconds, .. } => {
            format!("* Go! The first to {goal} wins, or the best score in {seconds} s.")
        }
        Event::RaceEnd { standings, .. } => match &standings[..] {
            [_, second, ..] if second.place == 1 => "* The race is over: a tie.".into(),
            [first, ..] => format!("* The race is over: {} wins.", first.handle),
            [] => "* The race is over.".into(),
        },
        Event::Announce(text) => format!("* From the operator: {text}"),
        Event::Feed(text) => format!("* {text}"),
        Event::ResumeCode(code) => format!("* {}", resume_hint(code)),
        Event::Notice(text) => format!("* {text}"),
    }
}

/// What there is to say about a racer beside the score.
pub fn remarks(standing: &Standing) -> String {
    let rating = standing.rating.map(|RatingChange { before, after }| {
        format!("rating {after} ({:+})", after as i64 - before as i64)
    });
    let flags = [
        (standing.bot, "bot"),
        (standing.left, "left"),
        (standing.stuck && !standing.left, "stuck"),
    ];
    let flags = flags
        .into_iter()
        .filter(|flag| flag.0)
        .map(|flag| flag.1.to_owned());
    flags.chain(rating).collect::<Vec<_>>().join(", ")
}

/// A tile in a sentence. Where a game has a negative tile, the two of that size are black and white.
pub fn tile_label(variant: Variant, tile: Tile) -> String {
    match variant.value(tile) {
        value @ ..0 => format!("black {}", -value),
        value if has_black_twin(variant, value) => format!("white {value}"),
        value => value.to_string(),
    }
}

/// Tile codes rise with their values, so a black tile is the first.
pub fn has_black_twin(variant: Variant, value: i64) -> bool {
    variant.value(1) == -value
}

pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A number spelt out without the formatting machinery, which would cost a frame more than all its tiles.
pub struct Digits {
    text: [u8; 28],
    start: usize,
}

impl Digits {
    /// `before`, the number, and `after`, which have at most one letter each.
    pub fn between(before: &str, number: u64, after: &str) -> Self {
        let mut digits = Self {
            text: [b' '; 28],
            start: 28,
        };
        after.bytes().for_each(|letter| digits.prepend(letter));
        digits.prepend_number(number, usize::MAX);
        before.bytes().for_each(|letter| digits.prepend(letter));
        digits
    }

    /// With commas.
    pub fn grouped(number: u64) -> Self {
        let mut digits = Self {
            text: [b' '; 28],
            start: 28,
        };
        digits.prepend_number(number, 3);
        digits
    }

    fn prepend_number(&mut self, mut number: u64, group: usize) {
        let mut in_group = 0;
        while number > 0 || in_group == 0 {
            if in_group == group {
                self.prepend(b',');
                in_group = 0;
            }
            self.prepend(b'0' + (number % 10) as u8);
            (number, in_group) = (number / 10, in_group + 1);
        }
    }

    fn prepend(&mut self, letter: u8) {
        self.start -= 1;
        self.text[self.start] = letter;
    }

    pub fn bytes(&self) -> &[u8] {
        &self.text[self.start..]
    }

    /// With spaces before it, up to `width`.
    pub fn padded(&self, width: usize) -> &[u8] {
        &self.text[self.start.min(self.text.len().saturating_sub(width))..]
    }
}

impl fmt::Display for Digits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(self.bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_by_threes() {
        let grouped = [0, 999, 1000, 35_412, u64::MAX]
            .map(|number| format!("{:>4}", Digits::grouped(number)));
        assert_eq!(
            grouped,
            [
                "   0",
                " 999",
                "1,000",
                "35,412",
                "18,446,744,073,709,551,615"
            ]
        );
    }
}
