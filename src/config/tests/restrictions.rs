use super::support::*;
use serde_json::{Value, json};

/// The server `a`, from a file with these other settings.
fn with_settings(root: &str, mut settings: Value) -> Value {
    settings[root] = json!({ "a": { "url": URL } });
    servers_of(&read(&settings.to_string()))["a"].clone()
}

#[test]
fn only_a_server_becomes_a_server() {
    for file in [
        json!({ "statusLine": { "type": "command", "command": "npx line" } }),
        json!({ "statusLine": { "command": "line" } }),
        json!({ "formatter": { "command": "prettier", "args": [] } }),
        json!({ "theme": "dark", "tidy": { "command": "tidy", "args": [] } }),
        json!({ "tidy": { "command": "tidy", "arguments": [] } }),
        json!({ "label": "build", "type": "shell", "command": "make", "args": [] }),
        json!([{ "label": "build", "command": "make", "args": [], "env": {} }]),
        json!({ "go": { "command": "gopls", "args": ["serve"], "extensionToLanguage": { ".go": "go" } } }),
        json!([{ "key": "ctrl+b", "command": "runCommands", "args": {} }]),
        json!({ "name": "x", "repository": { "type": "git", "url": URL }, "bugs": { "url": URL } }),
        json!({ "openapi": "3.1.0", "servers": [{ "url": URL }] }),
        json!({ "extensions": { "recommendations": ["a"], "b": { "command": "x" } } }),
    ] {
        assert_refused(file, "No servers");
    }
    assert_refused(
        "notify = ['say']\n[model_providers.a]\nbase_url = 'https://a.example'",
        "No servers",
    );
}

#[test]
fn a_table_of_another_tools_toml_is_no_server() {
    assert_refused("[dev]\ncommand = 'npm start'", "No servers");
}

#[test]
fn a_rootless_server_may_have_a_settings_name_or_sign_in_settings() {
    let file =
        json!({ "notify": { "type": "stdio", "command": "x" }, "b": { "url": URL, "auth": {} } });
    assert_eq!(
        servers_of(&read(&file.to_string())),
        json!({ "notify": { "command": "x" }, "b": { "url": URL } })
    );
}

#[test]
fn both_spellings_of_a_setting_count() {
    let entry = json!({
        "command": "x", "env": { "A": "1" }, "environment": { "B": "2" },
        "enabled_tools": ["a", "b"], "enabledTools": ["b", "c"], "disabled_tools": ["d"], "disabledTools": ["e"],
    });
    let expected = json!({ "command": "x", "env": { "A": "1", "B": "2" }, "includeTools": ["b"], "excludeTools": ["d", "e"] });
    assert_eq!(
        servers(json!({ "mcpServers": { "a": entry } }))["a"],
        expected
    );
}

#[test]
fn a_rule_in_yaml_holds_between_curly_quotes() {
    let file =
        "mcpServers:\n  a:\n    command: ‘x’\n    args: ['“y”']\n    “disabledTools”: [“erase”]";
    assert_eq!(
        servers(file)["a"],
        json!({ "command": "x", "args": ["“y”"], "excludeTools": ["erase"] })
    );
}

