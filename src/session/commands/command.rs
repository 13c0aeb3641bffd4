//! What a command is, and how a typed line finds and runs one.

use std::str::FromStr;
use std::time::Duration;

use futures::FutureExt;

use crate::game::Variant;
use crate::hub::Lookup;
use crate::metrics::Limit;
use crate::model::{Cause, GameId, Refusal, Text};
use crate::name::Name;
use crate::session::answer::{Answer, Delayed, Outcome, later};
use crate::session::ask::{Argument, Field};
use crate::session::context::Context;
use crate::session::turn::Turn;

/// An argument with one of these names is masked as it is typed, and so are all after it.
const SECRETS: [&str; 2] = ["PASSWORD", "OLD"];
/// How much of a mistyped word is looked at, or quoted back.
const LONGEST_WORD: usize = 20;

/// Carries out a command.
pub type Run = fn(&mut Context, Args, &mut Turn) -> Outcome;

/// One row of the table.
pub struct Command {
    /// As it is typed, without the slash: the name, and then the arguments.
    pub usage: &'static str,
    pub summary: &'static str,
    run: Run,
    effect: Effect,
    /// The key that runs it from the board.
    key: Option<char>,
    pub key_guard: KeyGuard,
    /// Another name for it.
    alias: Option<&'static str>,
    needs_slash: bool,

    starts_game: bool,

    /// The words that may follow those typed so far, where `usage` does not tell.
    pub words: Option<Words>,
}

/// For completion: given a command's earlier arguments, what the next may be.
pub type Words = fn(&[&str]) -> Vec<&'static str>;

/// What keeps one key from running a command by accident.
#[derive(Clone, Copy)]
pub enum KeyGuard {
    None,

    /// The key works only for a person, and only after a pause.
    Pause,
    /// This question is asked first, in the menu too.
    Question(&'static str),
}

/// What running a command does to the session.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// The command changes nothing. A script that runs only such commands is
    /// closed when it falls silent. A command that changes something only with some
    /// arguments, as `/set` does, calls [`Context::prepare_change`] then.
    Reads,
    /// The command changes something, or subscribes to events.
    Changes,
}

impl Command {
    pub const fn new(usage: &'static str, effect: Effect, run: Run, summary: &'static str) -> Self {
        Self {
            usage,
            summary,
            run,
            effect,
            key: None,
            key_guard: KeyGuard::None,
            alias: None,
            needs_slash: false,

            starts_game: false,

            words: None,
        }
    }

    /// Gives it a key on the board.
    pub const fn key(mut self, key: char) -> Self {
        self.key = Some(key);
        self
    }

    pub const fn guarded_key(mut self, key: char, guard: KeyGuard) -> Self {
        self.key_guard = guard;
        self.key(key)
    }

    pub const fn alias(mut self, alias: &'static str) -> Self {
        self.alias = Some(alias);
        self
    }

    /// For a command that is too costly to run by accident, as a word on a line of its own.
    pub const fn needs_slash(mut self) -> Self {
        self.needs_slash = true;
        self
    }

    /// For a command that starts another stored game. It is delayed while the
    /// player's address is over its limit of games.
    pub const fn starts_game(mut self) -> Self {
        self.starts_game = true;
        self
    }

    pub const fn words(mut self, words: Words) -> Self {
        self.words = Some(words);
        self
    }

    /// The names of its arguments in `usage`, without their brackets.
    pub fn arguments(&self) -> impl Iterator<Item = &'static str> + use<> {
        let words = self.usage.split(' ').skip(1);
        words.map(|word| word.trim_matches(['[', ']']))
    }

    pub fn name(&self) -> &'static str {
        first_word(self.usage).0
    }

    pub fn takes_password(&self) -> bool {
        self.arguments().any(|argument| SECRETS.contains(&argument))
    }

    /// Its name, and any other.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.name()].into_iter().chain(self.alias)
    }
}

/// The commands that `/help WORD` lists together.
pub struct Topic {
    pub word: &'static str,
    pub title: &'static str,
    pub commands: &'static [Command],
}

/// Every command, by topic.
pub struct Commands {
    pub topics: &'static [Topic],
}

