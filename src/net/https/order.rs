//! Orders one certificate, and proves control of the domain with a TLS-ALPN-01 challenge. That is
//! checked on the HTTPS port, so no other port has to be open.

use std::sync::Arc;
use std::time::Duration;

use instant_acme::{
    Account, AuthorizationStatus, ChallengeType, Identifier, Key, NewOrder, Order, OrderStatus,
    RetryPolicy,
};
use rcgen::{CertificateParams, CustomExtension, KeyPair};
use rustls::crypto::ring::sign::any_ecdsa_type;
use rustls::pki_types::{PrivateKeyDer, PrivatePkcs8KeyDer};
use rustls::sign::CertifiedKey;

use super::certificate::AnyError;
use super::client::AcmeClient;
use super::files::Files;
use super::resolver::Resolver;
use crate::config::AcmeDirectory;

const ACCOUNT_KEY_FILE: &str = "account.key";
const POLLING: RetryPolicy = RetryPolicy::new().timeout(Duration::from_secs(90));

/// Signs in to the authority, which makes an account if it does not know the key. That accepts its
/// terms of service.
pub async fn sign_in(directory: &AcmeDirectory, files: &Files) -> Result<Account, AnyError> {
    let stored = files.read(ACCOUNT_KEY_FILE)?.map(PrivatePkcs8KeyDer::from);
    let usable = stored.and_then(|der| Some((Key::from_pkcs8_der(der.clone_key()).ok()?, der)));
    let (key, der) = match usable {
        Some(pair) => pair,
        None => {
            let (key, der) = Key::generate_pkcs8()?;
            files.write(ACCOUNT_KEY_FILE, der.secret_pkcs8_der())?;
            (key, der)
        }
    };
    let builder = Account::builder_with_http(Box::new(AcmeClient::new()?));
    let signing_in = builder.create_from_key((key, der.into()), directory.to_string());
    Ok(signing_in.await?.0)
}

/// Returns the new private key and its certificate chain, as PEM.
pub async fn place(
    account: &Account,
    domain: &str,
    resolver: &Resolver,
) -> Result<String, AnyError> {
    let names = [Identifier::Dns(domain.into())];
    let mut order = account.new_order(&NewOrder::new(&names)).await?;
    let mut authorizations = order.authorizations();
    while let Some(authorization) = authorizations.next().await {
        let mut authorization = authorization?;
        if authorization.status != AuthorizationStatus::Pending {
            continue;
        }
        let mut challenge = authorization
            .challenge(ChallengeType::TlsAlpn01)
            .ok_or("the authority does not offer the TLS-ALPN-01 challenge")?;
        let proof = challenge_certificate(domain, challenge.key_authorization().digest().as_ref())?;
        resolver.challenge.with(|it| *it = Some(Arc::new(proof)));
        challenge.set_ready().await?;
    }
    if order.poll_ready(&POLLING).await? != OrderStatus::Ready {
        return Err(why_invalid(&mut order).await);
    }
    let key = order.finalize().await?;
    Ok(key + &order.poll_certificate(&POLLING).await?)
}

fn challenge_certificate(domain: &str, digest: &[u8]) -> Result<CertifiedKey, AnyError> {
    let key = KeyPair::generate()?;
    let mut params = CertificateParams::new([domain.into()])?;
    params.custom_extensions = vec![CustomExtension::new_acme_identifier(digest)];
    let chain = vec![params.self_signed(&key)?.der().clone()];
    let signer = any_ecdsa_type(&PrivateKeyDer::Pkcs8(key.serialize_der().into()))?;
    Ok(CertifiedKey::new(chain, signer))
}

/// The authority gives the cause of a failed check with the challenge, and not with the order.
async fn why_invalid(order: &mut Order) -> AnyError {
    if let Some(Ok(mut authorization)) = order.authorizations().next().await
        && let Ok(state) = authorization.refresh().await
        && let Some(problem) = state.challenges.iter().find_map(|it| it.error.clone())
    {
        return problem.into();
    }
    "the authority has marked the order as invalid".into()
}
