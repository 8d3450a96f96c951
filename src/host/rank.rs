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

/// The words of one tool.
pub struct Document(Vec<u32>);

impl Document {
    pub fn new(name: String, description: String) -> Self {
        let mut all_words = words(&searchable(name), WordPairs::LeftApart).repeat(NAME_WEIGHT);
        all_words.extend(words(&searchable(description), WordPairs::LeftApart));
        Self(all_words)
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
    let scores = scores(&QueryTerms::of(query), documents);
    // The bits of a float that is not negative sort as it does.
    let keys = scores.into_iter().map(f32::to_bits).zip((0..).map(Reverse));
    let mut heap: BinaryHeap<_> = keys.collect();
    std::iter::from_fn(move || heap.pop()).map(|(score, Reverse(position))| Placing {
        position,
        is_match: score > 0,
    })
}

/// The distinct words of a query.
struct QueryTerms {
    words: Vec<u32>,
    /// One bit for each term, so that most words of a document are passed over without a search.
    sieve: [u32; 256],
}

impl QueryTerms {
    fn of(query: &str) -> Self {
        let mut terms = Self {
            words: Vec::new(),
            sieve: [0; 256],
        };
        let stop_words = words(STOP_WORDS, WordPairs::LeftApart);
        // Both spellings, so that "GitHub" finds `github` as well as `gitHub`.
        let spellings = [query.to_owned(), query.to_ascii_lowercase()];
        for word in spellings
            .into_iter()
            .flat_map(|text| words(&searchable(text), WordPairs::Joined))
        {
            if !stop_words.contains(&word) && terms.position(word).is_none() {
                let (index, bit) = Self::place_in_sieve(word);
                terms.sieve[index] |= bit;
                terms.words.push(word);
            }
        }
        terms
    }

    fn place_in_sieve(word: u32) -> (usize, u32) {
        ((word >> 5) as usize % 256, 1 << (word % 32))
    }

    #[inline(always)]
    fn position(&self, word: u32) -> Option<usize> {
        let (index, bit) = Self::place_in_sieve(word);
        if self.sieve[index] & bit == 0 {
            return None;
        }
        self.words.iter().position(|term| *term == word)
    }
}

/// How often one document has one term.
struct Occurrence {
    document: usize,
    term: usize,
    count: f32,
}

fn occurrences(terms: &QueryTerms, documents: &[&Document]) -> Vec<Occurrence> {
    let mut found: Vec<Occurrence> = Vec::new();
    for (document, Document(words)) in documents.iter().enumerate() {
        let first_of_document = found.len();
        for &word in words {
            let Some(term) = terms.position(word) else {
                continue;
            };
            match found[first_of_document..]
                .iter_mut()
                .find(|known| known.term == term)
            {
                Some(known) => known.count += 1.0,
                None => found.push(Occurrence {
                    document,
                    term,
                    count: 1.0,
                }),
            }
        }
    }
    found
}

fn scores(terms: &QueryTerms, documents: &[&Document]) -> Vec<f32> {
    let occurrences = occurrences(terms, documents);
    let mut documents_with = vec![0_f32; terms.words.len()];
    for occurrence in &occurrences {
        documents_with[occurrence.term] += 1.0;
    }
    let total = documents.len() as f32;
    let total_words: usize = documents.iter().map(|document| document.0.len()).sum();
    let mut scores = vec![0_f32; documents.len()];
    for Occurrence {
        document,
        term,
        count,
    } in occurrences
    {
        let rarity = ((total + 1.0) / (documents_with[term] + 0.5)).ln();
        let relative_length = documents[document].0.len() as f32 * total / total_words as f32;
        let damping = SATURATION * (1.0 - LENGTH_BIAS + LENGTH_BIAS * relative_length);
        scores[document] += rarity * count / (count + damping);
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
            words.push(hash(stem(&letters[word_start..])));
            if pairs == WordPairs::Joined && pair_start < word_start {
                words.push(hash(stem(&letters[pair_start..])));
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
    match word {
        [.., before, last] if before == last && word.len() > 3 && last.is_ascii_lowercase() => {
            &word[..word.len() - 1]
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
