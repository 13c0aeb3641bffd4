//! `/plain`: text with no control codes, for pipes and screen readers.

use super::words::{self, Words, tile_label};
use super::{LineDisplay, Lines, Reply};
use crate::game::Position;
use crate::model::{Event, GameState, Mode};

const PAGE_COLUMNS: usize = 79;

pub struct Plain;

impl LineDisplay for Plain {
    fn is_protocol(&self) -> bool {
        false
    }

    fn moved(&self, before: &Position, after: &Position, out: &mut Lines) {
        let Some(last) = after.last else { return };
        let (variant, size) = (after.variant, after.board.size());
        let place = |cell: usize| format!("row {} column {}", cell / size + 1, cell % size + 1);
        let mut parts = Vec::new();
        before.slide(last.direction, |motion| {
            parts.extend(motion.merged.map(|made| {
                format!(
                    "merged to {} at {}",
                    tile_label(variant, made),
                    place(motion.to)
                )
            }));
        });
        if let Some(cell) = last.spawned.map(usize::from) {
            parts.push(format!(
                "new {} at {}",
                tile_label(variant, after.board.tiles()[cell]),
                place(cell)
            ));
        }
        out.line(format_args!(
            "Moved {}: {}.",
            last.direction.word(),
            parts.join("; ")
        ));
    }

    fn reply(&self, reply: &Reply, out: &mut Lines) {
        match words::reply(reply) {
            Some(Words::Sentence(text)) => out.line(text),
            Some(Words::Page(page)) => page.rows(PAGE_COLUMNS).for_each(|(row, _)| out.line(row)),
            None => {}
        }
        match reply {
            Reply::State { state, note, .. } => {
                note.iter().for_each(|note| out.line(note));
                board(&state.position, out);
                ending(state, out);
            }
            Reply::Replay(replay) => {
                out.line("Right and left step, down and up jump, Enter plays, /leave returns to your game.");
                board(&replay.opening, out);
            }
            _ => {}
        }
    }

    fn event(&self, event: &Event, out: &mut Lines) {
        out.line(words::event(event));
        match event {
            Event::Watch { state, .. } | Event::RaceStart { state, .. } => {
                board(&state.position, out)
            }
            Event::RaceEnd { standings, .. } => {
                for it in standings {
                    out.line(
                        format!(
                            "{} {:17} {:>7}  {}",
                            it.place,
                            it.handle,
                            it.score,
                            words::remarks(it)
                        )
                        .trim_end(),
                    );
                }
                out.line("/rematch races again; /leave returns to your game.");
            }
            _ => {}
        }
    }

    fn dismissed(&self, reason: &str, code: Option<&str>, out: &mut Lines) {
        out.line(words::goodbye(reason, code));
    }
}

fn board(position: &Position, out: &mut Lines) {
    let Position {
        variant,
        board,
        supply,
        score,
        moves,
        ..
    } = *position;
    if !supply.shown().is_empty() && !position.over {
        let candidates: Vec<_> = supply
            .shown()
            .map(|tile| tile_label(variant, tile))
            .collect();
        out.line(format_args!("Next tile: {}.", candidates.join(" or ")));
    }
    let width = variant.value(board.top()).to_string().len().max(4);
    for row in board.tiles().chunks(board.size()) {
        out.line(
            row.iter()
                .map(|&tile| format!("{:>width$}", variant.value(tile)))
                .collect::<Vec<_>>()
                .join(" "),
        );
    }
    out.line(format_args!("score {score}  moves {moves}"));
}

fn ending(state: &GameState, out: &mut Lines) {
    if state.position.over {
        let replay = if state.mode == Mode::Solo {
            format!(" Its replay is {}.", state.id.0)
        } else {
            String::new()
        };
        out.line(format_args!(
            "Game over, with a top tile of {}.{replay}",
            state.position.top_value()
        ));
    }
}
