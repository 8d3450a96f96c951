//! Reads pasted text line by line.

use super::pasted_entry::{PastedEntry, PastedFields};
use super::{add_command, command, url};
use crate::config::app::App;
use crate::config::output::{Checked, Problem};
use crate::config::shell;

const MAX_BYTES: usize = 512 * 1024;
const MAX_ENTRIES: usize = 10_000;
const MAX_PROBLEMS: usize = 20;
const UNKNOWN: &str =
    "it is not a config in JSON, TOML or YAML, a URL, or a command that starts a server.";

pub fn read(text: &str, problems: &mut Vec<Problem>) -> Vec<PastedEntry> {
    let mut entries = Vec::new();
    if text.len() > MAX_BYTES && !text.trim().is_empty() {
        problems.push(Problem::of_file("This text is not JSON, TOML or YAML, and at over 512 kB it is too long for a list of URLs."));
        return entries;
    }
    let mut lines = text.lines().zip(1_u32..);
    while let Some((first, number)) = lines.next() {
        let mut line = first.trim().to_string();
        while is_continued(&line)
            && let Some((next, _)) = lines.next()
        {
            if line.ends_with(['\\', '^', '`']) {
                line.pop();
            }
            line.extend([" ", next.trim()]);
        }
        // A URL among the arguments in it would pass for a server.
        if line.ends_with('{') || line.ends_with(" [") {
            let message = "There is other text before the config. Paste only the config.";
            *problems = vec![Problem {
                line: Some(number),
                ..Problem::of_file(message)
            }];
            return Vec::new();
        }
        let cause = match read_line(&line) {
            Ok(found) if entries.len() + found.len() > MAX_ENTRIES => {
                "it brings the servers to over 10,000.".into()
            }
            Ok(found) => {
                entries.extend(found);
                continue;
            }
            Err(cause) => cause,
        };
        let message = format!("Line {number} was left out: {cause}");
        problems.push(Problem {
            line: Some(number),
            ..Problem::of_file(&message)
        });
        if problems.len() == MAX_PROBLEMS {
            problems.push(Problem::of_file("The rest of the text was not read."));
            break;
        }
    }
    entries
}

/// By the mark of sh, cmd or PowerShell, or within the JSON of `add-json`.
fn is_continued(line: &str) -> bool {
    let is_in_json = line.len() < 16 * 1024 && line.contains(" '{") && !line.contains("}'");
    is_in_json
        || [" \\", "\"\\", "'\\", " ^", " `"]
            .iter()
            .any(|mark| line.ends_with(mark))
}

fn read_line(line: &str) -> Checked<Vec<PastedEntry>> {
    let line = without_prompt(line);
    if line.is_empty() || line.starts_with('#') {
        return Ok(Vec::new());
    }
    if ["cursor://", "vscode:", "goose://"]
        .iter()
        .any(|start| line.starts_with(start))
    {
        return Err(
            "it is a link that installs a server in another app. Paste the server's config or URL."
                .into(),
        );
    }
    if line
        .split_whitespace()
        .next()
        .and_then(url::from_word)
        .is_some()
    {
        return line.split_whitespace().map(read_url).collect();
    }
    let line = line
        .strip_prefix('`')
        .and_then(|code| code.strip_suffix('`'))
        .unwrap_or(line);
    let may_be_command = line.contains(" -") || line.contains("mcp");
    let words = shell::split(line).map_err(|cause| {
        if may_be_command {
            cause
        } else {
            UNKNOWN.into()
        }
    })?;
    command::check_needs_no_shell(&words)?;
    let (env, words) = command::split_env(&words);
    let entry = match add_command::read(words)? {
        Some(entry) => entry,
        None => command::read(words, env)?
            .ok_or(UNKNOWN)?
            .into_entry(App::Unknown),
    };
    Ok(vec![entry])
}

/// Takes off a shell's prompt, or the mark of an item in a list.
fn without_prompt(line: &str) -> &str {
    let is_on_windows = line.starts_with("PS ") || line.get(1..3) == Some(":\\");
    if is_on_windows && let Some((_, command)) = line.split_once('>') {
        return command.trim_start();
    }
    let prompts = ["$ ", "% ", "> ", "- ", "* "];
    prompts
        .iter()
        .find_map(|prompt| line.strip_prefix(prompt))
        .unwrap_or(line)
}

fn read_url(word: &str) -> Checked<PastedEntry> {
    let url = url::from_word(word).ok_or("it has other text after a URL.")?;
    // As in VS Code's files, a bare `$` is part of the URL.
    Ok(PastedFields {
        url: Some(url),
        ..PastedFields::default()
    }
    .into_entry(App::VsCode))
}
