//! Adds and removes a player's credentials: passwords, SSH keys, browsers and
//! link codes.

use super::coordinator::Hall;
use super::player::Player;
use super::{moves, naming};
use crate::clock::Now;
use crate::model::{
    Cause, Credential, Credentials, DisconnectReason, Fingerprint, Keyring, PlayerId, Refusal,
};
use crate::name::Name;
use crate::secret::{Code, CodeHash};

/// Edits one player's credentials. Every player keeps at least one: a guest who
/// loses their last gets a new resume code, and an account's last cannot be
/// removed.
pub struct CredentialEditor<'a> {
    hall: &'a mut Hall,
    me: PlayerId,
    now: Now,
}

/// The credentials that registering or changing the password has revoked, not
/// counting the password and resume codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revoked {
    keys: usize,
    browsers: usize,
    has_link: bool,
}

impl Revoked {
    pub fn between(old: &Credentials, new: &Credentials, now: Now) -> Self {
        Self {
            keys: old.keys().filter(|&key| !new.has_key(key)).count(),
            browsers: old.count_browsers().saturating_sub(new.count_browsers()),
            has_link: old.iter().any(
                |it| matches!(it, Credential::Link { expires_at, .. } if *expires_at > now.unix_ms),
            ),
        }
    }

    /// Describes them for the player, or returns `None` if there were none.
    pub fn sentence(self) -> Option<String> {
        let mut parts: Vec<String> = Vec::new();
        for (count, kind) in [(self.keys, "SSH key"), (self.browsers, "browser")] {
            match count {
                0 => {}
                1 => parts.push(format!("1 {kind}")),
                _ => parts.push(format!("{count} {kind}s")),
            }
        }
        if self.has_link {
            parts.push("a link code".into());
        }
        (!parts.is_empty())
            .then(|| format!("These can no longer sign in: {}.", parts.join(" and ")))
    }
}

impl<'a> CredentialEditor<'a> {
    pub fn new(hall: &'a mut Hall, me: PlayerId, now: Now) -> Self {
        Self { hall, me, now }
    }

    /// Registers a guest under `name`. Without a password, the connection's key
    /// must be theirs.
    pub fn register(
        &mut self,
        name: Name,
        password: Option<Credential>,
    ) -> Result<Revoked, Refusal> {
        naming::check_guest_name(self.hall, self.me, name)?;
        let revoked = self.replace_all(password)?;
        let now = self.now;
        self.hall
            .update_player(self.me, now, |player| player.register(name, now));
        Ok(revoked)
    }

    /// Changes the password. The caller must have checked the old one.
    pub fn change_password(&mut self, password: Credential) -> Result<Revoked, Refusal> {
        self.replace_all(Some(password))
    }

    /// Sets the password of an account that has only keys.
    pub fn set_first_password(&mut self, password: Credential) -> Result<Revoked, Refusal> {
        keyring(self.hall, self.me)?.check_may_change()?;
        self.replace_all(Some(password))
    }

    /// Returns a code that works once.
    pub fn add_link(&mut self) -> Result<Code, Refusal> {
        moves::admit_guest(self.hall, self.me, self.now)?;
        let code = Code::random();
        let mut credentials = self.credentials_of(self.me)?;
        credentials.add_link(code.hash(), self.now.unix_ms);
        self.set_and_store(credentials);
        Ok(code)
    }

    /// Revokes the link code that the connection signed in with. A guest gets a
    /// resume code instead, because they would have no other credential to
    /// return with. A browser does not need one.
    pub fn spend_link(&mut self, link: &Credential) -> Result<Option<Code>, Refusal> {
        let mut credentials = self.credentials_of(self.me)?;
        credentials.remove(link);
        let needs_code = self.player(self.me)?.handle().guest && self.browser()?.is_none();
        let code = needs_code.then(Code::random);
        if let Some(code) = code {
            credentials.add_code(code.hash());
        }
        self.set_and_store(credentials);
        Ok(code)
    }

    /// Adds the connection's key and removes it from its previous owner, who
    /// must be in memory. Returns a new resume code for that owner if they are
    /// a guest with games and no other credential.
    pub fn add_key(&mut self) -> Result<Option<Code>, Refusal> {
        moves::admit_guest(self.hall, self.me, self.now)?;
        let key = key_to_add(self.hall, self.me)?;
        let holder = self.hall.roster.with_key(key).map(Player::id);
        let mut own = self.credentials_of(self.me)?;
        own.add_key(key)?;
        let code = match holder {
            Some(holder) => self.take_key(holder, key)?,
            None => None,
        };
        self.set_and_store(own);
        Ok(code)
    }

    /// Removes a key. Returns a new resume code if the player is a guest with
    /// no other credential.
    pub fn remove_key(&mut self, key: Fingerprint) -> Result<Option<Code>, Refusal> {
        keyring(self.hall, self.me)?.check_may_change()?;
        self.take_key(self.me, key)
    }

    /// Moves the connection's browser credential from `holder`, its previous
    /// player, who must be in memory. Returns a new resume code for `holder` if
    /// they are a guest with games and no other credential.
    pub fn take_browser_from(&mut self, holder: PlayerId) -> Result<Option<Code>, Refusal> {
        let Some(browser) = self.browser()?.filter(|_| holder != self.me) else {
            return Ok(None);
        };
        let credential = Credential::Browser(browser);
        let old = self.player(holder)?;
        let credentials = &old.profile().credentials;
        let needs_code = old.is_stored()
            && old.handle().guest
            && credentials.contains(&credential)
            && credentials.is_last(&credential, true);
        let code = self.take_credential(holder, &credential, needs_code)?;
        let mut own = self.credentials_of(self.me)?;
        own.add_browser(browser);
        set_credentials(self.hall, self.me, own, self.now);
        Ok(code)
    }

