//! Proving who one is: resume codes and passwords.

use std::net::IpAddr;
use std::sync::Arc;

use super::Hub;
use super::hall::Player;
use crate::clock::Now;
use crate::metrics::Limit;
use crate::model::{Cause, PlayerId, Refusal};
use crate::name::Name;
use crate::secret::{Code, Password, WayIn};
use crate::store::SanctionKind;

/// Keeps a player in the hall's memory until it is dropped.
pub struct Pin {
    hub: Arc<Hub>,
    pub(super) player: PlayerId,
}

impl Drop for Pin {
    fn drop(&mut self) {
        self.hub.hall(|hall| hall.unpin(self.player));
    }
}

/// The right to become a player, for as long as their credential stays the one that was proved.
pub struct Claim {
    pub(super) pin: Pin,
    pub(super) proof: WayIn,
}

impl Hub {
    /// Brings a player into the hall's memory. The pin comes first: while it is held no newer copy can be
    /// saved and dropped, so what the store answers is either current or not needed.
    pub(super) async fn summon(self: &Arc<Self>, player: PlayerId) -> Result<Pin, Refusal> {
        let present = self.hall(|hall| hall.pin(player));
        let pin = Pin {
            hub: self.clone(),
            player,
        };
        if !present {
            let stored = self
                .ask(move |store, _| store.snapshot().whole_player(player))
                .await?;
            let stored = stored.ok_or_else(|| Cause::NotFound.because("That player is gone."))?;
            let rebuilt = self
                .workers
                .games
                .run(move || Player::restore(stored))
                .await?;
            let rebuilt = rebuilt
                .ok_or_else(|| Cause::Unavailable.because("A saved game cannot be read."))?;
            self.hall(|hall| hall.admit(rebuilt));
        }
        Ok(pin)
    }

    /// Runs a check that a stranger might repeat, slowed by the wrong ones before it.
    async fn guess<T>(
        &self,
        address: IpAddr,
        name: Option<PlayerId>,
        check: impl Future<Output = Result<Option<T>, Refusal>>,
    ) -> Result<Option<T>, Refusal> {
        let Some(wait) = self.gate(|gate| gate.begin_guess(address, name, Now::read().instant))
        else {
            self.metrics.refused(Limit::Guesses);
            return Cause::RateLimited
                .refuse("Too many wrong guesses from your address. Wait a few seconds.");
        };
        if !wait.is_zero() {
            tokio::time::sleep(wait).await;
        }
        let verdict = check.await;
        if !matches!(verdict, Ok(None)) {
            self.gate(|gate| gate.forgive_guess(address, name));
        }
        verdict
    }

    async fn claim(self: &Arc<Self>, player: PlayerId, proof: WayIn) -> Result<Claim, Refusal> {
        let pin = self.summon(player).await?;
        // After the last wait, so that a ban given meanwhile counts.
        self.check_sanction(SanctionKind::Ban, player, Now::read())?;
        Ok(Claim { pin, proof })
    }

    pub async fn claim_guest(
        self: Arc<Self>,
        code: Code,
        address: IpAddr,
    ) -> Result<Claim, Refusal> {
        let hash = code.hash();
        let find = async {
            let stored = self
                .ask(move |store, _| store.snapshot().players().with_code(hash))
                .await?;
            Ok(stored.or_else(|| self.hall(|hall| hall.guest_with_code(hash))))
        };
        let player = self.guess(address, None, find).await?;
        let player = player.ok_or_else(|| Cause::NotFound.because("No guest has that code."))?;
        self.claim(player, WayIn::Code(hash)).await
    }

    pub(super) fn account(&self, name: Name) -> Result<PlayerId, Refusal> {
        let owner = self.hall(|hall| hall.owner(name));
        owner.ok_or_else(|| Cause::NotFound.because(format!("Nobody has registered {name}.")))
    }

    pub async fn claim_account(
        self: Arc<Self>,
        name: Name,
        password: Password,
        address: IpAddr,
    ) -> Result<Claim, Refusal> {
        let player = self.account(name)?;
        let proof = self.verify(player, password, address).await?;
        self.claim(player, proof).await
    }

    /// The credential that the password matches.
    async fn verify(
        &self,
        player: PlayerId,
        password: Password,
        address: IpAddr,
    ) -> Result<WayIn, Refusal> {
        let check = async {
            let Some(WayIn::Password(phc)) = self.profile(player).await?.ways_in.pop() else {
                return Ok(None);
            };
            self.workers
                .passwords
                .run(move || password.matches(&phc).then_some(WayIn::Password(phc)))
                .await
        };
        self.guess(address, Some(player), check)
            .await?
            .ok_or_else(|| Cause::NotAllowed.because("Wrong password."))
    }

    pub(super) async fn hash(&self, password: Password) -> Result<WayIn, Refusal> {
        let phc = self.workers.passwords.run(move || password.hash()).await?;
        phc.map(WayIn::Password)
            .ok_or_else(|| Cause::Unavailable.because("The password cannot be hashed."))
    }

    /// The credential for a new account.
    pub async fn enrol(
        self: Arc<Self>,
        password: Password,
        address: IpAddr,
    ) -> Result<WayIn, Refusal> {
        self.admit_registration(address, Now::read().instant)?;
        self.hash(password).await
    }

    /// The credential for a new password, given the old one.
    pub async fn renew(
        self: Arc<Self>,
        player: PlayerId,
        [old, new]: [Password; 2],
        address: IpAddr,
    ) -> Result<WayIn, Refusal> {
        self.verify(player, old, address).await?;
        self.hash(new).await
    }
}
