use super::*;
use crate::clock::DAY_MS;
use crate::game::Variant;
use crate::model::{GameId, League, Mode, PlayerId, Settings};
use crate::secret::Credential;

const ADA: PlayerId = PlayerId(1);

fn guest(id: u64, moves: u32, seen_at: i64) -> Profile {
    Profile {
        id: PlayerId(id),
        name: "Ada".parse().unwrap(),
        credential: Credential::Guest([id as u8; 16]),
        settings: Settings {
            chat: false,
            ..Settings::default()
        },
        gags: vec![PlayerId(9)],
        variant: Variant::default(),
        in_daily: false,
        last_game: Some(GameId(4)),
        moves,
        seen_at,
    }
}

fn store_with_ada() -> Store {
    let (mut store, ()) = Store::open(None, |_| Ok(())).unwrap();
    store
        .write(&Batch {
            profiles: vec![guest(1, 0, 0)],
            ..Batch::default()
        })
        .unwrap();
    store
}

fn save(id: u64, change: Change, score: u64, log_start: usize, log: &[u8]) -> GameSave {
    let status = if change == Change::Finish {
        Status::Finished
    } else {
        Status::Playing
    };
    let (id, mode, league) = (GameId(id), Mode::Solo, League::People);
    let facts = Facts {
        id,
        origin: id,
        mode,
        league,
        status,
        struck: false,
        started_at: 5,
        scored_at: 6,
        played_ms: 7,
    };
    let game = StoredGame {
        player: ADA,
        facts,
        variant: Variant::default(),
        seed: u64::MAX,
        log: log.to_vec(),
    };
    GameSave {
        game,
        log_start,
        change,
        held: status == Status::Playing,
        score,
        tile: 64,
        moves: 10,
        won: false,
    }
}

fn write(store: &mut Store, games: impl IntoIterator<Item = GameSave>) {
    store
        .write(&Batch {
            games: games.into_iter().collect(),
            ..Batch::default()
        })
        .unwrap();
}

#[test]
fn a_player_comes_back_as_saved() {
    let mut store = store_with_ada();
    write(&mut store, [save(3, Change::Whole, 8, 0, &[1; 300])]);
    let player = store.player(ADA).unwrap().unwrap();
    assert_eq!(player.profile, guest(1, 0, 0));
    assert_eq!(player.games, [save(3, Change::Whole, 8, 0, &[1; 300]).game]);
    assert_eq!(store.guest_with_code([1; 16]).unwrap(), Some(ADA));
    assert_eq!(store.bearers("aDA".parse().unwrap(), 5).unwrap().len(), 1);
}

#[test]
fn a_log_grows_and_shrinks_by_its_end_alone() {
    let mut store = store_with_ada();
    let log = |store: &Store| store.game(GameId(3)).unwrap().unwrap().log;
    write(&mut store, [save(3, Change::Whole, 8, 0, &[1; 200])]);
    write(&mut store, [save(3, Change::Progress, 8, 128, &[2; 300])]);
    assert_eq!(log(&store), [&[1; 128][..], &[2; 300]].concat());
    write(&mut store, [save(3, Change::Whole, 8, 128, &[3; 5])]);
    assert_eq!(log(&store), [&[1; 128][..], &[3; 5]].concat());
}

#[test]
fn a_batch_that_fails_writes_nothing() {
    let mut store = store_with_ada();
    let mut orphan = save(4, Change::Whole, 8, 0, &[]);
    orphan.game.player = PlayerId(77);
    let batch = Batch {
        games: vec![save(3, Change::Whole, 8, 0, &[]), orphan],
        ..Batch::default()
    };
    assert!(store.write(&batch).is_err());
    assert_eq!(store.game(GameId(3)).unwrap(), None);
}

#[test]
fn statistics_sum_finished_games_until_one_is_struck() {
    let mut store = store_with_ada();
    let summary = |store: &Store| {
        store
            .stats(ADA)
            .unwrap()
            .iter()
            .map(|s| (s.played, s.best, s.mean()))
            .collect::<Vec<_>>()
    };
    write(
        &mut store,
        [100, 300, 200].map(|score| save(score, Change::Finish, score, 0, &[])),
    );
    write(&mut store, [save(1, Change::Whole, 900, 0, &[])]);
    assert_eq!(summary(&store), [(3, 300, 200)]);
    assert_eq!(store.strike(GameId(300)).unwrap(), Some(ADA));
    assert_eq!(summary(&store), [(2, 200, 150)]);
}

#[test]
fn erasing_a_player_leaves_no_row() {
    let mut store = store_with_ada();
    write(&mut store, [save(3, Change::Finish, 8, 0, &[1; 300])]);
    store
        .write(&Batch {
            erased: vec![ADA],
            ..Batch::default()
        })
        .unwrap();
    for table in ["players", "games", "chunks", "totals"] {
        assert!(
            !store
                .sql
                .prepare(&format!("SELECT 1 FROM {table}"))
                .unwrap()
                .exists([])
                .unwrap(),
            "{table}"
        );
    }
}

#[test]
fn guests_go_stale_after_a_day_or_ninety() {
    let (mut store, now) = (store_with_ada(), 100 * DAY_MS);
    let ago = |days: i64| now - days * DAY_MS;
    let owner = Profile {
        credential: Credential::Registered("hash".into()),
        ..guest(1, 0, 0)
    };
    let profiles = vec![
        owner,
        guest(2, 19, ago(1) - 1),
        guest(3, 19, ago(1)),
        guest(4, 20, ago(90)),
        guest(5, 20, ago(91)),
    ];
    store
        .write(&Batch {
            profiles,
            ..Batch::default()
        })
        .unwrap();
    assert_eq!(
        store.stale_guests(now, PlayerId(0), 10).unwrap(),
        [(PlayerId(2), true), (PlayerId(5), false)]
    );
}

#[test]
fn migrations_run_once_in_order_and_all_or_not_at_all() {
    let mut store = store_with_ada();
    let (current, add) = (
        schema::MIGRATIONS.len(),
        "ALTER TABLE players ADD COLUMN extra INTEGER",
    );
    assert!(
        schema::migrate(
            &mut store.sql,
            &[schema::MIGRATIONS, &[add, "NOT SQL"]].concat()
        )
        .is_err()
    );
    assert_eq!(schema::version(&store.sql).unwrap(), current);
    for _ in 0..2 {
        schema::migrate(&mut store.sql, &[schema::MIGRATIONS, &[add]].concat()).unwrap();
    }
    assert_eq!(schema::version(&store.sql).unwrap(), current + 1);
    assert_eq!(store.profile(ADA).unwrap(), Some(guest(1, 0, 0)));
}
