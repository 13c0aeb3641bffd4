//! Addresses and networks as an operator writes them.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;

use ipnet::IpNet;
use serde::{Deserialize, Deserializer, de};

/// `HOST:PORT`, or a bare port for every interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Endpoint(pub SocketAddr);

impl Endpoint {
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
        let found = text
            .to_socket_addrs()
            .ok()
            .and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
        found
            .map(Self)
            .ok_or_else(|| format!("{text:?} is not a known HOST:PORT, or a port from 0 to 65535"))
    }
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected \"HOST:PORT\", or a port from 0 to 65535"
)]
enum Written {
    Port(u16),
    Text(String),
}

impl<'de> Deserialize<'de> for Endpoint {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        endpoint_or_empty(input)?.ok_or_else(|| de::Error::custom("it names no address"))
    }
}

pub fn endpoint_or_empty<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<Option<Endpoint>, D::Error> {
    match Written::deserialize(input)? {
        Written::Port(port) => Ok(Some(Endpoint::everywhere(port))),
        Written::Text(text) if text.is_empty() => Ok(None),
        Written::Text(text) => text.parse().map(Some).map_err(de::Error::custom),
    }
}

/// A network such as `10.0.0.0/8`, or one address. IPv4-mapped forms are unwrapped, as clients' addresses are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Network(IpNet);

impl Network {
    /// What counts as one address: an IPv4 address, or an IPv6 /64.
    pub fn of(address: IpAddr) -> Self {
        let address = address.to_canonical();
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
        let unwrapped = match (
            network.addr().to_canonical(),
            network.prefix_len().checked_sub(96),
        ) {
            (address @ IpAddr::V4(_), Some(prefix)) => IpNet::new(address, prefix).ok(),
            _ => None,
        };
        Ok(Self(unwrapped.unwrap_or(network).trunc()))
    }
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
