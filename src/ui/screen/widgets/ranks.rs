//! The leaderboard around the player, under the panel's card.

use super::Widget;
use super::panel::{PADDING, Panel};
use crate::model::{Handle, Mode};
use crate::term::{Grid, Pen, Style};
use crate::ui::digits::Digits;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::{Rank, View};

/// The panel's row that has the first line.
const FIRST_ROW: usize = 8;

/// What one line of the leaderboard says.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Blank,
    Heading(&'static str),
    Note(&'static str),
    Entry {
        entry: Rank,
        /// The width of the longest rank on show.
        rank_digits: usize,
    },
    /// The points that the game in play still needs to pass the player above.
    ToPass {
        points: u64,
        player: Handle,
    },
}

/// All the lines of the leaderboard. Each is a widget of its own, so that only those that change
/// are painted.
#[derive(PartialEq)]
pub struct RankLines {
    lines: [Content; Self::COUNT],
    used: usize,
}

impl RankLines {
    pub const COUNT: usize = 8;

    pub fn of(view: &View) -> Self {
        let mut lines = Self {
            lines: [Content::Blank; Self::COUNT],
            used: 0,
        };
        if let Some(entries) = &view.ranks {
            lines.fill(entries, view);
        }
        lines
    }

    pub fn line(&self, index: usize) -> RankLine {
        RankLine {
            row: FIRST_ROW + index,
            content: self.lines[index],
        }
    }

    fn fill(&mut self, entries: &[Rank], view: &View) {
        self.push(Content::Heading(match view.state.mode {
            Mode::Daily(_) => "DAILY BOARD",
            _ => "TODAY",
        }));
        let Some(last) = entries.last() else {
            self.push(Content::Note("No scores yet."));
            return;
        };
        let rank_digits = last.rank.max(1).ilog10() as usize + 1;
        let mut above: Option<Rank> = None;
        let mut above_own = None;
        for entry in entries {
            let next_rank = above.map_or(1, |above| above.rank + 1);
            if entry.rank != next_rank {
                self.push(Content::Note("..."));
            }
            let mut shown = *entry;
            if entry.own {
                shown.score = view
                    .live_score
                    .map_or(entry.score, |live| live.max(entry.score));
                above_own = above;
            }
            self.push(Content::Entry {
                entry: shown,
                rank_digits,
            });
            above = Some(shown);
        }
        let score = view.state.position.score;
        if let Some(above) = above_own
            && view.state.mode.has_table()
            && above.score >= score
        {
            self.push(Content::ToPass {
                points: above.score - score + 1,
                player: above.handle,
            });
        }
    }

    /// Adds a line, if there is room for one more.
    fn push(&mut self, content: Content) {
        if let Some(line) = self.lines.get_mut(self.used) {
            *line = content;
            self.used += 1;
        }
    }
}

/// One line of the leaderboard, at its row of the panel.
#[derive(PartialEq)]
pub struct RankLine {
    row: usize,
    content: Content,
}

impl Widget for RankLine {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Some(panel) = Panel::of(layout) else {
            return;
        };
        // The last row belongs to the count of watchers.
        if self.row + 1 >= panel.height {
            return;
        }
        let mut pen = panel.line(grid, self.row);
        match self.content {
            Content::Blank => {}
            Content::Heading(text) => {
                pen.style(Style::BOLD).text(text);
            }
            Content::Note(text) => {
                pen.text(text);
            }
            Content::Entry { entry, rank_digits } => {
                paint_entry(&mut pen, panel, entry, rank_digits)
            }
            Content::ToPass { points, player } => {
                pen.ascii(Digits::grouped(points).bytes());
                pen.text(" to pass ").print(player);
            }
        }
    }
}

/// The rank and the name, and at the right the score, which covers the end of a name that is too
/// long.
fn paint_entry(pen: &mut Pen, panel: Panel, entry: Rank, rank_digits: usize) {
    if entry.own {
        pen.style(Style::BOLD).seek(panel.left).text("> ");
    }
    pen.ascii(Digits::between("", entry.rank.into(), " ").padded(rank_digits + 1));
    pen.print(entry.handle);
    let digits = Digits::grouped(entry.score);
    let score = digits.padded(digits.bytes().len() + 1);
    pen.seek(panel.right().saturating_sub(PADDING + score.len()));
    pen.ascii(score).repeat(' ', PADDING);
}
