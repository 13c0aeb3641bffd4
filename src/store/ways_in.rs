//! The table `ways_in`, which holds players' credentials.

use rusqlite::{Connection, OptionalExtension, Result, named_params};

use super::columns::{selected_row, unreadable};
use crate::model::{Fingerprint, PlayerId, WayIn, WaysIn};
use crate::secret::CodeHash;

selected_row! {
    struct WayInRow {
        kind: String,
        secret: Vec<u8>,
        expires_at: Option<i64>,
    }
}

/// The queries on credentials.
pub struct WaysInTable<'a>(pub(super) &'a Connection);

impl WaysInTable<'_> {
    /// The owner of a resume code or link.
    pub fn with_code(&self, hash: CodeHash) -> Result<Option<PlayerId>> {
        let query = "SELECT player FROM ways_in WHERE kind IN ('code', 'link') AND secret = ?1";
        let mut select = self.0.prepare_cached(query)?;
        select.query_row([hash], |row| row.get("player")).optional()
    }

    /// The owner of a browser's secret.
    pub fn with_browser(&self, hash: CodeHash) -> Result<Option<PlayerId>> {
        let query = "SELECT player FROM ways_in WHERE kind = 'browser' AND secret = ?1";
        let mut select = self.0.prepare_cached(query)?;
        select.query_row([hash], |row| row.get("player")).optional()
    }

    /// The owner of an SSH key.
    pub fn with_key(&self, key: Fingerprint) -> Result<Option<PlayerId>> {
        let query = "SELECT player FROM ways_in WHERE kind = 'key' AND secret = ?1";
        let mut select = self.0.prepare_cached(query)?;
        select
            .query_row([key.0], |row| row.get("player"))
            .optional()
    }

    pub(super) fn of(&self, player: PlayerId) -> Result<WaysIn> {
        let mut select = self.0.prepare_cached(&format!(
            "SELECT {} FROM ways_in WHERE player = ?1 ORDER BY position",
            WayInRow::COLUMNS
        ))?;
        let rows = select.query_map([player], WayInRow::read)?;
        rows.map(|row| decode(row?).ok_or_else(|| unreadable("credential")))
            .collect()
    }

    pub(super) fn delete(&self, player: PlayerId) -> Result<()> {
        let query = "DELETE FROM ways_in WHERE player = ?1";
        self.0.prepare_cached(query)?.execute([player])?;
        Ok(())
    }

    pub(super) fn save(&self, player: PlayerId, ways_in: &WaysIn) -> Result<()> {
        // Credentials seldom change, and reading them is far cheaper than rewriting the table and
        // its index.
        if self.of(player)? == *ways_in {
            return Ok(());
        }
        self.delete(player)?;
        let mut insert = self.0.prepare_cached(
            "INSERT INTO ways_in (player, position, kind, secret, expires_at)
             VALUES (:player, :position, :kind, :secret, :expires_at)",
        )?;
        for (position, way_in) in ways_in.iter().enumerate() {
            let row = encode(way_in);
            insert.execute(named_params! {
                ":player": player,
                ":position": position,
                ":kind": row.kind,
                ":secret": row.secret,
                ":expires_at": row.expires_at,
            })?;
        }
        Ok(())
    }
}

fn encode(way_in: &WayIn) -> WayInRow {
    let row = |kind: &str, secret: &[u8], expires_at: Option<i64>| WayInRow {
        kind: kind.into(),
        secret: secret.into(),
        expires_at,
    };
    match way_in {
        WayIn::Code(hash) => row("code", hash, None),
        WayIn::Browser(hash) => row("browser", hash, None),
        WayIn::Link { hash, expires_at } => row("link", hash, Some(*expires_at)),
        WayIn::Password(phc) => row("password", phc.as_bytes(), None),
        WayIn::Key(key) => row("key", &key.0, None),
    }
}

fn decode(row: WayInRow) -> Option<WayIn> {
    Some(match row.kind.as_str() {
        "code" => WayIn::Code(row.secret.try_into().ok()?),
        "browser" => WayIn::Browser(row.secret.try_into().ok()?),
        "link" => WayIn::Link {
            hash: row.secret.try_into().ok()?,
            expires_at: row.expires_at?,
        },
        "password" => WayIn::Password(String::from_utf8(row.secret).ok()?.into()),
        "key" => WayIn::Key(Fingerprint(row.secret.try_into().ok()?)),
        _ => return None,
    })
}
