//! Chooses the certificate for each TLS handshake.

use std::fmt;
use std::sync::Arc;

use rustls::ServerConfig;

use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;

use super::certificate::cryptography;
use crate::lock::Lock;

/// The ALPN name with which an authority connects to check a challenge (RFC 8737).
pub const CHALLENGE_PROTOCOL: &[u8] = b"acme-tls/1";

/// The certificates in use. Either can be replaced while connections are open.
pub struct Resolver {
    /// Handshakes fail until there is one.
    pub site: Lock<Option<Arc<CertifiedKey>>>,
    /// Proves to the authority that this server answers for the domain.
    pub challenge: Lock<Option<Arc<CertifiedKey>>>,
}

impl Resolver {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            site: Lock::new(None),
            challenge: Lock::new(None),
        })
    }

    pub fn server_config(self: Arc<Self>) -> Result<ServerConfig, rustls::Error> {
        let mut config = ServerConfig::builder_with_provider(Arc::new(cryptography()))
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_cert_resolver(self);
        config.alpn_protocols = vec![b"http/1.1".into(), CHALLENGE_PROTOCOL.into()];
        Ok(config)
    }
}

impl ResolvesServerCert for Resolver {
    fn resolve(&self, hello: ClientHello) -> Option<Arc<CertifiedKey>> {
        let is_challenge = hello
            .alpn()
            .is_some_and(|protocols| protocols.eq([CHALLENGE_PROTOCOL]));
        let chosen = if is_challenge {
            &self.challenge
        } else {
            &self.site
        };
        chosen.with(|key| key.clone())
    }
}

impl fmt::Debug for Resolver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Resolver")
    }
}
