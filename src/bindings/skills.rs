//! The exports of the skills module.

use crate::js::to_promise::promise;
use crate::js::{Fields, JsString, Payload, Result, ToJs, copy_json, error, object};
use crate::skills::{ListedSkill, Offer, SkillRequest, SkillSource, TOOL_NAMES};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

fn text(value: JsValue, name: &'static str) -> Result<JsString> {
    value
        .dyn_into()
        .map_err(|_| error!(Usage, "{} must be a string.", name))
}

#[wasm_bindgen(js_name = listSkills, unchecked_return_type = "Promise<any>")]
pub fn list_skills(client: JsValue, options: JsValue) -> JsValue {
    promise(async move {
        let (skills, problems) = (Payload::array(), Payload::array());
        if let Some(source) = SkillSource::if_declared(&client, &options)? {
            for listed in source.list().await? {
                match listed {
                    Ok(listed) => skills.push(&listed.entry),
                    Err(error) => problems.push(&error.to_js()),
                }
            }
        }
        Ok(object! { "skills" => skills, "problems" => problems })
    })
}

#[wasm_bindgen(js_name = getSkill, unchecked_return_type = "Promise<any>")]
pub fn get_skill(client: JsValue, uri: JsValue, options: JsValue) -> JsValue {
    promise(async move {
        let source = SkillSource::of(&client, &options)?;
        Ok(source.get(&text(uri, "uri")?).await?.entry)
    })
}

#[wasm_bindgen(js_name = readSkillFile, unchecked_return_type = "Promise<any>")]
pub fn read_skill_file(
    client: JsValue,
    skill: JsValue,
    path: JsValue,
    options: JsValue,
) -> JsValue {
    promise(async move {
        let source = SkillSource::of(&client, &options)?;
        let entry = copy_json(&skill, "skill")?.record();
        let entry = entry.ok_or_else(|| {
            error!(
                Usage,
                "skill must be an entry, from listSkills() or getSkill()."
            )
        })?;
        let path = String::from(text(path, "path")?);
        Ok(source
            .read(&ListedSkill::read(entry)?.skill, &path)
            .await?
            .to_js())
    })
}

#[wasm_bindgen(js_name = readSkillDirectory, unchecked_return_type = "Promise<any>")]
pub fn read_skill_directory(client: JsValue, uri: JsValue, options: JsValue) -> JsValue {
    promise(async move {
        let source = SkillSource::of(&client, &options)?;
        source.read_directory(&text(uri, "uri")?).await
    })
}

#[wasm_bindgen]
pub struct OfferHandle(Rc<Offer>);

#[wasm_bindgen]
impl OfferHandle {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &JsValue) -> Result<OfferHandle> {
        Ok(Self(Rc::new(Offer::new(&Fields::of(options, "options")?)?)))
    }

    /// This and the next two return whether the tools may have changed.
    pub fn follow(&self, state: &JsValue, client: &JsValue) -> Result<bool> {
        self.0
            .origins
            .follow(&Fields::of(state, "A server")?, client)
    }

    pub fn remove(&self, server: &str) -> bool {
        self.0.origins.remove(server)
    }

    pub fn outdate(&self, server: &str) -> bool {
        self.0.origins.outdate(server)
    }

    /// Those whose skills a listing asks for.
    #[wasm_bindgen(js_name = listedServers, unchecked_return_type = "string[]")]
    pub fn listed_servers(&self) -> Payload {
        let origins = self.0.origins.worth_listing();
        origins.iter().map(|origin| &origin.name).collect()
    }

    #[wasm_bindgen(js_name = forgetApproval)]
    pub fn forget_approval(&self, server: JsValue, uri: JsValue) -> Result<()> {
        let server = String::from(text(server, "server")?);
        let uri = (!uri.is_undefined())
            .then(|| text(uri, "uri"))
            .transpose()?;
        if let Some(origin) = self.0.origins.named(&server) {
            origin.forget(uri.map(String::from).as_deref());
        }
        Ok(())
    }

    #[wasm_bindgen(js_name = listTools, unchecked_return_type = "Promise<any>")]
    pub fn list_tools(&self, context: JsValue) -> JsValue {
        let offer = self.0.clone();
        promise(async move { Ok(offer.list_tools(&Fields::of(&context, "context")?).await) })
    }

    #[wasm_bindgen(js_name = callTool, unchecked_return_type = "Promise<any>")]
    pub fn call_tool(&self, tool: String, arguments: JsValue, context: JsValue) -> JsValue {
        let offer = self.0.clone();
        promise(async move {
            let request = SkillRequest::read(&tool, &arguments)?;
            offer
                .call_tool(request, &Fields::of(&context, "context")?)
                .await
        })
    }
}

#[wasm_bindgen(js_name = skillToolNames, unchecked_return_type = "string[]")]
pub fn skill_tool_names() -> Payload {
    TOOL_NAMES.iter().collect()
}
