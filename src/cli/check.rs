//! `tilehall check`.

use super::failure::Failure;
use super::output::print;
use crate::config::Source;
use crate::{clock, net, store};

/// Reads the settings and the store, says what it found, and changes nothing.
pub fn run(source: &Source) -> Result<(), Failure> {
    let config = source.load()?;
    let file = match &source.file {
        Some(file) => file.display().to_string(),
        None => "the defaults".into(),
    };
    print(&format!("settings: ok ({file})"))?;
    let store = if source.no_data {
        "none (--no-data)".into()
    } else {
        store::inspect(&config.data).map_err(Failure::other)?
    };
    print(&format!("store: {store}"))?;
    if let Some(domain) = config.domain.name() {
        let authority = &config.acme_directory;
        let certificate = match net::stored_certificate_expiry(domain, &config) {
            Ok(Some(expiry)) => format!(
                "a certificate from {authority} that expires at {}",
                clock::utc(expiry)
            ),
            Ok(None) => format!(
                "no certificate yet. The server asks {authority} for one, and logs the result"
            ),
            Err(error) => format!("a certificate that cannot be read: {error}"),
        };
        print(&format!("https: {domain} has {certificate}"))?;
    }
    match config.encryption_warning() {
        Some(warning) => print(&format!("warning: {warning}")),
        None => print("all is well"),
    }
}
