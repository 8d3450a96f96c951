//! Ranking tools by BM25, over hashed words of their names and descriptions.

use super::names::hash;
use crate::array;
use crate::js::strings::Strings;
use crate::js::{JsValue, Json, global};
use std::collections::BinaryHeap;

/// Only so much of a tool's text, or of a query, is read.
const MAX_TEXT: u32 = 2000;
/// A word of the name counts as this many of the description.
const NAME_WEIGHT: usize = 3;
const SATURATION: f32 = 1.2;
const LENGTH_BIAS: f32 = 0.5;
const STOP_WORDS: &str = "a an and are as at be by can do for from how i in is it me my of on or please that the this to what with you";

/// The words of one tool.
pub struct Document(Vec<u32>);

impl Document {
    pub fn new(server: &JsValue, tool: &JsValue) -> Self {
        let title = tool.get("title").or(&tool.get("annotations").get("title"));
        let mut words = words_of(&array![tool.get("name"), title]).repeat(NAME_WEIGHT);
        let parameters = global("Object").ask(
            "keys",
            array![tool.get("inputSchema").get("properties").or(&"")],
        );
        words.extend(words_of(&array![
            server,
            tool.get("description"),
            parameters
        ]));
        Self(words)
    }
}

fn words_of(texts: &JsValue) -> Vec<u32> {
    let text = texts.joined(" ").head(MAX_TEXT);
    let text = if text.matches(r"[^\0-\x7F]") {
        fold(&text)
    } else {
        text
    };
    words(&text.as_string().unwrap_or_default())
}

/// What needs Unicode tables: accents, case, punctuation, and scripts that are written without spaces, which
/// become overlapping pairs.
fn fold(text: &JsValue) -> JsValue {
    text.replaced(r"(\p{Ll})(\p{Lu})", &"$1 $2")
        .ask("toLowerCase", array![])
        .ask("normalize", array!["NFKD"])
        .replaced(r"[\u0300-\u036F]", &"")
        .ask("normalize", array![])
        .replaced(r"[^\p{L}\p{N}\p{M}]", &" ")
        .replaced(
            r"[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}](?=([^\0-\x7F])?)",
            &" $&$1 ",
        )
}

/// Splits at punctuation and within `camelCase` and `HTTPServer`.
fn words(text: &str) -> Vec<u32> {
    let bytes = text.as_bytes();
    let (mut words, mut word) = (Vec::new(), Vec::new());
    let mut previous = b' ';
    for (index, &byte) in bytes.iter().chain(b" ").enumerate() {
        let is_letter = byte.is_ascii_alphanumeric() || !byte.is_ascii();
        let starts_word = byte.is_ascii_uppercase()
            && (!previous.is_ascii_uppercase()
                || bytes
                    .get(index + 1..index + 3)
                    .is_some_and(|next| next.iter().all(u8::is_ascii_lowercase)));
        if (!is_letter || starts_word) && !word.is_empty() {
            words.push(hash(stem(&word)));
            word.clear();
        }
        if is_letter {
            word.push(byte.to_ascii_lowercase());
        }
        previous = byte;
    }
    words
}

/// Enough English to make "creates", "created" and "creating" one word.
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
        _ => word,
    };
    match word {
        [.., before, last] if before == last && word.len() > 3 && last.is_ascii_lowercase() => {
            &word[..word.len() - 1]
        }
        _ => word,
    }
}

/// The positions of the `limit` best documents, best first. Ties keep their order.
pub fn best(query: &JsValue, documents: &[&Document], limit: usize) -> Vec<usize> {
    // Both spellings, so that "GitHub" finds `github` as well as `gitHub`.
    let terms = words_of(&array![query])
        .into_iter()
        .chain(words_of(&array![query.ask("toLowerCase", array![])]));
    order(&terms.collect::<Vec<_>>(), documents, limit)
}

fn order(query: &[u32], documents: &[&Document], limit: usize) -> Vec<usize> {
    let (stop_words, mut terms) = (words(STOP_WORDS), Vec::new());
    // One bit for each term, so that most words are passed over without a search.
    let mut sieve = [0_u32; 256];
    let bit = |word: u32| ((word >> 5) as usize % 256, 1 << (word % 32));
    for &word in query {
        if !stop_words.contains(&word) && !terms.contains(&word) {
            terms.push(word);
            sieve[bit(word).0] |= bit(word).1;
        }
    }

    let mut hits: Vec<(usize, usize, f32)> = Vec::new();
    let mut documents_with = vec![0_f32; terms.len()];
    let mut total_words = 0;
    for (position, Document(words)) in documents.iter().enumerate() {
        total_words += words.len();
        let first_hit = hits.len();
        for &word in words {
            if sieve[bit(word).0] & bit(word).1 != 0
                && let Some(term) = terms.iter().position(|term| *term == word)
            {
                if let Some(hit) = hits[first_hit..].iter_mut().find(|hit| hit.1 == term) {
                    hit.2 += 1.0;
                } else {
                    hits.push((position, term, 1.0));
                    documents_with[term] += 1.0;
                }
            }
        }
    }

    let count = documents.len() as f32;
    let mut scores = vec![0_f32; documents.len()];
    for (position, term, frequency) in hits {
        let rarity = ((count + 1.0) / (documents_with[term] + 0.5)).ln();
        let relative_length = documents[position].0.len() as f32 * count / total_words as f32;
        let damping = SATURATION * (1.0 - LENGTH_BIAS + LENGTH_BIAS * relative_length);
        scores[position] += rarity * frequency / (frequency + damping);
    }
    // The bits of a float that is not negative sort as it does.
    let mut heap = BinaryHeap::new();
    for (position, score) in scores.iter().enumerate() {
        heap.push((score.to_bits(), u32::MAX - position as u32));
    }
    std::iter::from_fn(|| heap.pop())
        .take(limit)
        .map(|(_, reversed)| (u32::MAX - reversed) as usize)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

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
            "create creates created creating",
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

    #[test]
    fn rare_words_outweigh_common_ones_and_ties_keep_their_order() {
        let documents =
            ["get user", "get file", "send invoice", "get page"].map(|text| Document(words(text)));
        let documents: Vec<_> = documents.iter().collect();
        assert_eq!(order(&words("get the invoice"), &documents, 3), [2, 0, 1]);
        assert_eq!(order(&words("nothing"), &documents, 9), [0, 1, 2, 3]);
    }
}
