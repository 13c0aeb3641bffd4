//! One connection's handle on the hub.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::hall::arrivals::{self, Identity};
use super::hall::credentials::CredentialEditor;
use super::hall::{Entrance, Hall, Player, Ticket, Visitor};
use crate::clock::Now;
use crate::hub::notifier::Notifier;
use crate::hub::{Accounts, Archive, Claim, Hub, PastGames, SignIn};
use crate::model::{AbuseReport, Cause, Credential, Fingerprint, League, PlayerId, Refusal, Site};
use crate::secret::{Code, CookieTicket};

/// A connection's place in the hall.
///
/// A command reaches the hall through [`look`](Self::look), [`visit`](Self::visit) or
/// [`act`](Self::act). Each takes the hall's lock for a moment, and is refused once the player has
/// been taken over, kicked or has left.
pub struct Seat {
    hub: Arc<Hub>,
    ticket: Ticket,
    pub entrance: Entrance,
    /// A guest's resume code, unless they came with a key or a browser. Only this connection knows
    /// it; the hall has its hash.
    pub code: Option<Code>,
}

// Reaching the hall.
impl Seat {
    /// Reads the hall. `read` is also given the connection's player.
    pub fn look<T>(
        &self,
        read: impl FnOnce(&Hall, PlayerId) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.hub
            .hall
            .look(|hall| read(hall, hall.roster.check(&self.ticket)?))
    }

    /// Makes a change that a read-only connection may make too, such as whom it
    /// watches.
    pub fn visit<T>(
        &self,
        change: impl FnOnce(&mut Hall, PlayerId) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.hub
            .hall
            .with(|hall| change(hall, hall.roster.check(&self.ticket)?))
    }

    /// Changes anything else. A read-only connection is refused.
    pub fn act<T>(
        &self,
        change: impl FnOnce(&mut Hall, PlayerId) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.visit(|hall, me| {
            hall.roster.check_may_change(me)?;
            change(hall, me)
        })
    }

    /// Refuses a read-only connection, before a command asks a question or starts slow work.
    pub fn check_may_change(&self) -> Result<(), Refusal> {
        self.act(|_, _| Ok(()))
    }

    /// Reads something of the player whose name and games this connection is shown.
    pub fn player<T>(&self, read: impl FnOnce(&Player) -> T) -> Result<T, Refusal> {
        self.look(|hall, me| hall.roster.subject_of(me).map(read))
    }

    pub fn hub(&self) -> &Hub {
        &self.hub
    }

    /// Fires when there is mail, or something on the player's screen has
    /// changed.
    pub fn notifier(&self) -> &Notifier {
        self.ticket.notifier()
    }

    /// The base URL of the web pages, if it is known how this client reaches
    /// them.
    pub fn site(&self) -> Option<Site> {
        self.hub.site(self.entrance.address)
    }

    pub fn archive(&self) -> Archive {
        Archive::for_address(self.hub.clone(), self.entrance.address)
    }

    pub fn past_games(&self, now: Now) -> PastGames {
        PastGames::new(self.archive(), now)
    }

    pub fn accounts(&self) -> Accounts {
        Accounts::new(self.hub.clone(), self.entrance.address)
    }

    /// Completes when the player's urgent changes are committed or saving has failed, and says
    /// which.
    pub fn saved(&self) -> impl Future<Output = bool> + Send + use<> {
        let hub = self.hub.clone();
        let player = self.ticket.player();
        async move { hub.writer.saved_for(&[player]).await }
    }
}

// Coming, going, and becoming another player.
impl Seat {
    pub fn take(
        hub: Arc<Hub>,
        entrance: Entrance,
        sign_in: SignIn,
        now: Now,
    ) -> Result<Self, Refusal> {
        static TAKEN: AtomicU64 = AtomicU64::new(0);
        let (key, browser) = match sign_in.credential() {
            Some(Credential::Key(key)) => (Some(key), None),
            Some(Credential::Browser(hash)) => (None, Some(hash)),
            _ => (None, None),
        };
        let mut visitor = Visitor {
            notifier: Arc::default(),
            number: TAKEN.fetch_add(1, Ordering::Relaxed),
            entrance,
            league: League::People,

            key,
            browser,
            tab: sign_in.tab().id,
            is_read_only: matches!(sign_in, SignIn::ReadOnly),
            reads: None,
            has_shown_ownership: false,
            slowed_until: None,
        };
        let yields = matches!(sign_in, SignIn::YieldingKey(_));
        let (guest, code) = new_guest(sign_in.credential());
        let code = code.filter(|_| !visitor.is_read_only);
        let ticket = hub.hall.with(|hall| {
            let holder = sign_in
                .credential()
                .and_then(|proof| Some((hall.roster.with_credential(&proof)?.id(), proof)));
            match holder {
                Some((player, _)) if yields && starts_read_only(hall, player) => {
                    visitor.is_read_only = true;
                    visitor.reads = Some(player);
                    arrivals::arrive(hall, visitor, &new_guest(None).0, now)
                }
                Some((player, proof)) => {
                    if hall
                        .roster
                        .visitor(player)
                        .is_ok_and(|it| sign_in.tab().yields_to(it.tab))
                    {
                        return Cause::PlayingElsewhere.refuse("You are playing somewhere else.");
                    }
                    // Arriving ends the player's older connection, and a guest who has not moved
                    // would be forgotten at that moment.
                    hall.pin(player);
                    let ticket =
                        arrivals::arrive(hall, visitor, &Identity::Proved { player, proof }, now);
                    hall.unpin(player);
                    ticket
                }
                None => {
                    let ticket = arrivals::arrive(hall, visitor, &guest, now)?;
                    if sign_in.tab().yields {
                        hall.set_activity(
                            ticket.player(),
                            Some(arrivals::UNSTORED_VISIT),
                            None,
                            now,
                        );
                    }
                    Ok(ticket)
                }
            }
        })?;
        hub.metrics.door(entrance.door).sessions.inc();
        Ok(Self {
            hub,
            ticket,
            entrance,
            code,
        })
    }

