//! The app's own functions, as tools.

use crate::api::convert::{from_json, json_of, to_payload};
use crate::api::error::{Error, Result};
use crate::api::types::{CallToolResult, ToolAnnotations};
use crate::host::functions::{Execute, FunctionServer};
use crate::js::{self, object};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::rc::Rc;

/// One tool of [`Server::functions`](crate::Server::functions).
#[must_use]
pub struct Function {
    name: String,
    description: Option<String>,
    input_schema: Value,
    output_schema: Option<Value>,
    annotations: Option<ToolAnnotations>,
    execute: Execute,
}

impl Function {
    /// `execute` takes the arguments as any type of yours, and gives text, a JSON [`Value`] or a [`CallToolResult`].
    ///
    /// The text of an [`Error::other`] becomes an error result, which the model reads. So do arguments that do not
    /// fit the type. Any other kind of error fails the call. The future is dropped when the call is stopped.
    pub fn new<A: DeserializeOwned, R: Into<CallToolResult>>(
        name: impl Into<String>,
        execute: impl AsyncFn(A) -> Result<R> + 'static,
    ) -> Self {
        let execute = Rc::new(execute);
        let execute: Execute = Rc::new(move |arguments, _| {
            let execute = execute.clone();
            Box::pin(async move {
                let arguments = from_json(&json_of(&arguments)?).map_err(misfit)?;
                let result = execute(arguments).await.map_err(Error::into_thrown)?;
                to_payload(&result.into())
            })
        });
        Self {
            name: name.into(),
            description: None,
            input_schema: json!({ "type": "object" }),
            output_schema: None,
            annotations: None,
            execute,
        }
    }

    /// What it does, for a model.
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.description = Some(description.into());
        self
    }

    /// The JSON Schema that a model is shown, and that the arguments are checked against; any object.
    pub fn input_schema(mut self, schema: Value) -> Self {
        self.input_schema = schema;
        self
    }

    /// The JSON Schema that the structured content is checked against.
    pub fn output_schema(mut self, schema: Value) -> Self {
        self.output_schema = Some(schema);
        self
    }

    /// How it behaves. A read-only function of a [trusted](crate::Server::trusted) server needs no approval.
    pub fn annotations(mut self, annotations: ToolAnnotations) -> Self {
        self.annotations = Some(annotations);
        self
    }
}

fn misfit(cause: serde_json::Error) -> js::Error {
    Error::other(format!("The arguments do not fit: {cause}")).into_thrown()
}

pub fn function_server(functions: Vec<Function>) -> js::Result<Rc<FunctionServer>> {
    let server = FunctionServer::default();
    for function in functions {
        let tool = object! {
            "name" => function.name,
            "description" => function.description,
            "inputSchema" => to_payload(&function.input_schema)?,
            "outputSchema" => to_payload(&function.output_schema)?.present(),
            "annotations" => to_payload(&function.annotations)?.present(),
        };
        server.add(&function.name, tool, function.execute, false);
    }
    Ok(Rc::new(server))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Decision, ErrorKind, Host, Server};
    use wasm_bindgen_test::wasm_bindgen_test;

    #[wasm_bindgen_test]
    async fn a_function_is_not_trusted_for_the_hint_of_one_that_it_replaces() {
        let read_only = ToolAnnotations {
            read_only_hint: Some(true),
            ..ToolAnnotations::default()
        };
        let reader = Function::new("notes", async |_: Value| Ok("read")).annotations(read_only);
        let writer = Function::new("notes", async |_: Value| Ok("written"));
        let server = Server::functions([reader, writer]).trusted(true);
        let builder = Host::builder().server("app", server);
        let host = builder.approve(async |_| Decision::Deny).build().await;
        let outcome = host.unwrap().call_tool("app", "notes", ()).await;
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Denied);
    }
}
