//! Combines the settings file with the command-line flags.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Config, Domain, DoorSetting, Endpoint, data_folder};

const MAX_FILE_BYTES: usize = 1 << 20;

/// Why the settings cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    /// The file cannot be read, or holds a wrong setting.
    #[error("settings file {}: {cause}", .file.display())]
    File { file: PathBuf, cause: String },
    /// A setting is invalid. No file is named, since it may have come from a flag.
    #[error("{0}")]
    Setting(String),
}

// Where the settings come from, kept so that they can be read again. A flag overrides the file, and
// the file overrides the defaults. The doc comments here are the text of `--help`.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Source {
    /// HOST:PORT or a bare port [default: 4321, on IPv4 and IPv6]
    #[arg(long, global = true, env = "TILEHALL_LISTEN", value_name = "ADDR")]
    pub listen: Option<Endpoint>,
    /// SSH on the game port: on, off, or an address for a port of its own as well [default: on]
    #[arg(long, global = true, env = "TILEHALL_SSH", value_name = "on|off|ADDR")]
    pub ssh: Option<DoorSetting>,
    /// The website, for playing in a browser: on, off, or an address [default: on, at port 4380]
    #[arg(long, global = true, env = "TILEHALL_WEB", value_name = "on|off|ADDR")]
    pub web: Option<DoorSetting>,
    /// Serve the website by HTTPS on port 443, with a certificate for this name from Let's Encrypt
    #[arg(long, global = true, env = "TILEHALL_DOMAIN", value_name = "NAME")]
    pub domain: Option<Domain>,
    /// The folder of the store and the admin socket [default: tilehall-data]
    #[arg(long, global = true, env = "TILEHALL_DATA", value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// Keep everything in memory, until the process ends
    #[arg(long, global = true)]
    pub no_data: bool,
    /// A settings file; none is read unless it is named
    #[arg(
        long = "config",
        id = "config",
        global = true,
        env = "TILEHALL_CONFIG",
        value_name = "FILE"
    )]
    pub file: Option<PathBuf>,
}

impl Source {
    /// The data folder. With `--data` the settings file is not read, so the operator can reach a
    /// running server even while that file is invalid.
    pub fn data_folder(&self) -> Result<PathBuf, ConfigError> {
        match &self.data {
            Some(folder) => expand(folder),
            None => Ok(self.load()?.data),
        }
    }

    /// Reads the file again, validates it, and applies the flags.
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
        if let Some(domain) = &self.domain {
            config.domain = domain.clone();
        }
        if let Some(data) = &self.data {
            config.data = data.clone();
        }
        if !self.no_data {
            config.data = expand(&config.data)?;
        }
        self.check_domain(&config)?;
        Ok(config)
    }

    fn check_domain(&self, config: &Config) -> Result<(), ConfigError> {
        let conflict = match config.domain.name() {
            Some(_) if config.web == DoorSetting::Off => {
                "domain: it is for the website, but web is \"off\""
            }
            Some(_) if self.no_data => {
                "domain: the certificate needs a data folder, so --no-data cannot be used"
            }
            _ => return Ok(()),
        };
        Err(ConfigError::Setting(conflict.into()))
    }
}

fn expand(folder: &Path) -> Result<PathBuf, ConfigError> {
    data_folder::expand(folder).map_err(ConfigError::Setting)
}

fn load_file(file: &Path) -> Result<Config, ConfigError> {
    let config = read_text(file).and_then(|text| Config::parse(&text));
    config.map_err(|cause| ConfigError::File {
        file: file.into(),
        cause,
    })
}

fn read_text(file: &Path) -> Result<String, String> {
    let text = File::open(file)
        .and_then(|file| io::read_to_string(file.take(MAX_FILE_BYTES as u64 + 1)))
        .map_err(|error| error.to_string())?;
    if text.len() > MAX_FILE_BYTES {
        return Err("it is larger than 1 MiB".into());
    }
    // The parser accepts CRLF, but would keep the CR inside a multi-line string.
    Ok(text.replace("\r\n", "\n"))
}
