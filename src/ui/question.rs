//! Something that a person is asked before a command goes on.

use serde::Serialize;

/// A terminal shows a question as a sentence and a prompt, and a web page as a dialog. The next line
/// is the answer. A script is never asked.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename = "question")]
pub struct Question {
    pub kind: QuestionKind,
    pub text: String,
    /// The label of the confirming button, or of the input field.
    pub label: &'static str,
    /// Why the last answer was refused, if this is asked again.
    pub complaint: Option<String>,
}

/// What kind of answer is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum QuestionKind {
    /// `y` confirms, and any other answer cancels.
    Confirm,
    /// A name or a code. If it is refused, it is asked for again, so that a
    /// second try is not played as moves.
    Word,
    /// Like `Word`, but masked.
    Password,
    /// A message to other players, which is asked for once.
    Talk,
}

impl Question {
    pub fn new(kind: QuestionKind, text: impl Into<String>, label: &'static str) -> Self {
        Self {
            kind,
            text: text.into(),
            label,
            complaint: None,
        }
    }

    /// The question in a terminal, with how to answer it. `can_mask` is false where the terminal
    /// echoes what is typed by itself.
    pub fn sentence(&self, can_mask: bool) -> String {
        let text = &self.text;
        match (&self.complaint, self.kind) {
            (Some(complaint), _) => format!("{complaint} Try again, or Enter alone cancels."),
            (None, QuestionKind::Confirm) => format!("{text} y confirms."),
            (None, QuestionKind::Password) if !can_mask => {
                format!("{text} Your terminal will show it. Enter alone cancels.")
            }
            (None, _) => format!("{text} Enter alone cancels."),
        }
    }
}
