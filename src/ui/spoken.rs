//! `/plain` as a person gets it: sentences that are worth hearing from a screen reader.

use super::digits::Digits;
use super::plain::{PLAIN, write_board, write_ending};
use super::tile_name::TileName;
use super::{LineDisplay, Lines, ReplayStep, Reply, phrases, review_words, sentences, words};
use crate::game::Position;
use crate::model::Farewell;
use crate::model::{Event, GameState, Handle, RaceState};

/// Says what each move did, and then reads out the board.
pub static SPOKEN: &dyn LineDisplay = &Spoken { is_brief: false };
/// Says only what each move did, and the score. `/board` reads out the board.
pub static BRIEF: &dyn LineDisplay = &Spoken { is_brief: true };

struct Spoken {
    is_brief: bool,
}

impl Spoken {
    fn after_move(&self, state: &GameState, out: &mut Lines) {
        let position = &state.position;
        if self.is_brief && !position.over {
            let name = |tile| TileName::of(position.variant, tile).to_string();
            let next: Vec<String> = position.supply.shown().map(name).collect();
            let mut sentence = format!("Score {}.", Digits::grouped(position.score));
            if !next.is_empty() {
                sentence += &format!(" Next tile: {}.", next.join(" or "));
            }
            return out.line(sentence);
        }
        write_board(position, out);
        write_ending(state, out);
    }

    fn offer_review(state: &GameState, out: &mut Lines) {
        if state.position.over && state.mode.has_table() {
            out.line("v reviews it.");
        }
    }

    fn step(&self, step: &ReplayStep, out: &mut Lines) {
        let position = &step.state.position;
        if let Some(verdict) = &step.verdict {
            out.hanging_line(&review_words::verdict(verdict));
            out.hanging_line(&review_words::risks_sentence(&verdict.risks));
            return self.after_move(&step.state, out);
        }
        match &step.before {
            Some(before) => {
                out.line(format_args!("Move {} of {}.", position.moves, step.length));
                self.moved(before, position, out);
            }
            None => out.line(format_args!("The start, before move 1 of {}.", step.length)),
        }
        self.after_move(&step.state, out);
    }
}

impl LineDisplay for Spoken {
    fn is_protocol(&self) -> bool {
        false
    }

    fn moved(&self, before: &Position, after: &Position, out: &mut Lines) {
        PLAIN.moved(before, after, out);
    }

    fn race(&self, race: &RaceState, racer: Handle, seconds_left: u64, out: &mut Lines) {
        if let Some(sentence) = sentences::race(race, racer, seconds_left) {
            out.line(sentence);
        }
    }

    fn reply(&self, reply: &Reply, out: &mut Lines) {
        let sentences = match reply {
            Reply::State {
                state,
                moves: Some(_),
                note,
            } => {
                if let Some(note) = note {
                    out.line(note);
                }
                self.after_move(state, out);
                return Self::offer_review(state, out);
            }
            Reply::Step(step) => return self.step(step, out),
            Reply::Top(page) => sentences::top(page),
            Reply::Games(list) => sentences::games(list),
            Reply::Standings(race) => sentences::standings(race),
            Reply::Review(info) => {
                let mut sentences = review_words::page(info).plain_rows(usize::MAX);
                sentences.push("Enter goes to the next mistake, right and left step, r tries a move again, and /leave returns.".into());
                sentences
            }
            Reply::Who(who) => sentences::who(who),
            Reply::Stats(dossier, games) => sentences::stats(dossier, games),
            Reply::Settings(settings) => sentences::settings(settings),
            Reply::Menu(menu) => sentences::menu(menu),
            Reply::Messages(_) => match words::reply(reply) {
                Some(words::Words::Page(page)) => page.plain_rows(usize::MAX),
                _ => Vec::new(),
            },
            _ => return PLAIN.reply(reply, out),
        };
        for sentence in sentences {
            out.hanging_line(&sentence);
        }
    }

    fn event(&self, event: &Event, out: &mut Lines) {
        match event {
            Event::Watch { player, state } if self.is_brief => {
                let score = Digits::grouped(state.position.score);
                match state.position.last {
                    Some(last) => out.line(format_args!(
                        "* {player} moves {}. Score {score}.",
                        last.direction.word()
                    )),
                    None => out.line(format_args!("* Watching {player}. Score {score}.")),
                }
                write_ending(state, out);
            }
            Event::RaceStart { players, .. } => {
                let names: Vec<String> = players.iter().map(Handle::to_string).collect();
                out.line(format_args!("* Racing: {}.", names.join(", ")));
                PLAIN.event(event, out);
            }
            Event::RaceEnd { standings, .. } => {
                out.line(words::event(event));
                for standing in standings {
                    out.line(sentences::standing(standing));
                }
                out.line(phrases::after_race(standings));
            }
            _ => PLAIN.event(event, out),
        }
    }

    fn goodbye(&self, farewell: Farewell, code: Option<&str>, out: &mut Lines) {
        PLAIN.goodbye(farewell, code, out);
    }
}
