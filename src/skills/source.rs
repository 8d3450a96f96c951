//! A server that has skills. Nothing is read before it is asked for, and nothing is handed on before it is checked.

use super::content::FileContent;
use super::errors::failed_check;
use super::frontmatter::has_frontmatter;
use super::listed::ListedSkill;
use super::rules::{Discrepancy, Expected, MAX_SKILL_BYTES, Skill};
use super::views::{
    EXTENSION, SkillCapabilitiesView, SkillEntryView, SkillFileView, SkillResultView,
};
use crate::js::{self, Error, JsString, JsValue, Payload, Result, error, excerpt, object};
use crate::protocol::view::ResultView;
use js_sys::Set;
use wasm_bindgen::prelude::*;

const MAX_PAGES: u32 = 2000;
const MAX_LIST_BYTES: f64 = 256.0 * 1024.0 * 1024.0;

#[wasm_bindgen]
extern "C" {
    type PublicClient;
    #[wasm_bindgen(method, getter, catch)]
    fn capabilities(this: &PublicClient) -> std::result::Result<Payload, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn request(
        this: &PublicClient,
        request: &Payload,
        options: &JsValue,
    ) -> std::result::Result<JsValue, JsValue>;
}

pub struct SkillSource {
    client: PublicClient,
    /// The app's `RequestOptions`, for each request.
    options: JsValue,
    reads_directories: bool,
}

impl SkillSource {
    /// `None` if the server does not declare the extension.
    pub fn if_declared(client: &JsValue, options: &JsValue) -> Result<Option<Self>> {
        let client: PublicClient = client.clone().unchecked_into();
        let capabilities = client.capabilities().ok().and_then(Payload::record);
        let capabilities = capabilities.ok_or_else(|| {
            error!(
                Usage,
                "The first argument must be a client, from connect()."
            )
        })?;
        let capabilities = SkillCapabilitiesView(&capabilities);
        Ok(capabilities.settings().record().map(|_| Self {
            client,
            options: options.clone(),
            reads_directories: capabilities.reads_directories(),
        }))
    }

    pub fn of(client: &JsValue, options: &JsValue) -> Result<Self> {
        Self::if_declared(client, options)?
            .ok_or_else(|| error!(Unsupported, "The server does not declare {}.", EXTENSION))
    }

    /// Each entry of every page, or the reason why it cannot be used.
    pub async fn list(&self) -> Result<impl Iterator<Item = Result<ListedSkill>>> {
        let entries = self.all_pages("skills/list", object! {}, |page| page.skills());
        Ok(entries.await?.items().map(ListedSkill::read))
    }

    pub async fn get(&self, uri: &JsString) -> Result<ListedSkill> {
        let result = self.request("skills/get", object! { "uri" => uri }).await?;
        let entry = SkillResultView(&result).skill();
        if !js::same(&SkillEntryView(&entry).uri(), uri) {
            return Err(error!(
                Protocol,
                "Asked for the skill {}, the server gave another.",
                excerpt(uri)
            ));
        }
        ListedSkill::read(entry)
    }

    /// It passes the client's cache by, where an older version of the file would fail the check.
    pub async fn read(&self, skill: &Skill, reference: &str) -> Result<FileContent> {
        let expected = skill
            .file(reference)
            .map_err(|discrepancy| failed_check(discrepancy, reference))?;
        let uri = JsValue::from_str(&expected.uri);
        let result = self
            .request("resources/read", object! { "uri" => uri })
            .await?;
        let contents = SkillResultView(&result).contents();
        let item = contents
            .items()
            .find(|item| js::same(&SkillFileView(item).uri(), &uri))
            .unwrap_or_else(|| contents.at(0));
        let content = FileContent::of(
            SkillFileView(&item),
            expected.uri.clone(),
            expected.is_listed(),
        );
        let content = content.ok_or_else(|| {
            error!(
                Protocol,
                "The server sent no text or blob for {}.",
                excerpt(&uri)
            )
        })?;

        check(skill, &expected, &content)
            .map_err(|discrepancy| failed_check(discrepancy, &expected.uri))?;
        if content.size() > MAX_SKILL_BYTES {
            return Err(error!(
                Limit,
                "{} is over 16 MiB, the most for a whole skill.",
                excerpt(&uri)
            ));
        }
        Ok(content)
    }

    /// The children of a directory, as resources.
    pub async fn read_directory(&self, uri: &JsString) -> Result<Payload> {
        if !self.reads_directories {
            return Err(error!(
                Unsupported,
                "The server does not declare directoryRead. A skill's entry lists its files."
            ));
        }
        let children = self
            .all_pages(
                "resources/directory/read",
                object! { "uri" => uri },
                |page| page.resources(),
            )
            .await?;
        Ok(children
            .items()
            .filter(|child| SkillFileView(child).uri().is_string())
            .collect())
    }

    async fn request(&self, method: &'static str, params: Payload) -> Result<Payload> {
        let request = object! { "method" => method, "params" => params };
        let sent = self
            .client
            .request(&request, &self.options)
            .map_err(Error::from);
        Ok(js::wait(sent).await?.unchecked_into())
    }

    /// A repeated cursor ends the list, and a URI counts once.
    async fn all_pages(
        &self,
        method: &'static str,
        mut params: Payload,
        items_of: fn(SkillResultView) -> Payload,
    ) -> Result<Payload> {
        let (items, uris, cursors) = (Payload::array(), Set::default(), Set::default());
        let is_new = |seen: &Set, value: &JsValue| seen.size() < seen.add(value).size();
        let mut bytes = 0.0;
        for _ in 0..MAX_PAGES {
            let page = self.request(method, params.clone()).await?;
            let listed = items_of(SkillResultView(&page));
            if listed.is_present() && !listed.is_array() {
                return Err(error!(
                    Protocol,
                    "The server's list for {} is not an array.", method
                ));
            }
            for item in listed.items() {
                if SkillFileView(&item)
                    .uri()
                    .text()
                    .is_none_or(|uri| is_new(&uris, &uri))
                {
                    items.push(&item);
                }
            }
            let Some(cursor) = ResultView(&page)
                .next_cursor()
                .present()
                .filter(|cursor| is_new(&cursors, cursor))
            else {
                return Ok(items);
            };
            bytes += Payload::weigh(&page, f64::INFINITY)?;
            if bytes > MAX_LIST_BYTES {
                break;
            }
            params = params.merged(&object! { "cursor" => cursor });
        }
        Err(error!(
            Limit,
            "The server's list for {} has over 2,000 pages or 256 MiB.", method
        ))
    }
}

fn check(
    skill: &Skill,
    expected: &Expected,
    content: &FileContent,
) -> std::result::Result<(), Discrepancy> {
    expected.check(content.size(), || content.digest())?;
    let is_as_promised = |text| has_frontmatter(text, &skill.frontmatter_json);
    if expected.is_main && !content.text.as_ref().is_some_and(is_as_promised) {
        return Err(Discrepancy::Frontmatter);
    }
    Ok(())
}
