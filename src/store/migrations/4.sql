-- The seed of the SSH host key is in the store, so that a backup restores it.
ALTER TABLE server ADD COLUMN host_key BLOB NOT NULL DEFAULT x'';
UPDATE server SET host_key = randomblob(32);

-- A player may have several ways in, which keep their order. One that is a link has an end.
ALTER TABLE ways_in ADD COLUMN position INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ways_in ADD COLUMN expires_at INTEGER;
