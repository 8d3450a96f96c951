use super::support::*;
use fastrand::Rng;
use serde_json::json;

fn text(random: &mut Rng, characters: &str) -> String {
    let characters: Vec<char> = characters.chars().collect();
    (0..random.usize(1..12))
        .map(|_| characters[random.usize(..characters.len())])
        .collect()
}

/// A JSON string is also a string in TOML and in YAML.
#[test]
fn every_syntax_gives_the_same_server() {
    let mut random = Rng::with_seed(4);
    for _ in 0..500 {
        let [name, argument] =
            [(); 2].map(|()| json!(text(&mut random, "aé😀 \"'\\/*#,:[]{}=-\n")));
        let expected = json!({ name.as_str().unwrap(): { "command": "x", "args": [argument] } });
        for file in [
            format!(
                "// a\n{{\"mcpServers\": {{{name}: {{\"command\": \"x\", /* b */ \"args\": [{argument},],}}}}}}"
            ),
            format!("[mcp_servers.{name}]\ncommand = 'x' # a\nargs = [{argument}]"),
            format!("mcpServers:\n  {name}:\n    command: x # a\n    args:\n    - {argument}"),
        ] {
            if !argument.as_str().unwrap().starts_with("a:\n") {
                assert_eq!(servers(&file), expected, "{file}");
            }
        }
    }
}

#[test]
fn a_random_password_is_kept_whole_or_not_quoted() {
    let mut random = Rng::with_seed(5);
    for _ in 0..5000 {
        let password = text(&mut random, "$$@!%:/ZQXzq79");
        let parsed = read(
            &json!({ "mcpServers": { "a": { "command": "x", "env": { "V": password } } } })
                .to_string(),
        );
        let is_kept = servers_of(&parsed)["a"]["env"]["V"] == *password;
        let is_percent_form = password.starts_with('%') && password.ends_with('%');
        assert!(is_kept != (parsed.problems.len() == 1), "{password}");
        assert!(
            is_percent_form || !messages(&parsed).contains(['Z', 'Q', 'X', 'z', 'q']),
            "{password}"
        );
    }
}

#[test]
fn damaged_text_gives_servers_or_problems() {
    let samples = [
        r#"{"mcpServers":{"a":{"command":"npx","args":["mcp-remote","https://a.example","--header","K:${A:-${KEY}}"]}}}"#,
        "[mcp_servers.a]\nurl = 'https://a.example'\nhttp_headers = { A = '{env:KEY}' }\n",
        "x: &x {url: 'https://a.example'}\nmcpServers:\n  a:\n    <<: *x\n    headers: {K: '{{KEY}}'}\n",
        "```sh\nclaude mcp add -e A=%KEY% a -- npx \"b c\" $KEY\n```",
        r#"{"name":"a/b","remotes":[{"url":"https://{x}","variables":{"x":{"default":"a"}}}]}"#,
    ];
    let mut random = Rng::with_seed(6);
    for round in 0..20_000 {
        let mut damaged: Vec<char> = samples[round % samples.len()].chars().collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..damaged.len());
            let end = damaged.len().min(at + random.usize(..4));
            damaged.splice(
                at..end,
                text(&mut random, "{}[]\"',:=\\$%`\n\r #/*é😀")
                    .chars()
                    .take(2),
            );
        }
        let damaged: String = damaged.into_iter().collect();
        let parsed = read(&damaged);
        assert!(
            parsed.servers.len() + parsed.problems.len() > 0 || damaged.contains("mcpServers"),
            "{damaged}"
        );
    }
}
