//! HTTPS: the certificate, getting it from an authority by ACME, and renewing it.

mod backoff;
mod certificate;
mod client;
mod files;
mod order;
mod renewal;
mod resolver;

pub use renewal::{Renewer, stored_certificate_expiry};
pub use resolver::CHALLENGE_PROTOCOL;
