use super::support::*;
use serde_json::json;

#[test]
fn opencode_is_read_with_or_without_its_root() {
    let mcp = json!({
        "notes": { "type": "local", "command": ["uvx", "notes"], "environment": { "A": "{env:KEY}" }, "timeout": 900 },
        "servers": { "type": "remote", "url": URL, "enabled": false, "oauth": false },
    });
    let expected = json!({
        "notes": { "command": "uvx", "args": ["notes"], "env": { "A": "k" }, "timeout": 900 },
        "servers": { "url": URL, "disabled": true },
    });
    assert_eq!(
        servers(json!({ "mcp": mcp, "formatter": { "x": { "command": ["x"] } } })),
        expected
    );
    assert_eq!(
        servers(json!({ "notes": mcp["notes"] }))["notes"],
        expected["notes"]
    );
}

#[test]
fn zed_is_read_in_both_its_forms() {
    let file = json!({ "context_server_timeout": 90, "context_servers": {
        "new": { "command": "uvx", "args": ["a"], "timeout": 5 },
        "old": { "command": { "path": "uvx", "args": ["b"], "env": { "A": "$B" } }, "settings": {} },
    }});
    let expected = json!({
        "new": { "command": "uvx", "args": ["a"], "timeout": 5000 },
        "old": { "command": "uvx", "args": ["b"], "env": { "A": "$B" }, "timeout": 90_000 },
    });
    assert_eq!(servers(file), expected);
    assert_refused(
        json!({ "context_servers": { "a": { "settings": {} } } }),
        "Zed extension",
    );
}

#[test]
fn continue_has_a_list_with_secrets_and_request_options() {
    let file = "name: Mine\nmcpServers:\n  - name: Web docs\n    url: https://a.example/mcp\n    connectionTimeout: 9000\n    requestOptions:\n      headers:\n        X-Key: ${{ secrets.KEY }}\n";
    let expected =
        json!({ "Web docs": { "url": URL, "headers": { "X-Key": "k" }, "startupTimeout": 9000 } });
    assert_eq!(servers(file), expected);
    assert_refused("mcpServers:\n  - uses: someone/block\n", "hub");
}

#[test]
fn goose_has_servers_among_its_own_extensions() {
    let file = "GOOSE_MODEL: any\nextensions:\n  developer: {type: builtin, enabled: true}\n  a:\n    type: stdio\n    cmd: uvx\n    args: [a]\n    envs: {}\n    env_keys: [KEY]\n    available_tools: []\n    timeout: 300\n  b:\n    type: streamable_http\n    enabled: false\n    uri: https://a.example/mcp\n    envs: {T: t}\n    headers: {Authorization: Bearer $T}\n    available_tools: [x]\n";
    let expected = json!({
        "a": { "command": "uvx", "args": ["a"], "env": { "KEY": "k" }, "timeout": 300_000 },
        "b": { "url": URL, "headers": { "Authorization": "Bearer t" }, "disabled": true, "includeTools": ["x"] },
    });
    assert_eq!(servers(file), expected);
}

#[test]
fn librechat_describes_the_variables_of_its_users() {
    let file = "mcpServers:\n  a:\n    url: wss://a.example\n    timeout: 500\n    initTimeout: 150000\n    headers: {K: '{{MINE}}'}\n    customUserVars:\n      MINE: {title: Your key}\n";
    assert_refused(file, "MINE (Your key)");
    let expected = json!({ "url": "wss://a.example", "headers": { "K": "m" }, "timeout": 500, "startupTimeout": 150_000 });
    assert_eq!(
        servers_of(&read_with(file, &[("MINE", "m")]))["a"],
        expected
    );
}

#[test]
fn yaml_scalars_stay_as_they_are_written() {
    let file = "mcpServers:\n  a:\n    command: x\n    args: [007, 1.10, no, 0x1F, 12345678901234567890, ws://a:1/?b=c]\n    enabled: No\n";
    let args = [
        "007",
        "1.10",
        "no",
        "0x1F",
        "12345678901234567890",
        "ws://a:1/?b=c",
    ];
    assert_eq!(
        servers(file)["a"],
        json!({ "command": "x", "args": args, "disabled": true })
    );
}

#[test]
fn yaml_is_read_as_loosely_as_the_apps_read_it() {
    let file = "models:\n  default: [\n    'a',\n  ]\n\t\nmcpServers:\n  a:\n    command: x\n    args: [\n    b\n    ]";
    assert_eq!(servers(file)["a"], json!({ "command": "x", "args": ["b"] }));
}

