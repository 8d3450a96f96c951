//! What a sign-in asks for of its own accord, to get a refresh token. Some providers refuse it.

use super::refusal::Verdict;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extra {
    OfflineScope,
    ConsentPrompt,
}

impl Extra {
    pub const ALL: [Self; 2] = [Self::OfflineScope, Self::ConsentPrompt];

    /// As it is stored, and named in a message.
    pub fn name(self) -> &'static str {
        match self {
            Self::OfflineScope => super::scopes::OFFLINE_ACCESS,
            Self::ConsentPrompt => "prompt=consent",
        }
    }
}

/// What a failed sign-in says of the extras that it had.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    /// It is worth trying without this.
    Suspect(Extra),
    /// It is refused for something else, so those that were left out may be asked for again.
    Blameless,
    Nothing,
}

/// The prompt goes first, since the scope alone may still bring a refresh token.
pub fn finding(added: &[Extra], verdict: Verdict) -> Finding {
    let suspects: &[Extra] = match verdict {
        Verdict::BadScope => &[Extra::OfflineScope],
        Verdict::BadRequest | Verdict::Refused => &[Extra::ConsentPrompt, Extra::OfflineScope],
        _ => return Finding::Nothing,
    };
    let suspect = suspects.iter().find(|extra| added.contains(extra));
    suspect.map_or(Finding::Blameless, |extra| Finding::Suspect(*extra))
}
