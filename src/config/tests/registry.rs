use super::support::*;
use serde_json::{Value, json};

fn listing(package: Value) -> Value {
    json!({ "name": "io.github.ada/notes", "version": "9", "packages": [package] })
}

#[test]
fn a_remote_is_chosen_before_a_package() {
    let mut file = listing(json!({ "registryType": "npm", "identifier": "notes" }));
    file["remotes"] = json!([{ "type": "sse", "url": URL }, {
        "type": "streamable-http",
        "url": "https://{region}.example/mcp",
        "variables": { "region": { "default": "eu" } },
        "headers": [{ "name": "Authorization", "value": "Bearer {KEY}" }, { "name": "X-Optional" }],
    }]);
    let expected = json!({ "notes": { "url": "https://eu.example/mcp", "headers": { "Authorization": "Bearer k" } } });
    assert_eq!(servers(&file), expected);
    assert_eq!(servers(json!([file])), expected);
    assert_eq!(
        servers(json!({ "servers": [{ "server": file, "_meta": {} }] })),
        expected
    );
}

#[test]
fn each_kind_of_package_has_its_runner() {
    for (kind, line) in [
        ("npm", "npx -y notes@1.2 --port 80"),
        ("pypi", "uvx notes@1.2 --port 80"),
        ("oci", "docker run -i --rm -e KEY notes:1.2 --port 80"),
        ("nuget", "dnx --yes notes@1.2 -- --port 80"),
    ] {
        let file = listing(json!({
            "registryType": kind, "identifier": "notes", "version": "1.2", "transport": { "type": "stdio" },
            "packageArguments": [{ "type": "named", "name": "--port", "default": "80" }, { "type": "named", "name": "--log", "description": "A file" }],
            "environmentVariables": [{ "name": "KEY", "isRequired": true }, { "name": "OPTIONAL" }],
        }));
        let words: Vec<&str> = line.split(' ').collect();
        assert_eq!(
            servers(file)["notes"],
            json!({ "command": words[0], "args": words[1..], "env": { "KEY": "k" } })
        );
    }
}

#[test]
fn runtime_arguments_may_spell_out_the_whole_line() {
    let argument = |word: &str| match word.starts_with('-') {
        true => json!({ "type": "named", "name": word, "description": "A flag" }),
        false => json!({ "type": "positional", "value": word }),
    };
    for (kind, identifier, written, line) in [
        (
            "oci",
            "r.example/a/notes:1",
            "run -i --rm -e KEY r.example/a/notes",
            "run -i --rm -e KEY r.example/a/notes:1",
        ),
        ("oci", "notes", "run -i notes", "run -i --rm notes:1"),
        (
            "oci",
            "notes",
            "-v notes:/data",
            "run -i --rm -v notes:/data notes:1",
        ),
        (
            "npm",
            "@a/notes",
            "-y @a/notes@latest serve",
            "-y @a/notes@1 serve",
        ),
        ("pypi", "notes", "notes[cli]@1", "notes[cli]@1"),
    ] {
        let arguments: Vec<Value> = written.split(' ').map(argument).collect();
        let package = json!({ "registryType": kind, "identifier": identifier, "version": "1", "runtimeArguments": arguments });
        let words: Vec<&str> = line.split(' ').collect();
        assert_eq!(servers(listing(package))["notes"]["args"], json!(words));
    }
}

#[test]
fn a_required_value_is_asked_for_with_its_description() {
    let variable = json!({ "name": "TOKEN", "description": "From your account", "is_required": true, "is_secret": true });
    let parsed = read(&listing(json!({ "registry_type": "npm", "identifier": "a", "environment_variables": [variable] })).to_string());
    assert_eq!(parsed.problems[0].missing, ["TOKEN"]);
    assert!(parsed.problems[0].inputs[0].secret && messages(&parsed).contains("From your account"));
}

#[test]
fn a_package_that_cannot_be_run_as_listed_is_left_out() {
    for (key, value, cause) in [
        ("registryType", json!("mcpb"), "installed first"),
        (
            "registryBaseUrl",
            json!("https://notnpmjs.org"),
            "another registry",
        ),
        ("identifier", json!("--call=x"), "identifier"),
        (
            "runtimeArguments",
            json!([{ "type": "positional", "value": "serve" }]),
            "another package",
        ),
        ("fileSha256", json!("00"), "fileSha256"),
        ("transport", json!({ "type": "streamable-http" }), "port"),
    ] {
        let mut package = json!({ "registryType": "npm", "identifier": "notes" });
        package[key] = value;
        assert_refused(listing(package), cause);
    }
}
