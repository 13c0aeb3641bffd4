use std::time::{Duration, Instant};

use super::*;
use crate::game::Variant;
use crate::model::{
    Credential, Credentials, Fingerprint, GameId, League, Mode, PlayerId, RaceId, Rating, Settings,
};

const ADA: PlayerId = PlayerId(1);

fn guest(id: u64, moves: u32, seen_at: i64) -> Profile {
    Profile {
        id: PlayerId(id),
        name: "Ada".parse().unwrap(),
        membership: Membership::Guest,
        credentials: Credentials::only(Credential::Code([id as u8; 16])),
        settings: Settings {
            chat: false,
            ..Settings::default()
        },
        gags: vec![Gag {
            player: PlayerId(9),
            network: Some(u64::MAX),
            since: 5,
        }],
        variant: Variant::default(),
        daily: None,
        activity: None,
        daily_tries: Default::default(),
        is_person: true,
        contest: None,
        first_game: Some(GameId(3)),
        puzzles: Some(Box::default()),
        best_splits: Default::default(),
        last_game: Some(GameId(4)),
        moves,
        seen_at,
    }
}

fn store_with_ada() -> Store {
    let mut store = open(None, 0, |_| Ok(())).unwrap().store;
    apply(&mut store, [Update::Profile(guest(1, 0, 0))]);
    store
}

/// Writes updates, and asserts that the store accepts them all.
#[track_caller]
fn apply(store: &mut Store, updates: impl IntoIterator<Item = Update>) {
    let rejections = store.write(&updates.into_iter().collect()).unwrap();
    assert!(rejections.is_empty(), "{rejections:?}");
}

/// Does every chore to its end, and returns how many slices that took.
fn finish_chores(store: &mut Store) -> usize {
    let mut slices = 0;
    while let Some(chore) = store.snapshot().chores().list(1).unwrap().pop() {
        store.work_on(chore).unwrap();
        slices += 1;
    }
    slices
}

fn count(store: &Store, table: &str) -> u64 {
    let query = format!("SELECT count(*) FROM {table}");
    store.sql.query_row(&query, [], |row| row.get(0)).unwrap()
}

