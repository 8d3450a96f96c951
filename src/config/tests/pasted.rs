use super::support::*;
use serde_json::json;

#[test]
fn a_url_is_understood_however_it_was_copied() {
    for (text, url) in [
        ("localhost:3000/mcp", "http://localhost:3000/mcp"),
        ("127.0.0.1:8080", "http://127.0.0.1:8080"),
        ("Localhost:3000", "http://Localhost:3000"),
        ("[::1]:3000/mcp", "http://[::1]:3000/mcp"),
        ("0.0.0.0:8000/mcp", "http://0.0.0.0:8000/mcp"),
        ("gateway:8443/mcp", "https://gateway:8443/mcp"),
        ("\u{200B}https://a.example/mcp\u{200B}", URL),
        ("A.example/mcp", "https://A.example/mcp"),
        ("a.example/mcp", URL),
        ("\"https://a.example/mcp\",", URL),
        ("“https://a.example/mcp”", URL),
        ("<https://a.example/mcp>", URL),
        ("`https://a.example/mcp`", URL),
        ("[Docs](https://a.example/mcp)", URL),
        ("ws://localhost:1/?$a=1", "ws://localhost:1/?$a=1"),
    ] {
        let found = servers(text);
        assert_eq!(
            found.as_object().unwrap().values().collect::<Vec<_>>(),
            [&json!({ "url": url })],
            "{text}"
        );
    }
}

#[test]
fn a_command_line_is_a_server_named_after_its_package() {
    let expected = json!({ "files": { "command": "npx", "args": ["-y", "@a/files@2", "C:\\My Notes"], "env": { "A": "k" } } });
    assert_eq!(
        servers("$ A=$KEY npx -y \\\n  @a/files@2 \"C:\\My Notes\""),
        expected
    );
    assert_eq!(
        servers(format!("npx mcp-remote {URL}")),
        json!({ "a.example": { "url": URL } })
    );
}

