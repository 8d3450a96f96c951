//! The commands with which apps add a server: `claude mcp add` and its like in other apps, and `code --add-mcp`.

use super::command::assignment;
use super::pasted_entry::{PastedEntry, PastedFields};
use super::url;
use crate::config::app::App;
use crate::config::json::Json;
use crate::config::output::Checked;
use crate::config::shell::{self, flag_and_value, program_name};

/// `None` if the words are not such a command.
pub fn read(words: &[String]) -> Checked<Option<PastedEntry>> {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let entry = match words.as_slice() {
        [_, "--add-mcp", json] => with_json(None, json, App::VsCode),
        [app, "mcp", "add", rest @ ..] => AddCommand::of(program_name(app), rest)?.into_entry(),
        [app, "mcp", "add-json", rest @ ..] => match AddCommand::of(app, rest)?.positional[..] {
            [name, json] => with_json(Some(name), json, App::Unknown),
            _ => Err(
                "\"add-json\" must be followed by a name and JSON between single quotes.".into(),
            ),
        },
        _ => return Ok(None),
    };
    entry.map(Some)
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

#[derive(Default)]
struct AddCommand<'a> {
    fields: PastedFields,
    transport: Option<&'a str>,
    /// The server's name, then its URL or its command line.
    positional: Vec<&'a str>,
}

impl<'a> AddCommand<'a> {
    fn of(app: &str, mut words: &[&'a str]) -> Checked<Self> {
        let mut command = Self::default();
        while let Some(word) = words.split_off_first() {
            let (flag, attached) = flag_and_value(word);
            if flag == "--" {
                break;
            }
            // A web page may have made a dash of `--`.
            let is_flag = word.starts_with(['-', '–', '—']);
            if is_flag
                && command
                    .program()
                    .is_none_or(|program| keeps_flag(app, program, flag))
            {
                command.set(flag, attached, &mut words)?;
            } else {
                command.positional.push(word);
            }
        }
        command.positional.extend(words);
        Ok(command)
    }

    fn is_remote(&self) -> bool {
        let has_scheme = self
            .positional
            .get(1)
            .is_some_and(|target| target.contains("://"));
        has_scheme
            || self
                .transport
                .is_some_and(|name| !["stdio", "local"].contains(&name))
    }

    fn program(&self) -> Option<&'a str> {
        self.positional
            .get(1)
            .copied()
            .filter(|_| !self.is_remote())
    }

    /// Takes the flag's values off `rest`.
    fn set(&mut self, flag: &str, attached: Option<&'a str>, rest: &mut &[&'a str]) -> Checked {
        let has_target = self.positional.len() > 1;
        let fields = &mut self.fields;
        if ["--trust", "--client-secret"].contains(&flag) {
            fields.oauth |= flag == "--client-secret";
            return Ok(());
        }
        let value = attached
            .or_else(|| rest.split_off_first().copied())
            .unwrap_or_default();
        // Some flags take all the values that follow.
        let mut values = |is_another: &dyn Fn(&str) -> bool| {
            let count = rest
                .iter()
                .take_while(|word| !word.starts_with('-') && is_another(word))
                .count();
            [&[value], rest.split_off(..count).unwrap_or_default()].concat()
        };
        match flag {
            "-s" | "--scope" | "--description" => {}
            "-t" | "--transport" | "--type" => self.transport = Some(value),
            "--url" => fields.url = Some(value.into()),
            "--bearer-token-env-var" => fields.bearer_token_env_var = Some(value.into()),
            "--timeout" => fields.timeout = Some(value.into()),
            "--callback-port" | "--oauth-resource" => fields.oauth = true,
            "--client-id" | "--oauth-client-id" => {
                fields.oauth = true;
                fields.client_id = Some(value.into());
            }
            "--include-tools" | "--tools" => {
                fields
                    .include_tools
                    .get_or_insert_default()
                    .push(values(&|_| has_target).join(","));
            }
            "--exclude-tools" => fields.exclude_tools.push(values(&|_| has_target).join(",")),
            "-H" | "--header" => {
                for line in values(&|word| word.contains(": ")) {
                    fields.headers.set_header_line(line)?;
                }
            }
            "-e" | "--env" => {
                for word in values(&|word| assignment(word).is_some()) {
                    let (name, value) =
                        assignment(word).ok_or("--env must be followed by NAME=value.")?;
                    fields.env.set(name, value.into());
                }
            }
            // It might restrict the server.
            _ => {
                return Err(
                    "it has an option that is not known here. Paste the config that it writes."
                        .into(),
                );
            }
        }
        Ok(())
    }

    fn into_entry(self) -> Checked<PastedEntry> {
        let Some((name, target)) = self.positional.split_first() else {
            return Err("\"mcp add\" must be followed by a name.".into());
        };
        if name.contains("://") {
            return Err("\"mcp add\" needs a name before the URL.".into());
        }
        let is_blank_to_fill =
            |word: &&str| word.starts_with(['<', '[']) && word.ends_with(['>', ']']);
        if self.positional.iter().take(2).any(is_blank_to_fill) {
            return Err(
                "it only shows how the command is used. Fill in a name, and a URL or a command."
                    .into(),
            );
        }
        let is_remote = self.is_remote();
        let mut fields = self.fields;
        match target {
            [] => {}
            [word] if is_remote => fields.url = url::from_word(word).or(Some(word.to_string())),
            _ if is_remote => return Err("it has other text after a URL.".into()),
            [line] => fields.command = Some(shell::words_of_command(line)?),
            _ => fields.command = Some(target.iter().map(|word| word.to_string()).collect()),
        }
        Ok(PastedEntry {
            name: Some(name.to_string()),
            ..fields.into_entry(App::Unknown)
        })
    }
}

/// Whether a flag that comes after the server's program is still the app's, and not the program's.
fn keeps_flag(app: &str, program: &str, flag: &str) -> bool {
    let common = [
        "-s",
        "--scope",
        "-t",
        "--transport",
        "-e",
        "--env",
        "-H",
        "--header",
    ];
    let of_gemini = [
        "--type",
        "--timeout",
        "--trust",
        "--description",
        "--include-tools",
        "--exclude-tools",
    ];
    match (app, program) {
        // Docker's own -e must stay in its place.
        ("codex", _) | (_, "docker" | "podman") => false,
        ("gemini" | "qwen", _) => common.contains(&flag) || of_gemini.contains(&flag),
        ("copilot", _) => common.contains(&flag) || ["--tools", "--timeout"].contains(&flag),
        _ => common.contains(&flag),
    }
}
