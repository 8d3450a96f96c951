//! `npx mcp-remote URL --header K:V` is how an app that can only start processes reaches a URL.

use super::sign_in;
use crate::config::json::Json;
use crate::config::output::{Checked, Note, Pairs, Server, ServerLocation};
use crate::config::shell::{flag_and_value, program_name};
use crate::config::variables::{OwnEnv, Variables};

/// The proxy's own arguments, if the command line runs it and nothing is lost by doing without it.
pub fn arguments(words: &[String]) -> Option<&[String]> {
    let launch = words
        .iter()
        .take_while(|word| is_proxy(word) || is_launcher(word));
    let (position, _) = launch
        .enumerate()
        .filter(|(_, word)| is_proxy(word))
        .last()?;
    let arguments = words.get(position + 1..)?;
    let needs_process =
        |word: &String| matches!(flag_and_value(word).0, "--enable-proxy" | "--header-file");
    (!arguments.iter().any(needs_process)).then_some(arguments)
}

fn is_proxy(word: &str) -> bool {
    let name = program_name(word.trim_start_matches("npm:"));
    name == "mcp-remote" || name.starts_with("mcp-remote@")
}

/// Anything else, such as `docker` or `ssh`, reaches the URL from somewhere else.
fn is_launcher(word: &str) -> bool {
    let is_program =
        ["npx", "pnpx", "bunx", "npm", "pnpm", "yarn", "bun", "cmd"].contains(&program_name(word));
    let is_verb = ["/c", "/d", "/s", "dlx", "exec", "x"]
        .iter()
        .any(|verb| verb.eq_ignore_ascii_case(word));
    is_program || is_verb || word.starts_with('-')
}

pub fn sign_in_note(arguments: &[String]) -> Option<Note> {
    let is_for_sign_in = |word: &String| word.starts_with("--static-oauth-client-");
    if !arguments.iter().any(is_for_sign_in) {
        return None;
    }
    let mut words = arguments.iter().map(|word| flag_and_value(word));
    let client = words.find(|(flag, _)| *flag == "--static-oauth-client-info");
    let client = client.and_then(|(_, attached)| attached.or(words.next().map(|(word, _)| word)));
    let client_id = client.and_then(|json| sign_in::client_id_in(Json::parse(json).ok()?));
    Some(sign_in::note("--static-oauth-client-...", client_id))
}

pub fn unwrap(arguments: &[String], env: &Pairs, variables: &mut Variables) -> Checked<Server> {
    let mut expand = |word| variables.expand(word, "args", OwnEnv::Applied(env));
    let (mut url, mut headers, mut ignored_tools) = (None, Pairs::default(), Vec::new());
    let mut words = arguments.iter().map(String::as_str);
    while let Some(word) = words.next() {
        let (flag, attached) = flag_and_value(word);
        let mut value = || attached.or_else(|| words.next()).unwrap_or_default();
        match flag {
            "--header" => headers.set_header_line(&expand(value())?)?,
            "--ignore-tool" => ignored_tools.push(value()),
            "--resource"
            | "--host"
            | "--static-oauth-client-metadata"
            | "--static-oauth-client-info" => _ = value(),
            _ if url.is_none() && is_url_or_variable(word) => url = Some(expand(word)?),
            _ => {}
        }
    }
    let url = url.unwrap_or_default().trim().into();
    let mut server = Server::new(ServerLocation::Remote { url, headers });
    ignored_tools
        .into_iter()
        .for_each(|pattern| server.exclude_tool(pattern));
    Ok(server)
}

fn is_url_or_variable(word: &str) -> bool {
    let word = word.trim_start().to_ascii_lowercase();
    ["http:", "https:", "$", "{env:"]
        .iter()
        .any(|start| word.starts_with(start))
}
