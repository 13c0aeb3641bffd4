//! Contests: opening one, playing in it, and seeing its standings.

use serde_json::{Value, json};

use super::command::{Args, first_word};
use super::contest_terms;
use crate::hub::hall::contests;
use crate::hub::{ContestResults, Contests};
use crate::model::{Cause, Contest, ContestName, ContestStatus, Mode};
use crate::name::Name;
use crate::session::answer::{self, Outcome, later};
use crate::session::context::Context;
use crate::session::{Turn, ask, menus};
use crate::ui::document::Document;
use crate::ui::reports::{ContestList, ContestStandings, EntrantGames};
use crate::ui::{Reply, Report};

type Verb = fn(&mut Context, Args, &mut Turn) -> Outcome;

/// The words that may follow `/contest`, each with its usage. No contest can have one as its name.
const VERBS: [(&str, &str, Verb); 5] = [
    ("new", contest_terms::USAGE, open),
    ("play", "contest play NAME [CODE]", play),
    ("join", "contest join NAME [CODE]", join),
    ("remove", "contest remove NAME PLAYER", remove),
    ("end", "contest end NAME", end),
];

pub fn contest(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let (word, rest) = first_word(args.text);
    let Some(&(_, usage, run)) = VERBS
        .iter()
        .find(|(verb, ..)| verb.eq_ignore_ascii_case(word))
    else {
        return show(context, args, turn);
    };
    context.prepare_change(turn.now);
    context.seat.check_may_change()?;
    if context.output.is_page() && context.handle()?.guest {
        return Reply::report(NeedsAccount::new(context, args.text)).into();
    }
    context.seat.look(contests::check_is_registered)?;

    run(context, args.of_subcommand(usage, rest), turn)
}

pub fn list(context: &mut Context, _: Args, turn: &mut Turn) -> Outcome {
    let me = context.seat.player(|it| it.id())?;
    later(
        all_contests(context, turn).list(Some(me)),
        |_, contests, turn| {
            Reply::report(ContestList {
                contests,
                now: turn.now,
            })
            .into()
        },
    )
}

fn all_contests(context: &Context, turn: &Turn) -> Contests {
    Contests::new(context.seat.archive(), turn.now)
}

/// `/contest NAME [PLAYER]`. With no name, it is the contest on the board, or else the list.
pub fn show(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [name, player] = args.words()?;
    let on_the_board = context.seat.look(|hall, me| {
        let id = hall.roster.subject_of(me)?.game().info().mode.contest();
        Ok(id.and_then(|id| Some(hall.contests.get(id)?.terms.name.clone())))
    })?;
    let Some(name) = name.map(str::parse).transpose()?.or(on_the_board) else {
        return list(context, args, turn);
    };
    let me = context.seat.player(|it| it.id())?;
    let contests = all_contests(context, turn);
    let Some(player) = player.map(str::parse::<Name>).transpose()? else {
        return later(contests.results(name, Some(me)), standings);
    };
    later(
        contests.clone().results(name, Some(me)),
        move |_, results, _| {
            let entrant = results.entrant(player)?;
            let games = contests.games_of(&results, entrant.player);
            later(games, move |_, games, turn| {
                Reply::report(EntrantGames {
                    contest: results.contest.name,
                    entrant: entrant.handle,
                    games,
                    now: turn.now,
                })
                .into()
            })
        },
    )
}

fn standings(context: &mut Context, results: ContestResults, turn: &mut Turn) -> Outcome {
    Reply::report(ContestStandings {
        contest: results.contest,
        status: results.status,
        standings: results.standings,
        reader: Some(context.seat.player(|it| it.id())?),
        site: context.seat.site(),
        now: turn.now,
    })
    .into()
}

fn open(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let mut contest = contest_terms::parse(args, turn.now)?;
    let name = contest.name.as_str();
    let me = context.seat.act(|hall, me| {
        hall.messenger().check_not_muted(me, turn.now)?;
        let mut keywords = VERBS
            .iter()
            .map(|&(verb, ..)| verb)
            .chain(contest_terms::KEYWORDS);
        if keywords.any(|word| word.eq_ignore_ascii_case(name))
            || hall
                .config
                .denied_words
                .iter()
                .any(|word| crate::name::contains(name, word))
        {
            return Cause::NotAllowed.refuse(format!("A contest cannot be called {name}."));
        }
        Ok(me)
    })?;
    contest.organiser = Some(me);
    later(all_contests(context, turn).open(me, contest), standings)
}

