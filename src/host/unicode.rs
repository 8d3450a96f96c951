//! What needs Unicode's tables. The platform has them, so ASCII is the only text that `cargo test` can use.

use crate::js::{JsString, regexp};

fn replaced(text: &JsString, pattern: &'static str, replacement: &str) -> JsString {
    text.replace_by_pattern(&regexp(pattern, "gu"), replacement)
}

/// "résumé" becomes "resume".
pub fn without_accents(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let decomposed = JsString::from(text).normalize("NFKD");
    replaced(&decomposed, r"\p{M}", "").into()
}

/// Text in which only ASCII punctuation, white space and ASCII capitals are left to mark where words end.
///
/// Scripts that are written without spaces become overlapping pairs of characters.
pub fn searchable(text: String) -> String {
    const UNSPACED: &str =
        r"[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}](?=([^\0-\x7F])?)";
    if text.is_ascii() {
        return text;
    }
    let lowered = replaced(&text.into(), r"(\p{Ll})(\p{Lu})", "$1 $2").to_lower_case();
    let unaccented = replaced(&lowered.normalize("NFKD"), r"[\u0300-\u036F]", "");
    let letters = replaced(&unaccented.normalize("NFC"), r"[^\p{L}\p{N}\p{M}]", " ");
    replaced(&letters, UNSPACED, " $&$1 ").into()
}
