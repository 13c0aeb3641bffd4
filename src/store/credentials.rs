//! The table `ways_in`, which holds players' credentials.

use rusqlite::{Connection, OptionalExtension, Result, named_params};

use super::columns::{selected_row, unreadable};
use crate::model::{Credential, Credentials, Fingerprint, PlayerId};
use crate::secret::CodeHash;

selected_row! {
    struct CredentialRow {
        kind: String,
        secret: Vec<u8>,
        expires_at: Option<i64>,
    }
}

/// The queries on credentials.
pub struct CredentialsTable<'a>(pub(super) &'a Connection);

impl CredentialsTable<'_> {
    /// The owner of a resume code or link.
    pub fn with_code(&self, hash: CodeHash) -> Result<Option<PlayerId>> {
        self.owner("'code', 'link'", &hash)
    }

    /// The owner of a browser's secret.
    pub fn with_browser(&self, hash: CodeHash) -> Result<Option<PlayerId>> {
        self.owner("'browser'", &hash)
    }

    /// The owner of an SSH key.
    pub fn with_key(&self, key: Fingerprint) -> Result<Option<PlayerId>> {
        self.owner("'key'", &key.0)
    }

    /// `kinds` is a list in SQL.
    fn owner(&self, kinds: &str, secret: &[u8]) -> Result<Option<PlayerId>> {
        let query = format!("SELECT player FROM ways_in WHERE kind IN ({kinds}) AND secret = ?1");
        let mut select = self.0.prepare_cached(&query)?;
        select
            .query_row([secret], |row| row.get("player"))
            .optional()
    }

    pub(super) fn of(&self, player: PlayerId) -> Result<Credentials> {
        let mut select = self.0.prepare_cached(&format!(
            "SELECT {} FROM ways_in WHERE player = ?1 ORDER BY position",
            CredentialRow::COLUMNS
        ))?;
        let rows = select.query_map([player], CredentialRow::read)?;
        rows.map(|row| decode(row?).ok_or_else(|| unreadable("credential")))
            .collect()
    }

    pub(super) fn delete(&self, player: PlayerId) -> Result<()> {
        let query = "DELETE FROM ways_in WHERE player = ?1";
        self.0.prepare_cached(query)?.execute([player])?;
        Ok(())
    }

    pub(super) fn save(&self, player: PlayerId, credentials: &Credentials) -> Result<()> {
        // Credentials seldom change, and reading them is far cheaper than rewriting the table and
        // its index.
        if self.of(player)? == *credentials {
            return Ok(());
        }
        self.delete(player)?;
        let mut insert = self.0.prepare_cached(
            "INSERT INTO ways_in (player, position, kind, secret, expires_at)
             VALUES (:player, :position, :kind, :secret, :expires_at)",
        )?;
        for (position, credential) in credentials.iter().enumerate() {
            let row = encode(credential);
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

fn encode(credential: &Credential) -> CredentialRow {
    let row = |kind: &str, secret: &[u8], expires_at: Option<i64>| CredentialRow {
        kind: kind.into(),
        secret: secret.into(),
        expires_at,
    };
    match credential {
        Credential::Code(hash) => row("code", hash, None),
        Credential::Browser(hash) => row("browser", hash, None),
        Credential::Link { hash, expires_at } => row("link", hash, Some(*expires_at)),
        Credential::Password(phc) => row("password", phc.as_bytes(), None),
        Credential::Key(key) => row("key", &key.0, None),
    }
}

fn decode(row: CredentialRow) -> Option<Credential> {
    Some(match row.kind.as_str() {
        "code" => Credential::Code(row.secret.try_into().ok()?),
        "browser" => Credential::Browser(row.secret.try_into().ok()?),
        "link" => Credential::Link {
            hash: row.secret.try_into().ok()?,
            expires_at: row.expires_at?,
        },
        "password" => Credential::Password(String::from_utf8(row.secret).ok()?.into()),
        "key" => Credential::Key(Fingerprint(row.secret.try_into().ok()?)),
        _ => return None,
    })
}