impl Commands {
    pub fn all(&self) -> impl Iterator<Item = &'static Command> + use<> {
        self.topics.iter().flat_map(|topic| topic.commands)
    }

    pub fn named(&self, name: &str) -> Option<&'static Command> {
        self.all()
            .find(|command| command.names().any(|own| own.eq_ignore_ascii_case(name)))
    }

    /// The command that a letter runs from the board.
    pub fn with_key(&self, letter: char) -> Option<&'static Command> {
        self.all()
            .find(|command| command.key == Some(letter.to_ascii_lowercase()))
    }

    /// The command that `word` most likely meant, without the slash, or `None`
    /// if none is close.
    pub fn nearest(&self, word: &str) -> Option<String> {
        if let Some(variant) = Variant::named(word) {
            return Some(format!("play {}", variant.name()));
        }
        let word = word
            .chars()
            .take(LONGEST_WORD)
            .collect::<String>()
            .to_lowercase();
        let edits = |name: &str| {
            if word.len() > 1 && name.starts_with(&word) {
                1
            } else {
                strsim::osa_distance(&word, name)
            }
        };
        let likeness = |name: &str| (strsim::jaro_winkler(&word, name) * 1e6) as i64;
        let names = self.all().map(Command::name);
        let nearest = names.min_by_key(|name| (edits(name), -likeness(name)))?;
        let most_edits = if word.len() > 5 { 2 } else { 1 };
        (edits(nearest) <= most_edits).then(|| nearest.into())
    }

    /// Runs what follows a slash.
    pub fn run(&'static self, context: &mut Context, line: &str, turn: &mut Turn) -> Outcome {
        let (name, text) = first_word(line);
        if let Some(command) = self.named(name) {
            return self.call(command, context, text, turn);
        }
        // A person who types a game's name can mean only one thing.
        if Variant::named(name).is_some() && context.output.can_ask() {
            return self.run(context, &format!("play {line}"), turn);
        }
        let typed = quoted(name);
        Cause::UnknownCommand.refuse(format!("No command /{typed}. {}", self.suggestion(name)))
    }

    /// Runs a line without a slash. It is never quoted back, since it may be a stray password.
    pub fn run_bare(&'static self, context: &mut Context, line: &str, turn: &mut Turn) -> Outcome {
        match self.named(line) {
            Some(command) if !command.needs_slash => self.call(command, context, "", turn),
            _ => {
                let suggestion = self.suggestion(first_word(line).0);
                Cause::UnknownCommand
                    .refuse(format!("That is not a move or a command. {suggestion}"))
            }
        }
    }

    /// Where a password starts in a command that is being typed. After an
    /// unknown command name, everything is treated as a password.
    pub fn secret_start(&self, typed: &str) -> Option<usize> {
        self.argument_start(typed, &SECRETS)
    }

    /// The part of a typed command that may be kept for recall, if any.
    pub fn without_secrets<'t>(&self, typed: &'t str) -> Option<&'t str> {
        let end = self
            .secret_start(typed)
            .or(self.argument_start(typed, &["CODE"]));
        let kept = &typed[..end.unwrap_or(typed.len())];
        (kept.starts_with('/') && kept.len() > 1).then_some(kept)
    }

    /// Where the first argument with one of these names starts.
    fn argument_start(&self, typed: &str, names: &[&str]) -> Option<usize> {
        let (name, mut rest) = first_word(typed.trim_start().strip_prefix('/')?);
        let before = match self.named(name) {
            Some(command) => command
                .arguments()
                .position(|argument| names.contains(&argument))?,
            None if Variant::named(name).is_some() => return None,
            None => 0,
        };
        for _ in 0..before {
            rest = first_word(rest).1;
        }
        Some(typed.len() - rest.len())
    }

    fn suggestion(&self, word: &str) -> String {
        match self.nearest(word) {
            Some(meant) => format!("Did you mean /{meant}?"),
            None => "/help lists the commands.".into(),
        }
    }

    /// Runs a command now, or when the limit on games allows.
    fn call(
        &'static self,
        command: &'static Command,
        context: &mut Context,
        text: &str,
        turn: &mut Turn,
    ) -> Outcome {
        let wait = if command.starts_game {
            context
                .seat
                .hub()
                .gate
                .game_wait(context.seat.entrance.address, turn.now.instant)
        } else {
            Duration::ZERO
        };
        if wait.is_zero() {
            return self.call_now(command, context, text, turn);
        }
        context.seat.hub().metrics.refused(Limit::Games);
        let notice = format!(
            "Your address has started many games (games_per_address_per_hour), so this waits {:.1} s.",
            wait.as_secs_f32()
        );
        context.output.notice(notice, turn);
        let text = text.to_owned();
        Ok(Answer::Delayed(Delayed {
            until: turn.now.instant + wait,
            then: Box::new(move |context, turn| self.call_now(command, context, &text, turn)),
        }))
    }

    fn call_now(
        &'static self,
        command: &Command,
        context: &mut Context,
        text: &str,
        turn: &mut Turn,
    ) -> Outcome {
        let args = Args {
            text,
            commands: self,
            usage: command.usage,
        };
        if command.arguments().next().is_none() && !text.is_empty() {
            return Err(args.misuse());
        }
        context.move_guard.lower();
        if command.effect == Effect::Changes {
            context.seat.take_over_if_free(turn.now);
        }
        let answer = (command.run)(context, args, turn)?;
        if command.effect == Effect::Reads {
            return Ok(answer);
        }
        let Answer::Later(job) = answer else {
            context.has_changed_nothing = false;
            return Ok(answer);
        };
        // The command counts as a change only if its continuation succeeds too.
        later(job.map(Ok), |context, rest, turn| {
            let answer = rest(context, turn)?;
            context.has_changed_nothing = false;
            Ok(answer)
        })
    }
}

