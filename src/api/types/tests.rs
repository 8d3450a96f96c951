use super::*;
use crate::error::Kind;
use serde::de::DeserializeOwned;
use serde_json::{Value, json, to_value};

fn read<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

#[test]
fn a_newer_result_is_written_as_it_came() {
    let sent = json!({
        "content": [
            { "type": "text", "text": "Hello", "annotations": { "priority": 1 } },
            { "type": "image", "data": "AA==", "mimeType": "image/png" },
            { "type": "resource_link", "uri": "a://b", "name": "b", "icons": [] },
            { "type": "resource", "resource": { "uri": "a://b", "blob": "AA==", "etag": 7 } },
            { "type": "hologram", "frames": [1, 2] },
            { "type": "text" },
            "bare",
        ],
        "isError": false,
        "structuredContent": [1],
        "_meta": { "trace": "x" },
    });
    let result: CallToolResult = read(sent.clone());
    let is_other = |block: &Content| matches!(block, Content::Other(_));
    assert_eq!(result.content.iter().position(is_other), Some(4));
    assert!(result.content[4..].iter().all(is_other));
    assert_eq!(result.text(), "Hello");
    assert_eq!(to_value(result).unwrap(), sent);
}

#[test]
fn a_careless_description_does_not_cost_the_tool() {
    let tool: Tool = read(json!({
        "name": "add",
        "title": null,
        "description": 5,
        "inputSchema": [],
        "annotations": { "readOnlyHint": "yes", "destructiveHint": true },
    }));
    let expected = json!({ "name": "add", "annotations": { "destructiveHint": true } });
    assert_eq!(to_value(tool).unwrap(), expected);
}

#[test]
fn an_unreadable_verdict_is_not_taken_for_success() {
    assert!(!read::<CallToolResult>(json!({ "content": null, "isError": null })).is_error);
    assert!(serde_json::from_value::<CallToolResult>(json!({ "isError": "true" })).is_err());
}

#[test]
fn structured_content_says_why_it_cannot_be_had() {
    let structured = |result| read::<CallToolResult>(result).structured::<u8>();
    assert_eq!(structured(json!({ "structuredContent": 3 })), Ok(3));
    let failed = json!({ "isError": true, "content": { "type": "text", "text": "No disk" } });
    for (result, words) in [
        (failed, "No disk"),
        (json!({}), "no structured content"),
        (json!({ "structuredContent": 300 }), "does not fit"),
    ] {
        let error = structured(result).unwrap_err();
        assert_eq!(error.kind(), Kind::Validation);
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn one_sampled_block_is_sent_alone_and_several_as_a_list() {
    let mut result = SamplingResult::text("small", "Hi");
    let block = json!({ "type": "text", "text": "Hi" });
    let expected = json!({ "model": "small", "role": "assistant", "content": block });
    assert_eq!(to_value(&result).unwrap(), expected);
    result.content.push(Content::text("Hi"));
    assert_eq!(to_value(&result).unwrap()["content"], json!([block, block]));
}

#[test]
fn a_form_is_accepted_only_with_fields() {
    let accepted = FormAnswer::accept(json!({ "age": 3 })).unwrap();
    let expected = json!({ "action": "accept", "content": { "age": 3 } });
    assert_eq!(to_value(accepted).unwrap(), expected);
    assert_eq!(FormAnswer::accept(3).unwrap_err().kind(), Kind::Usage);
}
