//! The state of one telnet option on one side, following RFC 1143's "Q method". No exchange can
//! loop, and no request is sent while the previous one is unanswered.

/// What to send about an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionReply {
    /// WILL or DO.
    Yes,
    /// WONT or DONT.
    No,
}

/// The state of an option.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Switch {
    #[default]
    Off,
    On,
    /// We have asked to enable it, and await the answer. `then_off` means that we want it off again
    /// afterwards.
    TurningOn {
        then_off: bool,
    },
    /// We have asked to disable it, and await the answer. `then_on` means that we want it on again
    /// afterwards.
    TurningOff {
        then_on: bool,
    },
}

impl Switch {
    /// Asks to enable the option. Returns what to send, if anything.
    pub fn request(&mut self) -> Option<OptionReply> {
        let (next, say) = match *self {
            Self::Off => (Self::TurningOn { then_off: false }, Some(OptionReply::Yes)),
            Self::On => (Self::On, None),
            Self::TurningOn { .. } => (Self::TurningOn { then_off: false }, None),
            Self::TurningOff { .. } => (Self::TurningOff { then_on: true }, None),
        };
        *self = next;
        say
    }

    /// Asks to disable the option. Returns what to send, if anything.
    pub fn cancel(&mut self) -> Option<OptionReply> {
        let (next, say) = match *self {
            Self::Off => (Self::Off, None),
            Self::On => (Self::TurningOff { then_on: false }, Some(OptionReply::No)),
            Self::TurningOn { .. } => (Self::TurningOn { then_off: true }, None),
            Self::TurningOff { .. } => (Self::TurningOff { then_on: false }, None),
        };
        *self = next;
        say
    }

    /// Handles the client's WILL or DO. `is_acceptable` is whether we would agree if it is a new
    /// request.
    pub fn receive_yes(&mut self, is_acceptable: bool) -> Option<OptionReply> {
        let (next, say) = match *self {
            Self::Off if is_acceptable => (Self::On, Some(OptionReply::Yes)),
            Self::Off => (Self::Off, Some(OptionReply::No)),
            Self::TurningOn { then_off: true } => {
                (Self::TurningOff { then_on: false }, Some(OptionReply::No))
            }
            Self::TurningOff { then_on: false } => (Self::Off, None),
            Self::On | Self::TurningOn { .. } | Self::TurningOff { .. } => (Self::On, None),
        };
        *self = next;
        say
    }

    /// Handles the client's WONT or DONT.
    pub fn receive_no(&mut self) -> Option<OptionReply> {
        let (next, say) = match *self {
            Self::On => (Self::Off, Some(OptionReply::No)),
            Self::TurningOff { then_on: true } => {
                (Self::TurningOn { then_off: false }, Some(OptionReply::Yes))
            }
            Self::Off | Self::TurningOn { .. } | Self::TurningOff { .. } => (Self::Off, None),
        };
        *self = next;
        say
    }
}
