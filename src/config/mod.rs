//! The operator's settings: their defaults, and reading them from a file and flags.

mod address;
#[cfg(test)]
mod tests;

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;

pub use address::{Endpoint, Network};

use crate::model::Text;

const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_RACE_SECONDS: u32 = 86_400;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub listen: Endpoint,
    pub data: PathBuf,
    pub motd: String,
    #[serde(deserialize_with = "address::endpoint_or_empty")]
    pub metrics: Option<Endpoint>,
    pub trusted_proxies: Vec<Network>,
    pub chat: ChatPolicy,
    pub denied_words: Vec<String>,
    pub limits: Limits,
    pub race: RaceRules,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChatPolicy {
    Everyone,
    Registered,
    Off,
}

/// 0 means no limit.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub connections: u32,
    pub connections_per_address: u32,
    pub guests_per_address_per_hour: u32,
    pub registrations_per_address_per_hour: u32,
    pub inputs_per_second: u32,
    pub idle_minutes: u32,
    pub exempt: Vec<Network>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RaceRules {
    pub goal: u32,
    pub seconds: u32,
    pub lobby_seconds: u32,
    pub countdown_seconds: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: Endpoint::everywhere(4321),
            data: "tilehall-data".into(),
            motd: String::new(),
            metrics: None,
            trusted_proxies: Vec::new(),
            chat: ChatPolicy::Everyone,
            denied_words: Vec::new(),
            limits: Limits::default(),
            race: RaceRules::default(),
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: 15_000,
            connections_per_address: 64,
            guests_per_address_per_hour: 600,
            registrations_per_address_per_hour: 60,
            inputs_per_second: 100,
            idle_minutes: 30,
            exempt: ["127.0.0.0/8", "::1/128"]
                .iter()
                .filter_map(|text| text.parse().ok())
                .collect(),
        }
    }
}

impl Default for RaceRules {
    fn default() -> Self {
        Self {
            goal: 512,
            seconds: 180,
            lobby_seconds: 10,
            countdown_seconds: 3,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("settings file {}: {cause}", .file.display())]
pub struct ConfigError {
    file: PathBuf,
    cause: String,
}

/// Where the settings come from, kept so that they can be read again.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub file: Option<PathBuf>,
    pub listen: Option<Endpoint>,
    pub data: Option<PathBuf>,
    pub no_data: bool,
}

impl Source {
    /// Reads no other key, so that a wrong one does not keep the operator from the running server.
    pub fn data_folder(&self) -> Result<PathBuf, ConfigError> {
        #[derive(Deserialize)]
        struct OnlyData {
            data: Option<PathBuf>,
        }
        let in_file = || toml::from_str::<OnlyData>(&read(self.file.as_ref()?).ok()?).ok();
        match self
            .data
            .clone()
            .or_else(|| Some(in_file()?.data.unwrap_or(Config::default().data)))
        {
            Some(folder) => Ok(folder),
            None => self.load().map(|config| config.data),
        }
    }

    pub fn load(&self) -> Result<Config, ConfigError> {
        let mut config = match &self.file {
            Some(file) => read(file)
                .and_then(|text| Config::parse(&text))
                .map_err(|cause| ConfigError {
                    file: file.clone(),
                    cause,
                })?,
            None => Config::default(),
        };
        config.listen = self.listen.unwrap_or(config.listen);
        config.data = self.data.clone().unwrap_or(config.data);
        Ok(config)
    }
}

impl Config {
    pub fn parse(text: &str) -> Result<Self, String> {
        let describe = |error: &toml::de::Error| {
            let line = error.span().and_then(|span| {
                let index = text.get(..span.start)?.matches('\n').count();
                Some(format!(
                    " (line {}: {})",
                    index + 1,
                    text.lines().nth(index)?.trim()
                ))
            });
            format!("{}{}", error.message(), line.unwrap_or_default())
        };
        let document = toml::Deserializer::parse(text).map_err(|error| describe(&error))?;
        let config: Self = serde_path_to_error::deserialize(document)
            .map_err(|error| format!("{}: {}", error.path(), describe(error.inner())))?;
        config.validate()?;
        Ok(config)
    }

    fn validate(&self) -> Result<(), String> {
        let RaceRules {
            goal,
            seconds,
            lobby_seconds,
            countdown_seconds,
        } = self.race;
        if !goal.is_power_of_two() || !(8..=131_072).contains(&goal) {
            return Err(format!(
                "race.goal: {goal} is not a power of two from 8 to 131072"
            ));
        }
        let spans = [
            ("seconds", seconds, 1),
            ("lobby_seconds", lobby_seconds, 0),
            ("countdown_seconds", countdown_seconds, 0),
        ];
        for (key, value, least) in spans {
            if !(least..=MAX_RACE_SECONDS).contains(&value) {
                return Err(format!(
                    "race.{key}: {value} is not from {least} to {MAX_RACE_SECONDS}"
                ));
            }
        }
        if self.data.as_os_str().is_empty() {
            return Err("data: it names no folder (--no-data runs without one)".into());
        }
        if self.denied_words.iter().any(|word| word.trim().is_empty()) {
            return Err("denied_words: a word is empty".into());
        }
        match Text::new(&self.motd) {
            Err(refusal) if !self.motd.trim().is_empty() => {
                Err(format!("motd: {}", refusal.message))
            }
            _ => Ok(()),
        }
    }

    /// Puts back the keys that a running server cannot change, and names those that differed.
    pub fn keep_fixed_keys(&mut self, running: &Self) -> Vec<&'static str> {
        let changes = [
            ("listen", self.listen != running.listen),
            ("data", self.data != running.data),
            ("metrics", self.metrics != running.metrics),
        ];
        (self.listen, self.data, self.metrics) =
            (running.listen, running.data.clone(), running.metrics);
        changes
            .into_iter()
            .filter_map(|(key, changed)| changed.then_some(key))
            .collect()
    }
}

fn read(file: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    std::fs::File::open(file)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err("it is larger than 1 MiB".into());
    }
    decode(&bytes).ok_or_else(|| "it is not text in UTF-8 or UTF-16; save it as UTF-8".into())
}

/// Text as editors save it: UTF-8, or UTF-16 with a byte order mark, and any line ending.
fn decode(bytes: &[u8]) -> Option<String> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16(
            &rest
                .as_chunks()
                .0
                .iter()
                .map(|&pair| unit(pair))
                .collect::<Vec<_>>(),
        )
        .ok()
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ => std::str::from_utf8(bytes).ok()?.to_owned(),
    };
    Some(
        text.trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n"),
    )
}
