//! The practice commands. This file parses them, and the hall decides whether a
//! game may be edited.

use super::command::Args;
use super::play::has_game_in_play;
use crate::game::{Board, Dice, EMPTY, Position, Step, Tile, Variant};
use crate::hub::hall::Edit;
use crate::model::{Cause, Mode, Refusal};
use crate::session::answer::{Outcome, later};
use crate::session::autoplay::{self, Strategy};
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::session::{activities, answer, ask};
use crate::solver::Corner;
use crate::ui::Reply;
use crate::ui::reports::Hint;

const LARGEST_VALUE: i64 = 1 << 30;

pub fn begin(context: &mut Context, _: Args, turn: &mut Turn) -> Outcome {
    if position(context).is_ok() {
        return answer::board();
    }
    let is_needed = has_game_in_play(context, Mode::Solo, turn.now)?;
    let question = "Make this game unranked for good?";
    ask::confirm_if(
        is_needed,
        context,
        question,
        "Practise",
        turn,
        |context, turn| {
            activities::change(&context.seat, |activity, hall, me| {
                activity.begin_practice(hall, me, turn.now)
            })?;
            answer::board_with(
                "This game is practice now. You can undo, get hints and edit the board.",
            )
        },
    )
}

/// The position, if the game is practice, and dice for what is left to chance. They come from the
/// game's seed, so that a seeded game stays the same everywhere.
pub fn position(context: &Context) -> Result<(Position, Dice), Refusal> {
    activities::read(&context.seat, |activity, hall, me| {
        let game = activity.practice_game(hall, me)?;
        Ok((
            *game.position(),
            Dice::new(game.seed(), game.position().turn + 1),
        ))
    })
}

fn edit(context: &mut Context, edit: Edit, turn: &Turn) -> Outcome {
    activities::change(&context.seat, |activity, hall, me| {
        activity.edit(hall, me, edit, turn.now)
    })?;
    answer::board()
}

pub fn undo(context: &mut Context, _: Args, turn: &mut Turn) -> Outcome {
    edit(context, Edit::Undo, turn)
}

pub fn hint(context: &mut Context, _: Args, turn: &mut Turn) -> Outcome {
    if activities::change(&context.seat, |activity, hall, me| {
        activity.hint(hall, me, turn.now)
    })? {
        return answer::board();
    }
    let (position, _) = position(context)?;
    later(
        context.seat.archive().hint(position),
        |_, (direction, risks, reason), _| {
            Reply::report(Hint::new(direction, risks, reason)).into()
        },
    )
}

pub fn auto(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let strategy = match args.words()? {
        [None] => Strategy::Solver,
        [Some(word)] if word.eq_ignore_ascii_case("corner") => Strategy::Corner(Corner::default()),
        _ => return Err(args.misuse()),
    };
    position(context)?;
    if !context.output.shows_scene() || !context.output.can_ask() {
        return Cause::NotAllowed
            .refuse("/auto works only on /screen. /hint gives the solver's move.");
    }
    activities::change(&context.seat, |activity, _, _| {
        activity.resume_play(turn.now);
        Ok(())
    })?;
    context
        .output
        .reply(&Reply::done("Playing by itself. Any key stops it."), turn);
    autoplay::from(turn.now.instant, strategy)
}

pub fn place(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let (position, mut dice) = position(context)?;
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
        Some(EMPTY) => return Cause::BadArgument.refuse("0 is not a tile. /kill empties a cell."),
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
    let (Position { board, .. }, mut dice) = position(context)?;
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

pub fn clear(context: &mut Context, _: Args, turn: &mut Turn) -> Outcome {
    edit(context, Edit::Step(Step::Clear), turn)
}

pub fn set_up(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let variant = position(context)?.0.variant;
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
            "{typed:?} is not a tile in {variant}. The tiles are {} and so on, up to {largest}.",
            first.join(", ")
        ))
    })
}

/// The cell at a typed row and column.
pub fn cell_at(board: &Board, [row, column]: [&str; 2]) -> Result<usize, Refusal> {
    let size = board.size();
    let index = |what: &str, typed: &str| match typed.parse::<usize>() {
        Ok(number) if (1..=size).contains(&number) => Ok(number - 1),
        _ => Cause::BadArgument.refuse(format!(
            "There is no {what} {typed}: they count from 1 to {size}."
        )),
    };
    Ok(index("row", row)? * size + index("column", column)?)
}

/// The same, if that cell is `occupied` or empty as it should be.
fn cell(board: &Board, [row, column]: [&str; 2], occupied: bool) -> Result<usize, Refusal> {
    let cell = cell_at(board, [row, column])?;
    if (board.tiles()[cell] != EMPTY) != occupied {
        let state = if occupied { "is empty" } else { "holds a tile" };
        return Cause::BadArgument.refuse(format!("Row {row}, column {column} {state}."));
    }
    Ok(cell)
}
