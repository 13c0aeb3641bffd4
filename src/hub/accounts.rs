//! Proving who one is: resume codes and passwords.

use std::net::IpAddr;
use std::sync::Arc;

use super::archive::{Archive, Pin};
use super::hall::Identity;
use super::server::Hub;
use super::workers::{Kind, Payer};
use crate::clock::Now;
use crate::metrics::Limit;
use crate::model::{Cause, PlayerId, Refusal};
use crate::name::Name;
use crate::secret::{Code, Password, WayIn};
use crate::store::SanctionKind;

/// The right to become a player, for as long as the way in that was proved stays theirs.
pub struct Claim {
    pin: Pin,
    proof: WayIn,
    /// The resume code that proved it, which a guest is shown again.
    code: Option<Code>,
}

impl Claim {
    pub(super) fn identity(&self) -> Identity {
        Identity::Proved {
            player: self.pin.player(),
            proof: self.proof.clone(),
        }
    }

    pub(super) fn code(&self) -> Option<Code> {
        self.code
    }
}

/// Checks and makes ways in for one address, within that address's limits.
pub struct Accounts {
    hub: Arc<Hub>,
    address: IpAddr,
}

impl Accounts {
    pub(super) fn new(hub: Arc<Hub>, address: IpAddr) -> Self {
        Self { hub, address }
    }

    pub async fn claim_guest(self, code: Code) -> Result<Claim, Refusal> {
        let hash = code.hash();
        let find = async {
            // The hall comes first: a guest leaves its memory only once the store has them.
            match self
                .hub
                .hall
                .with(|hall| hall.directory().roster.with_code(hash))
            {
                Some(player) => Ok(Some(player)),
                None => {
                    self.archive()
                        .read(move |store| store.players().with_code(hash))
                        .await
                }
            }
        };
        let player = self.guess(None, find).await?;
        let player = player.ok_or_else(|| Cause::NotFound.because("No guest has that code."))?;
        self.claim(player, WayIn::Code(hash), Some(code)).await
    }

    pub async fn claim_account(self, name: Name, password: Password) -> Result<Claim, Refusal> {
        let player = owner_of(&self.hub, name)?;
        let proof = self.verify(player, password).await?;
        self.claim(player, proof, None).await
    }

    /// The way into a new account.
    pub async fn hash_first_password(self, password: Password) -> Result<WayIn, Refusal> {
        self.hub
            .gate
            .admit_registration(self.address, Now::read().instant)?;
        hash(&self.hub, self.address.into(), password).await
    }

    /// The way in that takes the place of the `old` password.
    pub async fn hash_new_password(
        self,
        player: PlayerId,
        old: Password,
        new: Password,
    ) -> Result<WayIn, Refusal> {
        self.verify(player, old).await?;
        hash(&self.hub, self.address.into(), new).await
    }

    fn archive(&self) -> Archive {
        Archive::new(self.hub.clone(), self.address.into())
    }

    async fn claim(
        &self,
        player: PlayerId,
        proof: WayIn,
        code: Option<Code>,
    ) -> Result<Claim, Refusal> {
        let pin = self.archive().load_player(player).await?;
        // After the last wait, so that a ban given meanwhile counts.
        self.hub
            .gate
            .sanctions()
            .check(SanctionKind::Ban, player, Now::read())?;
        Ok(Claim { pin, proof, code })
    }

    /// The way in that the password matches.
    async fn verify(&self, player: PlayerId, password: Password) -> Result<WayIn, Refusal> {
        let check = async {
            let ways_in = self.archive().profile(player).await?.ways_in;
            let is_matched = move |way_in: &WayIn| matches!(way_in, WayIn::Password(phc) if password.matches(phc));
            let find = move |_: &mut _| ways_in.into_iter().find(is_matched);
            self.hub
                .workers
                .run(self.address.into(), Kind::Password, find)
                .await
        };
        let matched = self.guess(Some(player), check).await?;
        matched.ok_or_else(|| Cause::NotAllowed.because("Wrong password."))
    }

    /// Runs a check that a stranger might repeat, slowed by the wrong ones before it. The check
    /// finds nothing if the guess is wrong. `name` is the player at whom it is aimed, if any.
    async fn guess<T>(
        &self,
        name: Option<PlayerId>,
        check: impl Future<Output = Result<Option<T>, Refusal>>,
    ) -> Result<Option<T>, Refusal> {
        let gate = &self.hub.gate;
        let Some(wait) = gate.begin_guess(self.address, name, Now::read().instant) else {
            self.hub.metrics.refused(Limit::Guesses);
            return Cause::RateLimited
                .refuse("Too many wrong guesses from your address. Wait a few seconds.");
        };
        if !wait.is_zero() {
            tokio::time::sleep(wait).await;
        }
        let verdict = check.await;
        if !matches!(verdict, Ok(None)) {
            gate.forgive_guess(self.address, name);
        }
        verdict
    }
}

/// Who has registered a name.
pub fn owner_of(hub: &Hub, name: Name) -> Result<PlayerId, Refusal> {
    let owner = hub
        .hall
        .with(|hall| hall.directory().roster.names().owner(name));
    owner.ok_or_else(|| Cause::NotFound.because(format!("Nobody has registered {name}.")))
}

pub async fn hash(hub: &Hub, payer: Payer, password: Password) -> Result<WayIn, Refusal> {
    let phc = hub
        .workers
        .run(payer, Kind::Password, move |_| password.hash())
        .await?;
    phc.map(WayIn::Password)
        .ok_or_else(|| Cause::Unavailable.because("The password cannot be hashed."))
}
