//! The commands. One table gives dispatch, help, suggestions and what to mask.

mod account;
mod args;
mod display;
mod help;
mod lookup;
mod play;
mod practice;
mod race;
mod settings;
mod talk;

use futures::FutureExt;

use super::{Answer, Outcome, Session, Turn, later};
use crate::model::Cause;
use args::Args;

pub struct Command {
    /// As typed, with its arguments. An argument named in `SECRETS` is masked, and so are all after it.
    usage: &'static str,
    summary: &'static str,
    topic: Topic,
    effect: Effect,
    run: fn(&mut Session, Args, &mut Turn) -> Outcome,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Topic {
    Play,
    Practice,
    Players,
    Hall,
    Displays,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    /// A script that runs only these is closed when it falls silent.
    Reads,
    Changes,
    /// It acts on the player's own board, which a replay hides.
    OnBoard,
    /// It puts something else in front of the player, and so ends a replay.
    Switches,
}

const SECRETS: [&str; 2] = ["PASSWORD", "OLD"];
/// Too costly to run by accident, as a word on a line of its own.
const NEED_SLASH: [&str; 3] = ["clear", "kill", "forget"];

macro_rules! commands {
    ($($topic:ident { $($usage:literal, $effect:ident, $run:path, $summary:literal;)* })*) => {
        static COMMANDS: &[Command] = &[$($(
            Command { usage: $usage, summary: $summary, topic: Topic::$topic, effect: Effect::$effect, run: $run },
        )*)*];
    };
}

commands! {
    Play {
        "board", Reads, play::board, "Shows the game";
        "new [SEED]", OnBoard, play::new, "Starts again; with a seed, as practice";
        "play GAME [SIZE]", Switches, play::switch, "Changes game; each keeps its board";
        "daily", Switches, play::daily, "Today's board: the same for all, one try";
        "continue", Reads, play::go_on, "Plays on after a win, as Enter does";
        "top [GAME [SIZE]] [today|week|all] [bots]", Reads, lookup::top, "The leaderboard; also /top daily, /top ratings";
        "rules [GAME]", Reads, help::rules, "How a game is played";
        "help [TOPIC]", Reads, help::help, "Help on a topic or a command";
        "quit", Reads, play::quit, "Disconnects; your games are kept";
    }
    Practice {
        "practice", OnBoard, practice::begin, "Makes this game unranked, and unlocks the rest";
        "undo", OnBoard, practice::undo, "Takes back a move or an edit";
        "hint", OnBoard, practice::hint, "The solver's move";
        "auto [corner]", OnBoard, practice::auto, "Plays by itself until a key is pressed";
        "place [VALUE] [ROW COL]", OnBoard, practice::place, "Adds a tile";
        "kill [ROW COL]", OnBoard, practice::kill, "Removes a tile";
        "clear", OnBoard, practice::clear, "Empties the board";
        "setup 2,2,0,0/0,0,0,0/...", OnBoard, practice::set_up, "Sets the position, row by row";
    }
    Players {
        "whoami", Reads, account::whoami, "Your name and resume code";
        "name NAME", Changes, account::name, "Names you, as a guest";
        "resume CODE", Switches, account::resume, "Brings a guest's games back";
        "register NAME [PASSWORD]", Changes, account::register, "Makes a name yours; telnet is not encrypted";
        "login NAME [PASSWORD]", Switches, account::login, "Brings your account's games back";
        "password [OLD NEW]", Changes, account::password, "Changes your password";
        "forget [NAME]", Switches, account::forget, "Erases you and all that is yours";
        "stats [NAME]", Reads, lookup::stats, "Finished games, and a chart of top tiles";
        "replay [ID]", Reads, lookup::replay, "Steps through a finished game";
    }
    Hall {
        "who [PAGE]", Reads, lookup::who, "Who is on, best games first";
        "whois NAME", Reads, lookup::whois, "About one player";
        "watch [NAME]", Switches, talk::watch, "Follows a game live";
        "shout TEXT", Changes, talk::shout, "Talks to everyone";
        "tell NAME TEXT", Changes, talk::tell, "Talks to one player";
        "say TEXT", Changes, talk::say, "Talks to your race, or a game's player and watchers";
        "messages", Reads, talk::messages, "The latest messages, in full";
        "gag NAME", Changes, talk::gag, "Silences someone for you";
        "ungag NAME", Changes, talk::ungag, "Hears them again";
        "race", Switches, race::join_lobby, "Joins the open lobby";
        "invite NAME", Switches, race::invite, "Invites to a private race";
        "join NAME", Switches, race::join, "Accepts an invitation";
        "rematch", Switches, race::rematch, "Races again, from the standings";
        "leave", Changes, race::leave, "Returns to your own game";
    }
    Displays {
        "set [KEY VALUE]", Reads, settings::set, "Theme, keys, animation, win and chat";
        "screen", Changes, display::screen, "The coloured board";
        "plain", Reads, display::plain, "Text, for pipes and screen readers";
        "json", Changes, display::json, "One JSON object a line, for bots";
    }
}

impl Command {
    fn name(&self) -> &'static str {
        first_word(self.usage).0
    }

