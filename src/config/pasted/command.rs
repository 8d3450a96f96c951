//! A command line that starts a server, such as `npx -y some-server`.

use super::pasted_entry::PastedFields;
use crate::config::output::{Checked, Pairs};
use crate::config::shell::{is_in_identifier, program_name};

/// The words before the program that set its variables, and the rest.
pub fn split_env(mut words: &[String]) -> (Pairs, &[String]) {
    let mut env = Pairs::default();
    if words.first().is_some_and(|word| word == "env") {
        words.split_off_first();
    }
    while let Some((name, value)) = words.first().and_then(|word| assignment(word)) {
        env.set(name, value.into());
        words.split_off_first();
    }
    (env, words)
}

pub fn assignment(word: &str) -> Option<(&str, &str)> {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(is_in_identifier);
    word.split_once('=').filter(|(name, _)| is_name(name))
}

/// No shell runs the command, so what needs one cannot be kept.
pub fn check_needs_no_shell(words: &[String]) -> Checked {
    let is_operator = |word: &String| {
        ["|", "||", "&", "&&", ";", "<", ">", ">>"].contains(&word.as_str())
            || word.starts_with("2>")
    };
    match words.iter().any(|word| is_operator(word) || word.contains("$(")) {
        true => Err("it is a line for a shell, with more than one command. Paste only the one that starts the server.".into()),
        false => Ok(()),
    }
}

/// `None` unless the program is one that servers are commonly started with.
pub fn read(words: &[String], env: Pairs) -> Checked<Option<PastedFields>> {
    let plain: Vec<&str> = words
        .iter()
        .map(String::as_str)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let Some((program, rest)) = plain.split_first() else {
        return Ok(None);
    };
    if rest
        .iter()
        .take(2)
        .any(|word| ["install", "i", "add", "init", "pull", "clone"].contains(word))
    {
        return Err(
            "it installs something, and does not start a server. Paste the server's config or URL."
                .into(),
        );
    }
    let program = program_name(program);
    let started = match (program, rest) {
        (
            "npx" | "bunx" | "pnpx" | "uvx" | "dnx" | "node" | "python" | "python3" | "py",
            [started, ..],
        ) => *started,
        (
            "npm" | "pnpm" | "yarn" | "bun" | "pipx" | "deno",
            ["dlx" | "exec" | "x" | "run", started, ..],
        ) => started,
        ("uv", _) if rest.contains(&"run") => program,
        ("docker" | "podman", _) if rest.contains(&"run") => program,
        ("cmd", ["/c" | "/C", "npx", started, ..]) => started,
        _ => return Ok(None),
    };
    if words.iter().any(|word| word.starts_with(['–', '—'])) {
        return Err("an option starts with a long dash. Replace it with - or --.".into());
    }
    // `mcp-remote` becomes a URL, and is named after that.
    let name = package_name(started)
        .filter(|name| *name != "mcp-remote")
        .map(String::from);
    Ok(Some(PastedFields {
        name,
        command: Some(words.to_vec()),
        env,
        ..PastedFields::default()
    }))
}

/// `@scope/server@1.2` is `server`, and `@scope/mcp` is `scope`.
fn package_name(package: &str) -> Option<&str> {
    let name = program_name(package).split(['@', '=', '.']).next()?;
    let scope = package
        .strip_prefix('@')
        .and_then(|rest| rest.split('/').next());
    let name = scope
        .filter(|_| ["mcp", "mcp-server", "server"].contains(&name))
        .unwrap_or(name);
    (!name.is_empty()).then_some(name)
}
