//! Who has sent a request: their address behind any proxy, and the site that they came from.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use hyper::header::{HOST, ORIGIN};
use hyper::http::uri::Authority;

use super::headers::header;
use crate::config::Config;
use crate::net::http::Request;

/// Stands for all the clients of a local proxy that does not name them. Unlike the proxy's own
/// address, it is not exempt from limits.
pub const UNNAMED_CLIENTS: IpAddr = IpAddr::V4(Ipv4Addr::UNSPECIFIED);

pub const FORWARDED_FOR: &str = "x-forwarded-for";
/// Only a proxy adds these.
const PROXY_HEADERS: [&str; 5] = [
    FORWARDED_FOR,
    "x-forwarded-host",
    "x-real-ip",
    "forwarded",
    "via",
];

/// The client's address: the last one in `X-Forwarded-For` that is not a trusted proxy. Earlier
/// entries come from the client, and cannot be trusted. If there is no such entry, or it is
/// malformed, this returns the last trusted proxy that was reached.
pub fn address(request: &Request, peer: IpAddr, config: &Config) -> IpAddr {
    let lines = request.headers().get_all(FORWARDED_FOR).into_iter().rev();
    let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
    let mut address = peer;
    while config.is_web_proxy(address)
        && let Some(earlier) = hops.next().and_then(parse_hop)
    {
        address = earlier.to_canonical();
    }
    if address.is_loopback() && has_come_through_proxy(request) {
        return UNNAMED_CLIENTS;
    }
    address
}

/// Parses one entry of `X-Forwarded-For`. Some proxies add the port, or brackets around IPv6.
fn parse_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    parse_host(hop).or_else(|| Some(hop.parse::<SocketAddr>().ok()?.ip()))
}

fn parse_host(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}

/// Whether a request from loopback was really made somewhere else.
fn has_come_through_proxy(request: &Request) -> bool {
    let sites = [header(request, HOST), origin_site(request)];
    sites.into_iter().flatten().any(|site| !is_local(site))
        || PROXY_HEADERS
            .iter()
            .any(|&name| request.headers().contains_key(name))
}

/// Whether `HOST` or `HOST:PORT` names this machine.
fn is_local(site: &str) -> bool {
    site.to_ascii_lowercase()
        .parse::<Authority>()
        .is_ok_and(|site| match parse_host(site.host()) {
            Some(address) => address.to_canonical().is_loopback() || address.is_unspecified(),
            None => site.host().rsplit('.').next() == Some("localhost"),
        })
}

/// The `Origin` without its scheme.
fn origin_site(request: &Request) -> Option<&str> {
    Some(header(request, ORIGIN)?.split_once("://")?.1)
}

/// Whether the request comes from one of this server's own pages, or has no `Origin` at all.
pub fn is_own_origin(request: &Request, config: &Config) -> bool {
    let is_host = |(site, host): (&str, &str)| host.eq_ignore_ascii_case(site);
    !request.headers().contains_key(ORIGIN)
        || origin_site(request)
            .zip(header(request, HOST))
            .is_some_and(is_host)
        || config
            .public_url()
            .is_some_and(|url| Some(url.origin()) == header(request, ORIGIN))
}

/// Whether the browser used HTTPS to reach a proxy. A client that lies about this affects only its
/// own cookie and password.
pub fn has_used_https(request: &Request) -> bool {
    header(request, "x-forwarded-proto") == Some("https")
        || header(request, ORIGIN).is_some_and(|origin| origin.starts_with("https:"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address_of(headers: &[(&str, &str)]) -> String {
        let mut request = hyper::Request::builder();
        for &(name, value) in headers {
            request = request.header(name, value);
        }
        address(
            &request.body(()).unwrap(),
            [127, 0, 0, 1].into(),
            &Config::default(),
        )
        .to_string()
    }

    #[test]
    fn a_local_proxy_is_believed_with_no_setting() {
        for (hops, client) in [
            ("192.0.2.9, 192.0.2.1", "192.0.2.1"),
            ("192.0.2.1:4000, ::1", "192.0.2.1"),
            ("[2001:db8::1]", "2001:db8::1"),
            ("[2001:db8::1]:4000", "2001:db8::1"),
            ("::ffff:192.0.2.1", "192.0.2.1"),
        ] {
            assert_eq!(address_of(&[(FORWARDED_FOR, hops)]), client);
        }
    }

    #[test]
    fn only_a_request_that_was_made_on_this_machine_counts_as_loopback() {
        for host in [
            "LocalHost:4380",
            "127.0.0.1",
            "[::1]:80",
            "hall.localhost",
            "0.0.0.0:4380",
        ] {
            assert_eq!(address_of(&[("host", host)]), "127.0.0.1");
        }
        for header in [
            ("host", "example.org"),
            ("host", "localhost.example.org"),
            ("origin", "https://example.org"),
            ("x-real-ip", "192.0.2.1"),
            (FORWARDED_FOR, "127.0.0.1"),
            (FORWARDED_FOR, "unknown"),
        ] {
            assert_eq!(address_of(&[header]), "0.0.0.0", "{header:?}");
        }
    }
}
