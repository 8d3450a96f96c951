//! The commands with which apps add a server: `claude mcp add`, its like in Codex and Gemini CLI, and `code --add-mcp`.

use super::command::assignment;
use super::pasted_entry::{PastedEntry, PastedFields};
use crate::config::app::App;
use crate::config::json::Json;
use crate::config::output::Checked;
use crate::config::shell::{flag_and_value, program_name};

/// `None` if the words are not such a command.
pub fn read(words: &[String]) -> Checked<Option<PastedEntry>> {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    match words.as_slice() {
        [_, "--add-mcp", json] => with_json(None, json, App::VsCode).map(Some),
        [program, "mcp", verb, rest @ ..]
            if ["claude", "codex", "gemini", "qwen"].contains(&program_name(program)) =>
        {
            match *verb {
                "add" => add(rest).map(Some),
                "add-json" => add_json(rest).map(Some),
                _ => Ok(None),
            }
        }
        _ => Ok(None),
    }
}

fn with_json(name: Option<&str>, json: &str, app: App) -> Checked<PastedEntry> {
    let json = Json::parse(json)
        .map_err(|_| "the JSON in it is not valid. Put it between single quotes.")?;
    Ok(PastedEntry {
        name: name.map(String::from),
        app,
        json: json.source().into(),
    })
}

fn add_json(words: &[&str]) -> Checked<PastedEntry> {
    let (_, positional) = read_flags(words)?;
    match positional.as_slice() {
        [name, json] => with_json(Some(name), json, App::Unknown),
        _ => Err("\"add-json\" must be followed by a name and JSON between single quotes.".into()),
    }
}

fn add(words: &[&str]) -> Checked<PastedEntry> {
    let (mut fields, positional) = read_flags(words)?;
    let Some((name, target)) = positional.split_first() else {
        return Err("\"mcp add\" must be followed by a name.".into());
    };
    if name.contains("://") {
        return Err("\"mcp add\" needs a name before the URL.".into());
    }
    match target {
        [] => {}
        [url] if url.contains("://") => fields.url = Some(url.to_string()),
        _ => fields.command = Some(target.iter().map(|word| word.to_string()).collect()),
    }
    Ok(PastedEntry {
        name: Some(name.to_string()),
        ..fields.into_entry(App::Unknown)
    })
}

/// The app's own flags, and the other words. All that follows `--` is the server's.
fn read_flags<'a>(words: &[&'a str]) -> Checked<(PastedFields, Vec<&'a str>)> {
    let (mut fields, mut positional) = (PastedFields::default(), Vec::new());
    let mut words = words.iter().copied().peekable();
    while let Some(word) = words.next() {
        let (flag, attached) = flag_and_value(word);
        let mut value = || attached.or_else(|| words.next()).unwrap_or_default();
        match flag {
            "--" => positional.extend(words.by_ref()),
            "-t" | "--transport" | "-s" | "--scope" | "--description" => _ = value(),
            "--trust" => {}
            "--url" => fields.url = Some(value().into()),
            "--bearer-token-env-var" => fields.bearer_token_env_var = Some(value().into()),
            "--timeout" => fields.timeout = Some(value().into()),
            "--include-tools" => fields
                .include_tools
                .get_or_insert_default()
                .push(value().into()),
            "--exclude-tools" => fields.exclude_tools.push(value().into()),
            "--client-secret" => fields.oauth = true,
            "--client-id" | "--callback-port" | "--oauth-client-id" | "--oauth-resource" => {
                value();
                fields.oauth = true;
            }
            "-H" | "--header" => {
                let (name, value) = value()
                    .split_once(':')
                    .ok_or("--header must be followed by Name:value.")?;
                fields.headers.set_header(name, value);
            }
            "-e" | "--env" => {
                let (name, value) =
                    assignment(value()).ok_or("--env must be followed by NAME=value.")?;
                fields.env.set(name, value.into());
                while let Some((name, value)) = words.peek().and_then(|word| assignment(word)) {
                    fields.env.set(name, value.into());
                    words.next();
                }
            }
            // Once the program is named, an unknown flag is the program's. Before, it might restrict the server.
            _ if word.starts_with('-')
                && (positional.len() < 2 || positional[1].contains("://")) =>
            {
                return Err(
                    "it has an option that is not known here. Paste the config that it writes."
                        .into(),
                );
            }
            // Docker's own -e must stay in its place.
            "docker" | "podman" if positional.len() == 1 => {
                positional.extend([word].into_iter().chain(words.by_ref()))
            }
            _ => positional.push(word),
        }
    }
    Ok((fields, positional))
}
