//! From text to servers and problems.

use super::entry::{self, Unit};
use super::findings::Findings;
use super::json::{Json, Mismatch};
use super::locations::{EntryGroup, Locations};
use super::output::{ParsedConfig, Problem};
use super::pasted::{self, PastedEntry};
use super::platform::Platform;
use super::policy::Policy;
use super::reader::Reader;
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
    let mut findings = Findings::default();
    let entries = pasted::read(text, &mut findings.parsed.problems);
    if entries.is_empty() && findings.parsed.problems.is_empty() {
        return only(no_servers());
    }
    let reader = Reader {
        platform,
        policy: Policy::default(),
        inputs: Vec::new(),
    };
    for PastedEntry { name, app, json } in entries {
        let group = EntryGroup::new(app, vec![(name, Json::already_checked(&json))]);
        // The apps whose commands take a timeout all mean milliseconds.
        reader.read(&group, Some(Unit::Milliseconds), &mut findings);
    }
    findings.parsed
}

fn parse_file(document: &ConfigDocument, platform: &Platform) -> Result<ParsedConfig, Problem> {
    // A rule that cannot be read might have switched any server off.
    let refuse = |mismatch: Mismatch| Problem::of_file(&format!("No server was read: {mismatch}"));
    let json = document.root();
    let root = json.section().map_err(refuse)?;
    let locations = Locations::find(json, &root, document.syntax).map_err(refuse)?;
    if locations.groups.is_empty() && locations.faults.is_empty() {
        return Err(no_servers());
    }
    let policy = Policy::read(&root, &locations, platform).map_err(refuse)?;
    let inputs = locations
        .inputs
        .iter()
        .flat_map(|list| read_vs_code_inputs(*list));
    let reader = Reader {
        platform,
        policy,
        inputs: inputs.collect(),
    };

    let mut findings = Findings::default();
    for fault in &locations.faults {
        findings.report(Problem::of_file(&format!(
            "Some servers could not be read: {fault}"
        )));
    }
    for group in &locations.groups {
        reader.read(group, unit_shown_in(group), &mut findings);
    }
    for name in &locations.repeated_names {
        findings.report(document.repeated_name(*name));
    }
    if locations.has_too_many() {
        findings.report(Problem::of_file(
            "The file has over 10,000 servers. The rest were left out.",
        ));
    }
    Ok(findings.parsed)
}

/// Entries that stand together were written for the same app.
fn unit_shown_in(group: &EntryGroup) -> Option<Unit> {
    let mut entries = group.entries.iter();
    entries.find_map(|(_, json)| entry::unit_shown_by(&entry::flatten(*json).ok()?, group.app))
}
