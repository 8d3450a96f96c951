//! The tools that a server offers in a sampling request.

use crate::host::model::api::ModelApi;
use crate::host::model::declaration::ToolDeclaration;
use crate::host::model::schema::portable;
use crate::host::names::tool_names;
use crate::js::{JsValue, Payload, text};

/// Servers give a block's `_meta` back with it, which is how a signature gets to the next request.
pub const SIGNATURE_KEY: &str = "mcp-wasm-client/thoughtSignature";
const MAX_NAME_READ: u32 = 1000;

pub struct SamplingTools {
    /// Each tool, with the name that the model knows it by.
    named: Vec<(String, Payload)>,
    model_names: Payload,
    by_model_name: Payload,
}

impl SamplingTools {
    pub fn of(request: &Payload) -> Self {
        let seen = Payload::object();
        let (mut tools, mut own_names) = (Vec::new(), Vec::new());
        for tool in request.get("tools").items() {
            let name = text!("{}", tool.get("name")).slice(0, MAX_NAME_READ);
            // An API refuses two tools of one name.
            if !seen.get_key(&name).is_true() {
                seen.set_key(&name, &JsValue::TRUE);
                own_names.push(String::from(name));
                tools.push(tool);
            }
        }
        let own_names: Vec<_> = own_names.iter().map(String::as_str).collect();
        let named: Vec<_> = tool_names("", &own_names).into_iter().zip(tools).collect();
        let (model_names, by_model_name) = (Payload::object(), Payload::object());
        for (name, tool) in &named {
            model_names.set_key(&tool.get("name"), &name.into());
            by_model_name.set_key(&name.into(), tool);
        }
        Self {
            named,
            model_names,
            by_model_name,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.named.is_empty()
    }

    /// The value of the request's `tools` field, unless there are none.
    pub fn declared(&self, api: &dyn ModelApi) -> Option<Payload> {
        let declare = |(name, tool): &(String, Payload)| {
            let parameters = portable(&tool.get("inputSchema"), api.quirks());
            api.tool(&ToolDeclaration::new(name, tool, parameters))
        };
        (!self.is_empty()).then(|| api.tools_field(self.named.iter().map(declare).collect()))
    }

    pub fn model_name(&self, own_name: Payload) -> Payload {
        self.model_names.get_key(&own_name).or(own_name)
    }

    /// Absent if the model made the name up.
    pub fn by_model_name(&self, name: &Payload) -> Payload {
        self.by_model_name.get_key(name)
    }
}
