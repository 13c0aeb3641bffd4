-- One column says whose daily board a player is on. It is null if they are on none.

ALTER TABLE players ADD COLUMN daily TEXT;
UPDATE players SET daily = daily_game WHERE in_daily;
ALTER TABLE players DROP COLUMN in_daily;
ALTER TABLE players DROP COLUMN daily_game;

-- What a player is doing, if not playing their own game.
ALTER TABLE players ADD COLUMN activity TEXT;

-- The dailies in which a player has lately moved, as a JSON list of [game, day, streak].
ALTER TABLE players ADD COLUMN daily_tries TEXT NOT NULL DEFAULT '[]';
UPDATE players SET daily_tries = (
    SELECT json_group_array(json_array(games.game, day, iif(day = streak_day, streak, 0))) FROM games
    WHERE player = players.id AND mode = 'daily' AND games.moves > 0 AND (held OR day = streak_day)
) WHERE streak_day IS NOT NULL;
ALTER TABLE players DROP COLUMN streak;
ALTER TABLE players DROP COLUMN streak_day;

-- A guest's absence is counted in the hours for which the server has run.
ALTER TABLE server ADD COLUMN hours_run INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN seen_in_hour INTEGER NOT NULL DEFAULT 0;

-- A gag was a player's id. It now also says when it began, and can hold a hash of their address.
UPDATE players SET gags = (
    SELECT json_group_array(json_object('player', value, 'since', unixepoch() * 1000)) FROM json_each(gags)
) WHERE gags != '[]';
