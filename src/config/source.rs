//! Gathering the settings from a file and the flags.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Config, DoorSetting, Endpoint, data_folder, text_file};

/// Why the settings cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    /// The file cannot be read, or holds a wrong setting.
    #[error("settings file {}: {cause}", .file.display())]
    File { file: PathBuf, cause: String },
    /// The data folder may have come from a flag as well.
    #[error("{0}")]
    DataFolder(String),
}

/// Where the settings come from, kept so that they can be read again. A flag overrides the file,
/// and the file overrides the defaults.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The settings file, if one was named.
    pub file: Option<PathBuf>,
    /// From `--listen`.
    pub listen: Option<Endpoint>,
    /// From `--ssh`.
    pub ssh: Option<DoorSetting>,
    /// From `--web`.
    pub web: Option<DoorSetting>,
    /// From `--data`.
    pub data: Option<PathBuf>,
    /// Whether everything is kept in memory, with no data folder.
    pub no_data: bool,
}

impl Source {
    /// The data folder alone. It reads no other key, so that a wrong one does not keep the
    /// operator from reaching the running server.
    pub fn data_folder(&self) -> Result<PathBuf, ConfigError> {
        if let Some(folder) = &self.data {
            return expand(folder);
        }
        if let Some(file) = &self.file
            && let Some(folder) = data_folder_in(file)
        {
            return expand(&folder);
        }
        // With no file this gives the default, and with a bad one it says what is wrong.
        Ok(self.load()?.data)
    }

    /// Reads the file afresh, checks it, and applies the flags.
    pub fn load(&self) -> Result<Config, ConfigError> {
        let mut config = match &self.file {
            Some(file) => load_file(file)?,
            None => Config::default(),
        };
        if let Some(listen) = self.listen {
            config.listen = listen;
        }
        if let Some(ssh) = self.ssh {
            config.ssh = ssh;
        }
        if let Some(web) = self.web {
            config.web = web;
        }
        if let Some(data) = &self.data {
            config.data = data.clone();
        }
        if !self.no_data {
            config.data = expand(&config.data)?;
        }
        Ok(config)
    }
}

fn expand(folder: &Path) -> Result<PathBuf, ConfigError> {
    data_folder::expand(folder).map_err(ConfigError::DataFolder)
}

fn load_file(file: &Path) -> Result<Config, ConfigError> {
    let config = text_file::read(file).and_then(|text| Config::parse(&text));
    config.map_err(|cause| ConfigError::File {
        file: file.into(),
        cause,
    })
}

/// The file's `data` key, or its default. `None` if not even that much can be read.
fn data_folder_in(file: &Path) -> Option<PathBuf> {
    #[derive(Deserialize)]
    struct OnlyData {
        data: Option<PathBuf>,
    }
    let text = text_file::read(file).ok()?;
    let keys: OnlyData = toml::from_str(&text).ok()?;
    Some(keys.data.unwrap_or(Config::default().data))
}