/// Enters the contest that is named, and goes on with the number of games that the player has begun in it.
fn enter(
    context: &mut Context,
    args: Args,
    turn: &mut Turn,
    wants_to_play: bool,
    then: fn(&mut Context, Contest, u16, &mut Turn) -> Outcome,
) -> Outcome {
    let [Some(name), code] = args.words()? else {
        return Err(args.misuse());
    };
    let code = code.map(String::from);
    later(
        all_contests(context, turn).find(name.parse()?),
        move |context, contest, turn| {
            let me = context.seat.act(|hall, me| {
                let listed = hall
                    .contests
                    .get(contest.id)
                    .ok_or_else(|| contest.has_ended_refusal())?;
                contests::check_may_enter(hall, me, listed, code.as_deref(), turn.now)?;
                if wants_to_play {
                    hall.races.check_not_racing(me)?;
                    contests::check_has_begun(hall, me, &contest, turn.now)?;
                }
                Ok(me)
            })?;
            let entered = all_contests(context, turn).enter(contest.clone(), me, code);
            later(entered, move |context, games_begun, turn| {
                then(context, contest, games_begun, turn)
            })
        },
    )
}

fn play(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    enter(
        context,
        args,
        turn,
        true,
        |context, contest, games_begun, turn| {
            let state = context.seat.act(|hall, me| {
                contests::play(hall, me, contest.id, games_begun, turn.now)?;
                hall.game_of(me)
            })?;
            let Mode::Contest { number, .. } = state.mode else {
                return answer::board();
            };
            answer::board_with(format!(
                "Game {number} of {} in the contest {}. Take your time: only the score counts.",
                contest.games, contest.name
            ))
        },
    )
}

fn join(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    enter(context, args, turn, false, |context, contest, _, turn| {
        later(
            all_contests(context, turn).results(contest.name, None),
            standings,
        )
    })
}

/// Finds a contest, and goes on if the player has opened it.
fn as_organiser(
    context: &mut Context,
    name: ContestName,
    turn: &Turn,
    then: impl FnOnce(&mut Context, Contest, &mut Turn) -> Outcome + Send + 'static,
) -> Outcome {
    later(
        all_contests(context, turn).find(name),
        |context, contest, turn| {
            if contest.organiser != Some(context.seat.player(|it| it.id())?) {
                return Cause::NotAllowed.refuse(format!(
                    "Only the organiser of {} can do that.",
                    contest.name
                ));
            }
            then(context, contest, turn)
        },
    )
}

fn remove(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [Some(name), Some(player)] = args.words()? else {
        return Err(args.misuse());
    };
    let player: Name = player.parse()?;
    as_organiser(
        context,
        name.parse()?,
        turn,
        move |context, contest, turn| {
            let question = format!("Remove {player} from {} for good?", contest.name);
            ask::confirm(context, question, "Remove", turn, move |context, turn| {
                later(
                    all_contests(context, turn).remove_entrant(contest, player),
                    standings,
                )
            })
        },
    )
}

fn end(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [Some(name)] = args.words()? else {
        return Err(args.misuse());
    };
    as_organiser(context, name.parse()?, turn, |context, contest, turn| {
        if contest.status(turn.now.unix_ms) == ContestStatus::Ended {
            return Err(contest.has_ended_refusal());
        }
        let question = format!(
            "End {} now? Games in play count as they stand.",
            contest.name
        );
        ask::confirm(context, question, "End it", turn, |context, turn| {
            later(all_contests(context, turn).end(contest), standings)
        })
    })
}

/// What a guest on the web page gets for a contest's link: the forms to register or sign in.
struct NeedsAccount {
    document: Document,
    /// The page sends this again once the player has an account.
    command: String,
}

impl NeedsAccount {
    fn new(context: &Context, arguments: &str) -> Self {
        let mut document = Document::titled("Contests need an account");
        document
            .paragraph("It takes a name and a password, and keeps your place in the standings.");
        document.buttons = menus::account_actions(context).into();
        Self {
            document,
            command: format!("/contest {arguments}"),
        }
    }
}

impl Report for NeedsAccount {
    fn document(&self) -> Document {
        self.document.clone()
    }

    fn json(&self) -> Value {
        json!({ "type": "needs_account", "command": self.command })
    }
}
