//! Patterns in which `*` stands for any text.

pub fn matches(pattern: &str, text: &str) -> bool {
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
    let mut tails = vec![pattern];
    for character in prefix.chars() {
        let mut next = Vec::new();
        for tail in tails {
            let after_stars = tail.trim_start_matches('*');
            if after_stars.len() < tail.len() {
                // A star can match all that the tails before it can.
                next.clear();
                next.push(tail);
            }
            next.extend(after_stars.strip_prefix([character, '?']));
        }
        tails = next;
    }
    tails.retain(|tail| !tail.is_empty());
    tails
}

/// A server's name as it stands in the names of its tools.
pub fn name_in_tools(server: &str) -> String {
    server.replace(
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
