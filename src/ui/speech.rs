//! `/plain` as a person gets it: sentences that are worth hearing from a screen reader.

use super::document::text;
use super::document::{Block, Document, speech};
use super::reports::standings;
use super::{Digits, Lines, Reply, board_text, event_text, phrases, plain};
use crate::model::{Event, Handle};

/// Brief speech leaves out the board after a move.
pub fn reply(reply: &Reply, is_brief: bool, out: &mut Lines) {
    match reply {
        Reply::State {
            verdict: Some(verdict),
            ..
        } => speak(&verdict.document(), out),
        Reply::State {
            state,
            moves: Some(_),
            note,
            ..
        } if is_brief && !state.position.over => {
            out.lines(note.as_deref().map(String::from));
            let score = format!("Score {}.", Digits::grouped(state.position.score));
            match board_text::next_tile(&state.position) {
                Some(next_tile) => out.line(format_args!("{score} {next_tile}")),
                None => out.line(score),
            }
        }
        Reply::Report(report) => {
            let document = report.document();
            if document.title.is_empty() {
                let lines = text::lines(&document, usize::MAX);
                return lines.iter().for_each(|line| out.wrapped_line(line));
            }
            speak(&document, out);
        }
        _ => plain::reply(reply, out),
    }
}

fn speak(document: &Document, out: &mut Lines) {
    for line in speech::lines(document) {
        out.hanging_line(&line);
    }
}

pub fn event(event: &Event, is_brief: bool, out: &mut Lines) {
    match event {
        Event::Watch { player, state } if is_brief => {
            let score = Digits::grouped(state.position.score);
            out.line(match state.position.last {
                Some(last) => {
                    format!("* {player} moves {}. Score {score}.", last.direction.word())
                }
                None => format!("* Watching {player}. Score {score}."),
            });
            out.lines(board_text::ending(state));
        }
        Event::RaceStart { players, .. } => {
            let names: Vec<String> = players.iter().map(Handle::to_string).collect();
            out.line(format_args!("* Racing: {}.", names.join(", ")));
            plain::event(event, out);
        }
        Event::RaceEnd { standings, .. } => {
            out.line(event_text::line(event));
            let table = Block::Table(standings::table(standings, None));
            out.lines(speech::block_lines(&table));
            out.line(phrases::after_race(standings));
        }
        _ => plain::event(event, out),
    }
}
