//! Ranking tools by BM25, over hashed words of their names and descriptions.

use super::names::hash;
use super::unicode::searchable;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A word of the name counts as this many of the description.
const NAME_WEIGHT: usize = 3;
const SATURATION: f32 = 1.2;
const LENGTH_BIAS: f32 = 0.5;
const STOP_WORDS: &str = "a an and are as at be by can do for from how i in is it me my of on or please that the this to what with you";

/// The words of one tool, sorted.
pub struct Document(Vec<u32>);

impl Document {
    pub fn new(name: String, description: String) -> Self {
        let mut all_words = words(&searchable(name), WordPairs::LeftApart).repeat(NAME_WEIGHT);
        all_words.extend(words(&searchable(description), WordPairs::LeftApart));
        all_words.sort_unstable();
        Self(all_words)
    }

    fn count_of(&self, word: u32) -> f32 {
        let from_word = self
            .0
            .iter()
            .skip(self.0.partition_point(|own| *own < word));
        from_word.take_while(|own| **own == word).count() as f32
    }
}

/// Where a document stands for a query.
pub struct Placing {
    /// Among the documents, as they were given.
    pub position: usize,
    /// Whether it has any word of the query.
    pub is_match: bool,
}

/// Every document, best first. Ties keep their order.
pub fn ranked(query: &str, documents: &[&Document]) -> impl Iterator<Item = Placing> + use<> {
    let scores = scores(&terms_of(query), documents);
    // The bits of a float that is not negative sort as it does.
    let keys = scores.into_iter().map(f32::to_bits).zip((0..).map(Reverse));
    let mut heap: BinaryHeap<_> = keys.collect();
    std::iter::from_fn(move || heap.pop()).map(|(score, Reverse(position))| Placing {
        position,
        is_match: score > 0,
    })
}

/// The distinct words of a query.
fn terms_of(query: &str) -> Vec<u32> {
    let stop_words = words(STOP_WORDS, WordPairs::LeftApart);
    // Both spellings, so that "GitHub" finds `github` as well as `gitHub`.
    let spellings = [query.to_owned(), query.to_ascii_lowercase()].into_iter();
    let all = spellings.flat_map(|text| words(&searchable(text), WordPairs::Joined));
    let mut terms: Vec<_> = all.filter(|word| !stop_words.contains(word)).collect();
    terms.sort_unstable();
    terms.dedup();
    terms
}

fn scores(terms: &[u32], documents: &[&Document]) -> Vec<f32> {
    let total = documents.len() as f32;
    let total_words: usize = documents.iter().map(|document| document.0.len()).sum();
    let mut scores = vec![0_f32; documents.len()];
    for &term in terms {
        let counts: Vec<_> = documents.iter().map(|it| it.count_of(term)).collect();
        let documents_with = counts.iter().filter(|count| **count > 0.0).count() as f32;
        let rarity = ((total + 1.0) / (documents_with + 0.5)).ln();
        let each = scores.iter_mut().zip(documents).zip(counts);
        for ((score, document), count) in each.filter(|(_, count)| *count > 0.0) {
            let relative_length = document.0.len() as f32 * total / total_words as f32;
            let damping = SATURATION * (1.0 - LENGTH_BIAS + LENGTH_BIAS * relative_length);
            *score += rarity * count / (count + damping);
        }
    }
    scores
}

/// Whether each two neighbours also count as one word, so that "data source" finds `datasource`.
#[derive(Clone, Copy, PartialEq)]
enum WordPairs {
    Joined,
    LeftApart,
}

/// Splits at punctuation and within `camelCase` and `HTTPServer`.
fn words(text: &str, pairs: WordPairs) -> Vec<u32> {
    let bytes = text.as_bytes();
    let (mut words, mut letters) = (Vec::new(), Vec::new());
    // Places in `letters`.
    let (mut pair_start, mut word_start) = (0, 0);
    let mut previous = b' ';
    for (index, &byte) in bytes.iter().chain(b" ").enumerate() {
        let is_letter = byte.is_ascii_alphanumeric() || !byte.is_ascii();
        let starts_word = byte.is_ascii_uppercase()
            && (!previous.is_ascii_uppercase()
                || bytes
                    .get(index + 1..index + 3)
                    .is_some_and(|next| next.iter().all(u8::is_ascii_lowercase)));
        if (!is_letter || starts_word) && letters.len() > word_start {
            let word_from = |start| hash(stem(letters.get(start..).unwrap_or_default()));
            words.push(word_from(word_start));
            if pairs == WordPairs::Joined && pair_start < word_start {
                words.push(word_from(pair_start));
            }
            (pair_start, word_start) = (word_start, letters.len());
        }
        if is_letter {
            letters.push(byte.to_ascii_lowercase());
        }
        previous = byte;
    }
    words
}

