//! The practice bench. The hall decides whether a game may be edited; this reads what was typed.

use super::command::Args;
use crate::game::{Board, EMPTY, Game, Position, Step, Tile, Variant};
use crate::hub::Edit;
use crate::model::{Cause, Refusal};
use crate::session::answer::{Outcome, later};
use crate::session::ask;
use crate::session::context::Context;
use crate::session::pace::Cost;
use crate::session::scene::{Autoplay, Scene, Strategy};
use crate::session::turn::Turn;
use crate::solver::Corner;
use crate::ui::Reply;
use crate::ui::reports::Hint;

const LARGEST_VALUE: i64 = 1 << 30;

pub fn begin(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    if context.retry.is_some() {
        return context.board()?.into();
    }
    context.seat.check_replaceable()?;
    ask::confirm_giving_up(
        context,
        "Make this game unranked for good? y confirms.",
        turn,
        |context, turn| {
            context.seat.practise(turn.now)?;
            context
                .board_with(
                    "Practice: /undo, /hint, /auto, /place, /kill, /clear and /setup are open.",
                )?
                .into()
        },
    )
}

fn edit(context: &mut Context, edit: Edit, turn: &Turn) -> Outcome {
    context.edit(edit, turn.now)?;
    context.scene = Scene::Hall;
    context.board()?.into()
}

pub fn undo(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    let answer = edit(context, Edit::Undo, turn)?;
    let position = context.state()?.position;
    let cost = Cost::of_steps(Game::steps_of_undo(position.turn), &position);
    context.throttle.charge_work(cost, turn.now.instant);
    Ok(answer)
}

pub fn hint(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    args.none()?;
    let (position, _) = context.practice_position()?;
    later(
        context.seat.archive().hint(position),
        |_, (direction, risks), _| Reply::report(Hint { direction, risks }).into(),
    )
}

pub fn auto(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let strategy = match args.words()? {
        [None] => Strategy::Solver,
        [Some(word)] if word.eq_ignore_ascii_case("corner") => Strategy::Corner(Corner::default()),
        _ => return Err(args.misuse()),
    };
    context.practice_position()?;
    if context.output.screen().is_none() {
        return Cause::NotAllowed
            .refuse("/auto works only on /screen. /hint gives the solver's move.");
    }
    let due = turn.now.instant;
    context.scene = Scene::Autoplay(Box::new(Autoplay { strategy, due }));
    context.board()?.into()
}

pub fn place(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let (position, mut dice) = context.practice_position()?;
    let Position {
        variant,
        board,
        supply,
        ..
    } = position;
    let (value, place) = match args.words()? {
        [Some(row), Some(column), None] => (None, Some([row, column])),
        [value, Some(row), Some(column)] => (value, Some([row, column])),
        [value, ..] => (value, None),
    };
    let tile = match value.map(|value| tile(variant, value)).transpose()? {
        Some(EMPTY) => return Cause::BadArgument.refuse("0 is no tile. /kill empties a cell."),
        Some(tile) => tile,
        None => variant.rules().deal(&supply, &mut dice),
    };
    let cell = match place {
        Some(place) => cell(&board, place, false)?,
        None => dice
            .pick(board.vacant())
            .ok_or_else(|| Cause::NotAllowed.because("The board is full."))?,
    };
    edit(
        context,
        Edit::Step(Step::Put {
            cell: cell as u8,
            tile,
        }),
        turn,
    )
}

pub fn kill(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let (Position { board, .. }, mut dice) = context.practice_position()?;
    let cell = match args.words()? {
        [Some(row), Some(column)] => cell(&board, [row, column], true)?,
        [None, _] => dice
            .pick(board.occupied())
            .ok_or_else(|| Cause::NotAllowed.because("The board is empty."))?,
        _ => return Err(args.misuse()),
    };
    edit(
        context,
        Edit::Step(Step::Put {
            cell: cell as u8,
            tile: EMPTY,
        }),
        turn,
    )
}

pub fn clear(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    edit(context, Edit::Step(Step::Clear), turn)
}

pub fn set_up(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let variant = context.practice_position()?.0.variant;
    let size = variant.size();
    let rows: Vec<&str> = args.text.split('/').collect();
    if args.text.is_empty() {
        return Err(args.misuse());
    }
    if rows.len() != size {
        return Cause::BadArgument.refuse(format!(
            "The position needs {size} rows, and has {}.",
            rows.len()
        ));
    }
    let mut board = Board::empty(size);
    for (index, (row, tiles)) in rows
        .iter()
        .zip(board.tiles_mut().chunks_mut(size))
        .enumerate()
    {
        let row = row
            .split(',')
            .map(|value| tile(variant, value.trim()))
            .collect::<Result<Vec<_>, _>>()?;
        if row.len() != size {
            return Cause::BadArgument.refuse(format!(
                "Row {} needs {size} cells, and has {}.",
                index + 1,
                row.len()
            ));
        }
        tiles.copy_from_slice(&row);
    }
    edit(context, Edit::Step(Step::Setup(board)), turn)
}

fn tile(variant: Variant, typed: &str) -> Result<Tile, Refusal> {
    let tile = typed
        .parse()
        .ok()
        .filter(|&value| value <= LARGEST_VALUE)
        .and_then(|value| variant.tile(value));
    tile.ok_or_else(|| {
        let first: Vec<_> = (1..=4)
            .map(|tile| variant.value(tile).to_string())
            .collect();
        let largest = variant.value(variant.about().largest).min(LARGEST_VALUE);
        Cause::BadArgument.because(format!(
            "{typed:?} is no tile of {variant}: they are {} and on to {largest}.",
            first.join(", ")
        ))
    })
}

/// The cell at a typed row and column, if it is `occupied` or empty as it should be.
fn cell(board: &Board, [row, column]: [&str; 2], occupied: bool) -> Result<usize, Refusal> {
    let size = board.size();
    let index = |what: &str, typed: &str| match typed.parse::<usize>() {
        Ok(number) if (1..=size).contains(&number) => Ok(number - 1),
        _ => Cause::BadArgument.refuse(format!(
            "There is no {what} {typed}: they count from 1 to {size}."
        )),
    };
    let cell = index("row", row)? * size + index("column", column)?;
    if (board.tiles()[cell] != EMPTY) != occupied {
        let state = if occupied { "is empty" } else { "holds a tile" };
        return Cause::BadArgument.refuse(format!("Row {row}, column {column} {state}."));
    }
    Ok(cell)
}
