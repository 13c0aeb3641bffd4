//! Parses the addresses and networks that appear in the settings and flags.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;

use ipnet::IpNet;
use serde::{Deserialize, Deserializer, de};

/// An address to listen on. It is written `HOST:PORT`, or as a bare port for every interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Endpoint(pub SocketAddr);

impl Endpoint {
    /// This port on every interface, in IPv4 and IPv6.
    pub fn everywhere(port: u16) -> Self {
        Self((Ipv6Addr::UNSPECIFIED, port).into())
    }
}

impl FromStr for Endpoint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Ok(port) = text.parse() {
            return Ok(Self::everywhere(port));
        }
        // If the host has both IPv4 and IPv6 addresses, prefer IPv4.
        let found = text
            .to_socket_addrs()
            .ok()
            .and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
        found.map(Self).ok_or_else(|| {
            format!("{text:?} is neither a valid HOST:PORT nor a port from 0 to 65535")
        })
    }
}

/// An endpoint as it appears in the settings file: a number or a string.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected \"HOST:PORT\", or a port from 0 to 65535"
)]
enum RawEndpoint {
    Port(u16),
    Text(String),
}

impl<'de> Deserialize<'de> for Endpoint {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        endpoint_or_empty(input)?.ok_or_else(|| de::Error::custom("the address is empty"))
    }
}

/// Reads an endpoint that the operator may switch off by writing `""`.
pub fn endpoint_or_empty<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<Option<Endpoint>, D::Error> {
    match RawEndpoint::deserialize(input)? {
        RawEndpoint::Port(port) => Ok(Some(Endpoint::everywhere(port))),
        RawEndpoint::Text(text) if text.is_empty() => Ok(None),
        RawEndpoint::Text(text) => text.parse().map(Some).map_err(de::Error::custom),
    }
}

/// Whether the SSH or web listener is enabled, and on which address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoorSetting {
    Off,
    /// Enabled on its default address.
    On,
    At(Endpoint),
}

impl FromStr for DoorSetting {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_ascii_lowercase().as_str() {
            "on" => Ok(Self::On),
            "off" => Ok(Self::Off),
            _ => text
                .parse()
                .map(Self::At)
                .map_err(|why| format!("{why}, and is not \"on\" or \"off\"")),
        }
    }
}

impl<'de> Deserialize<'de> for DoorSetting {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(
            untagged,
            expecting = "expected \"on\", \"off\", \"HOST:PORT\" or a port"
        )]
        enum RawDoorSetting {
            Switch(bool),
            Port(u16),
            Text(String),
        }

        match RawDoorSetting::deserialize(input)? {
            RawDoorSetting::Switch(true) => Ok(Self::On),
            RawDoorSetting::Switch(false) => Ok(Self::Off),
            RawDoorSetting::Port(port) => Ok(Self::At(Endpoint::everywhere(port))),
            RawDoorSetting::Text(text) => text.parse().map_err(de::Error::custom),
        }
    }
}

/// A network such as `10.0.0.0/8`, or one address. An IPv4 address written inside an IPv6 one
/// (`::ffff:10.0.0.1`) is kept as IPv4, as clients' addresses are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Network(IpNet);

impl Network {
    /// The network that counts as one client: an IPv4 address, or an IPv6 /64.
    pub fn of(address: IpAddr) -> Self {
        let address = address.to_canonical();
        // A prefix of 64 is too long for IPv4, which so keeps its whole address.
        Self(IpNet::new(address, 64).unwrap_or(address.into()).trunc())
    }

    pub fn contains(&self, address: IpAddr) -> bool {
        self.0.contains(&address.to_canonical())
    }
}

impl FromStr for Network {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let network = text
            .parse()
            .or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
        let network = network
            .map_err(|_| format!("{text:?} is not an address, or a network such as 10.0.0.0/8"))?;
        Ok(Self(unmapped(network).trunc()))
    }
}

/// Converts an IPv4-mapped network to plain IPv4. Any other network is returned unchanged.
fn unmapped(network: IpNet) -> IpNet {
    /// The bits of an IPv6 address that come before the IPv4 address in it.
    const MAPPING_BITS: u8 = 96;
    let address = network.addr().to_canonical();
    if address.is_ipv4()
        && let Some(prefix) = network.prefix_len().checked_sub(MAPPING_BITS)
    {
        return IpNet::new(address, prefix).unwrap_or(network);
    }
    network
}

impl TryFrom<String> for Network {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
