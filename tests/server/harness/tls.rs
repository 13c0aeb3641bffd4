//! A client that speaks TLS, and a server that has a certificate without asking for one.

use std::fs;
use std::net::TcpStream;
use std::sync::Arc;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

use super::server::Server;

pub const DOMAIN: &str = "hall.test";

pub type TlsStream = StreamOwned<ClientConnection, TcpStream>;

/// A private key and a certificate for this name, as one PEM text.
pub fn self_signed(name: &str) -> String {
    let made = rcgen::generate_simple_self_signed([name.into()]).unwrap();
    made.signing_key.serialize_pem() + &made.cert.pem()
}

#[expect(
    deprecated,
    reason = "rustls advises against ring, which the server uses"
)]
pub fn trusting(pem: &str) -> Arc<ClientConfig> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(CertificateDer::pem_slice_iter(pem.as_bytes()).flatten());
    let config = ClientConfig::builder().with_root_certificates(roots);
    Arc::new(config.with_no_client_auth())
}

/// Returns once the server has proved that it is `name`.
pub fn handshake(
    mut socket: TcpStream,
    name: &str,
    config: Arc<ClientConfig>,
) -> std::io::Result<TlsStream> {
    let mut tls = ClientConnection::new(config, name.to_owned().try_into().unwrap()).unwrap();
    while tls.is_handshaking() {
        tls.complete_io(&mut socket)?;
    }
    Ok(StreamOwned::new(tls, socket))
}

impl Server {
    /// A stopped server for `DOMAIN` that has stored this certificate, so that it asks no authority.
    pub fn with_certificate(pem: &str, settings: &str) -> Self {
        let server = Self::stopped(&format!(
            "domain = \"{DOMAIN}\"\nacme_directory = \"https://127.0.0.1:0\"\n{settings}"
        ));
        let folder = server.path("tilehall-data/acme/127.0.0.1-0");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(format!("{DOMAIN}.pem")), pem).unwrap();
        server
    }
}