    /// Replaces the hash of the connection's browser secret. Returns false if it has none.
    pub fn replace_browser(&mut self, new: CodeHash) -> Result<bool, Refusal> {
        let Some(old) = self.browser()? else {
            return Ok(false);
        };
        let mut credentials = self.credentials_of(self.me)?;
        credentials.remove(&Credential::Browser(old));
        credentials.add_browser(new);
        set_credentials(self.hall, self.me, credentials, self.now);
        self.hall
            .roster
            .change_visitor(self.me, |visitor| visitor.browser = Some(new));
        Ok(true)
    }

    fn take_key(&mut self, holder: PlayerId, key: Fingerprint) -> Result<Option<Code>, Refusal> {
        let needs_code = needs_code_without(self.hall, holder, key)?;
        self.take_credential(holder, &Credential::Key(key), needs_code)
    }

    fn take_credential(
        &mut self,
        holder: PlayerId,
        credential: &Credential,
        needs_code: bool,
    ) -> Result<Option<Code>, Refusal> {
        let code = needs_code.then(Code::random);
        let mut credentials = self.credentials_of(holder)?;
        credentials.remove(credential);
        if let Some(code) = code {
            credentials.add_code(code.hash());
        }
        set_credentials(self.hall, holder, credentials, self.now);
        Ok(code)
    }

    /// Leaves only `password` and the key or browser in use.
    fn replace_all(&mut self, password: Option<Credential>) -> Result<Revoked, Refusal> {
        let key = keyring(self.hall, self.me)?.own_key().map(Credential::Key);
        if password.is_none() && key.is_none() {
            return Cause::BadArgument.refuse("That needs a password.");
        }
        let browser = self.browser()?.map(Credential::Browser);
        let new: Credentials = key.into_iter().chain(browser).chain(password).collect();
        let revoked = Revoked::between(&self.credentials_of(self.me)?, &new, self.now);
        self.set_and_store(new);
        self.hall
            .roster
            .change_visitor(self.me, |visitor| visitor.has_shown_ownership = true);
        Ok(revoked)
    }

    /// Sets the credentials and has the player stored, since a credential is
    /// useless otherwise.
    fn set_and_store(&mut self, credentials: Credentials) {
        self.hall
            .update_player(self.me, self.now, Player::ensure_stored);
        set_credentials(self.hall, self.me, credentials, self.now);
    }

    fn player(&self, id: PlayerId) -> Result<&Player, Refusal> {
        self.hall.roster.player(id)
    }

    fn credentials_of(&self, id: PlayerId) -> Result<Credentials, Refusal> {
        Ok(self.player(id)?.profile().credentials.clone())
    }

    fn browser(&self) -> Result<Option<CodeHash>, Refusal> {
        Ok(self.hall.roster.visitor(self.me)?.browser)
    }
}

/// What a connection may know of its player's credentials.
pub fn keyring(hall: &Hall, me: PlayerId) -> Result<Keyring, Refusal> {
    let visitor = hall.roster.visitor(me)?;
    let player = hall.roster.player(visitor.reads.unwrap_or(me))?;
    let credentials = &player.profile().credentials;
    let in_use = visitor.key;
    Ok(Keyring {
        keys: credentials.keys().collect(),
        in_use,
        has_password: credentials.has_password(),
        may_change: player.handle().guest
            || visitor.has_shown_ownership
            || in_use.is_some_and(|key| credentials.has_key(key)),
    })
}

/// The connection's key, if its player may add it.
pub fn key_to_add(hall: &Hall, me: PlayerId) -> Result<Fingerprint, Refusal> {
    let keyring = keyring(hall, me)?;
    let Some(key) = keyring.in_use else {
        return Cause::NotAllowed.refuse(
            "This connection has no key. Connect over SSH with the key, /login or /resume, and add it there.",
        );
    };
    if keyring.own_key().is_some() {
        return Cause::NotAllowed.refuse("This connection's key is yours already.");
    }
    keyring.check_may_change()?;
    Ok(key)
}

/// Whether a player needs a new resume code when `key` is removed. That is the
/// case for a guest who has games, or is online, and has no other credential.
/// Removing an account's last credential is refused.
pub fn needs_code_without(hall: &Hall, id: PlayerId, key: Fingerprint) -> Result<bool, Refusal> {
    let player = hall.roster.player(id)?;
    let handle = player.handle();
    let is_last = player
        .profile()
        .credentials
        .is_last(&Credential::Key(key), handle.guest);
    if is_last && !handle.guest {
        return Cause::NotAllowed.refuse(format!(
            "That key is the only way to sign in as {handle}. As {handle}, first set a /password or add another key."
        ));
    }
    Ok(is_last && (player.is_stored() || hall.roster.is_online(id)))
}

/// Every change to a player's credentials goes through here. A read-only
/// connection whose key is removed is disconnected.
pub fn set_credentials(hall: &mut Hall, id: PlayerId, credentials: Credentials, now: Now) {
    for reader in hall.roster.readers_of(id) {
        if let Ok(visitor) = hall.roster.visitor(reader)
            && !visitor.key.is_some_and(|key| credentials.has_key(key))
        {
            visitor.notifier.disconnect(DisconnectReason::KeyRemoved);
        }
    }
    hall.roster.unindex_credentials(id);
    hall.update_player(id, now, |player| player.set_credentials(credentials));
    hall.roster.index_credentials(id);
}
