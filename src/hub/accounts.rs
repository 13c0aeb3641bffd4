//! Proving who one is: codes, passwords, SSH keys and browsers.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Viewer;
use super::archive::{Archive, LoadedPlayer};
use super::hall::arrivals::Identity;
use super::server::Hub;
use super::workers::{Kind, Payer, busy};
use crate::clock::Now;
use crate::metrics::Limit;
use crate::model::{Cause, Credential, Fingerprint, PlayerId, Refusal, Token};
use crate::name::Name;
use crate::secret::{BrowserSecret, Code, CodeHash, Password};
use crate::store::{self, SanctionKind, Snapshot};

/// A guess is refused if earlier wrong guesses would delay it for longer than
/// this.
const MAX_GUESS_DELAY: Duration = Duration::from_secs(6);
/// How long a guess waits for those before it from its address.
const MAX_GUESS_QUEUE_WAIT: Duration = Duration::from_secs(20);
const SLOWED: &str = "That was delayed because of wrong guesses at this name or from your address.";

/// The right to sign in as a player, for as long as the verified credential
/// stays theirs.
pub struct Claim {
    pin: LoadedPlayer,
    proof: Credential,
    /// The code that proved it.
    code: Option<Code>,
    was_slowed: bool,
}

impl Claim {
    /// What to tell the player if they were made to wait.
    pub fn delay_notice(&self) -> Option<&'static str> {
        self.was_slowed.then_some(SLOWED)
    }

    pub(super) fn identity(&self) -> Identity {
        Identity::Proved {
            player: self.pin.player(),
            proof: self.proof.clone(),
        }
    }

    /// The resume code that proved it, which a guest is shown again.
    pub(super) fn resume_code(&self) -> Option<Code> {
        self.code.filter(|_| !self.proof.is_link())
    }

    /// The link that proved it, which is revoked after this use.
    pub(super) fn link(&self) -> Option<&Credential> {
        self.proof.is_link().then_some(&self.proof)
    }
}

/// An SSH key or a browser's secret that a connection has presented. While this is held the owner, if
/// there is one, stays in memory, so the hall knows whose it is.
pub struct DeviceClaim {
    pub(super) credential: Credential,
    _owner: Option<LoadedPlayer>,
}

/// Verifies and creates credentials for one address, within that address's
/// limits.
#[derive(Clone)]
pub struct Accounts {
    hub: Arc<Hub>,
    address: IpAddr,
}

impl Accounts {
    pub fn new(hub: Arc<Hub>, address: IpAddr) -> Self {
        Self { hub, address }
    }

    /// Verifies a resume code or a link code.
    pub async fn claim_by_code(self, code: Code) -> Result<Claim, Refusal> {
        let hash = code.hash();
        let find = self.holder(hash, move |store| store.credentials().with_code(hash));
        let wrong = Cause::NotFound.because("That code does not work. It may be mistyped, and a link works only once, for ten minutes.");
        let (player, was_slowed) = self.guess(None, find, wrong.clone()).await?;
        let pin = self.load_unless_banned(player).await?;
        let credentials = self.archive().profile(player).await?.credentials;
        Ok(Claim {
            pin,
            proof: credentials.with_code(hash).ok_or(wrong)?.clone(),
            code: Some(code),
            was_slowed,
        })
    }

    pub async fn claim_account(self, name: Name, password: Password) -> Result<Claim, Refusal> {
        let player = owner_of(&self.hub, name)?;
        let (proof, was_slowed) = self.verify(player, password).await?;
        let pin = self.load_unless_banned(player).await?;
        Ok(Claim {
            pin,
            proof,
            code: None,
            was_slowed,
        })
    }

    /// Finds the key's owner, if any. The client must have authenticated with
    /// the key, so the limits on guessing do not apply.
    pub async fn claim_key(self, key: Fingerprint) -> Result<DeviceClaim, Refusal> {
        let holder = self
            .holder(key.token(), move |store| store.credentials().with_key(key))
            .await?;
        self.claim_device(Credential::Key(key), holder).await
    }

    /// Finds whose browser this is, if anyone's. Its secret is too long to be guessed.
    pub async fn claim_browser(self, secret: BrowserSecret) -> Result<DeviceClaim, Refusal> {
        let hash = secret.hash();
        self.claim_device(Credential::Browser(hash), self.browser_holder(hash).await?)
            .await
    }

    /// Finds the browser's owner without signing in, for a web page.
    pub async fn owner_of_browser(
        self,
        secret: BrowserSecret,
    ) -> Result<Option<PlayerId>, Refusal> {
        let hash = secret.hash();
        let Some(holder) = self.browser_holder(hash).await? else {
            return Ok(None);
        };
        // The store may be behind the hall.
        match self.archive().profile(holder).await {
            Ok(profile) => Ok(profile
                .credentials
                .contains(&Credential::Browser(hash))
                .then_some(holder)),
            Err(refusal) if refusal.cause == Cause::NotFound => Ok(None),
            Err(refusal) => Err(refusal),
        }
    }

    /// Finds the browser's player and posts their latest scores, so that a leaderboard can show their row.
    pub async fn viewer_of_browser(
        self,
        secret: BrowserSecret,
        now: Now,
    ) -> Result<Option<Viewer>, Refusal> {
        let Some(player) = self.clone().owner_of_browser(secret).await? else {
            return Ok(None);
        };
        let handle = self.archive().profile(player).await?.handle();
        self.hub.hall.with(|hall| hall.post_scores(player, now));
        Ok(Some(Viewer {
            player,
            handle,
            live: None,
        }))
    }

