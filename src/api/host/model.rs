//! Offering tools to a model, and answering its calls.

use super::ModelFormat;
use super::call::HostCall;
use super::handle::{Host, HostFuture};
use crate::api::convert::{from_payload, to_payload};
use crate::api::error::Result;
use crate::host::model::answers::AnswerOptions;
use crate::host::model_calls::ModelCalls;
use crate::host::model_tools::ToolSelection;
use crate::js::Fields;
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeMap;

/// The tools for a model's request. Await it, with or without options.
#[must_use = "the tools are listed only when this is awaited"]
pub struct ToolList {
    host: Host,
    format: ModelFormat,
    options: ListOptions,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct ListOptions {
    search: bool,
    pinned: Option<Vec<String>>,
    query: Option<String>,
    limit: Option<usize>,
    read_resource: Option<bool>,
}

/// A kind of file that a model can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MediaKind {
    /// A picture.
    Image,
    /// A PDF.
    Document,
    /// A sound.
    Audio,
}

/// A model's turn.
impl Host {
    /// What goes in the `tools` field of that API's request.
    pub fn tools(&self, format: ModelFormat) -> ToolList {
        ToolList {
            host: self.clone(),
            format,
            options: ListOptions::default(),
        }
    }

    /// For a system prompt: what each server said of its use, under that server's name.
    pub async fn instructions(&self) -> Result<String> {
        let text = self.run(async |host| Ok(host.instructions().await?.into()));
        text.await
    }

    /// From the model's response to what must be appended to the conversation after it; nothing if it called nothing.
    ///
    /// The calls run side by side. One that is denied or fails becomes an error result for the model, not an `Err`.
    pub fn run_tool_calls(
        &self,
        format: ModelFormat,
        response: impl Serialize,
    ) -> HostCall<Vec<Value>> {
        let response = to_payload(&response);
        HostCall::new(self, async move |host, given, options| {
            let answers = AnswerOptions::read(&Fields::of(&given, "options")?)?;
            let calls = ModelCalls::with_options(&host, options, answers)?;
            let turn = format.read_turn(&response?)?;
            from_payload(&calls.run_turn(format.api(), turn).await?)
        })
    }
}

impl ToolList {
    /// Offers two tools that never change, through which the model finds and calls any other.
    pub fn search(mut self) -> Self {
        self.options.search = true;
        self
    }

    /// Offers these in full beside the [search](Self::search): model names, or patterns with `*`.
    pub fn pinned(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.options.pinned = Some(names.into_iter().map(Into::into).collect());
        self
    }

    /// With a [limit](Self::limit), keeps the tools that are most relevant to this text, such as the last message.
    pub fn query(mut self, text: impl Into<String>) -> Self {
        self.options.query = Some(text.into());
        self
    }

    /// Offers at most this many of the servers' tools.
    pub fn limit(mut self, count: usize) -> Self {
        self.options.limit = Some(count);
        self
    }

    /// Whether the list ends with `read_resource`, through which the model reads resources and long results; it does.
    pub fn read_resource(mut self, is_offered: bool) -> Self {
        self.options.read_resource = Some(is_offered);
        self
    }
}

impl IntoFuture for ToolList {
    type Output = Result<Vec<Value>>;
    type IntoFuture = HostFuture<Vec<Value>>;

    fn into_future(self) -> Self::IntoFuture {
        self.host.run(async move |host| {
            let (api, options) = (self.format.api(), to_payload(&self.options)?);
            let (selection, quirks) = (ToolSelection::read(&options)?, api.profile().quirks);
            let write = |tool: &_| api.tool(tool);
            let tools = host.declare_tools(selection, quirks, &write).await?;
            from_payload(&api.tools_field(tools))
        })
    }
}

/// Options of a model's turn.
impl HostCall<Vec<Value>> {
    /// The messages so far. Their files count towards the API's limits, which are for a whole request.
    pub fn conversation(self, messages: &[impl Serialize]) -> Self {
        self.with("conversation", to_payload(&messages))
    }

    /// The files that the model can read. Any other becomes a placeholder. By default, those that its API takes.
    pub fn media(self, kinds: &[MediaKind]) -> Self {
        self.with("media", to_payload(&kinds))
    }

    /// The characters of text in one result, past which the model gets its start and its end; 50,000.
    pub fn max_result_length(self, characters: u32) -> Self {
        self.with("maxResultLength", Ok(characters))
    }

    /// Whether the model was [offered](ToolList::read_resource) `read_resource`; it was.
    pub fn read_resource(self, was_offered: bool) -> Self {
        self.with("readResource", Ok(was_offered))
    }

    /// [Task ids](crate::CallState::task_id) by call id. Such a call follows its task, and is not asked about or sent again.
    pub fn tasks(self, task_ids: impl IntoIterator<Item = (String, String)>) -> Self {
        self.with("tasks", to_payload(&BTreeMap::from_iter(task_ids)))
    }
}
