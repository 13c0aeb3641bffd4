-- Times are Unix milliseconds. docs/store.md explains each column.

CREATE TABLE server (
    daily_key   BLOB    NOT NULL,
    -- Ids are never used twice, even after their rows are erased.
    next_player INTEGER NOT NULL,
    next_game   INTEGER NOT NULL
) STRICT;
INSERT INTO server VALUES (randomblob(32), 1, 1);

CREATE TABLE players (
    id        INTEGER PRIMARY KEY,
    name      TEXT    NOT NULL,
    name_key  TEXT    NOT NULL,
    code_hash BLOB,
    password  TEXT,
    settings  TEXT    NOT NULL,
    gags      TEXT    NOT NULL,
    game      TEXT    NOT NULL,
    size      INTEGER NOT NULL,
    in_daily  INTEGER NOT NULL,
    last_game INTEGER,
    moves     INTEGER NOT NULL,
    seen_at   INTEGER NOT NULL
) STRICT;
CREATE INDEX players_by_name ON players (name_key);
CREATE INDEX players_by_code ON players (code_hash) WHERE code_hash IS NOT NULL;

CREATE TABLE games (
    id         INTEGER PRIMARY KEY,
    player     INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    game       TEXT    NOT NULL,
    size       INTEGER NOT NULL,
    mode       TEXT    NOT NULL,
    day        INTEGER,
    bot        INTEGER NOT NULL,
    struck     INTEGER NOT NULL,
    score      INTEGER NOT NULL,
    tile       INTEGER NOT NULL,
    moves      INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    scored_at  INTEGER NOT NULL,
    status     TEXT    NOT NULL,
    held       INTEGER NOT NULL,
    won        INTEGER NOT NULL,
    played_ms  INTEGER NOT NULL,
    origin     INTEGER NOT NULL,
    rules      INTEGER NOT NULL,
    seed       INTEGER NOT NULL,
    tail       BLOB    NOT NULL
) STRICT;
CREATE INDEX games_by_player ON games (player, held);

-- A game's steps are its chunks in order, then its tail.
CREATE TABLE chunks (
    game     INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    position INTEGER NOT NULL,
    steps    BLOB    NOT NULL,
    PRIMARY KEY (game, position)
) STRICT, WITHOUT ROWID;

-- Finished ranked games, summed, so that statistics cost the same after a million games.
CREATE TABLE totals (
    player    INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    game      TEXT    NOT NULL,
    size      INTEGER NOT NULL,
    tile      INTEGER NOT NULL,
    played    INTEGER NOT NULL,
    won       INTEGER NOT NULL,
    best      INTEGER NOT NULL,
    score     INTEGER NOT NULL,
    moves     INTEGER NOT NULL,
    played_ms INTEGER NOT NULL,
    PRIMARY KEY (player, game, size, tile)
) STRICT, WITHOUT ROWID;

CREATE TABLE race_results (
    player   INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    race     INTEGER NOT NULL,
    place    INTEGER NOT NULL,
    racers   INTEGER NOT NULL,
    score    INTEGER NOT NULL,
    stayed   INTEGER NOT NULL,
    ended_at INTEGER NOT NULL,
    PRIMARY KEY (player, race)
) STRICT, WITHOUT ROWID;

CREATE TABLE ratings (
    player      INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    bot         INTEGER NOT NULL,
    mean        REAL    NOT NULL,
    uncertainty REAL    NOT NULL,
    races       INTEGER NOT NULL,
    rated_at    INTEGER NOT NULL,
    PRIMARY KEY (player, bot)
) STRICT, WITHOUT ROWID;

-- No foreign key: erasing yourself lifts no ban.
CREATE TABLE sanctions (
    kind    TEXT NOT NULL,
    target  TEXT NOT NULL,
    player  INTEGER,
    network TEXT,
    until   INTEGER
) STRICT;
