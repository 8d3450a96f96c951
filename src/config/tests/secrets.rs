use super::support::*;
use serde_json::json;

fn in_env(value: &str) -> String {
    json!({ "mcpServers": { "a": { "command": "x", "env": { "V": value } } } }).to_string()
}

#[test]
fn a_password_with_a_dollar_sign_is_kept() {
    for password in [
        "P@$SW0RD9",
        "$ECRET99",
        "pa$WORD",
        "my $ecret",
        "x!$ABC_DEF",
        "a${b!c}d",
        "$2b$10$x",
    ] {
        assert_eq!(servers(in_env(password))["a"]["env"]["V"], password);
    }
}

#[test]
fn a_bare_name_that_is_surely_a_variable_is_asked_for() {
    for (written, name) in [
        ("$MY_THING", "MY_THING"),
        ("--key=$TOKEN", "TOKEN"),
        ("$HOME/x", "HOME"),
        ("Bearer $t", "t"),
    ] {
        assert_eq!(read(&in_env(written)).problems[0].missing, [name]);
    }
}

#[test]
fn no_problem_quotes_a_secret() {
    for text in [
        in_env("$HUNTER"),
        in_env("postgres://u:$HUNTER@db"),
        in_env("${NAME:?HUNTER}"),
        json!({ "mcpServers": { "a": { "url": URL, "headers": { "Authorization: Bearer HUNTER": "" } } } }).to_string(),
        json!({ "mcpServers": { "a": { "url": URL, "enabled": "HUNTER" } } }).to_string(),
        json!({ "mcpServers": [{ "url": "ftp://u:HUNTER@a.example" }] }).to_string(),
        format!("[mcp_servers.a]\nurl = '{URL}'\nbearer_token_env_var = 'sk-HUNTER'"),
        "[mcp_servers.a]\nurl = HUNTER".into(),
        "mcpServers:\n  a: *HUNTER".into(),
        "{ \"a\": HUNTER }".into(),
        "eyHUNTER.eyHUNTER.HUNTER".into(),
        format!("{URL} HUNTER"),
        format!("claude mcp add a {URL} --header HUNTER"),
    ] {
        let parsed = read(&text);
        assert!(parsed.servers.is_empty() && !parsed.problems.is_empty(), "{text}");
        assert!(!format!("{:?}", parsed.problems).contains("HUNTER"), "{:?}", parsed.problems);
    }
}

#[test]
fn a_default_is_never_taken_for_a_name() {
    for written in ["${NAME:-sk-1}", "${NAME:=sk-1}", "${NAME:sk-1}"] {
        assert_eq!(servers(in_env(written))["a"]["env"]["V"], "sk-1");
    }
}
