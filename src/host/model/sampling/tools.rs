//! The tools that a server offers in a sampling request.

use crate::host::model::api::ModelApi;
use crate::host::model::declaration::ToolDeclaration;
use crate::host::model::schema::portable;
use crate::host::names::tool_names;
use crate::js::{JsString, JsValue, Payload, object, text};
use crate::protocol::view::ToolView;

const MAX_NAME_READ: u32 = 1000;

pub struct SamplingTools {
    /// As the server gave them.
    pub listed: Payload,
    /// From the name that the model knows to the tool.
    by_model_name: Payload,
    /// From a tool's own name to the one that the model knows.
    model_names: Payload,
}

impl SamplingTools {
    pub fn of(listed: Payload) -> Self {
        let seen = object! {};
        let (mut tools, mut own_names) = (Vec::new(), Vec::new());
        for tool in listed.items() {
            let name = text!("{}", ToolView(&tool).name()).slice(0, MAX_NAME_READ);
            // An API refuses two tools of one name.
            if !seen.get_key(&name).is_true() {
                seen.set_key(&name, &JsValue::TRUE);
                own_names.push(String::from(name));
                tools.push(tool);
            }
        }
        let own_names: Vec<_> = own_names.iter().map(String::as_str).collect();
        let (model_names, by_model_name) = (object! {}, object! {});
        for (name, tool) in tool_names("", &own_names).iter().zip(&tools) {
            model_names.set_key(&ToolView(tool).name(), &name.into());
            by_model_name.set_key(&name.into(), tool);
        }
        Self {
            listed,
            by_model_name,
            model_names,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.listed.count() == 0
    }

    /// The value of the request's `tools` field, unless there are none.
    pub fn declared(&self, api: &dyn ModelApi) -> Option<Payload> {
        let declare = |name: JsString| {
            let tool = self.by_model_name(&name);
            let parameters = portable(&ToolView(&tool).input_schema(), api.profile().quirks);
            api.tool(&ToolDeclaration::new(
                &String::from(name),
                ToolView(&tool),
                parameters,
            ))
        };
        let tools = self.by_model_name.keys().map(declare);
        (!self.is_empty()).then(|| api.tools_field(tools.collect()))
    }

    pub fn model_name(&self, own_name: Payload) -> Payload {
        self.model_names.get_key(&own_name).or(own_name)
    }

    /// Absent if the model made the name up.
    pub fn by_model_name(&self, name: &JsValue) -> Payload {
        self.by_model_name.get_key(name)
    }
}
