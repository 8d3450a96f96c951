//! A skill's entry: its frontmatter, and the list of its files.

use super::integrity::{Discrepancy, Measure, is_digest};
use super::paths;

/// The extension's limits for one skill.
const MAX_FILES: usize = 512;
pub const MAX_SKILL_BYTES: u64 = 16 * 1024 * 1024;

const MAIN_FILE: &str = "SKILL.md";

/// Why an entry cannot be used, as a clause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Invalid {
    Broken(&'static str),
    TooLarge(&'static str),
}

#[derive(Debug)]
pub struct Skill {
    /// That of its `SKILL.md`.
    pub uri: String,
    pub name: String,
    pub description: String,
    pub frontmatter_json: String,
    /// `None` for a dynamic skill, whose server makes its files up as they are read.
    files: Option<Vec<ListedFile>>,
}

#[derive(Debug)]
struct ListedFile {
    uri: String,
    digest: String,
    /// The digest alone proves the bytes, and early servers give no size.
    size: Option<u64>,
    path: String,
}

/// An entry that has not been checked. A text that it lacks is empty.
pub struct WrittenSkill {
    pub uri: String,
    pub name: String,
    pub description: String,
    pub frontmatter_json: String,
    pub resources: WrittenResources,
}

pub enum WrittenResources {
    Files(Vec<WrittenFile>),
    Dynamic,
    Other,
}

pub struct WrittenFile {
    pub uri: String,
    pub digest: String,
    /// `NaN` for one that is no number.
    pub size: Option<f64>,
}

/// A file that may be read, and what it must be like.
#[derive(Debug)]
pub struct Expected<'a> {
    pub uri: String,
    pub is_main: bool,
    listed: Option<&'a ListedFile>,
}

impl Skill {
    pub fn new(written: WrittenSkill) -> Result<Self, Invalid> {
        let WrittenSkill { uri, name, .. } = written;
        let broken = |cause| Err(Invalid::Broken(cause));
        if name.is_empty() || written.description.trim().is_empty() {
            return broken("its frontmatter needs a name and a description");
        }
        if !is_skill_name(&name) {
            return broken("its name must be up to 64 small letters, digits and hyphens");
        }
        let folder = uri.strip_suffix("/SKILL.md").unwrap_or_default();
        if folder.rsplit(['/', ':']).next().map(paths::decode).as_ref() != Some(&name) {
            return broken("its uri must end in its name and /SKILL.md");
        }
        let files = match written.resources {
            WrittenResources::Files(files) => Some(read_files(files, folder)?),
            WrittenResources::Dynamic => None,
            WrittenResources::Other => {
                return broken("its resources must be a list of files, or \"dynamic\"");
            }
        };
        Ok(Self {
            uri,
            name,
            description: written.description,
            frontmatter_json: written.frontmatter_json,
            files,
        })
    }

    pub fn folder(&self) -> &str {
        self.uri.strip_suffix("/SKILL.md").unwrap_or(&self.uri)
    }

    pub fn is_dynamic(&self) -> bool {
        self.files.is_none()
    }

    /// Whether its entry shows that it keeps to [`MAX_SKILL_BYTES`].
    pub fn has_sizes(&self) -> bool {
        let files = self.files.as_ref();
        files.is_some_and(|files| files.iter().all(|file| file.size.is_some()))
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().flatten().map(|file| file.path.as_str())
    }

