//! Playing in a contest, and what happens in the hall when one starts or ends.

use super::activity;
use super::contest_list::ListedContest;
use super::coordinator::Hall;
use super::ids_and_seeds::IdsAndSeeds;
use super::player::{Change, Player};
use super::tracked_game::{Slot, TrackedGame};
use crate::clock::{self, Now};
use crate::game::Game;
use crate::model::{Cause, Contest, ContestId, ContestStatus, Mode, PlayerId, Refusal};
use crate::store::{ContestChange, Status};

/// Refuses a player who may not enter a contest. Someone who is in it already passes.
pub fn check_may_enter(
    hall: &Hall,
    me: PlayerId,
    contest: &ListedContest,
    code: Option<&str>,
    now: Now,
) -> Result<(), Refusal> {
    check_is_registered(hall, me)?;
    contest.check_admits(me, hall.roster.visitor(me)?.league, now.unix_ms)?;
    if contest.has_entrant(me) {
        return Ok(());
    }
    contest.check_code(me, code)?;
    hall.contests.check_has_room(contest, me)
}

pub fn check_is_registered(hall: &Hall, me: PlayerId) -> Result<(), Refusal> {
    if hall.roster.player(me)?.handle().guest {
        return Cause::NotAllowed.refuse("Contests are for registered players. /register NAME makes an account, and /login signs in.");
    }
    Ok(())
}

/// Refuses to play before a contest's start. The player is then told when it starts.
pub fn check_has_begun(
    hall: &mut Hall,
    me: PlayerId,
    contest: &Contest,
    now: Now,
) -> Result<(), Refusal> {
    if hall
        .contests
        .get(contest.id)
        .is_none_or(|it| it.status_at(now.unix_ms) != ContestStatus::Coming)
    {
        return Ok(());
    }
    hall.contests.note_early(contest.id, me);
    let name = &contest.name;
    Cause::NotAllowed.refuse(format!(
        "The contest {name} has not begun: it starts at {}. /contest join {name} enters it ahead of time.",
        clock::utc(contest.starts)
    ))
}

/// Switches to an entrant's game in play, or else starts their next. The store says that they have
/// begun `games_begun`, which matters if their last game is no longer among their current ones.
pub fn play(
    hall: &mut Hall,
    me: PlayerId,
    id: ContestId,
    games_begun: u16,
    now: Now,
) -> Result<(), Refusal> {
    hall.races.check_not_racing(me)?;
    let contest = playable_contest(hall, me, id, now)?.clone();
    hall.change_player(me, now, |player, ids| {
        switch_to_game(player, &contest, games_begun, ids)
    })?;
    activity::return_to_own_game(hall, me, now);
    Ok(())
}

/// Gives up the current game of a contest at its score, and starts the next if there is one.
pub fn start_next(hall: &mut Hall, me: PlayerId, id: ContestId, now: Now) -> Result<(), Refusal> {
    let contest = playable_contest(hall, me, id, now)?.clone();
    hall.change_player(me, now, |player, ids| {
        let change = player.give_up(now);
        match switch_to_game(player, &contest, 0, ids) {
            // After the last game there is no next, and its board stays.
            _ if change != Change::Nothing => Ok(change),
            switched => switched,
        }
    })
}

/// Switches to the player's game in play, or starts their next. `games_begun` is the store's count.
fn switch_to_game(
    player: &mut Player,
    contest: &Contest,
    games_begun: u16,
    ids: &mut IdsAndSeeds,
) -> Result<Change, Refusal> {
    let slot = Slot::Contest(contest.id);
    let last = player.games().open_games().find(|game| game.slot() == slot);
    let last_number = last.and_then(|game| game.info().mode.number_in_contest());
    let number = last_number.unwrap_or(0).max(games_begun) + 1;
    let is_in_play =
        |game: &TrackedGame| game.slot() == slot && game.info().status == Status::Playing;
    if number > contest.games && !player.games().open_games().any(is_in_play) {
        let name = &contest.name;
        return Cause::NotAllowed.refuse(format!(
            "You have played all your games in {name}. /contest {name} shows the standings."
        ));
    }
    Ok(player.switch_to_game(is_in_play, || {
        let game = Game::new(contest.variant, ids.take_seed());
        let mode = Mode::Contest {
            id: contest.id,
            number,
        };
        let mut game = TrackedGame::new(ids.next.take_game(), game, mode);
        if contest.league.is_bots() {
            game.count_for_bots();
        }
        game
    }))
}

