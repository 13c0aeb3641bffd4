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