fn race(id: u64, races: u32) -> RaceRecord {
    let rating = Rating {
        mean: 30.0,
        uncertainty: 8.0,
        races,
    };
    let result = RaceResult {
        player: ADA,
        place: 1,
        score: 8,
        stayed: true,
        rating,
    };
    RaceRecord {
        id: RaceId(id),
        league: League::People,
        racers: 2,
        ended_at: 9,
        results: vec![result],
    }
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
        opening: None,
        log: log.to_vec(),
        splits: Default::default(),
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

#[track_caller]
fn write(store: &mut Store, games: impl IntoIterator<Item = GameSave>) {
    apply(store, games.into_iter().map(Update::Game));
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
        store.snapshot().credentials().with_code([1; 16]).unwrap(),
        Some(ADA)
    );
    assert_eq!(
        store
            .snapshot()
            .players()
            .with_name("aDA".parse().unwrap(), None, 5)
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
fn a_save_that_takes_in_an_unwritten_one_gives_the_same_log() {
    // The later save starts after the earlier one, at the same place, or before it, as after an
    // undo.
    for (start, log) in [(256, &[3; 70][..]), (128, &[3; 5]), (0, &[3; 200])] {
        let earlier = save(3, SaveKind::Finish, 8, 128, &[2; 150]);
        let later = save(3, SaveKind::Whole, 8, start, log);
        let mut merged = later.clone();
        merged.absorb(&earlier);
        assert_eq!(merged.kind, SaveKind::Finish);
        let [in_turn, at_once] = [vec![earlier, later], vec![merged]].map(|saves| {
            let mut store = store_with_ada();
            write(&mut store, [save(3, SaveKind::Whole, 8, 0, &[1; 130])]);
            write(&mut store, saves);
            store.snapshot().games().get(GameId(3)).unwrap()
        });
        assert_eq!(in_turn, at_once);
    }
}

#[test]
fn an_update_that_fails_leaves_no_trace_and_spares_the_rest_of_its_batch() {
    let mut store = store_with_ada();
    let fault = "CREATE TRIGGER fault BEFORE INSERT ON chunks WHEN new.game = 4
                 BEGIN SELECT raise(ABORT, 'no'); END";
    store.sql.execute_batch(fault).unwrap();
    let games = [3, 4, 5].map(|id| Update::Game(save(id, SaveKind::Finish, 8, 0, &[1; 300])));
    let rejections = store.write(&games.into_iter().collect()).unwrap();
    let subjects: Vec<_> = rejections.iter().map(|it| it.subject).collect();
    assert_eq!(subjects, [Subject::Game(GameId(4))]);
    assert_eq!(count(&store, "games"), 2);
    assert_eq!(store.snapshot().totals().of(ADA).unwrap()[0].played, 2);
}

#[test]
fn a_full_store_fails_the_batch_as_a_whole() {
    let mut store = store_with_ada();
    store.sql.pragma_update(None, "max_page_count", 1).unwrap();
    let small = save(3, SaveKind::Whole, 8, 0, &[]);
    let large = save(4, SaveKind::Whole, 8, 0, &[1; 100_000]);
    let batch = [small, large].map(Update::Game).into_iter().collect();
    assert!(store.write(&batch).is_err());
    assert_eq!(count(&store, "games"), 0);
}

#[test]
fn a_race_that_is_written_late_keeps_the_later_rating() {
    let mut store = store_with_ada();
    apply(
        &mut store,
        [race(1, 1), race(3, 3), race(2, 2)].map(Update::Race),
    );
    assert_eq!(
        store.snapshot().races().ratings_of(ADA).unwrap()[0].1.races,
        3
    );
    assert_eq!(count(&store, "race_results"), 3);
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
    // Striking a game twice, or striking a game in play, changes the totals no further.
    for game in [300, 300, 1] {
        assert_eq!(store.strike(GameId(game)).unwrap(), Some(ADA));
        finish_chores(&mut store);
        assert_eq!(summary(&store), [(2, 200, 150)]);
    }
    for game in [100, 200] {
        store.strike(GameId(game)).unwrap();
    }
    assert_eq!(summary(&store), []);
}

#[test]
fn a_recount_goes_in_slices_and_misses_no_game_that_leaves_the_hand_meanwhile() {
    let mut store = store_with_ada();
    let mut second_best = save(1, SaveKind::Finish, 5000, 0, &[]);
    second_best.held = true;
    write(&mut store, [second_best.clone()]);
    write(
        &mut store,
        (2..1000).map(|id| save(id, SaveKind::Finish, id, 0, &[])),
    );
    write(&mut store, [save(1000, SaveKind::Finish, 9000, 0, &[])]);
    store.strike(GameId(1000)).unwrap();
    let recount = Chore {
        kind: ChoreKind::Recount,
        player: ADA,
    };
    assert!(!store.work_on(recount).unwrap().is_last);
    second_best.held = false;
    second_best.kind = SaveKind::Whole;
    write(&mut store, [second_best]);
    assert_eq!(finish_chores(&mut store), 3);
    assert_eq!(store.snapshot().totals().of(ADA).unwrap()[0].best, 5000);
}

#[test]
fn an_erased_player_is_found_by_no_query_at_once_and_leaves_no_row_in_the_end() {
    let mut store = store_with_ada();
    write(
        &mut store,
        (1..=20).map(|id| save(id, SaveKind::Finish, 8, 0, &[1; 12_800])),
    );
    apply(&mut store, [Update::Race(race(1, 1)), Update::Erase(ADA)]);
    apply(&mut store, [Update::Race(race(2, 2))]);

    let read = store.snapshot();
    assert_eq!(count(&store, "games"), 20);
    assert_eq!(read.players().profile(ADA).unwrap(), None);
    assert_eq!(read.credentials().with_code([1; 16]).unwrap(), None);
    assert_eq!(
        read.players().find_by_name("Ada".parse().unwrap()).unwrap(),
        None
    );
    assert_eq!(read.players().stale_guests(None, 9).unwrap().last, None);
    assert_eq!(read.games().info(GameId(3)).unwrap(), None);
    assert_eq!(read.totals().of(ADA).unwrap(), []);
    assert_eq!(read.races().ratings_of(ADA).unwrap(), []);
    read.players().each(|id, _| panic!("{id:?}")).unwrap();
    read.games().each_score(|it| panic!("{it:?}")).unwrap();
    assert_eq!(store.strike(GameId(3)).unwrap(), None);

    assert_eq!(finish_chores(&mut store), 7, "chunks count towards a slice");
    for table in [
        "players",
        "ways_in",
        "games",
        "chunks",
        "totals",
        "race_results",
    ] {
        assert_eq!(count(&store, table), 0, "{table}");
    }
}

#[test]
fn the_log_is_emptied_of_an_erased_name_once_a_reader_lets_go() {
    let folder = tempfile::tempdir().unwrap();
    let mut opened = open(Some(folder.path()), 1, |_| Ok(())).unwrap();
    let store = &mut opened.store;
    let log_bytes = || {
        folder
            .path()
            .join("tilehall.db-wal")
            .metadata()
            .unwrap()
            .len()
    };
    apply(store, [Update::Profile(guest(1, 0, 0))]);
    let while_reading = |read: Snapshot| {
        read.next_ids()?;
        apply(store, [Update::Erase(ADA)]);
        store.maintain_log(Instant::now()).unwrap();
        Ok(log_bytes())
    };
    assert!(opened.readers[0].read(while_reading).unwrap() > 0);
    store
        .maintain_log(Instant::now() + Duration::from_secs(1))
        .unwrap();
    assert_eq!(log_bytes(), 0);
}

#[test]
fn guests_go_stale_after_a_day_or_ninety_of_the_server_running() {
    let mut store = store_with_ada();
    let owner = Profile {
        membership: Membership::Registered { at: 0 },
        credentials: Credentials::default(),
        ..guest(1, 0, 0)
    };
    apply(
        &mut store,
        [
            owner,
            guest(2, 19, i64::MAX),
            guest(3, 20, 0),
            guest(4, 19, 0),
        ]
        .map(Update::Profile),
    );
    let stale_after = |store: &mut Store, hours| {
        (0..hours).for_each(|_| store.count_hour().unwrap());
        // This one keeps coming back.
        apply(store, [Update::Profile(guest(4, 19, 0))]);
        let stale = store.snapshot().players().stale_guests(None, 10).unwrap();
        Vec::from_iter(stale.guests.iter().map(|it| (it.id.0, it.few_moves)))
    };
    assert_eq!(stale_after(&mut store, 24), []);
    assert_eq!(stale_after(&mut store, 1), [(2, true)]);
    assert_eq!(stale_after(&mut store, 90 * 24 - 25), [(2, true)]);
    assert_eq!(stale_after(&mut store, 1), [(2, true), (3, false)]);
    let first_step = store.snapshot().players().stale_guests(None, 1).unwrap();
    assert_eq!((first_step.guests, first_step.last), (vec![], Some(ADA)));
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
fn a_player_on_a_daily_board_is_still_on_it_after_the_upgrade_from_version_5() {
    let mut sql = rusqlite::Connection::open_in_memory().unwrap();
    sql.execute_batch(include_str!("../../tests/server/stores/version-5.sql"))
        .unwrap();
    sql.execute_batch(
        "UPDATE players SET in_daily = 1 WHERE id = 1;
         UPDATE players SET in_daily = 1, daily_game = 'threes' WHERE id = 2",
    )
    .unwrap();
    let dailies = schema::migrate(&mut sql, schema::MIGRATIONS, |store| {
        let profile = |id| store.players().profile(PlayerId(id)).unwrap().unwrap();
        Ok([1, 2, 3].map(|id| profile(id).daily.map(Variant::name)))
    });
    assert_eq!(dailies.unwrap(), [Some("2048"), Some("threes"), None]);
}

#[test]
fn every_table_is_written_and_read_after_a_column_is_added_to_it() {
    let mut store = store_with_ada();
    let tables: Vec<String> = {
        let mut select = store
            .sql
            .prepare(
                "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'sqlite_sequence'",
            )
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
    let game = save(3, SaveKind::Finish, 8, 0, &[1; 300]);
    let rating = race(1, 1).results[0].rating;
    let bans = [Sanction {
        kind: SanctionKind::Ban,
        target: "Ada".into(),
        player: Some(ADA),
        network: None,
        given_at: 6,
        until: Some(7),
    }];
    apply(
        &mut store,
        [
            Update::Profile(guest(2, 5, 6)),
            Update::Game(game.clone()),
            Update::Race(race(1, 1)),
        ],
    );
    store.replace_sanctions(&bans).unwrap();

    let read = store.snapshot();
    assert_eq!(
        read.players().profile(PlayerId(2)).unwrap(),
        Some(guest(2, 5, 6))
    );
    assert_eq!(read.games().get(GameId(3)).unwrap().unwrap(), game.game);
    assert_eq!(read.totals().of(ADA).unwrap()[0].best, 8);
    assert_eq!(
        read.races().ratings_of(ADA).unwrap(),
        [(League::People, rating)]
    );
    assert_eq!(read.sanctions().unwrap(), bans);
    apply(&mut store, [Update::Erase(ADA)]);
    assert_eq!(finish_chores(&mut store), 1);
}

#[test]
fn a_player_may_have_several_credentials_and_each_can_be_taken_away() {
    let mut store = store_with_ada();
    let password = Credential::Password("hash".into());
    let key = Fingerprint([9; 32]);
    let link = Credential::Link {
        hash: [8; 16],
        expires_at: 5,
    };
    let all = vec![
        link,
        Credential::Key(key),
        password.clone(),
        Credential::Code([7; 16]),
    ];
    for (credentials, found) in [(all, Some(ADA)), (vec![password], None)] {
        let profile = Profile {
            credentials: credentials.into_iter().collect(),
            ..guest(1, 0, 0)
        };
        apply(&mut store, [Update::Profile(profile.clone())]);
        let players = store.snapshot().players();
        assert_eq!(players.profile(ADA).unwrap(), Some(profile));
        let credentials = store.snapshot().credentials();
        assert_eq!(credentials.with_code([7; 16]).unwrap(), found);
        assert_eq!(credentials.with_code([8; 16]).unwrap(), found);
        assert_eq!(credentials.with_key(key).unwrap(), found);
        assert_eq!(credentials.with_code([1; 16]).unwrap(), None);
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
        apply(&mut opened.store, [Update::Profile(guest(1, 5, 0))]);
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

#[test]
fn any_write_is_synced_within_ten_seconds_while_a_reader_holds_the_store() {
    let folder = tempfile::tempdir().unwrap();
    let mut opened = open(Some(folder.path()), 1, |_| Ok(())).unwrap();
    let store = &mut opened.store;
    let writes: [fn(&mut Store); 3] = [
        |store| apply(store, [Update::Profile(guest(1, 0, 0))]),
        |store| store.replace_sanctions(&[]).unwrap(),
        |store| assert_eq!(store.strike(GameId(1)).unwrap(), None),
    ];
    let while_reading = |read: Snapshot| {
        read.next_ids()?;
        for write in writes {
            // Syncing this file fails, which shows when it is tried.
            store.wal = wal::Wal::new(std::fs::File::open("/dev/null").unwrap());
            let in_ten_seconds = || Instant::now() + Duration::from_secs(10);
            assert!(store.maintain_log(in_ten_seconds()).is_ok());
            write(store);
            assert!(store.maintain_log(in_ten_seconds()).is_err());
        }
        Ok(())
    };
    opened.readers[0].read(while_reading).unwrap();
}

#[test]
fn a_new_stores_secrets_are_replaced_and_an_old_ones_are_not() {
    let mut sql = rusqlite::Connection::open_in_memory().unwrap();
    schema::migrate(&mut sql, schema::MIGRATIONS, |_| Ok(())).unwrap();
    let firsts = [(0, 1), (3, 2), (4, 3)].map(|(from, byte)| {
        schema::replace_new_secrets(&sql, from, [[byte; 32]; 2]).unwrap();
        let store = Snapshot(&sql);
        (
            store.daily_key().unwrap().0[0],
            store.host_key().unwrap().0[0],
        )
    });
    assert_eq!(firsts, [(1, 1), (1, 2), (1, 2)]);
}
