//! The PROXY header, by which a trusted proxy names its client.

use std::io;
use std::net::IpAddr;
use std::time::Duration;

use proxy_header::{Error, ParseConfig, ProxyHeader};
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;

const LONGEST_WAIT: Duration = Duration::from_secs(5);
const MAX_HEADER_BYTES: usize = 4096;

/// Reads the header and not a byte more. `None` is the proxy's own connection, such as a health check.
pub async fn read_header(stream: &mut TcpStream) -> io::Result<Option<IpAddr>> {
    let read = async {
        let (mut bytes, mut taken) = (vec![0; MAX_HEADER_BYTES], 0);
        loop {
            let seen = taken + stream.peek(&mut bytes[taken..]).await?;
            let config = ParseConfig {
                include_tlvs: false,
                ..ParseConfig::default()
            };
            let (end, client) = match ProxyHeader::parse(&bytes[..seen], config) {
                Ok((header, length)) if length >= taken => (
                    length,
                    Some(header.proxied_address().map(|it| it.source.ip())),
                ),
                Err(Error::BufferTooShort) if seen > taken => (seen, None),
                _ => return Err(io::ErrorKind::InvalidData.into()),
            };
            taken += stream.read_exact(&mut bytes[taken..end]).await?;
            if let Some(client) = client {
                return Ok(client.map(|address| address.to_canonical()));
            }
        }
    };
    tokio::time::timeout(LONGEST_WAIT, read).await?
}