#[test]
fn the_add_commands_of_apps_are_understood() {
    let remote = json!({ "a": { "url": URL, "headers": { "Authorization": "Bearer k" } } });
    for line in [
        format!("claude mcp add --transport http a {URL} --header \"Authorization: Bearer $KEY\""),
        format!("copilot mcp add --type http a {URL} -H \"Authorization: Bearer $env:KEY\""),
        "claude mcp add -t http a a.example/mcp -H \"Authorization: Bearer %KEY%\"".into(),
        format!("codex mcp add a --url {URL} --bearer-token-env-var KEY"),
        format!(
            "claude mcp add-json a '{{\n{}'",
            &remote["a"].to_string()[1..]
        ),
    ] {
        assert_eq!(servers(line), remote);
    }
    let local =
        json!({ "a": { "command": "npx", "args": ["-y", "b"], "env": { "X": "1", "Y": "2" } } });
    for line in [
        "claude mcp add a -s user -e X=1 Y=2 -- npx -y b",
        "claude mcp add a 'npx -y b' --env X=1 Y=2",
        "claude mcp add a -e 'X=1'\\\n  -e Y=2 -- npx -y b",
        "gemini mcp add --env=X=1 -e Y=2 a npx -y b",
    ] {
        assert_eq!(servers(line), local);
    }
    assert_eq!(
        servers("claude mcp add a docker run -e X b")["a"]["args"],
        json!(["run", "-e", "X", "b"])
    );
    assert_eq!(
        servers(r#"code --add-mcp '{"name":"a","command":"x"}'"#),
        json!({ "a": { "command": "x" } })
    );
}

#[test]
fn the_transport_says_whether_a_variable_is_a_url() {
    let parsed = read_with(
        "claude mcp add -t http a $AT -H 'A: 1' 'B: 2'",
        &[("AT", URL)],
    );
    assert_eq!(
        servers_of(&parsed)["a"],
        json!({ "url": URL, "headers": { "A": "1", "B": "2" } })
    );
}

#[test]
fn a_flag_after_the_program_goes_to_whom_the_app_gives_it() {
    for (app, flag, expected) in [
        (
            "claude",
            "--timeout 30",
            json!({ "command": "x", "args": ["--timeout", "30"] }),
        ),
        (
            "gemini",
            "--timeout 30",
            json!({ "command": "x", "timeout": 30 }),
        ),
        (
            "gemini",
            "--exclude-tools b c",
            json!({ "command": "x", "excludeTools": ["b", "c"] }),
        ),
        ("claude", "-t stdio", json!({ "command": "x" })),
        (
            "codex",
            "-t stdio",
            json!({ "command": "x", "args": ["-t", "stdio"] }),
        ),
        (
            "codex",
            "--url ws://b",
            json!({ "command": "x", "args": ["--url", "ws://b"] }),
        ),
    ] {
        assert_eq!(servers(format!("{app} mcp add a x {flag}"))["a"], expected);
    }
    assert_eq!(
        servers("copilot mcp add a x --tools b")["a"]["includeTools"],
        json!(["b"])
    );
    for (tools, expected) in [("b,c", json!(["b", "c"])), ("''", json!([]))] {
        assert_eq!(
            servers(format!("copilot mcp add --tools {tools} a -- x"))["a"]["includeTools"],
            expected
        );
    }
}

#[test]
fn other_text_is_named_for_what_it_is() {
    for (text, cause) in [
        ("hello there", "not a config"),
        ("it's a server", "not a config"),
        ("mcp.json", "not a config"),
        ("start.bat", "not a config"),
        ("npx –y a", "long dash"),
        ("{'a': {}}", "double quotes"),
        ("rm -rf /", "not a config"),
        ("npm install some-server", "installs"),
        ("npx -y @smithery/cli install x", "installs"),
        ("npx a | sh", "shell"),
        (
            "cursor://anysphere.cursor-deeplink/mcp/install?name=a",
            "link",
        ),
        ("claude mcp add --read-only a -- x", "option"),
        (
            "claude mcp add a —transport http https://a.example",
            "option",
        ),
        (
            "claude mcp add -t http a https://a.example b",
            "after a URL",
        ),
        (
            "claude mcp add [options] <name> -- <command>",
            "how the command is used",
        ),
        ("$key = 'k'", "not a config"),
        ("admin:1234", "not a config"),
    ] {
        assert_refused(text, cause);
    }
}

#[test]
fn of_a_piece_of_a_readme_only_the_code_is_read() {
    let config = "{\n\"a\": {\"command\": \"x\", \"args\": [\n\"https://b.example\"\n]}}";
    let expected = json!({ "a": { "command": "x", "args": ["https://b.example"] } });
    assert_eq!(
        servers(format!(
            "Add this to mcp.json:\r\n```json\r{config}\n```\nhttps://c.example has more."
        )),
        expected
    );
    assert_refused(format!("Add this to mcp.json\n{config}"), "only the config");
    assert_eq!(
        servers(format!("```{URL}```")),
        json!({ "a.example": { "url": URL } })
    );
}

#[test]
fn a_line_from_a_windows_terminal_is_understood() {
    for prompt in ["", "PS C:\\My Files> ", "C:\\Users\\me>"] {
        assert_eq!(
            servers(format!("{prompt}npx.cmd -y a")),
            json!({ "a": { "command": "npx.cmd", "args": ["-y", "a"] } })
        );
    }
}

#[test]
fn a_readmes_config_is_read_without_the_steps_around_it() {
    for fence in ["```", "~~~", "````"] {
        let readme = |config: &str| {
            format!(
                "Install:\n{fence}sh\nnpm install a\n{fence}\nAdd:\n{fence}json\n{config}\n{fence}\n{fence}\nnpx b\n{fence}"
            )
        };
        let good = readme(r#"{"a": {"command": "x"}}"#);
        assert_eq!(servers(&good), json!({ "a": { "command": "x" } }));
        assert_eq!(read(&readme("{nope}")).problems[0].line, Some(7));
        assert_refused(format!("{good}\n{good}"), "one config at a time");
    }
}

#[test]
fn json_from_a_web_page_may_have_any_space_outside_its_strings() {
    let file = r#"_{_// it"s
        _"a":_{_"command":_"x",_"args":_["\"_\\",_],_},_}_"#;
    for space in ["\u{A0}", "\u{2003}", "\u{3000}", "\u{200B}", "\u{FEFF}"] {
        let expected = json!({ "a": { "command": "x", "args": [format!("\"{space}\\")] } });
        assert_eq!(servers(file.replace('_', space)), expected);
    }
    assert_eq!(read("{\u{A0}\u{3000}nope}").problems[0].column, Some(4));
}
