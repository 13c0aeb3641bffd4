//! Several lines of text, which the screen shows in place of the board and the plain display prints.

use crate::term;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Page {
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub text: String,
    pub strong: bool,
    /// A row of a table: too long for the window, it is cut and not wrapped.
    pub rigid: bool,
}

impl Page {
    pub fn titled(title: impl Into<String>) -> Self {
        let mut page = Self::default();
        page.heading(title);
        page
    }

    pub fn heading(&mut self, text: impl Into<String>) {
        self.lines.push(Line {
            text: text.into(),
            strong: true,
            rigid: false,
        });
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.lines.push(Line {
            text: text.into(),
            strong: false,
            rigid: false,
        });
    }

    pub fn gap(&mut self) {
        self.text("");
    }

    pub fn row(&mut self, text: String, strong: bool) {
        self.lines.push(Line {
            text: text.trim_end().into(),
            strong,
            rigid: true,
        });
    }

    /// The rows that it takes at this width, each with whether it is strong.
    pub fn rows(&self, columns: usize) -> impl Iterator<Item = (&str, bool)> {
        self.lines.iter().flat_map(move |line| {
            let whole = line.rigid || line.text.is_empty();
            let wrapped = term::wrap(if whole { "" } else { &line.text }, columns);
            whole
                .then_some(line.text.as_str())
                .into_iter()
                .chain(wrapped)
                .map(|row| (row, line.strong))
        })
    }
}