/// What [`Args::options`] returns.
type Options<'a, const N: usize> = ([Option<&'a str>; N], Vec<&'a str>);

/// What follows a command's name.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    pub text: &'a str,
    /// The table that the command was found in, for commands such as `/help`
    /// that describe others.
    pub commands: &'static Commands,
    usage: &'static str,
}

impl<'a> Args<'a> {
    /// The refusal that shows how the command is typed.
    pub fn misuse(self) -> Refusal {
        Cause::BadArgument.because(format!("Use /{}", self.usage))
    }

    /// Refuses more than `N` words.
    pub fn words<const N: usize>(self) -> Result<[Option<&'a str>; N], Refusal> {
        let mut words = self.text.split_whitespace();
        let taken = std::array::from_fn(|_| words.next());
        if words.next().is_some() {
            return Err(self.misuse());
        }
        Ok(taken)
    }

    /// The arguments of a command's part, such as `/contest new`, which has a usage of its own.
    pub fn of_subcommand(self, usage: &'static str, text: &'a str) -> Self {
        Self {
            usage,
            text,
            ..self
        }
    }

    /// The word that follows each of `names`, which may be given once each, and then all other words.
    pub fn options<const N: usize>(self, names: [&str; N]) -> Result<Options<'a, N>, Refusal> {
        let mut values = [None; N];
        let mut others = Vec::new();
        let mut words = self.text.split_whitespace();
        while let Some(word) = words.next() {
            let Some(index) = names
                .iter()
                .position(|name| name.eq_ignore_ascii_case(word))
            else {
                others.push(word);
                continue;
            };
            let value = words.next().ok_or_else(|| self.misuse())?;
            if values[index].replace(value).is_some() {
                return Err(self.misuse());
            }
        }
        Ok((values, others))
    }

    /// Reads some of its words as `[GAME [SIZE]]`.
    pub fn variant(self, words: &[&str]) -> Result<Option<Variant>, Refusal> {
        let (name, size) = match *words {
            [] => return Ok(None),
            [name] => (name, None),
            [name, size] => (name, Some(size)),
            _ => return Err(self.misuse()),
        };
        Variant::parse(name, size)
            .map(Some)
            .map_err(|why| Cause::BadArgument.because(why))
    }

    /// All of the text, if there is any.
    pub fn all(self) -> Option<&'a str> {
        (!self.text.is_empty()).then_some(self.text)
    }

    pub fn optional_name(self) -> Result<Option<Name>, Refusal> {
        let [name] = self.words()?;
        Ok(name.map(str::parse).transpose()?)
    }

    pub fn name(self) -> Result<Name, Refusal> {
        self.optional_name()?.ok_or_else(|| self.misuse())
    }

    /// A player's name, or the id by which a web page knows them.
    pub fn player(self) -> Result<Lookup, Refusal> {
        let [word] = self.words()?;
        Ok(word.ok_or_else(|| self.misuse())?.parse()?)
    }

    /// One number or none. `what` says which numbers are right.
    pub fn optional_number<T: FromStr>(self, what: &str) -> Result<Option<T>, Refusal> {
        let [word] = self.words()?;
        word.map(|word| number(word, what)).transpose()
    }

    /// A game's id, if one was typed.
    pub fn game_id(word: Option<&str>) -> Result<Option<GameId>, Refusal> {
        word.map(|word| number(word, "a game's id: those are in /games and /top").map(GameId))
            .transpose()
    }

    /// An argument that a person is asked for if it was not `given`.
    pub fn argument(self, field: Field, given: Option<&str>) -> Argument {
        Argument {
            field,
            given: given.map(String::from),
            missing: self.misuse(),
        }
    }
}

/// `what` says which numbers are right.
pub fn number<T: FromStr>(word: &str, what: &str) -> Result<T, Refusal> {
    word.parse()
        .map_err(|_| Cause::BadArgument.because(format!("{} is not {what}.", quoted(word))))
}

/// A typed word, cut short and made safe to show in an error.
pub fn quoted(word: &str) -> String {
    word.chars()
        .filter(|&letter| Text::allows(letter))
        .take(2 * LONGEST_WORD)
        .collect()
}

/// The first word of a text, and what follows it.
pub fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    match text.split_once(char::is_whitespace) {
        Some((word, rest)) => (word, rest.trim_start()),
        None => (text, ""),
    }
}
