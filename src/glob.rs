//! Patterns in which `*` stands for any text.

use std::collections::BTreeSet;

/// Whether the two differ before the first wildcard. That is so for most pairs of a rule and a server, and is quickly seen.
fn differ_at_start(pattern: &str, text: &str) -> bool {
    let mut pairs = pattern.bytes().zip(text.bytes());
    let first = pairs.find(|(wanted, found)| wanted != found || matches!(wanted, b'*' | b'?'));
    first.is_some_and(|(wanted, _)| !matches!(wanted, b'*' | b'?'))
}

/// Likewise after the last wildcard.
fn differ_at_end(pattern: &str, text: &str) -> bool {
    let pairs = pattern.bytes().rev().zip(text.bytes().rev());
    let mut literal = pairs.take_while(|(wanted, _)| *wanted != b'*');
    literal.any(|(wanted, found)| wanted != found)
}

pub fn matches(pattern: &str, text: &str) -> bool {
    if differ_at_start(pattern, text) || differ_at_end(pattern, text) {
        return false;
    }
    let Some((first, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text
        .strip_prefix(first)
        .and_then(|text| text.strip_suffix(last));
    let find_each = |between| {
        let mut pieces = middle.split('*');
        pieces.try_fold(between, |text: &str, piece| Some(text.split_once(piece)?.1))
    };
    between.and_then(find_each).is_some()
}

/// What the rest of a name must match, if the name starts with `prefix` and is to match `pattern`. Apps write rules
/// for `server_tool`, and the host wants them for the tool alone. Here `?` stands for one character.
pub fn after_prefix<'a>(pattern: &'a str, prefix: &str) -> Vec<&'a str> {
    if differ_at_start(pattern, prefix) {
        return Vec::new();
    }
    let (mut tails, mut next) = (vec![pattern], Vec::new());
    for character in prefix.chars() {
        for tail in tails.drain(..) {
            let after_stars = tail.trim_start_matches('*');
            if after_stars.len() < tail.len() {
                // A star can match all that the tails before it can.
                next.clear();
                next.push(tail);
            }
            next.extend(after_stars.strip_prefix([character, '?']));
        }
        std::mem::swap(&mut tails, &mut next);
    }
    tails.retain(|tail| !tail.is_empty());
    tails
}

/// Keeps the first of each.
pub fn drop_repeats(patterns: &mut Vec<String>) {
    let mut seen = BTreeSet::new();
    patterns.retain(|pattern| seen.insert(pattern.clone()));
}

/// A server's or a tool's own name, as other apps spell it in the names of tools.
pub fn name_in_tools(name: &str) -> String {
    name.replace(
        |character: char| !character.is_ascii_alphanumeric() && character != '-',
        "_",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slowly_matches(pattern: &str, text: &str) -> bool {
        match pattern.split_at_checked(1) {
            None => text.is_empty(),
            Some(("*", rest)) => (0..=text.len()).any(|at| slowly_matches(rest, &text[at..])),
            Some((first, rest)) => text
                .strip_prefix(first)
                .is_some_and(|text| slowly_matches(rest, text)),
        }
    }

    #[test]
    fn both_functions_agree_with_the_plain_definition() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut word = |letters: &str| -> String {
            let length = random.usize(1..6);
            (0..length)
                .map(|_| letters.as_bytes()[random.usize(..letters.len())] as char)
                .collect()
        };
        for _ in 0..20_000 {
            let (pattern, prefix, rest) = (word("ab*"), word("ab"), word("ab"));
            let name = format!("{prefix}{rest}");
            let expected = slowly_matches(&pattern, &name);
            assert_eq!(matches(&pattern, &name), expected, "{pattern} {name}");
            let tails = after_prefix(&pattern, &prefix);
            assert_eq!(
                tails.iter().any(|tail| matches(tail, &rest)),
                expected,
                "{pattern} {prefix} {rest}"
            );
        }
    }
}
