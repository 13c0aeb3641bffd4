//! The public URL of the web listener.

use std::fmt;

use hyper::Uri;
use serde::{Deserialize, Deserializer, de};

/// A URL such as `https://example.org/2048`, without a trailing slash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WebUrl {
    /// The scheme, host and port, as a browser sends them in the `Origin` header.
    origin: String,
    path: String,
}

impl WebUrl {
    fn parse(text: &str) -> Option<Self> {
        let url: Uri = text.parse().ok()?;
        let scheme = url.scheme_str()?;
        let default_port = match scheme {
            "http" => ":80",
            "https" => ":443",
            _ => return None,
        };
        let host = url.authority()?.as_str().to_ascii_lowercase();
        if text.contains(['?', '#', '@']) || !text.is_ascii() || url.host()?.is_empty() {
            return None;
        }
        Some(Self {
            origin: format!(
                "{scheme}://{}",
                host.strip_suffix(default_port).unwrap_or(&host)
            ),
            path: url.path().trim_end_matches('/').into(),
        })
    }

    /// The root of an HTTPS site.
    pub fn of_domain(domain: &str) -> Self {
        Self {
            origin: format!("https://{domain}"),
            path: String::new(),
        }
    }

    pub fn has_path(&self) -> bool {
        !self.path.is_empty()
    }

    pub fn origin(&self) -> &str {
        &self.origin
    }
}

impl fmt::Display for WebUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.origin, self.path)
    }
}

/// Reads an address that the operator may leave out by writing `""`.
pub fn url_or_empty<'de, D: Deserializer<'de>>(input: D) -> Result<Option<WebUrl>, D::Error> {
    let text = String::deserialize(input)?;
    if text.trim().is_empty() {
        return Ok(None);
    }
    let wrong = || de::Error::custom("expected an address such as \"https://example.org/2048\"");
    WebUrl::parse(text.trim()).map(Some).ok_or_else(wrong)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_kept_as_a_browser_writes_it() {
        for (written, origin, whole) in [
            (
                "https://Example.org:443/2048/",
                "https://example.org",
                "https://example.org/2048",
            ),
            (
                "http://[::1]:4380",
                "http://[::1]:4380",
                "http://[::1]:4380",
            ),
        ] {
            let url = WebUrl::parse(written).unwrap();
            assert_eq!((url.origin(), url.to_string().as_str()), (origin, whole));
        }
        for wrong in [
            "example.org",
            "/2048",
            "ftp://a",
            "https://a/?b",
            "https://a/#b",
            "https://u@a",
            "https://a b",
            "http://:80",
        ] {
            assert_eq!(WebUrl::parse(wrong), None, "{wrong}");
        }
    }
}
