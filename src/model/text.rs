//! What one person writes for others to read.

use std::fmt;

use super::{Cause, Refusal};

const MAX_CHARACTERS: usize = 200;

/// One line of text in any script, without characters that could control a
/// terminal or reorder a log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text(Box<str>);

impl Text {
    pub fn new(typed: &str) -> Result<Self, Refusal> {
        let spaced = typed
            .chars()
            .map(|letter| if breaks_line(letter) { ' ' } else { letter });
        let text: String = spaced
            .filter(|&letter| !is_control_character(letter))
            .collect();
        match text.trim().chars().count() {
            0 => Cause::BadArgument.refuse("The message is empty."),
            1..=MAX_CHARACTERS => Ok(Self(text.trim().into())),
            count => Cause::TooLong.refuse(format!(
                "A message can have at most {MAX_CHARACTERS} characters. This one has {count}."
            )),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether a character may be written to a terminal.
    pub fn allows(letter: char) -> bool {
        !is_control_character(letter) && !breaks_line(letter)
    }
}

fn breaks_line(letter: char) -> bool {
    matches!(
        letter,
        '\t' | '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}'
    )
}

/// C0 and C1 codes, and Unicode's `Bidi_Control`. Joiners stay: Persian and emoji need them.
fn is_control_character(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_script_stays_whole_and_controls_go() {
        for whole in [
            "你好,  世界",
            "नमस्ते",
            "می\u{200c}خواهم",
            "👩\u{200d}💻 '; DROP TABLE",
        ] {
            assert_eq!(Text::new(whole).unwrap().as_str(), whole);
        }
        assert_eq!(
            Text::new("a\rb\x1bc\u{9b}d\u{202e}e\u{2066}f\x7f")
                .unwrap()
                .as_str(),
            "a bcdef"
        );
    }

    #[test]
    fn length_is_counted_in_characters() {
        assert!(Text::new(&"界".repeat(200)).is_ok());
        assert_eq!(
            Text::new(&"x".repeat(201)).unwrap_err().cause,
            Cause::TooLong
        );
        assert_eq!(
            Text::new(" \u{202e} ").unwrap_err().cause,
            Cause::BadArgument
        );
    }
}
