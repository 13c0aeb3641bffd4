//! Several lines of text, which the screen shows in place of the board and the plain display
//! prints.

use crate::term;

/// Headings, paragraphs and table rows. It is wrapped only when it is shown, so it suits any width.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Page {
    pub lines: Vec<Line>,
}

/// One heading, paragraph or table row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub text: String,
    /// Whether it is bold, on a display that can show that.
    pub strong: bool,
    /// Whether it takes more rows when it is too long for the window. If not, it is cut.
    pub wraps: bool,
}

impl Page {
    /// A page that begins with a heading.
    pub fn titled(title: impl Into<String>) -> Self {
        let mut page = Self::default();
        page.heading(title);
        page
    }

    /// Adds a line in bold.
    pub fn heading(&mut self, text: impl Into<String>) {
        self.lines.push(Line {
            text: text.into(),
            strong: true,
            wraps: true,
        });
    }

    /// Adds a paragraph.
    pub fn text(&mut self, text: impl Into<String>) {
        self.lines.push(Line {
            text: text.into(),
            strong: false,
            wraps: true,
        });
    }

    /// Adds an empty line.
    pub fn gap(&mut self) {
        self.text("");
    }

    /// Adds a row of a table, which is never wrapped.
    pub fn row(&mut self, text: String, strong: bool) {
        self.lines.push(Line {
            text: text.trim_end().into(),
            strong,
            wraps: false,
        });
    }

    /// The rows that it takes at this width, each with whether it is strong.
    pub fn rows(&self, columns: usize) -> impl Iterator<Item = (&str, bool)> {
        self.lines
            .iter()
            .flat_map(move |line| line.rows(columns).map(|row| (row, line.strong)))
    }
}

impl Line {
    /// Always at least one row.
    fn rows(&self, columns: usize) -> impl Iterator<Item = &str> {
        // Wrapping an empty text yields no row at all.
        let is_one_row = !self.wraps || self.text.is_empty();
        let whole = if is_one_row { Some(&*self.text) } else { None };
        let to_wrap = if is_one_row { "" } else { &*self.text };
        whole.into_iter().chain(term::wrap(to_wrap, columns))
    }
}
