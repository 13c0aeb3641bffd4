//! The telnet options of one connection.

use super::codes::{
    DO, DONT, ECHO, IAC, SB, SE, SUPPRESS_GO_AHEAD, TERMINAL_TYPE, TIMING_MARK, WILL, WINDOW_SIZE,
    WONT,
};
use super::switch::{OptionReply, Switch};

/// The limit on queued requests. PuTTY, which sends the most, starts with seven.
const MAX_QUEUED: usize = 32;

/// An option on one side of the connection.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Ours(u8),
    Theirs(u8),
}

/// The supported options. The constants below are indices into this array.
const OPTIONS: [Side; 5] = [
    Side::Ours(ECHO),
    Side::Ours(SUPPRESS_GO_AHEAD),
    Side::Theirs(WINDOW_SIZE),
    Side::Theirs(TERMINAL_TYPE),
    // The server accepts this option but never requests it, because busybox replies with the wrong
    // verb.
    Side::Theirs(SUPPRESS_GO_AHEAD),
];
const OUR_ECHO: usize = 0;
const OUR_SGA: usize = 1;
const THEIR_SIZE: usize = 2;
const THEIR_TYPE: usize = 3;

/// Negotiates with an interactive client: offers server-side echo, and asks for the window size and
/// the terminal type.
#[derive(Debug, Default)]
pub struct Negotiation {
    switches: [Switch; OPTIONS.len()],
    offer: Offer,
    /// The client's requests, each as its verb and its option. They wait here until the offer is
    /// made, because a script must never be sent a telnet command.
    queued: Vec<[u8; 2]>,
    has_asked_type: bool,
    has_agreed_to_any: bool,
    has_refused_sga: bool,
}

/// The state of the server's offer to echo.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Offer {
    #[default]
    NotMade,
    Active,
    Withdrawn,
}

impl Negotiation {
    /// Starts the negotiation with an interactive client, or restarts it after `withdraw`.
    pub fn offer(&mut self, out: &mut Vec<u8>) {
        self.offer = Offer::Active;
        for index in [OUR_ECHO, OUR_SGA, THEIR_SIZE, THEIR_TYPE] {
            send(self.switches[index].request(), OPTIONS[index], out);
        }
        for [verb, option] in std::mem::take(&mut self.queued) {
            self.receive(verb, option, out);
        }
        // nc prints the bytes above; this wipes them off its screen.
        out.extend(b"\r\x1b[K");
    }

    /// Whether the server is offering to echo, whatever the client has replied.
    pub fn offers_echo(&self) -> bool {
        self.offer == Offer::Active
    }

    /// Gives echo and line editing back to the client.
    pub fn withdraw(&mut self, out: &mut Vec<u8>) {
        self.offer = Offer::Withdrawn;
        for index in [OUR_ECHO, OUR_SGA] {
            send(self.switches[index].cancel(), OPTIONS[index], out);
        }
    }

    /// Handles a WILL, WONT, DO or DONT.
    pub fn receive(&mut self, verb: u8, option: u8, out: &mut Vec<u8>) {
        // Answer a timing mark at once, because the client discards all output until it has the
        // answer.
        if self.offer == Offer::NotMade && (verb, option) != (DO, TIMING_MARK) {
            if self.queued.len() < MAX_QUEUED {
                self.queued.push([verb, option]);
            }
            return;
        }
        let is_yes = matches!(verb, WILL | DO);
        let side = if matches!(verb, DO | DONT) {
            Side::Ours(option)
        } else {
            Side::Theirs(option)
        };
        let Some(index) = OPTIONS.iter().position(|&known| known == side) else {
            return send(is_yes.then_some(OptionReply::No), side, out);
        };

        let switch = &mut self.switches[index];
        if is_yes {
            let is_acceptable = self.offer == Offer::Active || matches!(side, Side::Theirs(_));
            send(switch.receive_yes(is_acceptable), side, out);
            self.has_agreed_to_any = true;
        } else {
            self.has_refused_sga |= index == OUR_SGA && matches!(switch, Switch::TurningOn { .. });
            send(switch.receive_no(), side, out);
        }
        if self.switches[THEIR_TYPE] == Switch::On && !self.has_asked_type {
            self.has_asked_type = true;
            out.extend([IAC, SB, TERMINAL_TYPE, 1, IAC, SE]);
        }
        // A client that keeps sending whole lines must also keep echoing them.
        if self.switches[OUR_SGA] == Switch::Off && self.switches[OUR_ECHO] == Switch::On {
            send(self.switches[OUR_ECHO].cancel(), OPTIONS[OUR_ECHO], out);
        }
    }

    /// Whether the client sends each key as it is pressed. `None` if it has agreed to neither of
    /// the two options for that, as nc in a raw terminal has not.
    pub fn single_keys(&self) -> Option<bool> {
        let echoes = self.switches[OUR_ECHO] == Switch::On;
        let suppresses_go_ahead = self.switches[OUR_SGA] == Switch::On;
        (echoes || suppresses_go_ahead).then_some(echoes && suppresses_go_ahead)
    }

