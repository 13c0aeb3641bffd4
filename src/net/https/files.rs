//! The files that HTTPS keeps in the data folder.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use crate::config::AcmeDirectory;

/// The folder of one authority. Each has its own, so that a certificate from a staging authority
/// is not served once the setting names the real one.
pub struct Files(PathBuf);

impl Files {
    pub fn new(data: &Path, directory: &AcmeDirectory) -> Self {
        let url = directory.to_string();
        let name = url
            .trim_start_matches("https://")
            .replace(|it: char| !it.is_ascii_alphanumeric() && it != '.', "-");
        Self(data.join("acme").join(name))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Returns `None` if there is no such file.
    pub fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        match fs::read(self.path(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some),
        }
    }

    /// Replaces a file whole or not at all. Only the owner can read it.
    pub fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&self.0)?;
        let unfinished = self.path("unfinished");
        let mut file = OpenOptions::new()
            .write(true)
            .create(true)
            .truncate(true)
            .mode(0o600)
            .open(&unfinished)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(unfinished, self.path(name))
    }
}
