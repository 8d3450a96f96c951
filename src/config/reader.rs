//! Reads entries one by one, names them, and gathers the servers and the problems.

use super::entry::{self, Entry, Outline, Unit};
use super::json::{Json, JsonObject};
use super::locations::EntryGroup;
use super::output::{Checked, ParsedConfig, Problem, Server, ServerLocation, Unusable};
use super::policy::Policy;
use super::registry;
use super::variables::{Input, Variables};
use std::collections::BTreeMap;

const MAX_ENTRY_BYTES: usize = 1024 * 1024;
const MAX_NAME_BYTES: usize = 256;
/// For all servers and problems together. Rules and defaults can make them far larger than the file.
const MAX_RESULT_BYTES: usize = 16 * 1024 * 1024;

/// What parsing asks of the world around it.
pub struct Platform<'a> {
    pub variable: &'a dyn Fn(&str) -> Option<String>,
    /// The host name of a URL, or `None` if the URL is not valid.
    pub hostname: &'a dyn Fn(&str) -> Option<String>,
}

/// The unit of `timeout`, if the entry or its app shows it.
pub fn unit_of(entry: &JsonObject, group: &EntryGroup) -> Option<Unit> {
    let outline: Outline = entry.read().ok()?;
    entry::unit_shown_by(entry, outline.kind().as_deref(), group.app)
}

/// Gathers the servers of one text.
pub struct Reader<'a> {
    platform: &'a Platform<'a>,
    policy: Policy<'a>,
    inputs: Vec<Input>,
    pub result: ParsedConfig,
    /// Where each name is in the result.
    places: BTreeMap<String, usize>,
    result_bytes: usize,
}

impl<'a> Reader<'a> {
    pub fn new(platform: &'a Platform<'a>, policy: Policy<'a>, inputs: Vec<Input>) -> Self {
        Self {
            platform,
            policy,
            inputs,
            result: ParsedConfig::default(),
            places: BTreeMap::new(),
            result_bytes: 0,
        }
    }

    pub fn add(
        &mut self,
        key: Option<&str>,
        json: Json,
        position: usize,
        group: &EntryGroup,
        group_unit: Option<Unit>,
    ) {
        if self.result_bytes > MAX_RESULT_BYTES {
            return;
        }
        let object = match json.is_object() {
            true if json.source().len() > MAX_ENTRY_BYTES => Err("it is over 1 MB.".into()),
            true => entry::flatten(json).map_err(Unusable::from),
            false => Ok(JsonObject::default()),
        };
        let mut variables = Variables::new(group.app, self.platform.variable, &self.inputs);
        let written_name = object
            .as_ref()
            .ok()
            .and_then(|object| self.written_name(object));
        let entry = object.and_then(|object| {
            let entry = match registry::is_listing(&object) {
                true => Server::new(registry::read(&object, &mut variables)?).into(),
                false => entry::read(
                    &object,
                    &mut variables,
                    unit_of(&object, group).or(group_unit),
                )?,
            };
            self.check_endpoint(&entry.server.endpoint).map(|()| entry)
        });

        let own_name = key
            .map(String::from)
            .or(written_name)
            .or_else(|| self.host_of(entry.as_ref().ok()?));
        let own_name = own_name.unwrap_or_else(|| "server".into());
        let own_name = &own_name[..own_name.floor_char_boundary(MAX_NAME_BYTES)];
        let name = match key.is_none() && self.places.contains_key(own_name) {
            true => format!("{own_name}-{}", position + 1),
            false => own_name.into(),
        };
        if let Some(missing) = variables.into_problem(&name) {
            return self.report(missing);
        }
        // The file's rules know a server by the name that the file gives it.
        let ruled_name = key.unwrap_or(own_name);
        match entry.and_then(|mut entry| {
            self.policy
                .apply(ruled_name, group, &mut entry)
                .map(|()| entry)
        }) {
            Ok(entry) => self.keep(name, entry),
            Err(Unusable(cause)) => {
                self.report(Problem::of_server(&name, &format!("was left out: {cause}")))
            }
        }
    }

    /// For an entry that came without a key.
    fn written_name(&self, object: &JsonObject) -> Option<String> {
        let outline: Outline = object.read().ok()?;
        let host =
            || (self.platform.hostname)(&outline.url()?.text()?).filter(|host| !host.is_empty());
        registry::name(object)
            .or_else(|| outline.name())
            .or_else(host)
    }

    fn host_of(&self, entry: &Entry) -> Option<String> {
        match &entry.server.endpoint {
            ServerLocation::Remote { url, .. } => (self.platform.hostname)(url),
            ServerLocation::Local { .. } => None,
        }
    }

    fn check_endpoint(&self, endpoint: &ServerLocation) -> Checked {
        match endpoint {
            ServerLocation::Local { command, .. } if command.is_empty() => {
                Err("its \"command\" is empty.".into())
            }
            ServerLocation::Local { .. } => Ok(()),
            ServerLocation::Remote { url, headers } => {
                let (scheme, _) = url.split_once(':').unwrap_or_default();
                let is_web = ["https", "http", "wss", "ws"]
                    .iter()
                    .any(|web| web.eq_ignore_ascii_case(scheme));
                if !is_web || (self.platform.hostname)(url).is_none() {
                    return Err("its URL must be a whole address that starts with https://, http://, wss:// or ws://.".into());
                }
                headers
                    .0
                    .iter()
                    .try_for_each(|(name, value)| check_header(name, value))
            }
        }
    }

    fn keep(
        &mut self,
        name: String,
        Entry {
            mut server, notes, ..
        }: Entry,
    ) {
        if let Some((_, first)) = self
            .places
            .get(&name)
            .map(|place| &mut self.result.servers[*place])
        {
            // Projects often have the same server. If any has it switched off, it is off.
            let is_off = std::mem::replace(&mut server.disabled, first.disabled);
            if *first == server {
                first.disabled |= is_off;
            } else {
                self.report(Problem::of_server(
                    &name,
                    "is defined in more than one place. The first is used.",
                ));
            }
            return;
        }
        for note in notes {
            self.report(Problem::of_server(&name, &note));
        }
        if self.has_room_for(server.weight()) {
            self.places.insert(name.clone(), self.result.servers.len());
            self.result.servers.push((name, server));
        }
    }

    pub fn report(&mut self, problem: Problem) {
        if self.has_room_for(problem.weight()) {
            self.result.problems.push(problem);
        }
    }

    fn has_room_for(&mut self, bytes: usize) -> bool {
        let had_room = self.result_bytes <= MAX_RESULT_BYTES;
        self.result_bytes += bytes;
        let has_room = self.result_bytes <= MAX_RESULT_BYTES;
        if had_room && !has_room {
            self.result.problems.push(Problem::of_file(
                "The servers come to over 16 MB. The rest were left out.",
            ));
        }
        has_room
    }
}

fn check_header(name: &str, value: &str) -> Checked {
    let is_in_token = |byte: u8| byte.is_ascii_alphanumeric() || b"_!#$%&'*+.^`|~-".contains(&byte);
    if name.is_empty() || !name.bytes().all(is_in_token) {
        // It may be a whole line, with the key in it.
        return Err("the name of a header has a character that HTTP does not allow.".into());
    }
    match value
        .chars()
        .all(|character| matches!(character, '\t' | ' '..='~' | '\u{A0}'..='\u{FF}'))
    {
        true => Ok(()),
        false => Err(Unusable(format!(
            "the header \"{name}\" has a character that HTTP does not allow."
        ))),
    }
}