/// Enough English to make "creates", "created", "creating" and "creation" one word.
fn stem(word: &[u8]) -> &[u8] {
    let word = match word {
        [stem @ .., b'i', b'e', b's' | b'd']
        | [stem @ .., b'i', b'n', b'g']
        | [stem @ .., b'e', b'd']
            if stem.len() > 2 =>
        {
            stem
        }
        [.., b's' | b'u', b's'] => word,
        [stem @ .., b's'] if stem.len() > 1 => stem,
        _ => word,
    };
    let word = match word {
        [stem @ .., b'e' | b'y'] if stem.len() > 2 => stem,
        [stem @ .., b'i', b'o', b'n'] if stem.len() > 4 => stem,
        _ => word,
    };
    match word.split_last() {
        Some((last, stem))
            if stem.last() == Some(last) && stem.len() > 2 && last.is_ascii_lowercase() =>
        {
            stem
        }
        _ => word,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<u32> {
        super::words(text, WordPairs::LeftApart)
    }

    #[test]
    fn spellings_of_a_name_give_the_same_words() {
        for spelling in [
            "listHTTPServers",
            "list_http_server",
            "List HTTP servers.",
            "listing-http-servers",
        ] {
            assert_eq!(words(spelling), words("list http server"), "{spelling}");
        }
    }

    #[test]
    fn forms_of_a_word_are_one() {
        for forms in [
            "create creates created creating creation",
            "navigate navigation navigations",
            "query queries",
            "run runs running",
            "address addresses",
            "URL URLs",
        ] {
            assert!(
                words(forms).windows(2).all(|pair| pair[0] == pair[1]),
                "{forms}"
            );
        }
        assert_ne!(words("red"), words("ring"));
    }

    fn matches(query: &str, tools: &[(&str, &str)]) -> Vec<usize> {
        let documents = tools
            .iter()
            .map(|&(name, about)| Document::new(name.into(), about.into()));
        let documents: Vec<_> = documents.collect();
        let standings = ranked(query, &documents.iter().collect::<Vec<_>>());
        standings
            .filter(|it| it.is_match)
            .map(|it| it.position)
            .collect()
    }

    #[test]
    fn rare_words_outweigh_common_ones_and_ties_keep_their_order() {
        let tools = ["get user", "get file", "send invoice", "get page"].map(|name| (name, ""));
        assert_eq!(matches("get the invoice", &tools), [2, 0, 1, 3]);
    }

    #[test]
    fn a_name_counts_for_more_than_a_description() {
        let tools = [("list", "Every invoice"), ("invoice", "Every item")];
        assert_eq!(matches("invoice", &tools), [1, 0]);
    }

    #[test]
    fn two_words_of_a_query_find_one() {
        let tools = ["get_datasource", "take_screenshot", "list_oncall"].map(|name| (name, ""));
        for (position, query) in ["data sources", "screen shot", "on call"]
            .iter()
            .enumerate()
        {
            assert_eq!(matches(query, &tools), [position], "{query}");
        }
    }

    #[test]
    fn small_words_match_nothing() {
        assert_eq!(matches("what is the", &[("what_is", "The thing")]), [0; 0]);
    }

    #[test]
    fn capitals_within_a_word_of_the_query_are_read_both_ways() {
        assert_eq!(
            matches("GitHub", &[("github", ""), ("mail", ""), ("gitHub", "")]).len(),
            2
        );
    }

    #[test]
    fn what_does_not_match_follows_in_its_own_order() {
        let documents = ["a1", "b1", "c1"].map(|name| Document::new(name.into(), String::new()));
        let order = ranked("b1", &documents.each_ref()).map(|it| it.position);
        assert_eq!(order.collect::<Vec<_>>(), [1, 0, 2]);
    }
}
