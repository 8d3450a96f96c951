//! The revisions of the protocol.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    November2024,
    March2025,
    June2025,
    November2025,
    July2026,
}

impl Version {
    /// Newest first.
    pub const ALL: [Self; 5] = [
        Self::July2026,
        Self::November2025,
        Self::June2025,
        Self::March2025,
        Self::November2024,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::November2024 => "2024-11-05",
            Self::March2025 => "2025-03-26",
            Self::June2025 => "2025-06-18",
            Self::November2025 => "2025-11-25",
            Self::July2026 => "2026-07-28",
        }
    }

    /// Whether each request stands alone, with no handshake or session behind it.
    pub fn is_stateless(self) -> bool {
        self >= Self::July2026
    }

    pub fn has_version_header(self) -> bool {
        self >= Self::June2025
    }
}
