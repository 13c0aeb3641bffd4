//! `/plain` as a script gets it: text with no control codes.

use super::document::{Block, text};
use super::reports::standings;
use super::{Lines, Reply, board_text, event_text, phrases};
use crate::model::Event;

const WIDTH: usize = 79;

pub fn reply(reply: &Reply, out: &mut Lines) {
    match reply {
        Reply::State {
            verdict: Some(verdict),
            ..
        } => out.lines(text::lines(&verdict.document(), WIDTH)),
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

pub fn event(event: &Event, out: &mut Lines) {
    if matches!(
        event,
        Event::RaceClock {
            is_worth_saying: false,
            ..
        }
    ) {
        return;
    }

    if let Event::Bye { .. } = event {
        return out.wrapped_line(&event_text::line(event));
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
