use super::{Leaderboard, Viewer};
use crate::clock::{DAY_MS, Day};
use crate::game::Variant;
use crate::model::{GameId, Handle, League, Period, PlayerId, Row, Table, TableKind};
use crate::store::Score;

/// A Wednesday.
const TODAY: Day = Day(20_810);

fn handle(player: u64) -> Handle {
    Handle {
        name: format!("p{player}").parse().unwrap(),
        guest: true,
    }
}

fn score(player: u64, points: u64, day: Day, ms: i64) -> Score {
    let scored_at = i64::from(day.0) * DAY_MS + ms;
    let (game, variant, league) = (GameId(scored_at as u64), Variant::default(), League::People);
    Score {
        player: PlayerId(player),
        game,
        variant,
        league,
        daily: false,
        day,
        points,
        tile: 8,
        moves: 9,
        scored_at,
    }
}

fn board(scores: impl IntoIterator<Item = Score>) -> Leaderboard {
    let mut board = Leaderboard::default();
    for score in scores {
        board.post_score(handle(score.player.0), &score, score.day);
    }
    board
}

fn table(period: Period) -> Table {
    Table {
        kind: TableKind::Scores(Variant::default(), period),
        league: League::People,
    }
}

fn lines(rows: &[Row]) -> Vec<String> {
    rows.iter()
        .map(|row| format!("{} {} {}", row.rank, row.handle.name, row.result.points()))
        .collect()
}

#[test]
fn one_row_a_player_and_ties_go_to_the_earlier() {
    let board = board([
        score(1, 40, TODAY, 1),
        score(1, 80, TODAY, 5),
        score(2, 80, TODAY, 4),
        score(1, 60, TODAY, 6),
    ]);
    assert_eq!(
        lines(&board.top(table(Period::All), TODAY, 10, None).first),
        ["1 p2 80", "2 p1 80"]
    );
}

#[test]
fn a_game_belongs_to_its_day_week_and_league() {
    let (sunday, monday) = (Day(TODAY.0 - 3), Day(TODAY.0 - 2));
    let bot = Score {
        league: League::Bots,
        ..score(4, 99, TODAY, 0)
    };
    let daily = Score {
        daily: true,
        ..score(5, 98, TODAY, 0)
    };
    let board = board([
        score(1, 30, sunday, 0),
        score(2, 20, monday, 0),
        score(3, 10, TODAY, 0),
        bot,
        daily,
    ]);
    let first = |table| lines(&board.top(table, TODAY, 10, None).first);
    assert_eq!(first(table(Period::All)), ["1 p1 30", "2 p2 20", "3 p3 10"]);
    assert_eq!(first(table(Period::Week)), ["1 p2 20", "2 p3 10"]);
    assert_eq!(first(table(Period::Today)), ["1 p3 10"]);
    assert_eq!(
        first(Table {
            league: League::Bots,
            ..table(Period::All)
        }),
        ["1 p4 99"]
    );
    assert_eq!(
        first(Table {
            kind: TableKind::Daily(Variant::default(), crate::model::DailyDay::Today),
            league: League::People
        }),
        ["1 p5 98"]
    );
}

#[test]
fn a_clock_that_steps_away_and_back_loses_no_row() {
    let board = board([
        score(1, 10, TODAY, 0),
        score(2, 20, Day(TODAY.0 + 400), 0),
        score(3, 5, TODAY, 9),
    ]);
    assert_eq!(
        lines(&board.top(table(Period::Today), TODAY, 10, None).first),
        ["1 p1 10", "2 p3 5"]
    );
}

#[test]
fn old_games_that_are_resumed_leave_todays_tables_alone() {
    let mut board = board([score(1, 10, TODAY, 0)]);
    for age in 1..20 {
        board.post_score(handle(2), &score(2, 50, Day(TODAY.0 - age), 0), TODAY);
    }
    assert_eq!(
        lines(&board.top(table(Period::Today), TODAY, 10, None).first),
        ["1 p1 10"]
    );
}

#[test]
fn a_live_score_is_shown_as_if_it_were_posted() {
    let others = || (1..=20).map(|player| score(player, player * 10, TODAY, 0));
    for (player, points) in [5, 99]
        .into_iter()
        .flat_map(|player| [5, 50, 55, 95, 165, 175, 900].map(|p| (player, p)))
    {
        let live = score(player, points, TODAY, 7);
        let viewer = |live| {
            Some(Viewer {
                player: PlayerId(player),
                handle: handle(player),
                live,
            })
        };
        let shown = board(others()).top(table(Period::Today), TODAY, 3, viewer(Some(live)));
        assert_eq!(
            shown,
            board(others().chain([live])).top(table(Period::Today), TODAY, 3, viewer(None))
        );
    }
    let viewer = Viewer {
        player: PlayerId(5),
        handle: handle(5),
        live: None,
    };
    let top = board(others()).top(table(Period::All), TODAY, 10, Some(viewer));
    assert_eq!(lines(&top.near), ["15 p6 60", "16 p5 50", "17 p4 40"]);
}

#[test]
fn taking_a_record_is_news_once() {
    let mut board = board([score(1, 2000, TODAY, 0)]);
    let mut post = |points| {
        board
            .post_score(handle(2), &score(2, points, TODAY, 1), TODAY)
            .is_some()
    };
    assert_eq!([post(2000), post(2004), post(3000)], [false, true, false]);
}
