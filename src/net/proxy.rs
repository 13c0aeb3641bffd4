//! Reads the PROXY header, in which a trusted proxy passes on its client's address.

use std::io;
use std::net::IpAddr;
use std::time::Duration;

use proxy_header::{Error, ParseConfig, ProxyHeader};
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;

const MAX_WAIT: Duration = Duration::from_secs(5);
const MAX_HEADER_BYTES: usize = 4096;

/// The twelve-byte signature of a version 2 header, followed by the LOCAL command.
const V2_LOCAL: &[u8] = b"\r\n\r\n\0\r\nQUIT\n\x20";
/// The length of the fixed part: the signature, the command, the address family and the length
/// field.
const V2_FIXED_BYTES: usize = 16;

/// A parsed header.
struct Header {
    length: usize,
    /// `None` for the proxy's own connection, such as a health check.
    client: Option<IpAddr>,
}

/// Reads exactly the header, and returns the client's address. Returns `None` for the proxy's own
/// connection.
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
                // Everything seen so far belongs to the header. Consume it, so that the next peek
                // waits for more.
                Err(Error::BufferTooShort) if seen > taken => {
                    taken += stream.read_exact(&mut bytes[taken..seen]).await?;
                }
                _ => return Err(io::ErrorKind::InvalidData.into()),
            }
        }
    };
    tokio::time::timeout(MAX_WAIT, read).await?
}

fn parse(bytes: &[u8]) -> Result<Header, Error> {
    // The specification says to ignore the family and addresses of a LOCAL header, but the parser
    // rejects them if they are inconsistent.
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