    fn named(name: &str) -> Option<&'static Self> {
        let name = if name.eq_ignore_ascii_case("exit") {
            "quit"
        } else {
            name
        };
        COMMANDS
            .iter()
            .find(|command| command.name().eq_ignore_ascii_case(name))
    }

    /// The command that `word` most likely meant.
    fn nearest(word: &str) -> &'static str {
        let word = word.chars().take(20).collect::<String>().to_lowercase();
        let distance = |name: &&str| {
            let edits = if name.starts_with(&word) {
                1
            } else {
                strsim::osa_distance(&word, name)
            };
            (edits, -(strsim::jaro_winkler(&word, name) * 1e6) as i64)
        };
        COMMANDS
            .iter()
            .map(Self::name)
            .min_by_key(distance)
            .filter(|_| !word.is_empty())
            .unwrap_or("help")
    }

    fn call(&'static self, session: &mut Session, text: &str, turn: &mut Turn) -> Outcome {
        if self.effect == Effect::OnBoard && session.viewing().is_some() {
            return Cause::NotAllowed.refuse("You are in a replay. /leave returns to your game.");
        }
        let answer = (self.run)(session, Args::new(self.usage, text), turn)?;
        if self.effect == Effect::Switches {
            session.pastime = None;
        }
        let Answer::Later(job) = answer else {
            session.pace.stays |= self.effect != Effect::Reads;
            return Ok(answer);
        };
        // It has changed something only if the rest of it succeeds too.
        later(job.map(Ok), |session, rest, turn| {
            rest(session, turn).inspect(|_| session.pace.stays |= self.effect != Effect::Reads)
        })
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Runs what follows a slash.
pub fn run(session: &mut Session, line: &str, turn: &mut Turn) -> Outcome {
    let (name, text) = first_word(line);
    let unknown = || {
        let typed: String = name
            .chars()
            .filter(|&letter| crate::model::Text::allows(letter))
            .take(20)
            .collect();
        Cause::UnknownCommand.because(format!(
            "No command /{typed}. Did you mean /{}?",
            Command::nearest(name)
        ))
    };
    Command::named(name)
        .ok_or_else(unknown)?
        .call(session, text, turn)
}

/// Runs a line without a slash. It is never quoted back, since it may be a stray password.
pub fn run_bare(session: &mut Session, line: &str, turn: &mut Turn) -> Outcome {
    match Command::named(line).filter(|command| !NEED_SLASH.contains(&command.name())) {
        Some(command) => command.call(session, "", turn),
        None => {
            let nearest = Command::nearest(first_word(line).0);
            Cause::UnknownCommand.refuse(format!(
                "That is no move and no command. Did you mean /{nearest}?"
            ))
        }
    }
}

/// Where a password starts in a command that is being typed.
pub fn secret_start(typed: &str) -> Option<usize> {
    let (name, mut rest) = first_word(typed.trim_start().strip_prefix('/')?);
    let mut arguments = Command::named(name)?.usage.split(' ').skip(1);
    let before =
        arguments.position(|argument| SECRETS.contains(&argument.trim_matches(['[', ']'])))?;
    for _ in 0..before {
        rest = first_word(rest).1;
    }
    Some(typed.len() - rest.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_command_is_suggested() {
        for (typed, meant) in [
            ("tpo", "top"),
            ("HLEP", "help"),
            ("reg", "register"),
            ("practise", "practice"),
            ("", "help"),
        ] {
            assert_eq!(Command::nearest(typed), meant);
        }
    }

    #[test]
    fn passwords_are_found_for_masking() {
        let secret = |typed: &'static str| secret_start(typed).map(|start| &typed[start..]);
        assert_eq!(secret("/LOGIN  ada  hunter2"), Some("hunter2"));
        assert_eq!(secret("/register ada"), Some(""));
        assert_eq!(secret("/password old new"), Some("old new"));
        assert_eq!(secret("/tell ada hello"), None);
    }

    #[test]
    fn the_manual_has_every_command() {
        let manual = include_str!("../../../docs/playing.md");
        for command in COMMANDS {
            assert!(
                manual.contains(&format!("`/{}", command.name())),
                "{}",
                command.usage
            );
        }
    }
}
