//! Several lines of text, which the screen shows on a card and the other displays print.

use crate::term;

/// Headings, paragraphs and lists. It is wrapped only when it is shown, so it suits any width.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Page {
    pub lines: Vec<Line>,
}

/// One part of a page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    Heading(String),
    /// A paragraph. An empty one is a gap.
    Text(String),
    /// A row of a table, which is never wrapped.
    Row(String),
    /// A key or a command, and what it does. In plain text the term is padded to `columns`.
    Entry {
        term: String,
        text: String,
        columns: usize,
    },
}

impl Page {
    /// A page that begins with a heading.
    pub fn titled(title: impl Into<String>) -> Self {
        let mut page = Self::default();
        page.heading(title);
        page
    }

    pub fn heading(&mut self, text: impl Into<String>) {
        self.lines.push(Line::Heading(text.into()));
    }

    /// Adds a paragraph.
    pub fn text(&mut self, text: impl Into<String>) {
        self.lines.push(Line::Text(text.into()));
    }

    /// Adds an empty line.
    pub fn gap(&mut self) {
        self.text("");
    }

    /// Adds a row of a table.
    pub fn row(&mut self, text: &str) {
        self.lines.push(Line::Row(text.trim_end().into()));
    }

    /// Adds a key or a command, and what it does.
    pub fn entry(&mut self, term: impl Into<String>, columns: usize, text: impl Into<String>) {
        self.lines.push(Line::Entry {
            term: term.into(),
            text: text.into(),
            columns,
        });
    }

    /// The page as plain text, with its paragraphs wrapped at `width`.
    pub fn plain_rows(&self, width: usize) -> Vec<String> {
        let mut rows = Vec::new();
        for line in &self.lines {
            let paragraphs = match line {
                Line::Row(text) => {
                    rows.push(text.clone());
                    continue;
                }
                Line::Heading(text) | Line::Text(text) => vec![text.clone()],
                Line::Entry {
                    term,
                    text,
                    columns,
                } if term.len() > *columns => {
                    vec![term.clone(), format!("{:columns$} {text}", "")]
                }
                Line::Entry {
                    term,
                    text,
                    columns,
                } => vec![format!("{term:columns$} {text}")],
            };
            for paragraph in paragraphs {
                if paragraph.is_empty() {
                    rows.push(paragraph);
                } else {
                    rows.extend(term::wrap(&paragraph, width).map(String::from));
                }
            }
        }
        rows
    }
}
