//! One telnet option on one side, by RFC 1143's "Q method": no exchange can loop, and no request
//! is sent while the answer to the one before is still to come.

/// What to send about an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Say {
    /// WILL or DO.
    Yes,
    /// WONT or DONT.
    No,
}

/// Where an option stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Switch {
    #[default]
    Off,
    On,
    /// We have asked for it. With `then_off`, we have changed our mind since.
    TurningOn {
        then_off: bool,
    },
    /// We have ended it, and the answer is still to come. With `then_on`, we want it again.
    TurningOff {
        then_on: bool,
    },
}

impl Switch {
    /// We want it on.
    pub fn request(&mut self) -> Option<Say> {
        let (next, say) = match *self {
            Self::Off => (Self::TurningOn { then_off: false }, Some(Say::Yes)),
            Self::On => (Self::On, None),
            Self::TurningOn { .. } => (Self::TurningOn { then_off: false }, None),
            Self::TurningOff { .. } => (Self::TurningOff { then_on: true }, None),
        };
        *self = next;
        say
    }

    /// We want it off.
    pub fn cancel(&mut self) -> Option<Say> {
        let (next, say) = match *self {
            Self::Off => (Self::Off, None),
            Self::On => (Self::TurningOff { then_on: false }, Some(Say::No)),
            Self::TurningOn { .. } => (Self::TurningOn { then_off: true }, None),
            Self::TurningOff { .. } => (Self::TurningOff { then_on: false }, None),
        };
        *self = next;
        say
    }

    /// The client says WILL or DO. `is_welcome` is whether we would agree if that is a request.
    pub fn hear_yes(&mut self, is_welcome: bool) -> Option<Say> {
        let (next, say) = match *self {
            Self::Off if is_welcome => (Self::On, Some(Say::Yes)),
            Self::Off => (Self::Off, Some(Say::No)),
            Self::TurningOn { then_off: true } => {
                (Self::TurningOff { then_on: false }, Some(Say::No))
            }
            Self::TurningOff { then_on: false } => (Self::Off, None),
            Self::On | Self::TurningOn { .. } | Self::TurningOff { .. } => (Self::On, None),
        };
        *self = next;
        say
    }

    /// The client says WONT or DONT.
    pub fn hear_no(&mut self) -> Option<Say> {
        let (next, say) = match *self {
            Self::On => (Self::Off, Some(Say::No)),
            Self::TurningOff { then_on: true } => {
                (Self::TurningOn { then_off: false }, Some(Say::Yes))
            }
            Self::Off | Self::TurningOn { .. } | Self::TurningOff { .. } => (Self::Off, None),
        };
        *self = next;
        say
    }
}
