//! Which door a connection has come by.

/// The doors into the hall, for what is counted or said differently at each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoorKind {
    /// Telnet, nc and pipes.
    Telnet,
    Ssh,
    /// Pages and WebSockets.
    Web,
}

impl DoorKind {
    /// In the order of the variants.
    pub const ALL: [Self; 3] = [Self::Telnet, Self::Ssh, Self::Web];

    /// As in the metrics.
    pub fn word(self) -> &'static str {
        match self {
            Self::Telnet => "telnet",
            Self::Ssh => "ssh",
            Self::Web => "web",
        }
    }
}
