//! Reads the entry that a server sent for a skill.

use super::errors::invalid_entry;
use super::rules::{Invalid, Skill, WrittenFile, WrittenResources, WrittenSkill};
use super::views::{SkillEntryView, SkillFileView};
use crate::js::{Payload, Result};

/// As JSON. It leaves 2 kB for the URI of each file.
const MAX_ENTRY_LENGTH: u32 = 1024 * 1024;

/// An entry as the server sent it, and as it was understood.
pub struct ListedSkill {
    pub entry: Payload,
    pub skill: Skill,
}

impl ListedSkill {
    pub fn read(entry: Payload) -> Result<Self> {
        let uri = SkillEntryView(&entry).uri();
        let skill = match entry.stringify()?.length() > MAX_ENTRY_LENGTH {
            true => Err(Invalid::TooLarge("its entry is over 1 MiB")),
            false => Skill::new(written_skill(SkillEntryView(&entry))?),
        };
        let skill = skill.map_err(|invalid| invalid_entry(invalid, &uri))?;
        Ok(Self { entry, skill })
    }
}

fn written_skill(entry: SkillEntryView) -> Result<WrittenSkill> {
    let resources = entry.resources();
    let resources = if resources.is_array() {
        WrittenResources::Files(resources.items().map(written_file).collect())
    } else if resources.is("dynamic") {
        WrittenResources::Dynamic
    } else {
        WrittenResources::Other
    };
    Ok(WrittenSkill {
        uri: text_or_empty(&entry.uri()),
        name: text_or_empty(&entry.name()),
        description: text_or_empty(&entry.description()),
        frontmatter_json: entry.frontmatter().stringify()?.into(),
        resources,
    })
}

fn written_file(file: Payload) -> WrittenFile {
    let file = SkillFileView(&file);
    WrittenFile {
        uri: text_or_empty(&file.uri()),
        digest: text_or_empty(&file.digest()),
        size: file
            .size()
            .present()
            .map(|size| size.number().unwrap_or(f64::NAN)),
    }
}

fn text_or_empty(value: &Payload) -> String {
    value.as_string().unwrap_or_default()
}
