//! What only Rust callers can see: a schema that is compiled once and kept. `tests/schema` has the rest.

use super::{Formats, Schema};
use crate::error::Kind;
use crate::js::Payload;
use wasm_bindgen_test::wasm_bindgen_test;

fn json(text: &str) -> Payload {
    Payload::parse(&text.into()).unwrap()
}

fn issues(schema: &Schema, value: &str) -> u32 {
    schema.validate(&json(value)).unwrap().count()
}

#[wasm_bindgen_test]
fn later_edits_of_the_source_change_nothing() {
    let source = json(r#"{"required":["a"],"properties":{"a":{"enum":[[1]]}}}"#);
    let schema = Schema::compile(&source, Formats::Annotate).unwrap();
    source.get("required").push(&"b".into());
    source
        .get("properties")
        .get("a")
        .get("enum")
        .at(0)
        .push(&2.into());
    assert_eq!(issues(&schema, r#"{"a":[1]}"#), 0);
    assert_eq!(issues(&schema, r#"{"a":[1,2]}"#), 1);
}

#[wasm_bindgen_test]
fn a_schema_works_again_after_a_limit() {
    let schema = Schema::compile(&json(r#"{"pattern":"(?=a*b)"}"#), Formats::Annotate).unwrap();
    assert!(
        schema
            .validate(&Payload::of(&"a".repeat(50_000)))
            .err()
            .unwrap()
            .is(Kind::Limit)
    );
    assert_eq!(issues(&schema, r#""aab""#), 0);
    assert_eq!(issues(&schema, r#""aa""#), 1);
}

#[wasm_bindgen_test]
fn formats_are_asserted_only_on_request() {
    let source = json(r#"{"items":{"format":"uri"}}"#);
    let value = r#"["http://[::1]/","http://[::1::]/","no scheme"]"#;
    assert_eq!(
        issues(&Schema::compile(&source, Formats::Annotate).unwrap(), value),
        0
    );
    assert_eq!(
        issues(&Schema::compile(&source, Formats::Assert).unwrap(), value),
        2
    );
}
