//! Which tools a model may have meant by a name that none has.

const MAX_SUGGESTIONS: usize = 5;
const MAX_NAME_READ: usize = 100;
/// One slip is allowed for so many letters, and two at most.
const LETTERS_PER_SLIP: usize = 4;
const MAX_SLIPS: usize = 2;

/// Of the names given as `(for a model, the server's own)`, the model names that are nearest.
pub fn near_misses<'a>(
    written: &str,
    names: impl Iterator<Item = (&'a str, &'a str)>,
) -> Vec<&'a str> {
    let whole = letters(written);
    // The prefix may be wrong, or in another host's style.
    let last_part = written.rsplit("__").next().unwrap_or(written);
    let last_part = letters(
        last_part
            .rsplit(['.', '/', ':'])
            .next()
            .unwrap_or(last_part),
    );
    let slips_from = |written: &str, name: &str| {
        let slips = strsim::osa_distance(written, &letters(name));
        (slips <= MAX_SLIPS.min(written.len() / LETTERS_PER_SLIP)).then_some(slips)
    };
    let distance = |model_name: &str, own_name: &str| {
        let as_written = slips_from(&whole, model_name).map(|slips| 2 * slips);
        let by_own_name = [&whole, &last_part].map(|part| slips_from(part, own_name));
        let by_own_name = by_own_name.into_iter().flatten().map(|slips| 2 * slips + 1);
        by_own_name.chain(as_written).min()
    };
    let near: Vec<_> = names
        .filter_map(|(model_name, own_name)| Some((distance(model_name, own_name)?, model_name)))
        .collect();
    let least = near.iter().map(|(distance, _)| *distance).min();
    let nearest = near.into_iter().filter(|(it, _)| Some(*it) == least);
    let nearest = nearest.take(MAX_SUGGESTIONS);
    nearest.map(|(_, model_name)| model_name).collect()
}

/// Without case and punctuation, in which most misses differ.
fn letters(name: &str) -> String {
    let letters = name.chars().filter(|letter| letter.is_alphanumeric());
    let letters = letters.take(MAX_NAME_READ);
    letters.map(|letter| letter.to_ascii_lowercase()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [(&str, &str); 4] = [
        ("team-wiki__find-page", "find-page"),
        ("team-wiki__find-pages", "find-pages"),
        ("docs__find_page", "find_page"),
        ("docs__ls", "ls"),
    ];

    #[test]
    fn the_nearest_names_are_given_and_no_far_ones() {
        let both = ["team-wiki__find-page", "docs__find_page"];
        for (written, meant) in [
            ("team_wiki__find_page", &both[..1]),
            ("TeamWiki.findPage", &both[..1]),
            ("team-wiki__fnid-page", &both[..1]),
            ("find-page", &both[..]),
            ("mcp__wiki__find_page", &both[..]),
            ("ls", &["docs__ls"]),
            ("rm", &[]),
            ("docs__delete_page", &[]),
            ("", &[]),
        ] {
            assert_eq!(near_misses(written, NAMES.into_iter()), meant, "{written}");
        }
    }
}
