//! The PROXY header, by which a trusted proxy names its client.

use std::io;
use std::net::IpAddr;
use std::time::Duration;

use proxy_header::{Error, ParseConfig, ProxyHeader};
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;

const LONGEST_WAIT: Duration = Duration::from_secs(5);
const MAX_HEADER_BYTES: usize = 4096;

/// The twelve bytes that open a version 2 header, and the byte that says LOCAL.
const V2_LOCAL: &[u8] = b"\r\n\r\n\0\r\nQUIT\n\x20";
/// Those, the address family, and the length of the rest.
const V2_FIXED_BYTES: usize = 16;

/// A whole header.
struct Header {
    length: usize,
    /// `None` for the proxy's own connection, such as a health check.
    client: Option<IpAddr>,
}

/// Reads the header and not a byte more. `None` is the proxy's own connection.
pub async fn read_header(stream: &mut TcpStream) -> io::Result<Option<IpAddr>> {
    let read = async {
        let mut bytes = vec![0; MAX_HEADER_BYTES];
        let mut taken = 0;
        loop {
            let seen = taken + stream.peek(&mut bytes[taken..]).await?;
            match parse(&bytes[..seen]) {
                Ok(header) if header.length >= taken => {
                    stream.read_exact(&mut bytes[taken..header.length]).await?;
                    return Ok(header.client);
                }
                // All of it belongs to the header, and the next peek waits for more.
                Err(Error::BufferTooShort) if seen > taken => {
                    taken += stream.read_exact(&mut bytes[taken..seen]).await?;
                }
                _ => return Err(io::ErrorKind::InvalidData.into()),
            }
        }
    };
    tokio::time::timeout(LONGEST_WAIT, read).await?
}

fn parse(bytes: &[u8]) -> Result<Header, Error> {
    // The specification has a LOCAL header's family and addresses ignored. The parser wants them
    // to agree.
    if bytes.starts_with(V2_LOCAL) {
        let Some(&[.., high, low]) = bytes.first_chunk::<V2_FIXED_BYTES>() else {
            return Err(Error::BufferTooShort);
        };
        let length = V2_FIXED_BYTES + usize::from(u16::from_be_bytes([high, low]));
        if bytes.len() < length {
            return Err(Error::BufferTooShort);
        }
        return Ok(Header {
            length,
            client: None,
        });
    }
    let config = ParseConfig {
        include_tlvs: false,
        ..ParseConfig::default()
    };
    let (header, length) = ProxyHeader::parse(bytes, config)?;
    let client = header
        .proxied_address()
        .map(|it| it.source.ip().to_canonical());
    Ok(Header { length, client })
}
