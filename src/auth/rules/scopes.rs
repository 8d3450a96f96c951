//! Sets of scopes.

/// Distinct scopes in the order in which they were named, separated by spaces as OAuth writes them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scopes(String);

/// Each scope is compared with the others, and no authorization URL could carry more.
const MAX_BYTES: usize = 16_384;

impl Scopes {
    #[cfg(test)]
    pub fn parse(text: &str) -> Self {
        let mut scopes = Self::default();
        scopes.add(text);
        scopes
    }

    /// Adds each word of `text` that is new.
    pub fn add(&mut self, text: &str) {
        for scope in text.split_ascii_whitespace() {
            if self.0.len() > MAX_BYTES {
                return;
            }
            if !self.has(scope) {
                self.0.push_str(if self.is_empty() { "" } else { " " });
                self.0.push_str(scope);
            }
        }
    }

    fn remove(&mut self, scope: &str) {
        for own in std::mem::take(&mut self.0).split_ascii_whitespace() {
            if own != scope {
                self.add(own);
            }
        }
    }

    pub fn has(&self, scope: &str) -> bool {
        self.0.split_ascii_whitespace().any(|own| own == scope)
    }

    pub fn covers(&self, wanted: &Self) -> bool {
        wanted
            .0
            .split_ascii_whitespace()
            .all(|scope| self.has(scope))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// For a request, which leaves the parameter out when there is nothing to ask for.
    pub fn parameter(&self) -> Option<&str> {
        (!self.is_empty()).then_some(&self.0)
    }
}

pub const OFFLINE_ACCESS: &str = "offline_access";

/// What a new sign-in could ask for.
pub struct ScopeSources<'a> {
    /// What the session had, which must not be lost.
    pub earlier: &'a Scopes,
    /// The app's `scopes` option.
    pub chosen: Option<&'a Scopes>,
    /// What the server's refusal named.
    pub demanded: &'a Scopes,
    /// The resource's `scopes_supported`.
    pub listed: &'a Scopes,
    pub offline: OfflineAccess,
}

/// What is known of `offline_access` at the authorization server.
#[derive(Clone, Copy, PartialEq)]
pub enum OfflineAccess {
    /// It is listed, and a user signs in.
    Offered,
    Unknown,
    /// It is asked for only if the app or the MCP server insists.
    Refused,
}

pub fn choose(sources: &ScopeSources) -> Scopes {
    let mut scopes = sources.earlier.clone();
    if sources.chosen.is_none() && sources.demanded.is_empty() {
        scopes.add(sources.listed.as_str());
    }
    if sources.offline == OfflineAccess::Refused {
        scopes.remove(OFFLINE_ACCESS);
    }
    scopes.add(sources.chosen.map_or("", Scopes::as_str));
    scopes.add(sources.demanded.as_str());
    // On its own it would displace the authorization server's default scopes.
    if sources.offline == OfflineAccess::Offered && !scopes.is_empty() {
        scopes.add(OFFLINE_ACCESS);
    }
    scopes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_and_odd_spacing_are_dropped() {
        assert_eq!(Scopes::parse(" b\ta  b ").as_str(), "b a");
        assert_eq!(Scopes::parse(" ").parameter(), None);
    }

    #[test]
    fn covering_compares_whole_scopes() {
        let held = Scopes::parse("files:read mail");
        for (wanted, covered) in [
            ("", true),
            ("mail files:read", true),
            ("files", false),
            ("Mail", false),
        ] {
            assert_eq!(held.covers(&Scopes::parse(wanted)), covered, "{wanted}");
        }
    }

    #[test]
    fn an_endless_list_is_cut() {
        let text: String = (0..200_000).map(|index| format!("s{index} ")).collect();
        assert!(Scopes::parse(&text).as_str().len() < MAX_BYTES + 10);
    }

    #[test]
    fn what_to_ask_for() {
        use OfflineAccess::{Offered, Refused, Unknown};
        for (earlier, chosen, demanded, listed, offline, expected) in [
            ("offline_access", None, "", "a offline_access", Refused, "a"),
            (
                "",
                Some("offline_access"),
                "",
                "",
                Refused,
                "offline_access",
            ),
            ("", None, "", "a b", Unknown, "a b"),
            ("", None, "c", "a b", Unknown, "c"),
            ("", Some("x"), "", "a b", Unknown, "x"),
            ("", Some(""), "", "a b", Unknown, ""),
            ("a", Some("x"), "c", "b", Unknown, "a x c"),
            ("", None, "", "a", Offered, "a offline_access"),
            ("", None, "", "", Offered, ""),
        ] {
            let chosen = chosen.map(Scopes::parse);
            let sources = ScopeSources {
                earlier: &Scopes::parse(earlier),
                chosen: chosen.as_ref(),
                demanded: &Scopes::parse(demanded),
                listed: &Scopes::parse(listed),
                offline,
            };
            assert_eq!(choose(&sources).as_str(), expected);
        }
    }
}
