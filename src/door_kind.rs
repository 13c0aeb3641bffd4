//! Which door a connection has come by.

/// The doors into the hall, for what is counted or said differently at each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoorKind {
    /// Telnet, nc and pipes.
    Telnet,
    Ssh,
}

impl DoorKind {
    /// In the order of the variants.
    pub const ALL: [Self; 2] = [Self::Telnet, Self::Ssh];

    /// As in the metrics.
    pub fn word(self) -> &'static str {
        match self {
            Self::Telnet => "telnet",
            Self::Ssh => "ssh",
        }
    }

    /// Whether what is typed can be read on its way.
    pub fn is_clear_text(self) -> bool {
        self == Self::Telnet
    }
}
