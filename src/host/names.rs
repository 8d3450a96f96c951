//! Names that every model API accepts: `server__tool`, at most 63 characters.
//!
//! A prefix never holds `__` or ends in `_`, so no server can produce a name of another's. A name that had to
//! be changed ends in a hash of the original, so it does not depend on what else is connected. Some
//! frameworks write `-` as `_`, and all of this still holds after that.

use super::unicode::without_accents;
use std::collections::HashMap;

const MAX_NAME: usize = 63;
const MAX_PREFIX: usize = 24;
const MAX_PROPERTY: usize = 64;
const HASH_DIGITS: u32 = 6;
const SEPARATOR: &str = "__";

/// A name as such a framework writes it.
pub fn folded(name: &str) -> String {
    name.replace('-', "_")
}

/// What goes in front of a server's tools, `__` included. `is_taken` is asked about [`folded`] prefixes.
pub fn server_prefix(server: &str, is_taken: &dyn Fn(&str) -> bool) -> String {
    let is_plain = server.len() <= MAX_PREFIX
        && server.starts_with(|first: char| first.is_ascii_alphabetic())
        && server.bytes().all(is_name_byte)
        && !has_loose_joint(server);
    let prefix_for = |name: &str| [name, SEPARATOR].concat();
    let is_name_taken = |name: &str| is_taken(&folded(&prefix_for(name)));
    if is_plain && !is_name_taken(server) {
        return prefix_for(server);
    }
    let name = stand_in(server, server, MAX_PREFIX, &is_name_taken);
    if !has_loose_joint(&name) {
        return prefix_for(&name);
    }
    let words = folded(server);
    prefix_for(&stand_in(&words, server, MAX_PREFIX, &is_name_taken))
}

/// Whether a `_` or `-` is at either end, or beside another.
fn has_loose_joint(name: &str) -> bool {
    name.split(['_', '-']).any(str::is_empty)
}

/// The start of a tool's name that [`server_prefix`] gave.
pub fn prefix_of(name: &str) -> Option<&str> {
    let mut pairs = name.as_bytes().windows(SEPARATOR.len());
    let start = pairs.position(|pair| pair == SEPARATOR.as_bytes())?;
    name.get(..start + SEPARATOR.len())
}

/// The names for a server's tools, in the order given. No two of `own_names` may be the same.
pub fn tool_names(prefix: &str, own_names: &[&str]) -> Vec<String> {
    let prefixed = |name: &str| [prefix, name].concat();
    let mut names: Vec<_> = own_names.iter().map(|own| prefixed(own)).collect();
    // Names that need no change are taken from the start, so that a stand-in can never displace one.
    let mut uses = HashMap::<String, usize>::new();
    for name in &names {
        *uses.entry(folded(name)).or_default() += 1;
    }
    for (name, own) in names.iter_mut().zip(own_names) {
        let is_ambiguous = own.contains('-') && uses.get(&folded(name)) > Some(&1);
        if is_ambiguous || !is_valid_name(name) {
            let is_taken = |candidate: &str| uses.contains_key(&folded(&prefixed(candidate)));
            *name = prefixed(&stand_in(own, own, MAX_NAME - prefix.len(), &is_taken));
            uses.insert(folded(name), 1);
        }
    }
    names
}

/// A key to use in place of a property's own, if Anthropic would refuse that.
pub fn property_stand_in(key: &str) -> Option<String> {
    let is_plain = (1..=MAX_PROPERTY).contains(&key.len())
        && key.bytes().all(|byte| is_name_byte(byte) || byte == b'.');
    (!is_plain).then(|| stand_in(key, key, MAX_PROPERTY, &|_| false))
}

