use super::support::*;
use serde_json::{Value, json};

#[test]
fn deep_nesting_is_a_problem_in_every_syntax() {
    let dotted = "a.".repeat(40);
    assert_refused(
        format!(
            "[{dotted}a]\nb={}1{}",
            format!("{{{dotted}a=").repeat(70),
            "}".repeat(70)
        ),
        "depth",
    );
    assert_refused(format!("a = {}", "[".repeat(100_000)), "depth");
    assert_refused(format!("a:\n {}x", "- ".repeat(100_000)), "depth");
    assert_refused(format!("a: {}", "[".repeat(100_000)), "YAML");
    assert_refused(format!("{{\"a\":{}", "[".repeat(100_000)), "depth");
}

#[test]
fn a_long_list_of_floats_is_not_deep() {
    let file = format!(
        "a = [\n{}]\n[mcp_servers.a]\ncommand = 'x'",
        "1.5,\n".repeat(500)
    );
    assert_eq!(servers(file), json!({ "a": { "command": "x" } }));
}

#[test]
fn a_default_cannot_be_repeated_until_memory_runs_out() {
    let entry = json!({ "command": "${input:a}".repeat(10_000) });
    let file = json!({ "inputs": [{ "id": "a", "default": "x".repeat(10_000) }], "servers": { "a": entry } });
    assert_refused(file, "1 MB");
}

#[test]
fn servers_past_the_limit_are_reported() {
    let entries: Value = (0..10_001)
        .map(|number| (number.to_string(), json!({ "command": "x" })))
        .collect();
    let parsed = read(&json!({ "mcpServers": entries }).to_string());
    assert_eq!(parsed.servers.len(), 10_000);
    assert!(messages(&parsed).contains("over 10,000"));
}
