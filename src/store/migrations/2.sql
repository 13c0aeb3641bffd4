-- Ways in get a table of their own, and being registered no longer follows from having a password.

CREATE TABLE ways_in (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    kind   TEXT    NOT NULL,
    secret BLOB    NOT NULL,
    PRIMARY KEY (player, kind, secret)
) STRICT, WITHOUT ROWID;

INSERT INTO ways_in (player, kind, secret)
    SELECT id, 'code', code_hash FROM players WHERE password IS NULL AND code_hash IS NOT NULL;
INSERT INTO ways_in (player, kind, secret)
    SELECT id, 'password', CAST(password AS BLOB) FROM players WHERE password IS NOT NULL;
CREATE INDEX ways_in_by_secret ON ways_in (kind, secret);

-- Version 1 did not keep the time of registering. It was no later than the last visit.
ALTER TABLE players ADD COLUMN registered_at INTEGER;
UPDATE players SET registered_at = seen_at WHERE password IS NOT NULL;

DROP INDEX players_by_code;
ALTER TABLE players DROP COLUMN code_hash;
ALTER TABLE players DROP COLUMN password;

-- Version 1 drew the ids of races from those of games.
ALTER TABLE server ADD COLUMN next_race INTEGER NOT NULL DEFAULT 1;
UPDATE server SET next_race = next_game;
