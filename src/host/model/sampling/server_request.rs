//! What `onSampling` receives.

use super::tools::SamplingTools;
use crate::host::model::api::ToolChoice;
use crate::host::model::strings::readable;
use crate::js::{JsString, Payload};
use crate::protocol::block::one_or_many;
use crate::protocol::view::SamplingView;

pub struct SamplingRequest {
    pub system: Option<JsString>,
    pub messages: Payload,
    pub max_tokens: Option<f64>,
    pub temperature: Option<f64>,
    /// None is empty.
    pub stop_sequences: Vec<JsString>,
    pub tools: SamplingTools,
    /// `None` if there are no tools to choose from.
    pub tool_choice: Option<ToolChoice>,
}

impl SamplingRequest {
    pub fn read(request: &Payload) -> Self {
        let request = SamplingView(request);
        let tools = SamplingTools::of(request.tools());
        let mode = request.tool_choice_mode();
        let tool_choice = ToolChoice::ALL
            .into_iter()
            .find(|choice| mode.is(choice.name()));
        let sequences = one_or_many(request.stop_sequences()).filter_map(Payload::text);
        Self {
            system: readable(&request.system_prompt()),
            messages: request.messages(),
            max_tokens: request.max_tokens(),
            temperature: request.temperature(),
            stop_sequences: sequences.filter(|sequence| sequence.length() > 0).collect(),
            tool_choice: tool_choice.filter(|_| !tools.is_empty()),
            tools,
        }
    }

    pub fn allows_calls(&self) -> bool {
        !self.tools.is_empty() && self.tool_choice != Some(ToolChoice::None)
    }
}
