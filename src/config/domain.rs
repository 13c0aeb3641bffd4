//! The domain for which the server gets a certificate, and the authority that it asks.

use std::fmt;
use std::str::FromStr;

use hyper::Uri;
use rustls::pki_types::DnsName;
use serde::{Deserialize, Deserializer, de};

/// A DNS name in lower case, without a dot at its end. It is empty if there is no domain.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Domain(String);

impl Domain {
    pub fn name(&self) -> Option<&str> {
        (!self.0.is_empty()).then_some(&self.0)
    }
}

impl FromStr for Domain {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().trim_end_matches('.').to_ascii_lowercase();
        if text.trim().is_empty() || DnsName::try_from(name.as_str()).is_ok() {
            return Ok(Self(name));
        }
        Err(if name.is_ascii() {
            "expected one name such as \"2048.example.org\", with no https://, port or path".into()
        } else {
            "write an international name in its ASCII form, which starts with xn--".into()
        })
    }
}

impl TryFrom<String> for Domain {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// The URL of a certificate authority's ACME directory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AcmeDirectory(String);

impl Default for AcmeDirectory {
    fn default() -> Self {
        Self(instant_acme::LetsEncrypt::Production.url().into())
    }
}

impl<'de> Deserialize<'de> for AcmeDirectory {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let text = String::deserialize(input)?;
        let text = text.trim();
        match text.parse::<Uri>() {
            _ if text.is_empty() => Ok(Self::default()),
            Ok(url) if url.scheme_str() == Some("https") => Ok(Self(text.into())),
            _ => Err(de::Error::custom(
                "expected a URL that starts with https://",
            )),
        }
    }
}

impl fmt::Display for AcmeDirectory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
