//! `/plain` as a script gets it: text with no control codes.

use super::document::{Block, text};
use super::reports::standings;
use super::{LineDisplay, Lines, Reply, board_text, event_text, phrases};
use crate::game::Position;
use crate::model::{DisconnectReason, Event};

const WIDTH: usize = 79;

/// The display that says everything in lines of text, and prints the board after each change.
pub static PLAIN: &dyn LineDisplay = &Plain;

struct Plain;

impl LineDisplay for Plain {
    fn moved(&self, before: &Position, after: &Position, out: &mut Lines) {
        out.lines(board_text::last_move(before, after));
    }

    fn reply(&self, reply: &Reply, out: &mut Lines) {
        match reply {
            Reply::State { state, note, .. } => {
                out.lines(note.as_deref().map(String::from));
                out.lines(board_text::board(&state.position));
                out.lines(board_text::ending(state));
            }
            Reply::Done(sentence) => out.line(sentence),
            Reply::Posted(event) => out.line(event_text::sentence(event)),
            Reply::Report(report) => out.lines(text::lines(&report.document(), WIDTH)),
            Reply::Error(refusal) => out.line(&refusal.message),
        }
    }

    fn event(&self, event: &Event, out: &mut Lines) {
        if matches!(
            event,
            Event::RaceClock {
                is_worth_saying: false,
                ..
            }
        ) {
            return;
        }
        out.hanging_line(&event_text::line(event));
        match event {
            Event::Watch { state, .. } | Event::RaceStart { state, .. } => {
                out.lines(board_text::board(&state.position));
            }
            Event::RaceEnd { standings, .. } => {
                let table = Block::Table(standings::table(standings, None));
                out.lines(text::block_lines(&table, WIDTH));
                out.line(phrases::after_race(standings));
            }
            _ => {}
        }
    }

    fn goodbye(&self, reason: DisconnectReason, code: Option<&str>, out: &mut Lines) {
        out.line(phrases::goodbye(&reason.reason(), code));
    }
}
