//! Answers the model's calls.

use super::origin::Origin;
use super::origins::Origins;
use super::request::{LOAD, SkillName, SkillRequest};
use super::tools::{self, quoted};
use crate::error::Kind;
use crate::js::{
    self, Callback, Error, Fields, JsString, JsValue, Payload, Result, array, error, object, text,
};
use crate::skills::listed::ListedSkill;
use crate::skills::rules::{Skill, SkillAnswer, Standing};
use crate::skills::source::SkillSource;
use std::rc::Rc;
use web_sys::AbortSignal;

pub struct Offer {
    pub origins: Origins,
    approve: Callback,
}

/// A call about one skill of one server.
struct SkillCall {
    origin: Rc<Origin>,
    source: SkillSource,
    /// What the model called the skill.
    label: String,
    signal: AbortSignal,
}

impl Offer {
    pub fn new(host: JsValue, options: &Fields) -> Result<Self> {
        let approve = options.callback("approve")?;
        let approve = approve.ok_or_else(|| {
            error!(
                Usage,
                "offerSkills() needs approve, which asks the user about each skill."
            )
        })?;
        Ok(Self {
            origins: Origins::new(host, options.callback("onWarning")?),
            approve,
        })
    }

    pub async fn list_tools(&self) -> Payload {
        tools::definitions(&self.origins.with_skills().await)
    }

    /// A failure is a result too, for the model to read.
    pub async fn call_tool(&self, params: &JsValue, signal: AbortSignal) -> Payload {
        let outcome = self.run(params, signal).await;
        outcome.unwrap_or_else(|error| {
            tools::text_result(error.message()).with_field("isError", &true)
        })
    }

    async fn run(&self, params: &JsValue, signal: AbortSignal) -> Result<Payload> {
        match SkillRequest::read(params)? {
            SkillRequest::Find { query } => Ok(tools::search_result(
                &self.origins.with_skills().await,
                &query,
            )),
            SkillRequest::Load(skill) => self.load(&self.call_about(skill, signal)?).await,
            SkillRequest::Read { skill, path } => self.call_about(skill, signal)?.read(&path).await,
        }
    }

    fn call_about(&self, skill: SkillName, signal: AbortSignal) -> Result<SkillCall> {
        let no_server = || {
            error!(
                Usage,
                "No connected server called {} has skills.",
                quoted(&skill.server)
            )
        };
        let origin = self.origins.named(&skill.server).ok_or_else(no_server)?;
        let source = origin
            .source(&object! { "signal" => signal })?
            .ok_or_else(no_server)?;
        Ok(SkillCall {
            origin,
            source,
            label: skill.label,
            signal,
        })
    }

    /// The entry is fetched afresh, so that the user is asked about what will be read.
    async fn load(&self, call: &SkillCall) -> Result<Payload> {
        let origin = &call.origin;
        let uri = origin
            .catalogue
            .borrow()
            .uri_of(&call.label)
            .map(JsString::from);
        let uri = uri.ok_or_else(|| {
            error!(
                Usage,
                "That server lists no skill {}. Name it as it is listed.",
                quoted(&call.label)
            )
        })?;
        let ListedSkill { entry, skill } = call.source.get(&uri).await?;
        let skill = Rc::new(skill);

        let standing = origin.consent.borrow_mut().observe(&skill);
        if standing != Standing::Allowed {
            let answer = self.ask(call, &entry, &skill, standing).await?;
            origin.consent.borrow_mut().record(&skill, answer);
            if answer == SkillAnswer::No {
                return Err(not_allowed(&skill));
            }
        }
        if !origin.has_skills() {
            return Err(not_allowed(&skill));
        }
        let file = call.source.read(&skill, &skill.uri).await?;
        let mut consent = origin.consent.borrow_mut();
        if !consent.mark_loaded(&skill) {
            return Err(not_allowed(&skill));
        }
        consent.count_read(&skill, file.size());
        Ok(tools::file_result(&origin.name, &skill, &file))
    }

