use super::*;
use crate::clock::DAY_MS;
use crate::game::Variant;
use crate::model::{GameId, League, Mode, PlayerId, RaceId, Rating, Settings};
use crate::secret::WayIn;

const ADA: PlayerId = PlayerId(1);

fn guest(id: u64, moves: u32, seen_at: i64) -> Profile {
    Profile {
        id: PlayerId(id),
        name: "Ada".parse().unwrap(),
        membership: Membership::Guest,
        ways_in: vec![WayIn::Code([id as u8; 16])],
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
    let mut store = open(None, 0, |_| Ok(())).unwrap().store;
    store
        .write(&Batch {
            profiles: vec![guest(1, 0, 0)],
            ..Batch::default()
        })
        .unwrap();
    store
}

fn save(id: u64, kind: SaveKind, score: u64, log_start: usize, log: &[u8]) -> GameSave {
    let status = if kind == SaveKind::Finish {
        Status::Finished
    } else {
        Status::Playing
    };
    let (id, mode, league) = (GameId(id), Mode::Solo, League::People);
    let info = GameInfo {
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
        info,
        variant: Variant::default(),
        seed: u64::MAX,
        log: log.to_vec(),
    };
    GameSave {
        game,
        log_start,
        kind,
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
    write(&mut store, [save(3, SaveKind::Whole, 8, 0, &[1; 300])]);
    let player = store.snapshot().whole_player(ADA).unwrap().unwrap();
    assert_eq!(player.profile, guest(1, 0, 0));
    assert_eq!(
        player.games,
        [save(3, SaveKind::Whole, 8, 0, &[1; 300]).game]
    );
    assert_eq!(
        store.snapshot().players().with_code([1; 16]).unwrap(),
        Some(ADA)
    );
    assert_eq!(
        store
            .snapshot()
            .players()
            .bearers("aDA".parse().unwrap(), 5)
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn a_log_grows_and_shrinks_by_its_end_alone() {
    let mut store = store_with_ada();
    let log = |store: &Store| {
        store
            .snapshot()
            .games()
            .get(GameId(3))
            .unwrap()
            .unwrap()
            .log
    };
    write(&mut store, [save(3, SaveKind::Whole, 8, 0, &[1; 200])]);
    write(&mut store, [save(3, SaveKind::Progress, 8, 128, &[2; 300])]);
    assert_eq!(log(&store), [&[1; 128][..], &[2; 300]].concat());
    write(&mut store, [save(3, SaveKind::Whole, 8, 128, &[3; 5])]);
    assert_eq!(log(&store), [&[1; 128][..], &[3; 5]].concat());
}

#[test]
fn a_batch_that_fails_writes_nothing() {
    let mut store = store_with_ada();
    let mut orphan = save(4, SaveKind::Whole, 8, 0, &[]);
    orphan.game.player = PlayerId(77);
    let batch = Batch {
        games: vec![save(3, SaveKind::Whole, 8, 0, &[]), orphan],
        ..Batch::default()
    };
    assert!(store.write(&batch).is_err());
    assert_eq!(store.snapshot().games().get(GameId(3)).unwrap(), None);
}

#[test]
fn statistics_sum_finished_games_until_one_is_struck() {
    let mut store = store_with_ada();
    let summary = |store: &Store| {
        store
            .snapshot()
            .totals()
            .of(ADA)
            .unwrap()
            .iter()
            .map(|s| (s.played, s.best, s.mean()))
            .collect::<Vec<_>>()
    };
    write(
        &mut store,
        [100, 300, 200].map(|score| save(score, SaveKind::Finish, score, 0, &[])),
    );
    write(&mut store, [save(1, SaveKind::Whole, 900, 0, &[])]);
    assert_eq!(summary(&store), [(3, 300, 200)]);
    assert_eq!(store.strike(GameId(300)).unwrap(), Some(ADA));
    assert_eq!(summary(&store), [(2, 200, 150)]);
}

#[test]
fn erasing_a_player_leaves_no_row() {
    let mut store = store_with_ada();
    write(&mut store, [save(3, SaveKind::Finish, 8, 0, &[1; 300])]);
    store
        .write(&Batch {
            erased: vec![ADA],
            ..Batch::default()
        })
        .unwrap();
    for table in ["players", "ways_in", "games", "chunks", "totals"] {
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
        membership: Membership::Registered { at: 0 },
        ways_in: Vec::new(),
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
        store
            .snapshot()
            .players()
            .stale_guests(now, None, 10)
            .unwrap(),
        [(2, true), (5, false)].map(|(id, few_moves)| StaleGuest {
            id: PlayerId(id),
            few_moves
        })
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
            &[schema::MIGRATIONS, &[add, "NOT SQL"]].concat(),
            |_| Ok(())
        )
        .is_err()
    );
    assert_eq!(schema::version(&store.sql).unwrap(), current);
    for _ in 0..2 {
        schema::migrate(
            &mut store.sql,
            &[schema::MIGRATIONS, &[add]].concat(),
            |_| Ok(()),
        )
        .unwrap();
    }
    assert_eq!(schema::version(&store.sql).unwrap(), current + 1);
    assert_eq!(
        store.snapshot().players().profile(ADA).unwrap(),
        Some(guest(1, 0, 0))
    );
}

#[test]
fn a_store_that_cannot_be_loaded_after_its_migration_keeps_its_old_version() {
    let mut sql = rusqlite::Connection::open_in_memory().unwrap();
    sql.execute_batch(include_str!("../../tests/server/stores/version-1.sql"))
        .unwrap();
    sql.execute("UPDATE players SET name = '!' WHERE id = 2", [])
        .unwrap();
    let loaded = schema::migrate(&mut sql, schema::MIGRATIONS, |store| {
        store.players().each(|_, _| ())
    });
    assert!(loaded.is_err());
    assert_eq!(schema::version(&sql).unwrap(), 1);
}

#[test]
fn every_table_is_written_and_read_after_a_column_is_added_to_it() {
    let mut store = store_with_ada();
    let tables: Vec<String> = {
        let mut select = store
            .sql
            .prepare("SELECT name FROM sqlite_schema WHERE type = 'table'")
            .unwrap();
        select
            .query_map([], |row| row.get(0))
            .unwrap()
            .map(Result::unwrap)
            .collect()
    };
    for table in tables {
        let add = format!("ALTER TABLE {table} ADD COLUMN extra INTEGER");
        store.sql.execute_batch(&add).unwrap();
    }
    let rating = Rating {
        mean: 30.0,
        uncertainty: 8.0,
        races: 1,
    };
    let result = RaceResult {
        player: ADA,
        place: 1,
        score: 8,
        stayed: true,
        rating,
    };
    let batch = Batch {
        profiles: vec![guest(2, 5, 6)],
        games: vec![save(3, SaveKind::Finish, 8, 0, &[1; 300])],
        races: vec![RaceRecord {
            id: RaceId(1),
            league: League::People,
            racers: 2,
            ended_at: 9,
            results: vec![result],
        }],
        ..Batch::default()
    };
    let bans = [Sanction {
        kind: SanctionKind::Ban,
        target: "Ada".into(),
        player: Some(ADA),
        network: None,
        until: Some(7),
    }];
    store.write(&batch).unwrap();
    store.replace_sanctions(&bans).unwrap();

    let read = store.snapshot();
    assert_eq!(
        read.players().profile(PlayerId(2)).unwrap(),
        Some(guest(2, 5, 6))
    );
    assert_eq!(
        read.games().get(GameId(3)).unwrap().unwrap(),
        batch.games[0].game
    );
    assert_eq!(read.totals().of(ADA).unwrap()[0].best, 8);
    assert_eq!(
        read.races().ratings_of(ADA).unwrap(),
        [(League::People, rating)]
    );
    assert_eq!(read.sanctions().unwrap(), bans);
}

#[test]
fn a_player_may_have_several_ways_in_and_each_can_be_taken_away() {
    let mut store = store_with_ada();
    let password = WayIn::Password("hash".into());
    for (ways_in, found) in [
        (vec![WayIn::Code([7; 16]), password.clone()], Some(ADA)),
        (vec![password], None),
    ] {
        let profile = Profile {
            ways_in,
            ..guest(1, 0, 0)
        };
        store
            .write(&Batch {
                profiles: vec![profile.clone()],
                ..Batch::default()
            })
            .unwrap();
        let players = store.snapshot().players();
        assert_eq!(players.profile(ADA).unwrap(), Some(profile));
        assert_eq!(players.with_code([7; 16]).unwrap(), found);
        assert_eq!(players.with_code([1; 16]).unwrap(), None);
    }
}

#[test]
fn a_reader_sees_what_is_committed_in_memory_and_in_a_file() {
    let folder = tempfile::tempdir().unwrap();
    for folder in [None, Some(folder.path())] {
        let mut opened = open(folder, 1, |_| Ok(())).unwrap();
        let mut moves = || {
            opened.readers[0]
                .read(|store| store.players().profile(ADA))
                .unwrap()
                .map(|ada| ada.moves)
        };
        assert_eq!(moves(), None);
        let batch = Batch {
            profiles: vec![guest(1, 5, 0)],
            ..Batch::default()
        };
        opened.store.write(&batch).unwrap();
        assert_eq!(moves(), Some(5));
        if folder.is_some() {
            opened
                .store
                .sql
                .execute_batch("BEGIN EXCLUSIVE; UPDATE players SET moves = 6")
                .unwrap();
            assert_eq!(moves(), Some(5), "a write in progress holds up no read");
        }
    }
}
