//! `/plain` as a person gets it: sentences that are worth hearing from a screen reader.

use super::document::{Block, speech};
use super::reports::standings;
use super::{Digits, LineDisplay, Lines, PLAIN, Reply, board_text, event_text, phrases};
use crate::game::Position;
use crate::model::{DisconnectReason, Event, Handle};

/// Says what each move did, and then reads out the board.
pub static FULL_SPEECH: &dyn LineDisplay = &Speech { is_brief: false };
/// Says only what each move did, and the score. `/board` reads out the board.
pub static BRIEF_SPEECH: &dyn LineDisplay = &Speech { is_brief: true };

struct Speech {
    is_brief: bool,
}

impl LineDisplay for Speech {
    fn moved(&self, before: &Position, after: &Position, out: &mut Lines) {
        PLAIN.moved(before, after, out);
    }

    fn reply(&self, reply: &Reply, out: &mut Lines) {
        match reply {
            Reply::State {
                state,
                moves: Some(_),
                note,
            } if self.is_brief && !state.position.over => {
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
                    return PLAIN.reply(reply, out);
                }
                for line in speech::lines(&document) {
                    out.hanging_line(&line);
                }
            }
            _ => PLAIN.reply(reply, out),
        }
    }

    fn event(&self, event: &Event, out: &mut Lines) {
        match event {
            Event::Watch { player, state } if self.is_brief => {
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
                PLAIN.event(event, out);
            }
            Event::RaceEnd { standings, .. } => {
                out.line(event_text::line(event));
                let table = Block::Table(standings::table(standings, None));
                out.lines(speech::block_lines(&table));
                out.line(phrases::after_race(standings));
            }
            _ => PLAIN.event(event, out),
        }
    }

    fn goodbye(&self, reason: DisconnectReason, code: Option<&str>, out: &mut Lines) {
        PLAIN.goodbye(reason, code, out);
    }
}
