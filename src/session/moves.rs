//! Playing moves, and what a person is told about them.

use std::borrow::Cow;

use super::output::Display;
use super::pace::MOVE_IN_LINE;
use super::pastime::Pastime;
use super::{Outcome, Session, Turn};
use crate::game::Direction;
use crate::hub::Played;
use crate::model::{Cause, Event, GameState, Mode, Refusal};
use crate::ui::{Moves, Reply};

/// A dropped link has no goodbye, so the resume code is shown unasked after this many moves.
const MOVES_BEFORE_CODE: u8 = 3;

impl Session {
    pub(super) fn own_state(&self) -> Result<GameState, Refusal> {
        self.seat.state()
    }

    pub(super) fn state(&self) -> Outcome {
        Reply::State {
            state: self.own_state()?,
            moves: None,
            note: None,
        }
        .into()
    }

    pub(super) fn state_with(&self, note: impl Into<Cow<'static, str>>) -> Outcome {
        Reply::State {
            state: self.own_state()?,
            moves: None,
            note: Some(note.into()),
        }
        .into()
    }

    /// One key's move, or a line's.
    pub(super) fn play(&mut self, directions: &[Direction], turn: &mut Turn) -> Outcome {
        if let Some(Pastime::Replay(replay)) = self.pastime.as_deref_mut() {
            return replay.seek(directions).into();
        }
        if self.paused.is_some() && self.paused == self.seat.view().ok().map(|it| it.state.id) {
            return Cause::NotAllowed.refuse("You won! Enter plays on.");
        }
        let (mut moves, mut last, mut note) = (Moves::default(), None, None);
        for (index, &direction) in directions.iter().enumerate() {
            let Played { before, state } = match self.play_one(direction, turn) {
                Ok(played) => played,
                // The line has won a race.
                Err(_) if moves.count > 0 => break,
                Err(refusal) => return Err(refusal),
            };
            last = Some(state);
            self.pace
                .charge(if index > 0 { MOVE_IN_LINE } else { 0 }, turn.now.instant);
            match before {
                Some(before) => {
                    (moves.count, moves.gained) = (
                        moves.count + 1,
                        moves
                            .gained
                            .saturating_add(state.position.score.saturating_sub(before.score)),
                    );
                    if state.position.won && !before.won && state.mode != Mode::Race {
                        note = Some(self.celebrate(&state));
                    }
                }
                None if !state.position.over => {
                    note = note.or(Some(nothing_moved(direction, directions.len())))
                }
                None => {}
            }
            if state.position.over || self.paused == Some(state.id) {
                break;
            }
        }
        let Some(state) = last else {
            return self.state();
        };
        if self.paused == Some(state.id) {
            note = Some("You win! Enter plays on.".into());
        }
        Reply::State {
            state,
            moves: Some(moves),
            note,
        }
        .into()
    }

    pub(super) fn play_one(
        &mut self,
        direction: Direction,
        turn: &mut Turn,
    ) -> Result<Played, Refusal> {
        let played = self.seat.play(direction, turn.now)?;
        let settings = self.seat.settings();
        let (Some(before), after) = (&played.before, &played.state.position) else {
            return Ok(played);
        };
        self.pace.stays = true;
        match &mut self.display {
            Display::Screen(framer) => framer.animate(
                Some(*before).filter(|_| settings.is_ok_and(|it| it.animation)),
                turn.now.instant,
            ),
            Display::Lines(display) => (*display).moved(before, after, &mut self.lines(turn)),
        }
        if let Some(count) = &mut self.first_moves {
            *count = count.saturating_add(1);
            if *count == MOVES_BEFORE_CODE
                && let Some(code) = self.seat.code().filter(|_| self.can_ask())
            {
                self.tell(Event::ResumeCode(code.reveal()).into(), turn);
            }
        }
        Ok(played)
    }

    fn celebrate(&mut self, state: &GameState) -> Cow<'static, str> {
        let pauses = self
            .seat
            .settings()
            .is_ok_and(|settings| settings.pause_on_win);
        if pauses && self.can_ask() && !state.position.over {
            self.paused = Some(state.id);
        }
        let variant = state.position.variant;
        format!("You win: you made {}!", variant.value(variant.goal())).into()
    }
}

fn nothing_moved(direction: Direction, in_line: usize) -> Cow<'static, str> {
    let alone = [
        "Up changes nothing.",
        "Left changes nothing.",
        "Down changes nothing.",
        "Right changes nothing.",
    ];
    if in_line == 1 {
        alone[direction as usize]
    } else {
        "Not all of those moves changed the board."
    }
    .into()
}
