//! Choosing a display.

use super::{Args, Outcome, Session, Turn, account, play};
use crate::ui;

pub fn screen(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    session.change_display(None, turn)?;
    play::board(session, args, turn)
}

pub fn plain(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    session.change_display(Some(ui::PLAIN), turn)?;
    play::board(session, args, turn)
}

pub fn json(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    session.change_display(Some(ui::JSON), turn)?;
    account::hello(session, None, None)
}
