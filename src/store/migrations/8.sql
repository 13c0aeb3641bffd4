-- A game's finished review, as JSON, so that it is made only once.
CREATE TABLE reviews (
    game     INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    findings TEXT NOT NULL
) STRICT;

-- A player's score in puzzles and the positions that wait for them, as JSON. It is null until they try one.
ALTER TABLE players ADD COLUMN puzzles TEXT;

-- The first game that a player played to its end, whose result may offer a lesson. No game has the id 0.
ALTER TABLE players ADD COLUMN first_game INTEGER;
UPDATE players SET first_game = 0 WHERE last_game IS NOT NULL;

-- An id is never used again, because games keep it after their contest has been removed.
CREATE TABLE contests (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    name      TEXT    NOT NULL UNIQUE COLLATE NOCASE,
    organiser INTEGER REFERENCES players ON DELETE SET NULL,
    game      TEXT    NOT NULL,
    size      INTEGER NOT NULL,
    games     INTEGER NOT NULL,
    bot       INTEGER NOT NULL,
    opened_at INTEGER NOT NULL,
    starts    INTEGER NOT NULL,
    ends      INTEGER NOT NULL,
    code      TEXT
) STRICT;
CREATE INDEX contests_by_organiser ON contests (organiser, opened_at);
CREATE INDEX contests_by_end ON contests (ends);

-- An entrant, with the sums of their finished games. One who was removed stays, so that they cannot return.
-- So does one who has played and been erased, so that the others' places do not change.
CREATE TABLE entries (
    contest INTEGER NOT NULL REFERENCES contests ON DELETE CASCADE,
    player  INTEGER NOT NULL,
    removed INTEGER NOT NULL DEFAULT 0,
    played  INTEGER NOT NULL DEFAULT 0,
    total   INTEGER NOT NULL DEFAULT 0,
    best    INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (contest, player)
) STRICT, WITHOUT ROWID;
CREATE INDEX entries_by_player ON entries (player);

-- A contest's game, and which of its entrant's games it is. The index also keeps anyone from playing one twice.
ALTER TABLE games ADD COLUMN contest INTEGER;
ALTER TABLE games ADD COLUMN number INTEGER;
CREATE UNIQUE INDEX games_by_contest ON games (contest, player, number) WHERE contest IS NOT NULL;

-- The contest whose game a player is at, if any.
ALTER TABLE players ADD COLUMN contest INTEGER;