#[test]
fn a_yaml_error_says_what_to_change() {
    assert_refused("mcpServers:\n\ta: {}", "a tab here");
    assert_refused("mcpServers:\n  a:\n    args: [@a/b]", "between quotes");
    assert_refused(
        "mcpServers:\n  a:\n    args: [!secret, b]",
        "between quotes",
    );
    assert_refused("mcpServers:\n  a:\n    cwd: \"C:\\Users\"", "backslash");
}

#[test]
fn a_url_is_never_run_as_a_command() {
    assert_refused(
        json!({ "mcpServers": { "a": { "command": URL } } }),
        "is a URL",
    );
}

#[test]
fn yaml_with_no_break_spaces_between_its_words_is_refused() {
    assert_refused("mcpServers:\n  a:\n    command:\u{A0}x\n", "no-break");
    assert_refused("mcpServers:\n  my-server:\u{A0}{}\n", "no-break");
    assert_refused("name:\u{A0}a\nmcpServers: []\n", "no-break");
    assert_refused(
        "mcpServers:\n  a:\n    command: x\n\u{A0}\u{A0}\u{A0}\u{A0}enabled: false\n",
        "no-break",
    );
}

#[test]
fn codex_has_two_timeouts() {
    let file = "\"$schema\" = 'a'\n[mcp_servers.a]\ncommand = 'x'\nstartup_timeout_sec = 180\ntool_timeout_sec = 2.5\n[mcp_servers.b]\ncommand = 'x'\nstartup_timeout_ms = 20_000\n";
    let expected = json!({
        "a": { "command": "x", "timeout": 2500, "startupTimeout": 180_000 },
        "b": { "command": "x", "startupTimeout": 20_000 },
    });
    assert_eq!(servers(file), expected);
}

#[test]
fn vs_code_inputs_have_defaults_and_descriptions() {
    let file = json!({
        "inputs": [
            { "id": "region", "default": "eu-${KEY}" },
            { "id": "size", "description": "How large", "options": ["s", { "label": "Large", "value": "l" }] },
            { "id": "loop", "default": "${input:loop}" },
        ],
        "servers": {
            "a": { "command": "x", "args": ["${input:region}"] },
            "b": { "command": "x", "args": ["${input:size}", "${input:loop}"] },
        },
    });
    let parsed = read(&file.to_string());
    assert_eq!(
        servers_of(&parsed),
        json!({ "a": { "command": "x", "args": ["eu-k"] } })
    );
    assert_eq!(parsed.problems[0].missing, ["size", "loop"]);
    assert_eq!(parsed.problems[0].inputs[0].choices, ["s", "l"]);
    assert!(messages(&parsed).contains("size (How large)"));
    assert_eq!(
        servers_of(&read_with(&file.to_string(), &[("region", "us")]))["a"]["args"][0],
        "us"
    );
}

#[test]
fn sign_in_settings_are_reported_and_the_server_is_kept() {
    let with_proxy = json!({ "command": "npx", "args": ["mcp-remote", URL, "--static-oauth-client-info", "{}"] });
    let with_settings =
        ["oauth", "auth", "scopes", "apiKey"].map(|key| json!({ "url": URL, key: { "id": "x" } }));
    for entry in with_settings.into_iter().chain([with_proxy]) {
        let parsed = read(&json!({ "mcpServers": { "a": entry } }).to_string());
        assert_eq!(servers_of(&parsed), json!({ "a": { "url": URL } }));
        assert!(messages(&parsed).contains("sign-in"));
    }
}

#[test]
fn what_json_parse_accepts_is_accepted() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    let file = format!(
        r#"{{"h":["\ud83d",1e999,{deep}],"\udc00":1,"url":1,"url":2,"mcpServers":{{"a":{{"command":"x","command":"y"}}}}}}"#
    );
    assert_eq!(servers(file), json!({ "a": { "command": "y" } }));
    assert_refused(
        r#"{"mcpServers":{"a":{"command":"\ud83d"}}}"#,
        "lost in reading",
    );
}

#[test]
fn a_position_counts_lines_and_characters_within_comments() {
    let problems = read("{ /* é\n é */ \"a\": nope }").problems;
    assert_eq!((problems[0].line, problems[0].column), (Some(2), Some(12)));
}

#[test]
fn opencode_2_has_a_timeout_for_each_phase() {
    let entry = json!({ "type": "local", "command": ["x"], "timeout": { "startup": 900, "catalog": 1, "execution": 800 } });
    assert_eq!(
        servers(json!({ "mcp": { "timeout": { "startup": 1 }, "servers": { "a": entry } } })),
        json!({ "a": { "command": "x", "startupTimeout": 900, "timeout": 800 } })
    );
}

#[test]
fn a_string_in_yaml_may_hold_a_fence() {
    let file = "rules: |\n  ```\n  npx b\n  ```\nmcpServers:\n  a:\n    command: x";
    assert_eq!(servers(file), json!({ "a": { "command": "x" } }));
}
