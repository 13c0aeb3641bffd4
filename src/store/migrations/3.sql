-- Long work gets a table, so that it can be done a slice at a time and outlasts a restart.

CREATE TABLE chores (
    kind   TEXT    NOT NULL,
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    -- The last game that a recount has read.
    after  INTEGER,
    PRIMARY KEY (player, kind)
) STRICT, WITHOUT ROWID;

-- Version 2 did not keep when a sanction was given. None of its mutes has a network, and only
-- those that have one need the time.
ALTER TABLE sanctions ADD COLUMN given_at INTEGER NOT NULL DEFAULT 0;
