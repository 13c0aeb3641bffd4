//! The settings themselves: their defaults, and which values are allowed.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use serde::Deserialize;

use super::address::{self, DoorSetting, Endpoint, Network};
use super::domain::{AcmeDirectory, Domain};
use super::excerpt::excerpt;
use super::web_url::{self, WebUrl};
use crate::game::Variant;
use crate::model::{RaceSettings, Text};

/// An error quotes at most this much of a key or a line, since either may be as long as the file.
const QUOTED_CHARACTERS: usize = 80;
/// The parser's message gets more room, because it may quote the value and then list all valid
/// keys.
const MESSAGE_CHARACTERS: usize = 400;
const HTTP_PORT: u16 = 4380;
const HTTPS_PORT: u16 = 443;
pub const MAX_RACE_SECONDS: u32 = 86_400;

/// Every setting. The fields are the keys of the settings file, and each has a default.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub listen: Endpoint,
    /// SSH shares the game port. An address gives it a port of its own as well.
    pub ssh: DoorSetting,
    /// The web listener. Unless it is given an address, it uses the host of `listen`.
    pub web: DoorSetting,
    /// With a domain, the web listener speaks HTTPS, and gets its certificate by itself.
    pub domain: Domain,
    pub acme_directory: AcmeDirectory,
    /// The public URL of the web listener, from which links are built.
    #[serde(deserialize_with = "web_url::url_or_empty")]
    pub web_url: Option<WebUrl>,
    /// Networks whose `X-Forwarded-For` header is trusted.
    pub web_proxies: Vec<Network>,
    /// The folder of the store and the admin socket.
    pub data: PathBuf,
    /// The message of the day, shown to each person who arrives. It may be empty.
    pub motd: String,
    /// Where `/metrics` and `/healthz` are served, if anywhere.
    #[serde(deserialize_with = "address::endpoint_or_empty")]
    pub metrics: Option<Endpoint>,
    /// Networks whose connections start with a PROXY header.
    pub trusted_proxies: Vec<Network>,
    pub chat: ChatPolicy,
    /// No name may contain one of these, in any spelling.
    pub denied_words: Vec<String>,
    pub limits: Limits,
    pub race: RaceRules,
}

/// Who may send messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChatPolicy {
    Everyone,
    Registered,
    Off,
}

/// Limits for the whole server and for each client. As in the settings file, 0 means no limit.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub connections: u32,
    /// How many of those connections may be SSH, which needs about ten times the memory.
    pub ssh_connections: u32,
    pub connections_per_address: u32,
    pub guests_per_address_per_hour: u32,
    pub registrations_per_address_per_hour: u32,
    /// Above this rate, starting another stored game is delayed.
    pub games_per_address_per_hour: u32,
    /// What one address may add to the store. Above this rate, its input is slowed.
    pub megabytes_per_address_per_day: u32,
    /// Keys or lines per second for each connection. An input that causes more work counts as
    /// several.
    pub inputs_per_second: u32,
    /// How long a connection may be silent before it is closed.
    pub idle_minutes: u32,
    /// Networks that are exempt from every per-address limit and address ban.
    pub exempt: Vec<Network>,
}

impl Limits {
    /// Whether an address is exempt from the per-address limits and from address bans.
    pub fn exempts(&self, address: IpAddr) -> bool {
        self.exempt.iter().any(|network| network.contains(address))
    }
}

/// The goal and the timing of every race.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RaceRules {
    /// The number of the tile that wins.
    pub goal: u32,
    /// How long a race lasts at most. When this runs out, the higher score wins.
    pub seconds: u32,
    /// How long a lobby waits for more players.
    pub lobby_seconds: u32,
    /// The pause before the first move.
    pub countdown_seconds: u32,
    /// How long a racer whose connection has dropped keeps their place.
    pub grace_seconds: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: Endpoint::everywhere(4321),
            ssh: DoorSetting::On,
            web: DoorSetting::On,
            domain: Domain::default(),
            acme_directory: AcmeDirectory::default(),
            web_url: None,
            web_proxies: loopback(),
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
            ssh_connections: 2000,
            connections_per_address: 64,
            guests_per_address_per_hour: 600,
            registrations_per_address_per_hour: 60,
            games_per_address_per_hour: 20_000,
            megabytes_per_address_per_day: 200,
            inputs_per_second: 100,
            idle_minutes: 30,
            exempt: loopback(),
        }
    }
}

fn loopback() -> Vec<Network> {
    ["127.0.0.0/8", "::1/128"]
        .iter()
        .filter_map(|text| text.parse().ok())
        .collect()
}

impl Default for RaceRules {
    fn default() -> Self {
        Self {
            goal: 512,
            seconds: 180,
            lobby_seconds: 10,
            countdown_seconds: 3,
            grace_seconds: 30,
        }
    }
}

impl Config {
    /// Reads and checks the text of a settings file. The error is one line, which names the key or
    /// the line at fault.
    pub fn parse(text: &str) -> Result<Self, String> {
        let document = toml::Deserializer::parse(text).map_err(|error| describe(&error, text))?;
        let config: Self = serde_path_to_error::deserialize(document).map_err(|error| {
            let key = error.path().to_string();
            let is_unknown_in_section =
                key.contains('.') && error.inner().message().starts_with("unknown field");
            let advice = if is_unknown_in_section {
                ". A setting that is in no section must come before the first [section]"
            } else {
                ""
            };
            format!(
                "{}: {}{advice}",
                excerpt(&key, QUOTED_CHARACTERS),
                describe(error.inner(), text)
            )
        })?;
        config.validate()?;
        Ok(config)
    }