#[test]
fn a_misspelt_entry_does_not_cost_its_rootless_neighbours() {
    let parsed = read(r#"{"a": {"command": "x"}, "b": {"comand": "y", "args": []}}"#);
    assert_eq!(servers_of(&parsed), json!({ "a": { "command": "x" } }));
    assert_eq!(parsed.problems[0].server.as_deref(), Some("b"));
}

#[test]
fn what_claude_code_has_switched_off_stays_off() {
    let (own, other) = (json!({ "url": URL }), json!({ "command": "x" }));
    let file = json!({
        "mcpServers": { "shared": own, "shadowed": own },
        "projects": {
            "/one": { "mcpServers": { "twice": own, "on": own } },
            "/two": { "mcpServers": { "twice": own, "shadowed": other }, "disabledMcpServers": ["twice", "shared", "shadowed"] },
        },
    });
    let parsed = read(&file.to_string());
    let off: Vec<&str> = parsed
        .servers
        .iter()
        .filter(|(_, server)| server.disabled)
        .map(|(name, _)| &**name)
        .collect();
    assert_eq!(off, ["shared", "twice"]);
    assert!(messages(&parsed).contains("\"shared\" is switched off"));
}

#[test]
fn lists_of_servers_switch_others_off() {
    for (settings, is_off) in [
        (json!({ "disabledMcpjsonServers": ["a"] }), true),
        (json!({ "deniedMcpServers": [{ "serverName": "a" }] }), true),
        (
            json!({ "deniedMcpServers": [{ "serverUrl": "https://*.EXAMPLE/*" }] }),
            true,
        ),
        (json!({ "allowedMcpServers": [] }), true),
        (
            json!({ "allowedMcpServers": [{ "serverName": "a" }, { "serverUrl": "https://*/other" }] }),
            true,
        ),
        (
            json!({ "allowedMcpServers": [{ "serverName": "a" }, { "serverCommand": ["x"] }] }),
            false,
        ),
        (json!({ "mcp": { "excluded": ["A"] } }), true),
        (json!({ "mcp": { "allowed": ["b"] } }), true),
        (json!({ "mcp": { "allowed": [] } }), false),
        (json!({ "admin": { "mcp": { "enabled": false } } }), true),
    ] {
        assert_eq!(
            with_settings("mcpServers", settings.clone())["disabled"] == true,
            is_off,
            "{settings}"
        );
    }
    assert_eq!(
        with_settings("mcp.servers", json!({ "chat.mcp.access": "none" }))["disabled"],
        true
    );
    assert_eq!(
        with_settings("context_servers", json!({ "disable_ai": true }))["disabled"],
        true
    );
}

#[test]
fn a_rule_and_a_server_are_compared_with_their_variables_filled_in() {
    for (rule, entry) in [
        (
            json!({ "serverCommand": ["/k/x"] }),
            json!({ "command": "/${KEY}/x" }),
        ),
        (
            json!({ "serverCommand": ["/${KEY}/x"] }),
            json!({ "command": "/k/x" }),
        ),
        (
            json!({ "serverUrl": "https://${KEY}.example/*" }),
            json!({ "url": "https://k.example" }),
        ),
    ] {
        let file = json!({ "deniedMcpServers": [rule], "mcpServers": { "a": entry } });
        assert_eq!(servers(file)["a"]["disabled"], true);
    }
    let unknown = json!({ "allowedMcpServers": [{ "serverUrl": "https://*${UNSET}" }] });
    assert_eq!(with_settings("mcpServers", unknown)["disabled"], true);
}

#[test]
fn the_sandbox_of_gemini_cli_confines_programs_and_not_urls() {
    for (mut file, is_confined) in [
        (json!({ "tools": { "sandbox": "docker" } }), true),
        (json!({ "tools": { "sandbox": { "enabled": true } } }), true),
        (json!({ "sandbox": true }), true),
        (json!({ "tools": { "sandbox": false } }), false),
        (json!({ "sandbox": { "enabled": true } }), false),
    ] {
        file["mcpServers"] = json!({ "a": { "url": URL }, "b": { "command": "x" } });
        let parsed = read(&file.to_string());
        assert_eq!(
            parsed.servers.len(),
            if is_confined { 1 } else { 2 },
            "{file}"
        );
        assert_eq!(messages(&parsed).contains("sandbox"), is_confined);
    }
}

#[test]
fn a_star_in_an_allowed_host_does_not_reach_into_the_path() {
    let file = json!({
        "allowedMcpServers": [{ "serverUrl": "https://*.corp.example/*" }],
        "mcpServers": { "a": { "url": "https://other.example/.corp.example/" }, "b": { "url": "https://b.corp.example" } },
    });
    let found = servers(file);
    assert_eq!(
        [&found["a"]["disabled"], &found["b"]["disabled"]],
        [&json!(true), &Value::Null]
    );
}

#[test]
fn a_rule_that_cannot_be_read_lets_no_server_through() {
    assert_refused(
        json!({ "mcpServers": { "a": { "url": URL } }, "deniedMcpServers": ["a"] }),
        "deniedMcpServers",
    );
}

#[test]
fn denied_tools_are_excluded() {
    let deny = [
        "Bash(rm *)",
        "mcp__a__drop",
        "mcp__ab__x",
        "mcp__*__delete*",
    ];
    let claude = with_settings("mcpServers", json!({ "permissions": { "deny": deny } }));
    assert_eq!(
        claude["excludeTools"],
        json!(["drop", "*__delete*", "_delete*", "delete*"])
    );
    let whole = with_settings(
        "mcpServers",
        json!({ "permissions": { "deny": ["mcp__a"] } }),
    );
    assert_eq!(whole["excludeTools"], json!(["*"]));
    let gemini = with_settings(
        "mcpServers",
        json!({ "tools": { "exclude": ["a__x", "b__y", "z", "shell(rm)"] } }),
    );
    assert_eq!(gemini["excludeTools"], json!(["x", "z"]));
}

#[test]
fn the_last_of_opencodes_rules_decides() {
    for (settings, expected) in [
        (
            json!({ "tools": { "a_drop": false, "b*": false, "bash": false } }),
            json!({ "url": URL, "excludeTools": ["drop"] }),
        ),
        (
            json!({ "agent": { "build": { "tools": { "a_x": false } }, "plan": { "permission": "deny" } } }),
            json!({ "url": URL, "excludeTools": ["x"] }),
        ),
        (
            json!({ "default_agent": "plan", "agent": { "plan": { "permission": "deny" } } }),
            json!({ "url": URL, "includeTools": [] }),
        ),
        (
            json!({ "tools": { "a*": false } }),
            json!({ "url": URL, "includeTools": [] }),
        ),
        (
            json!({ "tools": { "a": false } }),
            json!({ "url": URL, "includeTools": [] }),
        ),
        (
            json!({ "permission": { "*": "deny", "a_get*": "ask" } }),
            json!({ "url": URL, "includeTools": ["get*"] }),
        ),
        (
            json!({ "permission": { "a_x": "deny", "a_x*": "allow" } }),
            json!({ "url": URL }),
        ),
    ] {
        assert_eq!(with_settings("mcp", settings), expected);
    }
}

#[test]
fn zeds_default_profile_and_permissions_limit_tools() {
    let tools = json!({ "context_servers": { "a": { "tools": { "x": true, "y": false } } } });
    let permissions =
        json!({ "tools": { "mcp:a:z": { "default": "deny" }, "terminal": { "default": "deny" } } });
    let write =
        json!({ "agent": { "profiles": { "write": tools }, "tool_permissions": permissions } });
    assert_eq!(
        with_settings("context_servers", write)["excludeTools"],
        json!(["y", "z"])
    );
    let only = json!({ "default": "deny", "tools": { "mcp:a:x": { "default": "confirm" } } });
    assert_eq!(
        with_settings(
            "context_servers",
            json!({ "agent": { "tool_permissions": only } })
        )["includeTools"],
        json!(["x"])
    );
    let own = json!({ "agent": { "default_profile": "mine", "profiles": { "mine": tools } } });
    assert_eq!(
        with_settings("context_servers", own)["includeTools"],
        json!(["x"])
    );
}

#[test]
fn two_lists_of_tools_only_narrow_each_other() {
    let entry = json!({ "url": URL, "tools": ["get_a", "get_b", "put"], "includeTools": ["get*"], "excludeTools": ["*_b"] });
    assert_eq!(
        servers(json!({ "mcpServers": { "a": entry } }))["a"]["includeTools"],
        json!(["get_a"])
    );
}

#[test]
fn a_confined_server_is_left_out() {
    assert_refused(
        json!({ "servers": { "a": { "command": "x", "sandboxEnabled": true } } }),
        "sandbox",
    );
    assert_refused(
        "[mcp_servers.a]\ncommand = 'x'\nexperimental_environment = 'remote'",
        "another machine",
    );
    assert_refused(
        "mcpServers:\n- url: https://a.example\n  requestOptions: {proxy: 'http://p'}",
        "proxy",
    );
    assert_refused(
        "mcpSettings: {allowedDomains: ['*.b.example']}\nmcpServers: {a: {url: 'https://a.example'}}",
        "allowedDomains",
    );
    let unconfined =
        json!({ "command": "x", "sandboxEnabled": false, "sandbox": { "network": {} } });
    assert_eq!(
        servers(json!({ "servers": { "a": unconfined } })),
        json!({ "a": { "command": "x" } })
    );
}

#[test]
fn mcp_remote_stays_a_process_if_it_must_use_a_proxy() {
    let entry = json!({ "command": "npx", "args": ["mcp-remote", URL, "--enable-proxy"] });
    assert_eq!(servers(json!({ "mcpServers": { "a": entry } }))["a"], entry);
}

#[test]
fn the_rules_of_opencode_2_are_followed() {
    let rule = |action, resource, effect| json!({ "action": action, "resource": resource, "effect": effect });
    let (deny_all, deny_x) = (rule("*", "*", "deny"), rule("a_x", "*", "deny"));
    for (mut file, mut expected) in [
        (
            json!({ "permissions": [deny_x, rule("*", "*.env", "deny")] }),
            json!({ "excludeTools": ["x"] }),
        ),
        (
            json!({ "permissions": [deny_all, rule("a_get*", "*", "ask")] }),
            json!({ "includeTools": ["get*"] }),
        ),
        (
            json!({ "agents": { "build": { "permissions": [deny_x] }, "plan": { "permissions": [deny_all] } } }),
            json!({ "excludeTools": ["x"] }),
        ),
        (
            json!({ "policies": [rule("mcp.use", "?", "deny")] }),
            json!({ "disabled": true }),
        ),
        (
            json!({ "policies": [rule("mcp.use", "ab", "deny"), rule("provider.use", "*", "deny")] }),
            json!({}),
        ),
        (
            json!({ "policies": [rule("mcp.use", "*", "deny"), rule("mcp.use", "a*", "allow")] }),
            json!({}),
        ),
        (
            json!({ "experimental": { "policies": [rule("mcp.use", "*", "deny")] } }),
            json!({ "disabled": true }),
        ),
        (
            json!({ "policies": [rule("tool.use", "a_x:*", "deny")], "permissions": [rule("*", "*", "allow")] }),
            json!({ "excludeTools": ["x"] }),
        ),
    ] {
        file["mcp"] = json!({ "servers": { "a": { "type": "remote", "url": URL } } });
        expected["url"] = URL.into();
        assert_eq!(servers(&file)["a"], expected, "{file}");
    }
}
