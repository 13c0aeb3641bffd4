//! The path of the data folder.

use std::path::{Path, PathBuf};

/// The store's name in the data folder.
pub const STORE_FILE: &str = "tilehall.db";

/// Expands a leading `~` to the home folder, as a shell would.
pub fn expand(written: &Path) -> Result<PathBuf, String> {
    if !written.as_os_str().as_encoded_bytes().starts_with(b"~") {
        return Ok(written.into());
    }
    match (written.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) if home.is_absolute() => Ok(home.join(rest)),
        (Ok(_), _) => Err("data: it starts with ~, and there is no home folder".into()),
        (Err(_), _) => Err("data: ~NAME is not expanded. Write the whole path, or ./~NAME".into()),
    }
}
