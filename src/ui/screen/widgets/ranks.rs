//! The card that shows the part of the leaderboard around the player.

use super::Widget;
use super::face::Face;
use crate::game::Variant;
use crate::model::{Handle, Mode};
use crate::term::{Changes, Grid, Point, Rect};
use crate::ui::digits::Digits;
use crate::ui::scene::Rank;
use crate::ui::screen::View;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::rich::{Card, Tone};

/// The card's row that has the first line.
const FIRST_ROW: usize = 1;
/// A narrower card has no room for each game's top tile.
const MIN_WIDTH_FOR_TILES: usize = 34;
const TILE_COLUMNS: usize = 6;
const SCORE_COLUMNS: usize = " 999,999".len();

/// What one line of the card says.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Blank,
    Note(&'static str),
    Entry {
        entry: Rank,
        variant: Variant,
        /// The width of the longest rank that is shown.
        rank_digits: u8,
    },
    /// The points by which the current game is behind the next player.
    Gap {
        points: u64,
        player: Handle,
    },
}

/// The lines of the card. Each is a widget of its own, so that only those that change are painted.
#[derive(PartialEq)]
pub struct RankLines<'v> {
    /// The entries around the player's own, as many as the card has rows for.
    entries: &'v [Rank],
    /// The player's own entry with the current game's score, if that is higher than the stored one.
    live: Option<Rank>,
    heading: &'static str,
    variant: Variant,
    gap: Content,
}

impl<'v> RankLines<'v> {
    /// How many lines a card has.
    pub fn count(area: Rect) -> usize {
        area.rows.saturating_sub(FIRST_ROW)
    }

    pub fn of(view: &'v View, area: Rect) -> Self {
        let all = view.around.ranks.as_deref().unwrap_or_default();
        let position = &view.scene.state.position;
        let own_index = all.iter().position(|entry| entry.own);
        let has_last_line = area.rows >= 6;
        let shown = Self::count(area)
            .saturating_sub(1 + usize::from(has_last_line))
            .min(all.len());
        let first = own_index.map_or(0, |own| {
            (own + 2).min(all.len()).saturating_sub(shown).min(own)
        });

        let own = own_index.map(|index| all[index]);
        let live = own.filter(|own| view.around.own_rank_is_live && position.score > own.score);
        let above = own_index.and_then(|own| all.get(own.checked_sub(1)?));
        let gap = match above {
            Some(above)
                if has_last_line
                    && view.scene.state.mode.is_on_leaderboard()
                    && above.score >= position.score
                    && !position.over =>
            {
                Content::Gap {
                    points: above.score - position.score,
                    player: above.handle,
                }
            }
            _ => Content::Blank,
        };
        Self {
            entries: &all[first..first + shown],
            live: live.map(|own| Rank {
                score: position.score,
                tile: position.board.top(),
                ..own
            }),
            heading: if matches!(view.scene.state.mode, Mode::Daily(_)) {
                "DAILY BOARD"
            } else {
                "TODAY"
            },
            variant: position.variant,
            gap,
        }
    }

    #[inline]
    pub fn line(&self, index: usize) -> RankLine {
        let content = match (index, self.entries.last()) {
            (0, _) => Content::Note(self.heading),
            (1, None) => Content::Note("No scores yet."),
            (_, Some(last)) if index <= self.entries.len() => {
                let entry = self.entries[index - 1];
                Content::Entry {
                    entry: self.live.filter(|_| entry.own).unwrap_or(entry),
                    variant: self.variant,
                    rank_digits: last.rank.max(1).ilog10() as u8 + 1,
                }
            }
            _ if index == self.entries.len() + 1 => self.gap,
            _ => Content::Blank,
        };
        RankLine {
            row: FIRST_ROW + index,
            content,
        }
    }
}

/// One line of the leaderboard, at its row of the card.
#[derive(PartialEq)]
pub struct RankLine {
    row: usize,
    content: Content,
}

impl Widget for RankLine {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Some(area) = layout.cards.ranks else {
            return;
        };
        let card = Card::new(area, layout.colour);
        let mut pen = card.clear_row(grid, self.row);
        pen.style(card.ground.style(Tone::Dim));
        match self.content {
            Content::Blank => {}
            Content::Note(text) => {
                pen.text(text);
            }
            Content::Gap { points: 0, player } => {
                pen.text("Level with ").print(player);
            }
            Content::Gap { points, player } => {
                let digits = Digits::grouped(points);
                let words = if points == 1 {
                    " point behind "
                } else {
                    " points behind "
                };
                let width = digits.bytes().len() + words.len() + player.width();
                pen.ascii(digits.bytes())
                    .text(if width <= card.text_width() {
                        words
                    } else {
                        " behind "
                    })
                    .print(player);
            }
            Content::Entry {
                entry,
                variant,
                rank_digits,
            } => {
                self.paint_entry(card, entry, rank_digits.into(), grid);
                if card.text_width() >= MIN_WIDTH_FOR_TILES && entry.score < 1_000_000 {
                    let left = area.right() - card.margin() - SCORE_COLUMNS - TILE_COLUMNS;
                    let tile_area = Rect {
                        top: area.top + self.row,
                        left,
                        columns: TILE_COLUMNS,
                        rows: 1,
                    };
                    Face::of(variant, entry.tile).paint(tile_area, false, grid, layout);
                }
            }
        }
    }

    /// If only the points of a gap have changed, only their digits are sent.
    fn replace(&self, old: &Self, changes: &mut Changes, layout: &Layout) {
        match (old.short_gap(), self.short_gap(), layout.cards.ranks) {
            (Some((before, old_player)), Some((after, player)), Some(area))
                if player == old_player && before.ilog10() == after.ilog10() =>
            {
                let card = Card::new(area, layout.colour);
                changes.replace_text(
                    Point::new(area.top + self.row, area.left + card.margin()),
                    card.ground.style(Tone::Dim),
                    Digits::grouped(before).bytes(),
                    Digits::grouped(after).bytes(),
                );
            }
            _ => self.paint_both(old, changes, layout),
        }
    }
}

impl RankLine {
    /// The points and the player of a gap that has the usual wording, and whose digits fit any card.
    fn short_gap(&self) -> Option<(u64, Handle)> {
        match self.content {
            Content::Gap {
                points: points @ 2..1_000_000,
                player,
            } => Some((points, player)),
            _ => None,
        }
    }

    /// Paints the rank, the name and the right-aligned score. The score covers the end of a name
    /// that is too long.
    fn paint_entry(&self, card: Card, entry: Rank, rank_digits: usize, grid: &mut Grid) {
        let (mut pen, ground, tone) = if entry.own {
            (
                card.mark_row(grid, self.row),
                card.marked().ground,
                Tone::Strong,
            )
        } else {
            (card.pen(grid, self.row), card.ground, Tone::Text)
        };
        pen.style(ground.style(if entry.own { tone } else { Tone::Dim }));
        pen.ascii(Digits::between("", entry.rank.into(), " ").padded(rank_digits + 1));
        pen.style(ground.style(tone)).print(entry.handle);
        let digits = Digits::grouped(entry.score);
        let score = digits.padded(SCORE_COLUMNS.max(digits.bytes().len() + 1));
        pen.seek(
            card.area
                .right()
                .saturating_sub(card.margin() + score.len()),
        );
        pen.ascii(score).repeat(' ', card.margin());
    }
}
