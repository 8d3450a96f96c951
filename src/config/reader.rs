//! Reads entries one by one, names them, and applies the file's rules to them.

use super::endpoint;
use super::entry::{self, Entry, Outline, Unit};
use super::findings::Findings;
use super::json::{Json, JsonObject};
use super::locations::EntryGroup;
use super::output::{Checked, Problem, Server, ServerLocation};
use super::platform::Platform;
use super::policy::Policy;
use super::registry::Listing;
use super::variables::{Input, Variables};

const MAX_ENTRY_BYTES: usize = 1024 * 1024;
const MAX_NAME_BYTES: usize = 256;

pub struct Reader<'a> {
    pub platform: &'a Platform<'a>,
    pub policy: Policy<'a>,
    pub inputs: Vec<Input>,
}

impl Reader<'_> {
    /// `unit` is that of each `timeout` whose entry does not show its own.
    pub fn read(&self, group: &EntryGroup, unit: Option<Unit>, findings: &mut Findings) {
        for (key, json) in &group.entries {
            if findings.is_full() {
                return;
            }
            let number = findings.count_entry();
            let mut variables = Variables::new(group.app, self.platform.variable, &self.inputs);
            let entry = self.read_entry(*json, &mut variables, unit);
            let own_name = key
                .clone()
                .or_else(|| self.name_of(*json, entry.as_ref().ok()));
            let own_name = own_name.as_deref().unwrap_or("server");
            let mut name = own_name.to_string();
            name.truncate(name.floor_char_boundary(MAX_NAME_BYTES));
            if key.is_none() && findings.has_server(&name) {
                name = format!("{name}-{number}");
            }
            if let Some(missing) = variables.into_problem(&name) {
                findings.report(missing);
                continue;
            }
            match entry.and_then(|entry| self.policy.apply(own_name, group, entry)) {
                Ok(entry) => findings.keep(name, entry),
                Err(cause) => {
                    findings.report(Problem::of_server(&name, &format!("was left out: {cause}")));
                }
            }
        }
    }

    fn read_entry(
        &self,
        json: Json,
        variables: &mut Variables,
        unit: Option<Unit>,
    ) -> Checked<Entry> {
        let object = members_of(json)?;
        let entry = if let Some(listing) = Listing::of(&object) {
            Server::new(listing.endpoint(variables)?).into()
        } else {
            let unit = entry::unit_shown_by(&object, variables.app).or(unit);
            entry::read(&object, variables, unit)?
        };
        endpoint::check(&entry.server.endpoint, self.platform)?;
        Ok(entry)
    }

    /// For an entry that came without a key.
    fn name_of(&self, json: Json, entry: Option<&Entry>) -> Option<String> {
        let object = members_of(json).ok()?;
        let outline: Outline = object.read().ok()?;
        let host_of = |url: &str| (self.platform.hostname)(url).filter(|host| !host.is_empty());
        let written_host = || host_of(&outline.url()?.text()?);
        let host_behind_proxy = || match &entry?.server.endpoint {
            ServerLocation::Remote { url, .. } => host_of(url),
            ServerLocation::Local { .. } => None,
        };
        Listing::of(&object)
            .and_then(Listing::short_name)
            .or_else(|| outline.name())
            .or_else(written_host)
            .or_else(host_behind_proxy)
    }
}

fn members_of(entry: Json) -> Checked<JsonObject> {
    if !entry.is_object() {
        return Ok(JsonObject::default());
    }
    if entry.source().len() > MAX_ENTRY_BYTES {
        return Err("it is over 1 MB.".into());
    }
    Ok(entry::flatten(entry)?)
}
