-- A game's first board, a byte for each cell. It is null where the seed gives that board.
ALTER TABLE games ADD COLUMN opening BLOB;

-- Whether the player has moved as a person. A bot may then not play with their SSH key.
ALTER TABLE players ADD COLUMN is_person INTEGER NOT NULL DEFAULT 0;
UPDATE players SET is_person = 1 WHERE name != '' AND EXISTS (
    SELECT 1 FROM games
    WHERE player = players.id AND NOT bot AND games.moves > 0 AND mode != 'practice'
);

-- What players have reported to the operator. The reported player need not be stored.
CREATE TABLE reports (
    id            INTEGER PRIMARY KEY,
    made_at       INTEGER NOT NULL,
    reporter      INTEGER NOT NULL,
    reporter_name TEXT    NOT NULL,
    player        INTEGER NOT NULL,
    name          TEXT    NOT NULL,
    network       TEXT,
    comment       TEXT    NOT NULL,
    lines         TEXT    NOT NULL
) STRICT;
