//! Answers the model's calls.

use super::access::SkillAccess;
use super::origins::Origins;
use super::request::{LOAD, SkillName, SkillRequest};
use super::tools::{self, quoted};
use crate::error::Kind;
use crate::js::{
    self, Callback, Error, Fields, JsString, Payload, Result, array, error, object, text,
};
use crate::skills::listed::ListedSkill;
use crate::skills::rules::{Consent, Skill, SkillAnswer, Standing};
use crate::skills::views::SkillFileView;
use std::cell::RefCell;
use std::rc::Rc;
use web_sys::AbortSignal;

pub struct Offer {
    pub origins: Origins,
    approve: Callback,
}

/// One user's call about one skill of one server.
struct SkillCall {
    access: SkillAccess,
    consent: Rc<RefCell<Consent>>,
    /// What the model called the skill.
    label: String,
    id: Option<JsString>,
    signal: Option<AbortSignal>,
}

impl Offer {
    pub fn new(options: &Fields) -> Result<Self> {
        let approve = options.callback("approve")?;
        let approve = approve.ok_or_else(|| {
            error!(
                Usage,
                "offerSkills() needs approve, which asks the user about each skill."
            )
        })?;
        Ok(Self {
            origins: Origins::new(options.callback("onWarning")?),
            approve,
        })
    }

    pub async fn list_tools(&self, context: &Fields) -> Payload {
        tools::definitions(&self.origins.offered(context, &object! {}).await)
    }

    /// A failure is a result too, for the model to read. The user's refusal is an error, for the host to audit.
    pub async fn call_tool(&self, request: SkillRequest, context: &Fields) -> Result<Payload> {
        match self.run(request, context).await {
            Err(error) if !error.is(Kind::Denied) => {
                Ok(tools::text_result(error.message()).with_field("isError", &true))
            }
            outcome => outcome,
        }
    }

    async fn run(&self, request: SkillRequest, context: &Fields) -> Result<Payload> {
        let signal = object! { "signal" => context.signal()? };
        let options = Payload::of(&context.value("options")?).merged(&signal);
        match request {
            SkillRequest::Find { query } => {
                let servers = self.origins.offered(context, &options).await;
                Ok(tools::search_result(&servers, &query))
            }
            SkillRequest::Load(skill) => {
                self.load(&self.call_about(skill, context, &options).await?)
                    .await
            }
            SkillRequest::Read { skill, path } => {
                let call = self.call_about(skill, context, &options).await?;
                // Nobody can tell whether this is the user who allowed the skill.
                if call.access.scope.is_none() {
                    self.load(&call).await?;
                }
                call.read(&path).await
            }
        }
    }

    async fn call_about(
        &self,
        skill: SkillName,
        context: &Fields,
        options: &Payload,
    ) -> Result<SkillCall> {
        let no_server = || {
            error!(
                Usage,
                "No connected server called {} has skills.",
                quoted(&skill.server)
            )
        };
        let origin = self.origins.named(&skill.server).ok_or_else(no_server)?;
        let access = SkillAccess::open(&origin, context, options)
            .await?
            .ok_or_else(no_server)?;
        Ok(SkillCall {
            consent: access.consent(),
            access,
            label: skill.label,
            id: context.text("id")?,
            signal: context.signal()?,
        })
    }

    /// The entry is fetched afresh, so that the user is asked about what will be read.
    async fn load(&self, call: &SkillCall) -> Result<Payload> {
        let SkillAccess { origin, source, .. } = &call.access;
        let ListedSkill { entry, skill } = source.get(&call.skill_uri().await?).await?;
        let skill = Rc::new(skill);

        let standing = call.consent.borrow_mut().observe(&skill);
        if standing != Standing::Allowed {
            let answer = self.ask(call, &entry, &skill, standing).await?;
            call.consent.borrow_mut().record(&skill, answer);
            if answer == SkillAnswer::No {
                return Err(not_allowed(&skill));
            }
        }
        // The server may have been removed while the user decided.
        if !self
            .origins
            .named(&origin.name)
            .is_some_and(|current| Rc::ptr_eq(&current, origin))
        {
            return Err(not_allowed(&skill));
        }
        let file = source.read(&skill, &skill.uri).await?;
        let mut consent = call.consent.borrow_mut();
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
            "server" => call.access.origin.name,
            "skill" => entry,
            "changed" => has_changed,
            "tool" => tool,
            "arguments" => arguments,
        };
        let fingerprint = call.consent.borrow().fingerprint(skill);
        let fingerprint = fingerprint.filter(|_| call.access.scope.is_some());
        let context =
            object! { "id" => call.id, "signal" => call.signal, "fingerprint" => fingerprint };

        let aborted = js::aborted(call.signal.as_ref());
        let asking = self.approve.run(array![request, context]);
        let given_up = async { Err(aborted.await) };
        let answer = js::first(given_up, asking).await;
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
    /// A server need not list every skill, so any URI will do.
    async fn skill_uri(&self) -> Result<JsString> {
        if self.label.ends_with("/SKILL.md") {
            return Ok(self.label.as_str().into());
        }
        let catalogue = self.access.catalogue().await?;
        let uri = catalogue.uri_of(&self.label).map(JsString::from);
        uri.ok_or_else(|| {
            error!(
                Usage,
                "That server lists no skill {}. Name it as it is listed.",
                quoted(&self.label)
            )
        })
    }

    /// Reads by the entry that the user approved, whatever the server lists now.
    async fn read(&self, path: &str) -> Result<Payload> {
        let (server, skill) = (&self.access.origin.name, self.loaded_skill()?);
        let names = skill.children(path);
        if !names.is_empty() {
            return Ok(tools::folder_result(
                server,
                &skill,
                names.into_iter().map(String::from).collect(),
            ));
        }
        let file = match self.access.source.read(&skill, path).await {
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
        let mut consent = self.consent.borrow_mut();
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
        let children = self
            .access
            .source
            .read_directory(&folder.into())
            .await
            .ok()?;
        let uris = children.items().map(|child| SkillFileView(&child).uri());
        Some(tools::folder_result(
            &self.access.origin.name,
            skill,
            uris.collect(),
        ))
    }

    fn loaded_skill(&self) -> Result<Rc<Skill>> {
        let consent = self.consent.borrow();
        let is_meant = |skill: &&Rc<Skill>| skill.uri == self.label || skill.name == self.label;
        let meant: Vec<_> = consent.loaded().filter(is_meant).collect();
        match meant.as_slice() {
            [skill] => Ok(Rc::clone(skill)),
            [] => Err(error!(
                Usage,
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
