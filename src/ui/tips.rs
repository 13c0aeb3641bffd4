//! Tips: the sentences of a message that tell a person at a terminal what to type.
//!
//! A web page has buttons, so it shows messages without them. When you write a message, say what
//! has happened in one sentence, and name commands and keys in another.

const KEY_NAMES: [&str; 2] = ["Enter ", "Any key "];

/// A message without its tips, and without the name of any setting in brackets. It may be empty.
pub fn without_tips(message: &str) -> String {
    let sentences = message.split_inclusive(". ");
    let sentences = sentences.flat_map(|it| it.split_inclusive("! "));
    let kept: String = sentences.filter(|it| !is_tip(it)).collect();
    let Some((before, rest)) = kept.split_once(" (") else {
        return kept;
    };
    match rest.split_once(')') {
        Some((inside, after)) if is_setting(inside) => format!("{before}{after}"),
        _ => kept,
    }
}

/// A reply without its tips, unless it has nothing else.
pub fn reply_without_tips(message: &str) -> String {
    match without_tips(message).trim_end() {
        "" => message.into(),
        kept => kept.into(),
    }
}

fn is_tip(sentence: &str) -> bool {
    let is_command = |word: &str| {
        word.strip_prefix('/')
            .is_some_and(|name| name.starts_with(|it: char| it.is_ascii_lowercase()))
    };
    sentence.split(' ').any(is_command) || KEY_NAMES.iter().any(|key| sentence.starts_with(key))
}

fn is_setting(word: &str) -> bool {
    word.contains("_per_") && !word.contains(' ')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_must_be_typed_is_left_out() {
        for (message, expected) in [
            ("You are watching. /leave returns.", "You are watching."),
            ("You win! Enter plays on.", "You win!"),
            ("Try /top. It is 3/4 full.", "It is 3/4 full."),
            (
                "It is slowed (inputs_per_second). Wait.",
                "It is slowed. Wait.",
            ),
            ("You race the solver (easy).", "You race the solver (easy)."),
            ("Use /tell NAME TEXT", "Use /tell NAME TEXT"),
        ] {
            assert_eq!(reply_without_tips(message), expected);
        }
    }
}
