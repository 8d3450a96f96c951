//! From text to servers and problems.

use super::entry::{self, Unit};
use super::json::{Json, JsonObject, Mismatch};
use super::locations::{EntryGroup, Locations, MAX_REPEATS};
use super::output::{ParsedConfig, Problem};
use super::pasted;
use super::policy::Policy;
use super::reader::{Platform, Reader, unit_of};
use super::syntax::{self, ConfigDocument};
use super::variables::read_vs_code_inputs;

/// In UTF-16 units. Claude Code keeps its history in the same file as its servers, so this is generous.
pub const MAX_LENGTH: u32 = 16 * 1024 * 1024;

/// The result for a text over `MAX_LENGTH`, which need not be copied to be refused.
pub fn too_long() -> ParsedConfig {
    only(Problem::of_file(
        "This text is over 16 MB, too long for a config file.",
    ))
}

fn only(problem: Problem) -> ParsedConfig {
    ParsedConfig {
        servers: Vec::new(),
        problems: vec![problem],
    }
}

pub fn parse(text: String, platform: &Platform) -> ParsedConfig {
    if text.contains('\0') {
        return only(Problem::of_file(
            "This file seems to be UTF-16, or not text at all. Save it as UTF-8.",
        ));
    }
    let text = syntax::tidy(text);
    let parsed = match syntax::detect(&text) {
        Some(syntax) => {
            ConfigDocument::read(&text, syntax).and_then(|document| parse_file(&document, platform))
        }
        None => Ok(parse_pasted(&text, platform)),
    };
    parsed.unwrap_or_else(only)
}

fn no_servers() -> Problem {
    Problem::of_file(
        "No servers were found. Put them under \"mcpServers\", or paste a URL or a command.",
    )
}

fn parse_pasted(text: &str, platform: &Platform) -> ParsedConfig {
    let mut reader = Reader::new(platform, Policy::default(), Vec::new());
    let entries = pasted::read(text, &mut reader.result.problems);
    if entries.is_empty() && reader.result.problems.is_empty() {
        return only(no_servers());
    }
    for (position, pasted) in entries.iter().enumerate() {
        let group = EntryGroup::new(pasted.app, Vec::new());
        let entry = Json::already_checked(&pasted.json);
        // Only Gemini CLI's command takes a timeout.
        reader.add(
            pasted.name.as_deref(),
            entry,
            position,
            &group,
            Some(Unit::Milliseconds),
        );
    }
    reader.result
}

fn parse_file(document: &ConfigDocument, platform: &Platform) -> Result<ParsedConfig, Problem> {
    // A rule that cannot be read might have switched any server off.
    let refuse = |mismatch: Mismatch| Problem::of_file(&format!("No server was read: {mismatch}"));
    let json = document.root();
    let root = if json.is_object() {
        json.object().map_err(refuse)?
    } else {
        JsonObject::default()
    };
    let locations = Locations::find(json, &root, document.syntax).map_err(refuse)?;
    if locations.groups.is_empty() && locations.faults.is_empty() {
        return Err(no_servers());
    }
    let policy = Policy::read(&root, &locations).map_err(refuse)?;
    let inputs = locations
        .inputs
        .iter()
        .flat_map(|list| read_vs_code_inputs(*list));

    let mut reader = Reader::new(platform, policy, inputs.collect());
    let mut repeated_names = locations.repeated_names.clone();
    for fault in &locations.faults {
        reader.report(Problem::of_file(&format!(
            "Some servers could not be read: {fault}"
        )));
    }
    for group in &locations.groups {
        let mut objects = group
            .entries
            .iter()
            .filter_map(|(_, entry)| entry::flatten(*entry).ok());
        let unit = objects.find_map(|object| unit_of(&object, group));
        for (position, (key, entry)) in group.entries.iter().enumerate() {
            reader.add(key.as_deref(), *entry, position, group, unit);
            if repeated_names.len() < MAX_REPEATS && *entry != json {
                repeated_names.extend(entry.object().unwrap_or_default().repeated_names);
            }
        }
    }
    for name in repeated_names.into_iter().take(MAX_REPEATS) {
        reader.report(document.repeated_name(name));
    }
    if locations.has_too_many() {
        reader.report(Problem::of_file(
            "The file has over 10,000 servers. The rest were left out.",
        ));
    }
    Ok(reader.result)
}
