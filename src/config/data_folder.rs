//! The data folder as an operator writes it.

use std::path::{Path, PathBuf};

/// The store's name in the data folder.
pub const STORE_FILE: &str = "tilehall.db";

/// Reads a leading `~` as a shell would. A folder that is really named so, and holds a store
/// already, stays in use: going elsewhere would look like the loss of every player.
pub fn expand(written: &Path) -> Result<PathBuf, String> {
    let has_tilde = written.as_os_str().as_encoded_bytes().starts_with(b"~");
    if !has_tilde || written.join(STORE_FILE).exists() {
        return Ok(written.into());
    }
    match (written.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) if home.is_absolute() => Ok(home.join(rest)),
        (Ok(_), _) => Err("data: it starts with ~, and there is no home folder".into()),
        (Err(_), _) => Err("data: ~NAME is not expanded. Write the whole path, or ./~NAME".into()),
    }
}