/// FNV-1a. Names in stored conversations depend on it, so it must never change.
pub fn hash(bytes: &[u8]) -> u32 {
    let mix = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    bytes.iter().fold(0x811c_9dc5, mix)
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

fn is_valid_name(name: &str) -> bool {
    name.len() <= MAX_NAME
        && name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.bytes().all(is_name_byte)
}

fn stand_in(
    words: &str,
    original: &str,
    max_length: usize,
    is_taken: &dyn Fn(&str) -> bool,
) -> String {
    let stem = readable_stem(words, max_length - HASH_DIGITS as usize - 1);
    let mut hash = hash(original.as_bytes());
    loop {
        let mut name = stem.clone();
        name.push('_');
        name.extend(base36_digits(hash >> 1));
        if !is_taken(&name) {
            return name;
        }
        hash = hash.wrapping_add(2);
    }
}

/// The words of a name, joined by single underscores and starting with a letter.
fn readable_stem(original: &str, max_length: usize) -> String {
    let unaccented = without_accents(original);
    let is_gap = |character: char| !character.is_ascii_alphanumeric() && character != '-';
    let words = unaccented.split(is_gap).filter(|word| !word.is_empty());
    let mut stem = words.collect::<Vec<_>>().join("_");
    if !stem.starts_with(|first: char| first.is_ascii_alphabetic()) {
        stem.insert(0, 'x');
    }
    stem.truncate(max_length);
    if stem.ends_with('_') {
        stem.pop();
    }
    stem
}

fn base36_digits(number: u32) -> impl Iterator<Item = char> {
    let digit_at = move |place| char::from_digit(number / 36_u32.pow(place) % 36, 36);
    (0..HASH_DIGITS).rev().filter_map(digit_at)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    fn prefix(server: &str) -> String {
        server_prefix(server, &|_| false)
    }

    #[test]
    fn plain_names_are_only_joined() {
        assert_eq!(prefix("git-hub_2"), "git-hub_2__");
        assert_eq!(
            tool_names("s__", &["get", "_x", "9"]),
            ["s__get", "s___x", "s__9"]
        );
    }

    #[test]
    fn stand_ins_are_those_that_stored_conversations_hold() {
        assert_eq!(prefix("my server"), "my_server_hudn5j__");
        assert_eq!(
            tool_names("s__", &["a.b", "$"]),
            ["s__a_b_2an1qe", "s__x_4l23rt"]
        );
    }

    #[test]
    fn a_prefix_has_the_separator_only_at_its_end() {
        for server in [
            "a_",
            "a__b",
            "a-",
            "a--b",
            "a - b",
            "_a",
            "",
            "9",
            "a b ",
            &"long_".repeat(20),
        ] {
            let prefix = prefix(server);
            assert_eq!(
                folded(&prefix).find(SEPARATOR),
                Some(prefix.len() - 2),
                "{prefix}"
            );
            assert_eq!(
                prefix_of(&tool_names(&prefix, &["_a__b"])[0]),
                Some(&*prefix)
            );
            assert!(
                is_valid_name(&prefix) && prefix.len() <= MAX_PREFIX + 2,
                "{prefix}"
            );
        }
    }

    #[test]
    fn a_prefix_that_is_taken_is_passed_over() {
        let second = server_prefix("a", &|prefix| prefix == "a__");
        let third = server_prefix("a", &|prefix| prefix == "a__" || prefix == second);
        assert!(second != "a__" && third != "a__" && third != second);
    }

    #[test]
    fn names_stay_apart_once_hyphens_are_underscores() {
        let names = tool_names("s__", &["a-b", "a_b", "c-d"]);
        assert_ne!(folded(&names[0]), "s__a_b");
        assert_eq!(names[1..], ["s__a_b", "s__c-d"]);
        assert_ne!(folded(&server_prefix("a-b", &|it| it == "a_b__")), "a_b__");
    }

    #[test]
    fn a_stand_in_never_displaces_a_tool_of_that_name() {
        let stand_in = tool_names("", &["a.b"]).remove(0);
        let names = tool_names("", &["a.b", &stand_in]);
        assert_ne!(names[0], stand_in);
        assert_eq!(names[1], stand_in);
    }

    #[test]
    fn any_names_become_valid_and_distinct_whatever_their_order() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..200 {
            let mut own_names: Vec<String> = (0..20)
                .map(|_| {
                    let length = random.usize(0..4).pow(4);
                    (0..length)
                        .map(|_| char::from(b"ab_-. 9$"[random.usize(..8)]))
                        .collect()
                })
                .collect();
            own_names.sort();
            own_names.dedup();
            let mut own_names: Vec<_> = own_names.iter().map(String::as_str).collect();
            let mut names = tool_names("server__", &own_names);
            assert!(names.iter().all(|name| is_valid_name(name)));
            assert_eq!(
                names
                    .iter()
                    .map(|name| folded(name))
                    .collect::<HashSet<_>>()
                    .len(),
                names.len()
            );
            own_names.reverse();
            names.reverse();
            assert_eq!(tool_names("server__", &own_names), names);
        }
    }

    #[test]
    fn only_odd_property_keys_get_a_stand_in() {
        assert_eq!(property_stand_in("page.size-2"), None);
        for key in ["$filter", "ids[]", "", &"k".repeat(65)] {
            let stand_in = property_stand_in(key).unwrap();
            assert_eq!(property_stand_in(&stand_in), None);
        }
    }
}
