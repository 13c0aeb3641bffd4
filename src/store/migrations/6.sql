-- One column says whose daily board a player is on. It is null if they are on none.

ALTER TABLE players ADD COLUMN daily TEXT;
UPDATE players SET daily = daily_game WHERE in_daily;
ALTER TABLE players DROP COLUMN in_daily;
ALTER TABLE players DROP COLUMN daily_game;

-- What a player is doing, if not playing their own game.
ALTER TABLE players ADD COLUMN activity TEXT;
