//! `/plain` as a script gets it: text with no control codes, whose lines never change.

use super::tile_name::TileName;
use super::words::{self, Words};
use super::{LineDisplay, Lines, Reply, phrases, tables};
use crate::game::Position;
use crate::model::Farewell;
use crate::model::{Event, GameState, Mode, Standing};

const PAGE_COLUMNS: usize = 79;

/// The display that says everything in lines of words, and prints the board after each change.
pub static PLAIN: &dyn LineDisplay = &Plain;

struct Plain;

impl LineDisplay for Plain {
    fn is_protocol(&self) -> bool {
        false
    }

    fn moved(&self, before: &Position, after: &Position, out: &mut Lines) {
        let Some(last) = after.last else { return };
        let variant = after.variant;
        let size = after.board.size();
        let place = |cell: usize| format!("row {} column {}", cell / size + 1, cell % size + 1);
        let mut parts = Vec::new();
        before.slide(last.direction, |motion| {
            if let Some(made) = motion.merged {
                let name = TileName::of(variant, made);
                parts.push(format!("merged to {name} at {}", place(motion.to)));
            }
        });
        if let Some(cell) = last.spawned.map(usize::from) {
            let name = TileName::of(variant, after.board.tiles()[cell]);
            parts.push(format!("new {name} at {}", place(cell)));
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
            Some(Words::Page(page)) => {
                for row in page.plain_rows(PAGE_COLUMNS) {
                    out.line(row);
                }
            }
            None => {}
        }
        if let Some(addition) = words::addition(reply) {
            out.line(addition);
        }
        match reply {
            Reply::State { state, note, .. } => {
                if let Some(note) = note {
                    out.line(note);
                }
                write_board(&state.position, out);
                write_ending(state, out);
            }
            Reply::Hello(hello) => {
                for advice in &hello.advice {
                    out.line(advice);
                }
            }
            Reply::Step(step) => {
                write_board(&step.state.position, out);
                write_ending(&step.state, out);
            }
            Reply::Replay(replay) => {
                out.line("Right and left step, down and up jump, Enter plays, /leave returns to your game.");
                write_board(&replay.shown, out);
            }
            _ => {}
        }
    }

    fn event(&self, event: &Event, out: &mut Lines) {
        if let Event::RaceClock {
            is_worth_saying: false,
            ..
        } = event
        {
            return;
        }
        out.hanging_line(&words::event(event));
        match event {
            Event::Watch { state, .. } | Event::RaceStart { state, .. } => {
                write_board(&state.position, out)
            }
            Event::RaceEnd { standings, .. } => write_standings(standings, out),
            _ => {}
        }
    }

    fn goodbye(&self, farewell: Farewell, code: Option<&str>, out: &mut Lines) {
        out.line(words::goodbye(&farewell.reason(), code));
    }
}

/// The next tile if the game shows it, a line for each row, and the score.
pub fn write_board(position: &Position, out: &mut Lines) {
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
            .map(|tile| TileName::of(variant, tile).to_string())
            .collect();
        out.line(format_args!("Next tile: {}.", candidates.join(" or ")));
    }
    let width = variant.value(board.top()).to_string().len().max(4);
    for row in board.tiles().chunks(board.size()) {
        let numbers: Vec<_> = row
            .iter()
            .map(|&tile| format!("{:>width$}", variant.value(tile)))
            .collect();
        out.line(numbers.join(" "));
    }
    out.line(format_args!("score {score}  moves {moves}"));
}

/// Writes nothing while the game goes on.
pub fn write_ending(state: &GameState, out: &mut Lines) {
    if !state.position.over {
        return;
    }
    let top = state.position.top_value();
    let replay = match state.mode {
        Mode::Solo => format!(" Its replay is {}.", state.id.0),
        _ => String::new(),
    };
    out.line(format_args!("Game over, with a top tile of {top}.{replay}"));
}

fn write_standings(standings: &[Standing], out: &mut Lines) {
    for standing in standings {
        out.line(tables::standing_row(standing));
    }
    out.line(phrases::after_race(standings));
}
