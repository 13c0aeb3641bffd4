//! A line that is typed a key at a time: editing, history, completion, masking and echo.

use super::commands::{COMMANDS, complete};
use super::context::Context;
use super::turn::Turn;
use crate::term::{self, Editor, Key, LineFault, Typed};

/// What a line is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A command line, which has history and completion, and closes when it is
    /// erased.
    Command,
    Answer,
    Secret,
}

/// The result of one key.
pub enum Progress {
    Editing,
    /// Tab has found several completions.
    Choices(Vec<String>),
    Finished(String),
    Refused(LineFault),
    Closed,
}

/// A line that the server echoes.
pub struct TypedLine {
    purpose: Purpose,
    editor: Editor,
    /// The byte from which the line is masked. What has been masked stays so, whatever is edited
    /// before it.
    secret_from: Option<usize>,
    /// Set while an earlier line is shown.
    recall: Option<Recall>,
}

struct Recall {
    /// How far back in the history that is.
    back: usize,
    /// What was being typed before, without any secret.
    draft: String,
}

impl TypedLine {
    pub fn new(purpose: Purpose) -> Self {
        Self {
            purpose,
            editor: Editor::default(),
            secret_from: None,
            recall: None,
        }
    }

    pub fn text(&self) -> &str {
        self.editor.text()
    }

    pub fn is_empty(&self) -> bool {
        self.editor.is_empty()
    }

    /// The line with any password masked.
    pub fn shown(&self) -> Typed {
        self.editor.shown(self.secret_from)
    }

    /// Acts on a key. The screen echoes it in its next frame, and any other display here.
    pub fn key(&mut self, key: Key, context: &mut Context, turn: &mut Turn) -> Progress {
        if context.output.screen().is_some() {
            return self.act(key, context);
        }
        let before = self.shown();
        let progress = self.act(key, context);
        if key == Key::Enter {
            context.output.lines(turn).line("");
        } else {
            term::retype(&before, &self.shown(), turn.out);
        }
        progress
    }

    fn act(&mut self, key: Key, context: &mut Context) -> Progress {
        let old = self.text().to_owned();
        let progress = self.edit(key, context);
        self.follow_secret(&old);
        progress
    }

    /// Adjusts the start of the mask after an edit. `old` is the line before
    /// the edit.
    fn follow_secret(&mut self, old: &str) {
        let new = self.editor.text();
        let same = old
            .bytes()
            .zip(new.bytes())
            .take_while(|(a, b)| a == b)
            .count();
        let moved = self.secret_from.map(|from| {
            if same >= from {
                from
            } else {
                (from + new.len()).saturating_sub(old.len()).max(same)
            }
        });
        let by_its_words = match self.purpose {
            Purpose::Secret => Some(0),
            Purpose::Command | Purpose::Answer => COMMANDS.secret_start(new),
        };
        self.secret_from = moved
            .into_iter()
            .chain(by_its_words)
            .min()
            .filter(|&from| from < new.len());
    }

    fn edit(&mut self, key: Key, context: &mut Context) -> Progress {
        let is_command = self.purpose == Purpose::Command;
        let edited = match key {
            Key::Enter => return self.finish(context),
            Key::Escape => {
                self.editor.set("");
                return Progress::Closed;
            }
            Key::Interrupt => {
                self.editor.set("");
                Ok(())
            }
            Key::Up | Key::Down if is_command => {
                self.recall(key == Key::Up, context);
                Ok(())
            }
            Key::Tab if is_command => return self.complete(context),
            _ => self.editor.edit(key),
        };
        match edited {
            Err(fault) => Progress::Refused(fault),
            Ok(()) if is_command && self.is_empty() => Progress::Closed,
            Ok(()) => Progress::Editing,
        }
    }

    /// The line up to its mask.
    fn open_part(&self) -> &str {
        let text = self.text();
        text.get(..self.secret_from.unwrap_or(text.len()))
            .unwrap_or_default()
    }

    fn finish(&mut self, context: &mut Context) -> Progress {
        let open_part = self.open_part().to_owned();
        match self.editor.finish() {
            None => Progress::Closed,
            Some(Err(fault)) => Progress::Refused(fault),
            Some(Ok(line)) => {
                if self.purpose == Purpose::Command
                    && let Some(kept) = COMMANDS.without_secrets(&open_part)
                {
                    context.history.push(kept);
                }
                Progress::Finished(line)
            }
        }
    }

    fn recall(&mut self, is_earlier: bool, context: &Context) {
        let back = match (&self.recall, is_earlier) {
            (None, true) => Some(0),
            (Some(recall), true) => Some(recall.back + 1),
            (Some(recall), false) => recall.back.checked_sub(1),
            (None, false) => return,
        };
        let Some(back) = back else {
            if let Some(recall) = self.recall.take() {
                self.editor.set(&recall.draft);
                self.secret_from = None;
            }
            return;
        };
        if let Some(line) = context.history.get(back) {
            let draft = self.open_part().to_owned();
            self.recall.get_or_insert(Recall { back, draft }).back = back;
            self.editor.set(line);
            self.secret_from = None;
        }
    }

    /// Completes the word before the cursor, up to the choices' common prefix.
    fn complete(&mut self, context: &mut Context) -> Progress {
        let (typed, choices) = complete(&COMMANDS, self.editor.before_cursor(), context);
        let Some(first) = choices.first() else {
            return Progress::Editing;
        };
        let agreeing = |other: &String| {
            let pairs = first.bytes().zip(other.bytes());
            pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
        };
        let common = choices.iter().map(agreeing).min().unwrap_or(0);
        let ending = if choices.len() == 1 { " " } else { "" };
        self.editor.erase_back(typed);
        match self.editor.insert(&format!("{}{ending}", &first[..common])) {
            Err(fault) => Progress::Refused(fault),
            Ok(()) if choices.len() > 1 => Progress::Choices(choices),
            Ok(()) => Progress::Editing,
        }
    }
}