    /// Whether the client speaks telnet but insists on sending lines, as MUD clients do. They have
    /// their own input area, and no cursor addressing. `nc -t` is different: it refuses every
    /// option, and runs in a terminal.
    pub fn is_mud_client(&self) -> bool {
        self.has_refused_sga && self.has_agreed_to_any
    }
}

fn send(say: Option<OptionReply>, side: Side, out: &mut Vec<u8>) {
    match (say, side) {
        (None, _) => {}
        (Some(OptionReply::Yes), Side::Ours(option)) => out.extend([IAC, WILL, option]),
        (Some(OptionReply::No), Side::Ours(option)) => out.extend([IAC, WONT, option]),
        (Some(OptionReply::Yes), Side::Theirs(option)) => out.extend([IAC, DO, option]),
        (Some(OptionReply::No), Side::Theirs(option)) => out.extend([IAC, DONT, option]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OFFER: &[u8] = b"\xff\xfb\x01\xff\xfb\x03\xff\xfd\x1f\xff\xfd\x18";
    const ASK_TYPE: &[u8] = b"\xff\xfa\x18\x01\xff\xf0";

    fn answers(negotiation: &mut Negotiation, requests: &[(u8, u8)]) -> Vec<u8> {
        let mut out = Vec::new();
        requests
            .iter()
            .for_each(|&(verb, option)| negotiation.receive(verb, option, &mut out));
        out
    }

    #[test]
    fn requests_and_their_answers() {
        type Case = (&'static [(u8, u8)], &'static [u8], Option<bool>);
        let table: &[Case] = &[
            (&[], b"", None),
            (
                &[(DO, 1), (DO, 3), (WILL, 31), (WILL, 24), (WILL, 24)],
                ASK_TYPE,
                Some(true),
            ),
            (&[(DONT, 1), (DONT, 3), (WONT, 31), (WONT, 24)], b"", None),
            (
                &[(DO, 1), (DO, 3), (DONT, 1), (DONT, 1), (DONT, 1)],
                b"\xff\xfc\x01",
                Some(false),
            ),
            (&[(DO, 1), (DONT, 3)], b"\xff\xfc\x01", None),
            (&[(DO, 6)], b"\xff\xfc\x06", None),
            (
                &[(WILL, 3), (WILL, 3), (WILL, 34), (WONT, 34)],
                b"\xff\xfd\x03\xff\xfe\x22",
                None,
            ),
        ];
        for &(requests, expected, single_keys) in table {
            let mut negotiation = Negotiation::default();
            negotiation.offer(&mut Vec::new());
            assert_eq!(
                answers(&mut negotiation, requests),
                expected,
                "{requests:?}"
            );
            assert_eq!(negotiation.single_keys(), single_keys, "{requests:?}");
        }
    }

    #[test]
    fn a_new_offer_waits_for_the_answer_to_the_withdrawal() {
        let (mut negotiation, mut out) = (Negotiation::default(), Vec::new());
        negotiation.offer(&mut Vec::new());
        answers(&mut negotiation, &[(DO, 1), (DO, 3)]);
        negotiation.withdraw(&mut out);
        negotiation.offer(&mut out);
        assert_eq!(out, b"\xff\xfc\x01\xff\xfc\x03\r\x1b[K");
        assert_eq!(
            answers(&mut negotiation, &[(DONT, 1), (DONT, 3)]),
            b"\xff\xfb\x01\xff\xfb\x03"
        );
        assert_eq!(answers(&mut negotiation, &[(DO, 1), (DO, 3)]), b"");
        assert_eq!(negotiation.single_keys(), Some(true));
        assert!(!negotiation.is_mud_client());
    }

    #[test]
    fn a_withdrawal_waits_for_the_answer_to_the_offer() {
        let (mut negotiation, mut out) = (Negotiation::default(), Vec::new());
        negotiation.offer(&mut Vec::new());
        negotiation.withdraw(&mut out);
        assert_eq!(out, b"");
        assert_eq!(
            answers(&mut negotiation, &[(DO, 1), (DO, 3)]),
            b"\xff\xfc\x01\xff\xfc\x03"
        );
    }

    #[test]
    fn puttys_opening_waits_for_the_offer_and_counts_as_its_replies() {
        let (mut negotiation, mut out) = (Negotiation::default(), Vec::new());
        let opening = [
            (WILL, 31),
            (WILL, 32),
            (WILL, 24),
            (WILL, 39),
            (DO, 1),
            (WILL, 3),
            (DO, 3),
        ];
        assert_eq!(answers(&mut negotiation, &opening), b"");
        negotiation.offer(&mut out);
        assert_eq!(
            out,
            [
                OFFER,
                b"\xff\xfe\x20",
                ASK_TYPE,
                b"\xff\xfe\x27\xff\xfd\x03\r\x1b[K"
            ]
            .concat()
        );
        assert_eq!(negotiation.single_keys(), Some(true));
    }
}