    /// Counts a new account against the address's limit.
    pub fn admit_registration(&self, now: Now) -> Result<(), Refusal> {
        self.hub.gate.admit_registration(self.address, now.instant)
    }

    /// Refuses unless the password is the player's.
    pub async fn check_password(self, player: PlayerId, password: Password) -> Result<(), Refusal> {
        self.verify(player, password).await.map(drop)
    }

    /// Makes the credential for a new password.
    pub async fn hash_password(self, password: Password) -> Result<Credential, Refusal> {
        hash(&self.hub, self.address.into(), password).await
    }

    fn archive(&self) -> Archive {
        Archive::for_address(self.hub.clone(), self.address)
    }

    async fn browser_holder(&self, hash: CodeHash) -> Result<Option<PlayerId>, Refusal> {
        self.holder(hash, move |store| store.credentials().with_browser(hash))
            .await
    }

    /// Finds the owner of the credential with this token. The hall is checked
    /// first, because a player leaves memory only once they are stored.
    async fn holder(
        &self,
        token: Token,
        stored: impl FnOnce(Snapshot) -> store::Result<Option<PlayerId>> + Send + 'static,
    ) -> Result<Option<PlayerId>, Refusal> {
        match self.hub.hall.look(|hall| hall.roster.with_token(token)) {
            Some(player) => Ok(Some(player)),
            None => self.archive().read(stored).await,
        }
    }

    async fn claim_device(
        &self,
        credential: Credential,
        holder: Option<PlayerId>,
    ) -> Result<DeviceClaim, Refusal> {
        let mut _owner = None;
        if let Some(player) = holder {
            match self.load_unless_banned(player).await {
                // They were erased meanwhile, or were a guest who left before their first move.
                Err(refusal) if refusal.cause == Cause::NotFound => {}
                loaded => _owner = Some(loaded?),
            }
        }
        Ok(DeviceClaim { credential, _owner })
    }

    async fn load_unless_banned(&self, player: PlayerId) -> Result<LoadedPlayer, Refusal> {
        let pin = self.archive().load_player(player).await?;
        // After the last wait, so that a ban given meanwhile counts.
        self.hub
            .gate
            .sanctions()
            .check(SanctionKind::Ban, player, Now::read())?;
        Ok(pin)
    }

    /// Returns the credential that the password matches, and whether the check was delayed.
    async fn verify(
        &self,
        player: PlayerId,
        password: Password,
    ) -> Result<(Credential, bool), Refusal> {
        let check = async {
            let credentials = self.archive().profile(player).await?.credentials;
            let is_matched = move |credential: &Credential| matches!(credential, Credential::Password(phc) if password.matches(phc));
            let find = move |_: &mut _| credentials.iter().find(|it| is_matched(it)).cloned();
            self.hub
                .workers
                .run(self.address.into(), Kind::Password, find)
                .await
        };
        let wrong = Cause::NotAllowed.because("Wrong password.");
        self.guess(Some(player), check, wrong).await
    }

    /// Runs a check of a password or code, delayed according to earlier wrong
    /// guesses. `check` returns `None` if the guess is wrong. `name` is the
    /// player whose password is being tried, if any. Returns what `check` found, and whether it was delayed.
    async fn guess<T>(
        &self,
        name: Option<PlayerId>,
        check: impl Future<Output = Result<Option<T>, Refusal>>,
        wrong: Refusal,
    ) -> Result<(T, bool), Refusal> {
        let gate = &self.hub.gate;
        // Wait before taking the address's lock, so that others at the address
        // do not wait for this name.
        let name_wait = name.map_or(Duration::ZERO, |it| {
            gate.guess_wait_of_name(it, Instant::now())
        });
        pause(name_wait).await;

        let queued_at = Instant::now();
        let lock = gate.guess_lock(self.address);
        let Ok(_turn) = tokio::time::timeout(MAX_GUESS_QUEUE_WAIT, lock.lock()).await else {
            return Err(busy());
        };
        let address_wait = gate.guess_wait_of_address(self.address, Instant::now());
        if !address_wait.is_zero() && queued_at.elapsed() + address_wait > MAX_GUESS_DELAY {
            self.hub.metrics.refused(Limit::Guesses);
            return Cause::RateLimited
                .refuse("Too many wrong guesses from your address. Wait a few seconds.");
        }
        pause(address_wait).await;

        let was_slowed = !(name_wait + address_wait).is_zero();
        if let Some(found) = check.await? {
            return Ok((found, was_slowed));
        }
        gate.count_wrong_guess(self.address, name, Instant::now());
        if was_slowed {
            return wrong.cause.refuse(format!("{} {SLOWED}", wrong.message));
        }
        Err(wrong)
    }
}

/// Even a sleep of no length would wait for the timer's next tick.
async fn pause(span: Duration) {
    if !span.is_zero() {
        tokio::time::sleep(span).await;
    }
}

/// Who has registered a name.
pub fn owner_of(hub: &Hub, name: Name) -> Result<PlayerId, Refusal> {
    let owner = hub.hall.look(|hall| hall.roster.names().owner(name));
    owner.ok_or_else(|| Cause::NotFound.because(format!("Nobody has registered {name}.")))
}

pub async fn hash(hub: &Hub, payer: Payer, password: Password) -> Result<Credential, Refusal> {
    let phc = hub
        .workers
        .run(payer, Kind::Password, move |_| password.hash())
        .await?;
    phc.map(Credential::Password)
        .ok_or_else(|| Cause::Unavailable.because("The password cannot be hashed."))
}
