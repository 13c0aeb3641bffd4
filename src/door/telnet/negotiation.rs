//! Telnet options, after RFC 1143: only a change is answered, so no exchange can loop.

use super::codes::{
    DO, DONT, ECHO, IAC, SB, SE, SUPPRESS_GO_AHEAD, TERMINAL_TYPE, WILL, WINDOW_SIZE, WONT,
};

/// PuTTY, the most talkative client, opens with seven.
const MAX_QUEUED: usize = 32;

/// The options that may be on, each with the verb by which we ask for it or agree to it. All but the last
/// are offered; busybox answers DO SGA with the wrong verb.
const OPTIONS: [(u8, u8); 5] = [
    (WILL, ECHO),
    (WILL, SUPPRESS_GO_AHEAD),
    (DO, WINDOW_SIZE),
    (DO, TERMINAL_TYPE),
    (DO, SUPPRESS_GO_AHEAD),
];
const OUR_ECHO: usize = 0;
const OUR_SGA: usize = 1;
const THEIR_TYPE: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Switch {
    #[default]
    Off,
    Asked,
    On,
}

#[derive(Debug, Default)]
pub struct Negotiation {
    switches: [Switch; OPTIONS.len()],
    /// Until `offer`, requests wait here: a script must never see a telnet byte.
    queued: Vec<[u8; 2]>,
    offered: bool,
    withdrawn: bool,
    asked_type: bool,
}

impl Negotiation {
    /// Opens the negotiation with a person, or opens it again after `withdraw`.
    pub fn offer(&mut self, out: &mut Vec<u8>) {
        self.offered = true;
        self.withdrawn = false;
        for (switch, &(verb, option)) in self
            .switches
            .iter_mut()
            .zip(&OPTIONS)
            .take(OPTIONS.len() - 1)
        {
            if *switch == Switch::Off {
                *switch = Switch::Asked;
                out.extend([IAC, verb, option]);
            }
        }
        for [verb, option] in std::mem::take(&mut self.queued) {
            self.receive(verb, option, out);
        }
        // nc prints the bytes above; this wipes them off its screen.
        out.extend(b"\r\x1b[K");
    }

    /// Whether the offer to echo stands, whatever the client has made of it.
    pub fn offers_echo(&self) -> bool {
        self.offered && !self.withdrawn
    }

    /// Gives echo and line editing back to the client.
    pub fn withdraw(&mut self, out: &mut Vec<u8>) {
        self.withdrawn = true;
        for index in [OUR_ECHO, OUR_SGA] {
            self.switch_off(index, out);
            self.switches[index] = Switch::Off;
        }
    }

    pub fn receive(&mut self, verb: u8, option: u8, out: &mut Vec<u8>) {
        if !self.offered {
            if self.queued.len() < MAX_QUEUED {
                self.queued.push([verb, option]);
            }
            return;
        }
        let (wanted, agree) = (
            matches!(verb, WILL | DO),
            if matches!(verb, DO | DONT) { WILL } else { DO },
        );
        let known = OPTIONS.iter().position(|&entry| entry == (agree, option));
        let Some(index) = known.filter(|_| !(self.withdrawn && agree == WILL)) else {
            if wanted {
                out.extend([IAC, refusal(agree), option]);
            }
            return;
        };
        match (self.switches[index], wanted) {
            (Switch::Off, true) => out.extend([IAC, agree, option]),
            (Switch::On, false) => out.extend([IAC, refusal(agree), option]),
            _ => {}
        }
        self.switches[index] = if wanted { Switch::On } else { Switch::Off };
        if index == THEIR_TYPE && wanted && !std::mem::replace(&mut self.asked_type, true) {
            out.extend([IAC, SB, TERMINAL_TYPE, 1, IAC, SE]);
        }
        // A client that keeps sending whole lines must also keep echoing them.
        if self.switches[OUR_SGA] == Switch::Off {
            self.switch_off(OUR_ECHO, out);
        }
    }

    /// Whether the client sends each key as it is pressed, once telnet has settled it either way.
    pub fn single_keys(&self) -> Option<bool> {
        match [OUR_ECHO, OUR_SGA].map(|index| self.switches[index] == Switch::On) {
            [false, false] if !self.withdrawn => None,
            [echo, sga] => Some(echo && sga),
        }
    }

    fn switch_off(&mut self, index: usize, out: &mut Vec<u8>) {
        if self.switches[index] == Switch::On {
            self.switches[index] = Switch::Off;
            out.extend([IAC, WONT, OPTIONS[index].1]);
        }
    }
}

fn refusal(agreement: u8) -> u8 {
    if agreement == WILL { WONT } else { DONT }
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