    async fn ask(
        &self,
        call: &SkillCall,
        entry: &Payload,
        skill: &Skill,
        standing: Standing,
    ) -> Result<SkillAnswer> {
        let has_changed = standing == Standing::Changed;
        let files: Payload = skill.paths().map(String::from).collect();
        // With `tool` and `arguments`, a function that asks about tools can ask about skills too.
        let tool = object! { "name" => LOAD, "description" => skill.description, "inputSchema" => object! { "type" => "object" } };
        let arguments = object! {
            "skill" => skill.uri,
            "files" => if skill.is_dynamic() { Payload::of(&"dynamic") } else { files },
            "changedSinceAllowed" => has_changed.then_some(true),
        };
        let request = object! {
            "server" => call.origin.name,
            "skill" => entry,
            "changed" => has_changed,
            "tool" => tool,
            "arguments" => arguments,
        };
        let fingerprint = call.origin.consent.borrow().fingerprint(skill);
        let context = object! { "signal" => call.signal, "fingerprint" => fingerprint };

        let aborted = js::aborted(Some(&call.signal));
        let asking = self.approve.run(array![request, context]);
        let given_up = async { Err(aborted.await) };
        let answer = js::first(Box::pin(given_up), Box::pin(asking)).await;
        let answer = Payload::of(&answer.map_err(|error| error.blaming("approve"))?);
        Ok(if answer.is("always") {
            SkillAnswer::Always
        } else if answer.is_true() {
            SkillAnswer::Once
        } else {
            SkillAnswer::No
        })
    }
}

impl SkillCall {
    /// Reads by the entry that the user approved, whatever the server lists now.
    async fn read(&self, path: &str) -> Result<Payload> {
        let (server, skill) = (&self.origin.name, self.loaded_skill()?);
        let names = skill.children(path);
        if !names.is_empty() {
            return Ok(tools::folder_result(
                server,
                &skill,
                names.into_iter().map(String::from).collect(),
            ));
        }
        let file = match self.source.read(&skill, path).await {
            Ok(file) => file,
            Err(error) if error.is(Kind::Validation) => {
                return Err(error.noting(&text!("To do so, call {} once more.", LOAD)));
            }
            // Only its server knows what is a folder in a dynamic skill.
            Err(error) if skill.is_dynamic() && error.is(Kind::Rpc) => {
                return self.read_dynamic_folder(&skill, path).await.ok_or(error);
            }
            Err(error) => return Err(error),
        };
        let mut consent = self.origin.consent.borrow_mut();
        // Consent may have ended while the file was on its way.
        if !consent.is_loaded(&skill) {
            return Err(not_allowed(&skill));
        }
        if !consent.count_read(&skill, file.size()) {
            return Err(error!(
                Limit,
                "The skill has given over 16 MiB, the most that one may have."
            ));
        }
        Ok(tools::file_result(server, &skill, &file))
    }

    async fn read_dynamic_folder(&self, skill: &Skill, path: &str) -> Option<Payload> {
        let folder = skill.file(path).ok()?.uri;
        let children = self.source.read_directory(&folder.into()).await.ok()?;
        let uris = children.items().map(|child| child.get("uri"));
        Some(tools::folder_result(
            &self.origin.name,
            skill,
            uris.collect(),
        ))
    }

    fn loaded_skill(&self) -> Result<Rc<Skill>> {
        let (catalogue, consent) = (self.origin.catalogue.borrow(), self.origin.consent.borrow());
        let listed_uri = catalogue.uri_of(&self.label);
        // One that was loaded by its URI may be in no list, and the model then knows it by its name too.
        let is_meant = |skill: &&Rc<Skill>| {
            listed_uri.map_or(skill.name == self.label, |uri| skill.uri == uri)
        };
        let meant: Vec<_> = consent.loaded().filter(is_meant).collect();
        match meant.as_slice() {
            [skill] => Ok(Rc::clone(skill)),
            [] => Err(error!(
                Denied,
                "The skill {} is not loaded, or has changed. Call {} first.",
                quoted(&self.label),
                LOAD
            )),
            _ => Err(error!(
                Usage,
                "Two skills are called {}. Give the URI of its SKILL.md.",
                quoted(&self.label)
            )),
        }
    }
}

fn not_allowed(skill: &Skill) -> Error {
    error!(
        Denied,
        "The user has not allowed the skill {}. Go on without it.",
        quoted(&skill.name)
    )
}
