//! The faults that the rules find, as errors.

use super::rules::{Discrepancy, Invalid};
use crate::js::{Error, JsValue, error, excerpt, object};

pub fn invalid_entry(invalid: Invalid, uri: &JsValue) -> Error {
    const TEMPLATE: &str = "The skill {} cannot be used: {}.";
    let error = match invalid {
        Invalid::Broken(cause) => error!(Protocol, TEMPLATE, excerpt(uri), cause),
        Invalid::TooLarge(cause) => error!(Limit, TEMPLATE, excerpt(uri), cause),
    };
    error.with_data(object! { "uri" => uri })
}

pub fn failed_check(discrepancy: Discrepancy, uri: &str) -> Error {
    let (reason, fault) = match discrepancy {
        Discrepancy::Unlisted => ("unlisted", "is not among the files in the skill's entry"),
        Discrepancy::Size => ("size", "does not have the size in the skill's entry"),
        Discrepancy::Digest => ("digest", "does not have the digest in the skill's entry"),
        Discrepancy::Frontmatter => (
            "frontmatter",
            "does not have the frontmatter in the skill's entry",
        ),
    };
    let uri = JsValue::from_str(uri);
    error!(
        Validation,
        "{} {}. If the skill has changed, get it again.",
        excerpt(&uri),
        fault
    )
    .with_data(object! { "reason" => reason, "uri" => uri })
}