    /// The file that `reference` means, if the entry lets it be read.
    pub fn file(&self, reference: &str) -> Result<Expected<'_>, Discrepancy> {
        let path = paths::resolve(self.folder(), reference).ok_or(Discrepancy::Unlisted)?;
        let Some(files) = &self.files else {
            return Ok(Expected {
                uri: paths::uri_of(self.folder(), &path),
                is_main: path == MAIN_FILE,
                listed: None,
            });
        };
        // A link in Markdown has its spaces escaped.
        let find = |path: &str| files.iter().find(|file| file.path == path);
        let file = find(&path)
            .or_else(|| find(&paths::decode(&path)))
            .ok_or(Discrepancy::Unlisted)?;
        Ok(Expected {
            uri: file.uri.clone(),
            is_main: file.path == MAIN_FILE,
            listed: Some(file),
        })
    }

    /// The names in a folder of the skill, by the entry alone. That of a folder ends in a slash.
    pub fn children(&self, reference: &str) -> Vec<&str> {
        let Some(folder) = paths::resolve(self.folder(), reference) else {
            return Vec::new();
        };
        let prefix = if folder.is_empty() {
            folder
        } else {
            folder + "/"
        };
        let inside = self.paths().filter_map(|path| path.strip_prefix(&prefix));
        // The paths are sorted, so those of one folder follow each other.
        let mut names: Vec<&str> = inside
            .filter_map(|rest| rest.split_inclusive('/').next())
            .collect();
        names.dedup();
        names
    }

    /// What consent is bound to: the server, the skill, and each of its files. A dynamic skill has none.
    pub fn fingerprint(&self, server: &str) -> Option<String> {
        let mut measure = Measure::default();
        measure.add_field(server);
        measure.add_field(&self.uri);
        for file in self.files.as_ref()? {
            measure.add_field(&file.uri);
            measure.add_field(&file.digest);
        }
        Some(measure.digest())
    }
}

impl Expected<'_> {
    pub fn is_listed(&self) -> bool {
        self.listed.is_some()
    }

    /// `digest` is asked for only if the size is right.
    pub fn check(&self, size: u64, digest: impl FnOnce() -> String) -> Result<(), Discrepancy> {
        match self.listed {
            Some(file) if file.size.is_some_and(|listed| listed != size) => Err(Discrepancy::Size),
            Some(file) if file.digest != digest() => Err(Discrepancy::Digest),
            _ => Ok(()),
        }
    }
}

impl ListedFile {
    fn new(written: WrittenFile, folder: &str) -> Result<Self, Invalid> {
        let WrittenFile { uri, digest, size } = written;
        if uri.is_empty() || !is_digest(&digest) {
            return Err(Invalid::Broken(
                "each of its files needs a uri and a SHA-256 digest",
            ));
        }
        if size.is_some_and(|size| size != (size as u64) as f64) {
            return Err(Invalid::Broken("the size of a file must be a whole number"));
        }
        let path = paths::path_in(folder, &uri)
            .ok_or(Invalid::Broken("it lists a file outside its folder"))?;
        Ok(Self {
            uri,
            digest: digest.to_ascii_lowercase(),
            size: size.map(|size| size as u64),
            path,
        })
    }
}

fn is_skill_name(name: &str) -> bool {
    let is_allowed = |character: char| character.is_alphanumeric() && !character.is_uppercase();
    let is_word = |word: &str| !word.is_empty() && word.chars().all(is_allowed);
    name.chars().count() <= 64 && name.split('-').all(is_word)
}