/// Refuses a move in the player's current game, if that is in a contest that does not take it.
pub(super) fn check_may_move(hall: &Hall, me: PlayerId, now: Now) -> Result<(), Refusal> {
    match hall.roster.player(me)?.game().info().mode {
        Mode::Contest { id, .. } => playable_contest(hall, me, id, now).map(drop),
        _ => Ok(()),
    }
}

/// Refuses `/json` at a game in play in a contest among people.
pub fn check_bot_may_take_over(hall: &Hall, me: PlayerId, now: Now) -> Result<(), Refusal> {
    let game = hall.roster.player(me)?.game();
    let is_open = game
        .info()
        .mode
        .contest()
        .is_some_and(|id| hall.contests.is_open_to(id, me, now.unix_ms));
    if is_open
        && game.is_in_play()
        && !game.info().league.is_bots()
        && !hall.roster.visitor(me)?.league.is_bots()
    {
        return Cause::NotAllowed.refuse("This game is in a contest for people, so a bot cannot play it. /leave returns to your own game.");
    }
    Ok(())
}

fn playable_contest(
    hall: &Hall,
    me: PlayerId,
    id: ContestId,
    now: Now,
) -> Result<&Contest, Refusal> {
    let over =
        || Cause::NotAllowed.because("This contest is over. /leave returns to your own game.");
    let contest = hall.contests.get(id).ok_or_else(over)?;
    contest.check_admits(me, hall.roster.visitor(me)?.league, now.unix_ms)?;
    Ok(&contest.terms)
}

/// Makes a change that the store has taken, and tells those whom it concerns.
pub fn apply(hall: &mut Hall, contest: &Contest, change: ContestChange, now: Now) {
    let name = &contest.name;
    let audience = hall.contests.get(contest.id).map(ListedContest::audience);
    hall.contests.apply(contest.id, change);
    match change {
        ContestChange::Enter(_) => {}
        ContestChange::RemoveEntrant(player) => {
            close_and_tell(
                hall,
                &[player],
                &format!("The organiser has removed you from the contest {name}."),
                now,
            );
        }
        ContestChange::End(_) => advance(hall, now),
        ContestChange::Delete => {
            close_and_tell(
                hall,
                &audience.unwrap_or_default(),
                &format!("The operator has removed the contest {name}."),
                now,
            );
        }
    }
}

/// Tells people of the contests that have just started or ended.
pub fn advance(hall: &mut Hall, now: Now) {
    for id in hall.contests.take_changed(now.unix_ms) {
        if let Some(contest) = hall.contests.get(id) {
            let (audience, news) = (contest.audience(), news(contest));
            close_and_tell(hall, &audience, &news, now);
        }
    }
}

/// Tells a player who has just come of their contests that have started or ended since `last_seen`.
pub(super) fn welcome(hall: &mut Hall, id: PlayerId, last_seen: i64, now: Now) {
    let has_news = |contest: &&ListedContest| {
        let Contest { starts, ends, .. } = contest.terms;
        [starts, ends]
            .iter()
            .any(|&time| last_seen < time && time <= now.unix_ms)
            && contest.concerns(id)
    };
    let all_news: Vec<String> = hall.contests.all().filter(has_news).map(news).collect();
    for news in all_news {
        hall.messenger().notify(id, news);
    }
    close_games(hall, id, now);
}

fn news(contest: &ListedContest) -> String {
    let name = &contest.terms.name;
    match contest.status {
        ContestStatus::Ended => {
            format!("The contest {name} has ended. /contest {name} shows its standings.")
        }
        _ => format!("The contest {name} has started. /contest play {name} plays in it."),
    }
}

fn close_and_tell(hall: &mut Hall, players: &[PlayerId], news: &str, now: Now) {
    for &player in players {
        close_games(hall, player, now);
        hall.messenger().notify(player, news);
    }
}

/// Ends a player's games in the contests that are over for them, as those games stand.
pub(super) fn close_games(hall: &mut Hall, id: PlayerId, now: Now) {
    let Ok(player) = hall.roster.player(id) else {
        return;
    };
    let contests = player
        .games()
        .open_games()
        .filter_map(|game| game.info().mode.contest());
    let closed: Vec<ContestId> = contests
        .filter(|&contest| !hall.contests.is_open_to(contest, id, now.unix_ms))
        .collect();
    for contest in closed {
        hall.update_player(id, now, |player| player.close(Slot::Contest(contest), now));
    }
}
