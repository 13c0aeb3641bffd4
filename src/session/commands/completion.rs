//! Tab completion.

use super::command::{Commands, first_word};
use super::help;
use crate::game::Variant;
use crate::hub::hall::who;
use crate::session::context::Context;

const MOST_NAMES: usize = 20;

/// The length of the last word of `typed`, and its possible completions, which
/// are ASCII.
pub fn complete(commands: &Commands, typed: &str, context: &Context) -> (usize, Vec<String>) {
    let (earlier, word) = typed.rsplit_once(' ').unwrap_or(("", typed));
    let (name, arguments) = first_word(earlier.trim_start_matches('/'));
    let arguments: Vec<&str> = arguments.split_whitespace().collect();
    let mut choices: Vec<String> = match commands.named(name) {
        None if earlier.is_empty() => commands.all().map(|it| format!("/{}", it.name())).collect(),
        None => Vec::new(),
        Some(command) => match (command.words, command.arguments().nth(arguments.len())) {
            (Some(words), _) => words(&arguments).into_iter().map(String::from).collect(),
            (_, Some("GAME")) => Variant::games().map(|game| game.name().into()).collect(),
            (_, Some("TOPIC")) => help::topics(commands)
                .into_iter()
                .map(String::from)
                .collect(),
            (_, Some(words)) if words.starts_with(char::is_lowercase) => {
                words.split('|').map(String::from).collect()
            }
            (_, Some("NAME")) => names(word, context),
            // Any word of a message may be a name.
            _ if command.usage.contains("TEXT") && !word.is_empty() => names(word, context),
            _ => Vec::new(),
        },
    };
    choices.retain(|choice| {
        choice
            .get(..word.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(word))
    });
    choices.sort();
    choices.dedup();
    (word.len(), choices)
}

fn names(start: &str, context: &Context) -> Vec<String> {
    let handles = context
        .seat
        .look(|hall, me| Ok(who::others_online(hall, me, start, MOST_NAMES)));
    handles
        .unwrap_or_default()
        .iter()
        .map(|handle| handle.name.to_string())
        .collect()
}
