//! The table `reviews`. A row holds what is slow to find, and the game itself gives the rest.

use rusqlite::{Connection, OptionalExtension, Result};
use serde::{Deserialize, Serialize};

use crate::game::{Direction, Recording};
use crate::model::{
    Chance, Chances, Ending, GameId, Mistake, MistakeKind, Review, Risk, Risks, Sample,
};

/// A review in the form in which it is stored.
pub struct StoredReview(String);

#[derive(Serialize, Deserialize)]
struct Findings {
    from: u32,
    length: u32,
    accuracy: f64,
    ending: Option<Ending>,
    mistakes: Vec<MistakeRow>,
    /// A move's number, and the risk in millionths for each of `Direction::ALL`.
    risky: Vec<(u32, [Option<Risk>; 4])>,
    /// A move's number, the tile, and its chance in percent.
    chances: Vec<(u32, u64, u8)>,
}

#[derive(Serialize, Deserialize)]
struct MistakeRow {
    number: u32,
    /// An index into `Direction::ALL`.
    best: usize,
    kind: MistakeKind,
    /// The tile, and its chance in percent after the move played and after the best.
    chances: Option<(u64, u8, u8)>,
}

impl StoredReview {
    pub fn of(review: &Review) -> Self {
        let mistake_row = |it: &Mistake| MistakeRow {
            number: it.number,
            best: it.best as usize,
            kind: it.kind,
            chances: it.chances.map(|it| (it.tile, it.played.0, it.best.0)),
        };
        let risky_row =
            |&(number, risks): &(u32, Risks)| (number, Direction::ALL.map(|it| risks.of(it)));
        let findings = Findings {
            from: review.from,
            length: review.length,
            accuracy: review.accuracy,
            ending: review.ending,
            mistakes: review.mistakes.iter().map(mistake_row).collect(),
            risky: review.risky.iter().map(risky_row).collect(),
            chances: review
                .chances
                .iter()
                .map(|it| (it.number, it.tile, it.chance.0))
                .collect(),
        };
        Self(serde_json::json!(findings).to_string())
    }

    /// About how much of the file it takes.
    pub fn bytes(&self) -> u32 {
        const ROW_BYTES: usize = 100;
        u32::try_from(self.0.len() * 3 / 2 + ROW_BYTES).unwrap_or(u32::MAX)
    }

    /// `None` if it is damaged or does not fit the game. The review is then made again.
    pub fn read(&self, recording: &Recording) -> Option<Review> {
        let findings: Findings = serde_json::from_str(&self.0).ok()?;
        let length = recording.length();
        if findings.length != length || !(1..=length + 1).contains(&findings.from) {
            return None;
        }
        let risky = findings.risky.into_iter();
        let samples = findings.chances.into_iter();
        let mut review = Review {
            percent: 100,
            from: findings.from,
            length,
            top_tile: recording.game().position().top_value(),
            accuracy: findings.accuracy,
            ending: findings.ending,
            mistakes: Vec::new(),
            risky: risky
                .map(|(number, risks)| (number, Risks::new(|it| risks[it as usize])))
                .collect(),
            chances: samples
                .map(|(number, tile, chance)| Sample {
                    number,
                    tile,
                    chance: Chance(chance),
                })
                .collect(),
        };
        for MistakeRow {
            number,
            best,
            kind,
            chances,
        } in findings.mistakes
        {
            let position = recording.at(number.checked_sub(1)?);
            review.mistakes.push(Mistake {
                number,
                position,
                played: recording.direction_of(number)?,
                best: *Direction::ALL.get(best)?,
                kind,
                risks: review.risks_at(&position),
                chances: chances.map(|(tile, played, best)| Chances {
                    tile,
                    played: Chance(played),
                    best: Chance(best),
                }),
            });
        }
        Some(review)
    }
}

pub fn get(sql: &Connection, game: GameId) -> Result<Option<StoredReview>> {
    let mut select = sql.prepare_cached("SELECT findings FROM reviews WHERE game = ?1")?;
    select
        .query_row([game], |row| row.get("findings").map(StoredReview))
        .optional()
}

/// It does nothing if the game has been erased meanwhile.
pub fn save(sql: &Connection, game: GameId, review: &StoredReview) -> Result<()> {
    let insert =
        "INSERT OR REPLACE INTO reviews (game, findings) SELECT id, ?2 FROM games WHERE id = ?1";
    sql.execute(insert, (game, &review.0))?;
    Ok(())
}