    /// Where the web listener is to listen, unless it is off.
    pub fn web_address(&self) -> Option<SocketAddr> {
        let mut address = self.listen.0;
        match self.web {
            DoorSetting::Off => return None,
            DoorSetting::At(endpoint) => return Some(endpoint.0),
            DoorSetting::On if address.port() == 0 => {}
            DoorSetting::On if self.domain.name().is_some() => address.set_port(HTTPS_PORT),
            DoorSetting::On => address.set_port(HTTP_PORT),
        }
        Some(address)
    }

    /// Where plain HTTP is redirected to HTTPS: ports 80 and 4380. There are none unless HTTPS is on its usual port.
    pub fn redirect_addresses(&self) -> Vec<SocketAddr> {
        match self.web_address() {
            Some(web) if self.domain.name().is_some() && web.port() == HTTPS_PORT => {
                [80, HTTP_PORT].map(|port| (web.ip(), port).into()).into()
            }
            _ => Vec::new(),
        }
    }

    /// The URL from which links are built, if the settings give one.
    pub fn public_url(&self) -> Option<WebUrl> {
        self.web_url
            .clone()
            .or_else(|| self.domain.name().map(WebUrl::of_domain))
    }

    /// A warning if other machines can reach the web listener, and it does not encrypt.
    pub fn encryption_warning(&self) -> Option<String> {
        let address = self.web_address()?;
        (self.domain.name().is_none() && !address.ip().is_loopback()).then(|| format!(
        "the website at {address} is open to other machines and is not encrypted. For HTTPS, \
        add --domain with this server's name. Behind a proxy of your own, use --web 127.0.0.1:{}", address.port()))
    }

    pub fn is_web_proxy(&self, address: IpAddr) -> bool {
        self.web_proxies
            .iter()
            .any(|network| network.contains(address))
    }

    fn validate(&self) -> Result<(), String> {
        self.race.validate()?;
        if self.data.as_os_str().is_empty() {
            return Err("data: the path is empty (--no-data runs without one)".into());
        }
        if self.denied_words.iter().any(|word| word.trim().is_empty()) {
            return Err("denied_words: a word is empty".into());
        }
        if !self.motd.trim().is_empty()
            && let Err(refusal) = Text::new(&self.motd)
        {
            return Err(format!("motd: {}", refusal.message));
        }
        Ok(())
    }

    /// Restores the settings that a running server cannot change, and returns the keys that
    /// differed.
    pub fn keep_restart_only_keys(&mut self, running: &Self) -> Vec<&'static str> {
        fn keep<T: Clone + PartialEq>(new: &mut T, running: &T) -> bool {
            std::mem::replace(new, running.clone()) != *running
        }
        let keys = [
            ("listen", keep(&mut self.listen, &running.listen)),
            ("ssh", keep(&mut self.ssh, &running.ssh)),
            ("web", keep(&mut self.web, &running.web)),
            ("domain", keep(&mut self.domain, &running.domain)),
            (
                "acme_directory",
                keep(&mut self.acme_directory, &running.acme_directory),
            ),
            ("data", keep(&mut self.data, &running.data)),
            ("metrics", keep(&mut self.metrics, &running.metrics)),
        ];
        keys.into_iter()
            .filter_map(|(key, differed)| differed.then_some(key))
            .collect()
    }
}

impl RaceRules {
    /// The default race settings for a game. The goal is the game's largest tile that does not
    /// exceed the configured goal.
    pub fn settings_for(self, variant: Variant) -> RaceSettings {
        let goals = variant.race_goals().take_while(|&goal| goal <= self.goal);
        RaceSettings {
            variant,
            goal: goals.last().unwrap_or(self.goal),
            seconds: self.seconds,
        }
    }

    fn validate(&self) -> Result<(), String> {
        let goal = self.goal;
        if !goal.is_power_of_two() || !(8..=131_072).contains(&goal) {
            return Err(format!(
                "race.goal: {goal} is not a power of two from 8 to 131072"
            ));
        }
        check_seconds("seconds", self.seconds, 1)?;
        check_seconds("lobby_seconds", self.lobby_seconds, 0)?;
        check_seconds("grace_seconds", self.grace_seconds, 0)?;
        check_seconds("countdown_seconds", self.countdown_seconds, 0)
    }
}

fn check_seconds(key: &str, value: u32, min: u32) -> Result<(), String> {
    if !(min..=MAX_RACE_SECONDS).contains(&value) {
        return Err(format!(
            "race.{key}: {value} is not from {min} to {MAX_RACE_SECONDS}"
        ));
    }
    Ok(())
}

/// The error's message, with the line of `text` that it points to, if there is one.
fn describe(error: &toml::de::Error, text: &str) -> String {
    let message = excerpt(error.message(), MESSAGE_CHARACTERS);
    if let Some(span) = error.span()
        && let Some(before) = text.get(..span.start)
    {
        let index = before.matches('\n').count();
        if let Some(line) = text.lines().nth(index) {
            let line = excerpt(line.trim(), QUOTED_CHARACTERS).replace(char::is_control, " ");
            return format!("{message} (line {}: {line})", index + 1);
        }
    }
    message.into()
}
