-- A game's time to each top tile. Older games have none.
ALTER TABLE games ADD COLUMN splits BLOB NOT NULL DEFAULT x'';

-- A player's finished games, in the order in which they are listed.
CREATE INDEX games_listed ON games (player, started_at)
    WHERE status IN ('finished', 'handed') AND mode != 'practice' AND NOT struck;

ALTER TABLE players ADD COLUMN best_splits TEXT NOT NULL DEFAULT '[]';
-- Which daily is in front, while `in_daily` is set. Version 4 had only one.
ALTER TABLE players ADD COLUMN daily_game TEXT NOT NULL DEFAULT '2048';
ALTER TABLE players ADD COLUMN streak INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN streak_day INTEGER;

-- Streaks count the dailies that were played before they were kept. Within a run of days, a day
-- less its place in the player's list is the same.
WITH days AS (SELECT DISTINCT player, day FROM games WHERE mode = 'daily' AND moves > 0),
    placed AS (
        SELECT player, day, day - row_number() OVER (PARTITION BY player ORDER BY day) AS run FROM days
    ),
    runs AS (SELECT player, count(*) AS length, max(day) AS last FROM placed GROUP BY player, run),
    latest AS (SELECT player, length, max(last) AS last FROM runs GROUP BY player)
UPDATE players SET streak = latest.length, streak_day = latest.last
    FROM latest WHERE latest.player = players.id AND players.name != '';
