//! A certificate with its private key.

use std::error::Error;
use std::sync::Arc;

use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use x509_cert::der::Decode;
use x509_cert::time::Time;

/// Any error, which is only logged.
pub type AnyError = Box<dyn Error + Send + Sync>;

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but it builds with only a C compiler"
)]
pub fn cryptography() -> CryptoProvider {
    ring::default_provider()
}

/// A certificate chain and its key, ready to be served. Times are in Unix milliseconds.
pub struct Certificate {
    pub key: Arc<CertifiedKey>,
    starts_at: i64,
    pub expires_at: i64,
}

impl Certificate {
    /// Reads a private key and a chain from one PEM text.
    pub fn parse(pem: &[u8]) -> Result<Self, AnyError> {
        let chain = CertificateDer::pem_slice_iter(pem).collect::<Result<_, _>>()?;
        let private_key = PrivateKeyDer::from_pem_slice(pem)?;
        let key = CertifiedKey::from_der(chain, private_key, &cryptography())?;
        let leaf = x509_cert::Certificate::from_der(key.end_entity_cert()?)?;
        let validity = leaf.tbs_certificate().validity();
        let unix_ms = |time: Time| time.to_unix_duration().as_millis() as i64;
        Ok(Self {
            key: Arc::new(key),
            starts_at: unix_ms(validity.not_before),
            expires_at: unix_ms(validity.not_after),
        })
    }

    pub fn lifetime_ms(&self) -> i64 {
        self.expires_at - self.starts_at
    }

    /// Let's Encrypt advises renewing when a third of the lifetime is left.
    pub fn renews_at(&self) -> i64 {
        self.expires_at - self.lifetime_ms() / 3
    }
}
