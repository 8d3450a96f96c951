//! The log of a server's "always" answers.
//!
//! It is kept in pages, so that a call reads and an answer writes only the newest, however many there are.

use crate::host::name_map::NameMap;
use std::rc::Rc;

/// A page with so many entries is sealed, and never changes again.
const ENTRIES_PER_PAGE: usize = 32;

#[derive(PartialEq)]
pub struct ApprovalEntry {
    /// The server's own name for the tool.
    pub tool: String,
    /// Of the definition that was approved. `None` withdraws what an earlier page says.
    pub digest: Option<String>,
}

#[derive(Clone)]
pub enum ApprovalEdit {
    Remember {
        tool: String,
        digest: String,
    },
    Forget {
        tool: String,
        /// Spares an approval of any other definition, which another tab may have given since.
        only_digest: Option<String>,
    },
    ForgetAll,
}

#[derive(Default)]
pub struct ApprovalPage {
    pub entries: NameMap<Rc<ApprovalEntry>>,
    /// The id of the sealed page before this one.
    pub earlier: Option<String>,
}

impl ApprovalPage {
    pub fn put(&self, tool: &str, digest: Option<String>) {
        let entry = ApprovalEntry {
            tool: tool.to_owned(),
            digest,
        };
        self.entries.insert(tool, Rc::new(entry));
    }

    pub fn apply(&mut self, edit: &ApprovalEdit) {
        match edit {
            ApprovalEdit::Remember { tool, digest } => self.put(tool, Some(digest.clone())),
            ApprovalEdit::Forget { tool, only_digest } => {
                let is_spared = only_digest.is_some()
                    && (self.entries.get(tool)).is_some_and(|entry| entry.digest != *only_digest);
                match &self.earlier {
                    _ if is_spared => {}
                    Some(_) => self.put(tool, None),
                    None => self.entries.remove(tool),
                }
            }
            ApprovalEdit::ForgetAll => *self = Self::default(),
        }
    }

    pub fn is_full(&self) -> bool {
        self.entries.len() >= ENTRIES_PER_PAGE
    }

    pub fn is_like(&self, other: &Self) -> bool {
        let is_in_other =
            |entry: Rc<ApprovalEntry>| other.entries.get(&entry.tool).as_ref() == Some(&entry);
        self.earlier == other.earlier
            && self.entries.len() == other.entries.len()
            && self.entries.values().all(is_in_other)
    }

    /// The digest that is approved for a tool. `sealed` has the entries of all earlier pages.
    pub fn approved(&self, tool: &str, sealed: &SealedApprovals) -> Option<String> {
        let in_sealed = || (sealed.entries.get(tool)).filter(|_| sealed.newest == self.earlier);
        self.entries.get(tool).or_else(in_sealed)?.digest.clone()
    }
}

/// The sealed pages that have been read, as one.
#[derive(Default)]
pub struct SealedApprovals {
    pub entries: NameMap<Rc<ApprovalEntry>>,
    /// The id of the newest of them.
    pub newest: Option<String>,
}

impl SealedApprovals {
    /// Takes pages oldest first. One that does not follow the newest starts over, so a gap approves nothing.
    pub fn add(&mut self, id: String, page: &ApprovalPage) {
        if page.earlier != self.newest {
            *self = Self::default();
        }
        for entry in page.entries.values() {
            self.entries.insert(&entry.tool, entry.clone());
        }
        self.newest = Some(id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(earlier: Option<&str>, tools: &[&str]) -> ApprovalPage {
        let page = ApprovalPage {
            earlier: earlier.map(Into::into),
            ..ApprovalPage::default()
        };
        for tool in tools {
            page.put(tool, Some("v1".into()));
        }
        page
    }

    fn forget(tool: &str, only_digest: Option<&str>) -> ApprovalEdit {
        ApprovalEdit::Forget {
            tool: tool.into(),
            only_digest: only_digest.map(Into::into),
        }
    }

    fn approved(newest: &ApprovalPage, sealed: &SealedApprovals) -> String {
        let tools = ["a", "b", "c"].into_iter();
        tools
            .filter(|tool| newest.approved(tool, sealed).is_some())
            .collect()
    }

    #[test]
    fn a_withdrawal_hides_what_a_sealed_page_says() {
        let mut sealed = SealedApprovals::default();
        sealed.add("1".into(), &page(None, &["a", "b"]));
        let mut newest = page(Some("1"), &["c"]);
        assert_eq!(approved(&newest, &sealed), "abc");
        newest.apply(&forget("a", None));
        assert_eq!(approved(&newest, &sealed), "bc");
        sealed.add("2".into(), &newest);
        newest = page(Some("2"), &[]);
        assert_eq!(approved(&newest, &sealed), "bc");
        newest.apply(&ApprovalEdit::ForgetAll);
        assert_eq!(approved(&newest, &sealed), "");
    }

    #[test]
    fn pages_of_another_log_or_before_a_gap_approve_nothing() {
        let mut sealed = SealedApprovals::default();
        sealed.add("1".into(), &page(None, &["a"]));
        assert_eq!(approved(&page(Some("9"), &[]), &sealed), "");
        sealed.add("3".into(), &page(Some("2"), &["b"]));
        assert_eq!(approved(&page(Some("3"), &[]), &sealed), "b");
    }

    #[test]
    fn forgetting_an_old_definition_spares_the_new_one() {
        let (mut newest, sealed) = (page(None, &["a", "b"]), SealedApprovals::default());
        newest.apply(&forget("a", Some("v0")));
        newest.apply(&forget("b", Some("v1")));
        assert_eq!(approved(&newest, &sealed), "a");
    }
}
