use crate::config::output::ParsedConfig;
use crate::config::parse::parse;
use crate::config::platform::Platform;
use serde_json::Value;

pub const URL: &str = "https://a.example/mcp";

/// `KEY` is `k`, and nothing else is supplied.
pub fn read(text: &str) -> ParsedConfig {
    read_with(text, &[("KEY", "k")])
}

pub fn read_with(text: &str, variables: &[(&str, &str)]) -> ParsedConfig {
    let variable = |name: &str| Some(variables.iter().find(|(key, _)| *key == name)?.1.into());
    let hostname = |url: &str| {
        Some(
            url.split_once("://")?
                .1
                .split(['/', ':', '?'])
                .next()?
                .into(),
        )
    };
    parse(
        text.into(),
        &Platform {
            variable: &variable,
            hostname: &hostname,
        },
    )
}

pub fn servers_of(parsed: &ParsedConfig) -> Value {
    let servers = parsed.servers.iter();
    servers
        .map(|(name, server)| (name, serde_json::to_value(server).unwrap()))
        .collect()
}

/// The servers of a text that has no problem.
#[track_caller]
pub fn servers(text: impl ToString) -> Value {
    let parsed = read(&text.to_string());
    assert_eq!(parsed.problems, []);
    servers_of(&parsed)
}

pub fn messages(parsed: &ParsedConfig) -> String {
    let messages: Vec<&str> = parsed
        .problems
        .iter()
        .map(|problem| &*problem.message)
        .collect();
    messages.join("\n")
}

/// The text gives no server, and a problem that has `cause` in it.
#[track_caller]
pub fn assert_refused(text: impl ToString, cause: &str) {
    let parsed = read(&text.to_string());
    assert_eq!(parsed.servers, []);
    assert!(messages(&parsed).contains(cause), "{}", messages(&parsed));
}