    /// Signs a read-only connection in as the owner of its key, if that player is not online. Call it
    /// before a move or a change, so that a script that only looks leaves a held place alone.
    pub fn take_over_if_free(&mut self, now: Now) {
        if let Ok(Some(ticket)) = self.visit(|hall, me| arrivals::promote_reader(hall, me, now)) {
            self.ticket = ticket;
        }
    }

    /// Signs in as another player, and disconnects that player's previous
    /// connection. Returns a new resume code for the player left behind, if
    /// they need one.
    pub fn switch_to(&mut self, claim: &Claim, now: Now) -> Result<Option<Code>, Refusal> {
        self.become_other(&claim.identity(), now, |editor| match claim.link() {
            Some(link) => editor.spend_link(link),
            None => Ok(claim.resume_code()),
        })
    }

    /// Signs in as a new guest, whose credential is `key` or the connection's
    /// browser if there is one. Returns a new resume code for the player left
    /// behind, if they need one.
    pub fn become_new_guest(
        &mut self,
        key: Option<Fingerprint>,
        now: Now,
    ) -> Result<Option<Code>, Refusal> {
        let browser = self.look(|hall, me| Ok(hall.roster.visitor(me)?.browser))?;
        let (guest, code) = new_guest(
            key.map(Credential::Key)
                .or(browser.map(Credential::Browser)),
        );
        self.become_other(&guest, now, |_| Ok(code))
    }

    /// Gives the connection's browser a new secret, so that a copy of its old cookie can no longer sign in.
    /// Returns the ticket for the new cookie, or `None` if the connection has no cookie.
    pub fn replace_browser_secret(&self, now: Now) -> Result<Option<CookieTicket>, Refusal> {
        let ticket = CookieTicket::random(now.unix_ms);
        let hash = self
            .hub
            .cookie_key
            .secret_of(ticket, self.entrance.cookie)
            .hash();
        let has_browser =
            self.act(|hall, me| CredentialEditor::new(hall, me, now).replace_browser(hash))?;
        Ok(has_browser.then_some(ticket))
    }

    /// Stores a report for the operator.
    pub fn file_report(
        &self,
        report: AbuseReport,
    ) -> impl Future<Output = Result<(), Refusal>> + use<> {
        let hub = self.hub.clone();
        async move { hub.writer.run(move |store| store.add_report(&report)).await }
    }

    /// Leaves the hall. If the ticket has lapsed this does nothing, so a dying connection cannot
    /// remove the one that came after it.
    pub fn leave(&self, now: Now) {
        let _ = self.visit(|hall, me| {
            arrivals::depart(hall, me, now);
            Ok(())
        });
    }

    /// As [`leave`](Self::leave), but the player's activity is held for their return.
    pub fn drop_out(&self, now: Now) {
        let _ = self.visit(|hall, me| {
            arrivals::drop_out(hall, me, now);
            Ok(())
        });
    }

    /// `own_code` gives the resume code of the player that it becomes.
    fn become_other(
        &mut self,
        identity: &Identity,
        now: Now,
        own_code: impl FnOnce(&mut CredentialEditor) -> Result<Option<Code>, Refusal>,
    ) -> Result<Option<Code>, Refusal> {
        let switch = |hall: &mut Hall, old: PlayerId| {
            let ticket = arrivals::switch_identity(hall, old, identity, now)?;
            let mut editor = CredentialEditor::new(hall, ticket.player(), now);
            Ok((
                ticket,
                editor.take_browser_from(old)?,
                own_code(&mut editor)?,
            ))
        };
        let (ticket, left_behind, code) = self.act(|hall, old| {
            hall.pin(old);
            let switched = switch(hall, old);
            hall.unpin(old);
            switched
        })?;
        self.ticket = ticket;
        self.code = code;
        Ok(left_behind)
    }
}

/// Whether a script with this player's key starts read-only. A script that only looks should not take
/// a held place, nor stand in for a person who is away.
fn starts_read_only(hall: &Hall, id: PlayerId) -> bool {
    hall.roster.is_online(id)
        || hall.held.contains(id)
        || hall
            .roster
            .player(id)
            .is_ok_and(|it| it.profile().is_person)
}

/// A new guest with `credential`. Without one, the guest gets a resume code,
/// which is returned.
fn new_guest(credential: Option<Credential>) -> (Identity, Option<Code>) {
    if let Some(credential) = credential {
        return (Identity::NewGuest(credential), None);
    }
    let code = Code::random();
    (
        Identity::NewGuest(Credential::Code(code.hash())),
        Some(code),
    )
}