/// Sorted by path, since the order in which a server lists them means nothing.
fn read_files(items: Vec<WrittenFile>, folder: &str) -> Result<Vec<ListedFile>, Invalid> {
    if items.len() > MAX_FILES {
        return Err(Invalid::TooLarge("it has over 512 files"));
    }
    let (mut files, mut total_bytes) = (Vec::<ListedFile>::new(), 0_u64);
    for item in items {
        let file = ListedFile::new(item, folder)?;
        total_bytes = total_bytes.saturating_add(file.size.unwrap_or(0));
        match files.binary_search_by(|other| other.path.cmp(&file.path)) {
            Ok(_) => return Err(Invalid::Broken("it lists a file twice")),
            Err(place) => files.insert(place, file),
        }
    }
    if total_bytes > MAX_SKILL_BYTES {
        return Err(Invalid::TooLarge("its files come to over 16 MiB"));
    }
    match files.iter().any(|file| file.path == MAIN_FILE) {
        true => Ok(files),
        false => Err(Invalid::Broken("it does not list its own SKILL.md")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::skills::rules::example::{ROOT, entry, file, skill, written};
    use serde_json::{Value, json};

    fn with(pointer: &str, value: Value) -> Result<Skill, Invalid> {
        let mut entry = entry();
        *entry.pointer_mut(pointer).unwrap() = value;
        Skill::new(written(&entry))
    }

    #[test]
    fn a_broken_entry_says_what_is_wrong() {
        for (pointer, value, cause) in [
            ("/frontmatter/name", json!("other"), "end in its name"),
            ("/frontmatter/name", json!("Refunds"), "small letters"),
            ("/frontmatter/description", json!(" "), "description"),
            ("/uri", json!(ROOT), "SKILL.md"),
            ("/resources", Value::Null, "list of files"),
            ("/resources", json!([]), "own SKILL.md"),
            ("/resources/1/digest", json!("md5:00"), "SHA-256"),
            ("/resources/1/size", json!(-1), "size"),
            ("/resources/1/size", json!(0.5), "size"),
            ("/resources/1", file("../other/a", ""), "outside"),
            ("/resources/1", file("%2e%2e/a", ""), "outside"),
            ("/resources/1/uri", json!(format!("{ROOT}2/a")), "outside"),
            ("/resources/1", file("%53KILL.md", ""), "twice"),
        ] {
            let outcome = with(pointer, value);
            assert!(
                matches!(outcome, Err(Invalid::Broken(said)) if said.contains(cause)),
                "{outcome:?}"
            );
        }
    }

    #[test]
    fn a_skill_may_reach_the_limits_and_not_pass_them() {
        let files = |count| {
            (1..count)
                .map(|number: usize| file(&number.to_string(), ""))
                .chain([file("SKILL.md", "")])
                .collect()
        };
        assert!(with("/resources", files(512)).is_ok());
        assert!(matches!(
            with("/resources", files(513)),
            Err(Invalid::TooLarge(_))
        ));
        assert!(with("/resources/0/size", json!(MAX_SKILL_BYTES - 2)).is_ok());
        assert!(matches!(
            with("/resources/0/size", json!(u64::MAX)),
            Err(Invalid::TooLarge(_))
        ));
    }

    #[test]
    fn a_file_without_a_size_is_held_to_its_digest() {
        let skill = with("/resources/0/size", Value::Null).unwrap();
        let check = |content| {
            let digest = || file("", content)["digest"].as_str().unwrap().into();
            skill.file("SKILL.md").unwrap().check(1, digest)
        };
        assert_eq!([check("a"), check("b")], [Ok(()), Err(Discrepancy::Digest)]);
        assert!(!skill.has_sizes());
    }

    #[test]
    fn only_listed_files_can_be_read() {
        let skill = skill(&entry());
        for reference in ["forms/eu form.md", "./forms/eu%20form.md"] {
            assert_eq!(
                skill.file(reference).unwrap().uri,
                format!("{ROOT}/forms/eu%20form.md")
            );
        }
        assert!(skill.file("forms/../SKILL.md").unwrap().is_main);
        assert_eq!(
            skill.file("forms/new.md").unwrap_err(),
            Discrepancy::Unlisted
        );
        assert_eq!(skill.children("forms/"), ["eu form.md", "old/"]);
        assert_eq!(skill.children("."), ["SKILL.md", "forms/"]);
    }

    #[test]
    fn a_dynamic_skill_is_read_only_within_its_folder() {
        let skill = with("/resources", json!("dynamic")).unwrap();
        assert_eq!(skill.file("a b").unwrap().uri, format!("{ROOT}/a%20b"));
        assert_eq!(skill.file("../a").unwrap_err(), Discrepancy::Unlisted);
        assert_eq!(skill.fingerprint("s"), None);
    }

    #[test]
    fn the_fingerprint_changes_with_the_server_and_any_file_but_not_with_their_order() {
        let original = skill(&entry()).fingerprint("s");
        let mut reversed = entry();
        reversed["resources"].as_array_mut().unwrap().reverse();
        assert_eq!(skill(&reversed).fingerprint("s"), original);
        assert_ne!(skill(&entry()).fingerprint("t"), original);
        for changed in [file("forms/old/us.md", "d"), file("forms/old/uk.md", "c")] {
            assert_ne!(
                with("/resources/2", changed).unwrap().fingerprint("s"),
                original
            );
        }
    }
}
