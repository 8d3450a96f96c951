//! The app's own functions, as a server.

use super::client::{
    ClientNews, ClientSnapshot, HostRequest, ListKind, Listening, Sending, ServerClient,
};
use super::model::outcome::{error_result, text_result};
use super::name_map::NameMap;
use crate::events::Status;
use crate::js::{
    self, AbortOnDrop, Boxed, Callback, Fields, JsString, Payload, Result, array, call_on_drop,
    copy_json, error, object, within,
};
use crate::protocol::view::ParamsView;
use std::future::ready;
use std::rc::Rc;

/// The symbol under which `functions` has its listing.
const LISTING: &str = "mcp-wasm-client.listing";

#[derive(Default)]
pub struct FunctionServer {
    by_name: NameMap<HostFunction>,
    /// The package's own functions may have `tools()`, `asker()` and `listen()` here, for definitions that change.
    listing: Option<Fields>,
}

/// Runs a function on its arguments. Dropping the future stops it.
pub type Execute = Rc<dyn Fn(Payload, &Sending) -> Boxed<'static, Result<Payload>>>;

#[derive(Clone)]
struct HostFunction {
    tool: Payload,
    execute: Execute,
    /// One of the package's own. The turn's `timeout` is for each request that it makes, and not for the whole.
    waits_for_user: bool,
}

impl FunctionServer {
    /// `tool` is the function's definition. It replaces any function of the same name.
    pub fn add(&self, name: &str, tool: Payload, execute: Execute, waits_for_user: bool) {
        let function = HostFunction {
            tool,
            execute,
            waits_for_user,
        };
        self.by_name.insert(name, function);
    }

    pub fn read(functions: &Fields) -> Result<Self> {
        let mut server = Self::default();
        for (name, function) in functions.entries()? {
            let function = Fields::of(&function, "A function")?;
            let no_execute = || error!(Usage, "The function {} needs execute().", name);
            let execute = function.callback("execute")?.ok_or_else(no_execute)?;
            let any_object = || object! { "type" => "object" };
            let tool = object! {
                "name" => name,
                "title" => function.text("title")?,
                "description" => function.text("description")?,
                "inputSchema" => function.json("inputSchema")?.unwrap_or_else(any_object),
                "outputSchema" => function.json("outputSchema")?,
                "annotations" => function.json("annotations")?,
            };
            let waits_for_user = function.flag("waitsForUser")?.unwrap_or(false);
            let name = String::from(name);
            server.add(&name, tool, with_context(execute), waits_for_user);
        }
        if let Some(listing) = functions.own_value(&js_sys::Symbol::for_(LISTING), "functions")? {
            server.listing = Some(Fields::of(&listing, "A listing")?);
        }
        Ok(server)
    }

    /// A listing may be made of what other servers show, so it says who is asking there.
    pub async fn asker(&self) -> Result<String> {
        let Some(listing) = &self.listing else {
            return Ok(String::new());
        };
        let asker = js::wait(listing.invoke("asker", array![])).await?;
        Ok(asker.as_string().unwrap_or_default())
    }

    async fn call(&self, params: Payload, sending: Sending<'_>) -> Result<Payload> {
        let params = ParamsView(&params);
        let name = params.name();
        let function = name.as_string().and_then(|name| self.by_name.get(&name));
        let function = function.ok_or_else(|| error!(Usage, "There is no function {}.", name))?;
        let running = (function.execute)(params.arguments(), &sending);
        let timeout_ms = sending.timeout_ms.filter(|_| !function.waits_for_user);
        let Some(returned) = within(timeout_ms.unwrap_or(f64::INFINITY), running).await else {
            let template = "{} timed out after {} ms. It may have run.";
            return Err(error!(Timeout, template, name, timeout_ms).with_may_have_run(true));
        };
        let result = match returned {
            Ok(result) => result,
            Err(refusal) if refusal.is_ours() => return Err(refusal),
            // As a server does with what its tool throws.
            Err(thrown) => return Ok(error_result(thrown.message())),
        };
        match result.clone().text() {
            Some(text) => Ok(text_result(&text)),
            None if result.has("content") || result.has("structuredContent") => {
                Ok(object! { "content" => array![] }.merged(&result))
            }
            None => Err(error!(
                Usage,
                "{} has run, but its execute() returned neither text nor a result with content.",
                name
            )
            .with_may_have_run(true)),
        }
    }
}

/// A JS function is also given its call's id, a signal and the methods of its turn.
fn with_context(execute: Callback) -> Execute {
    Rc::new(move |arguments, sending| {
        let mut abort = AbortOnDrop::default();
        let context = object! { "id" => sending.id, "signal" => abort.signal() };
        let running = execute.run(array![arguments, context.merged(&(sending.turn)())]);
        Box::pin(async move {
            let returned = running.await;
            abort.finish();
            copy_json(&returned?, "What execute() returns")
        })
    })
}

impl ServerClient for FunctionServer {
    fn capabilities(&self) -> Payload {
        // What a listing depends on can change for one user without its hearing.
        object! { "tools" => object! { "listChanged" => self.listing.is_none() } }
    }

    fn instructions(&self) -> Option<JsString> {
        None
    }

    fn status(&self) -> Status {
        Status::Connected
    }

    fn list(&self, _: ListKind) -> Boxed<'_, Result<Payload>> {
        Box::pin(async {
            let Some(listing) = &self.listing else {
                let tools: Payload = self.by_name.values().map(|it| it.tool).collect();
                return Ok(object! { "tools" => tools });
            };
            let tools = js::wait(listing.invoke("tools", array![])).await?;
            Ok(object! { "tools" => tools, "cacheScope" => "private" })
        })
    }

    fn send<'a>(
        &'a self,
        request: HostRequest,
        sending: Sending<'a>,
    ) -> Boxed<'a, Result<Payload>> {
        match request {
            HostRequest::CallTool(params) => Box::pin(self.call(params, sending)),
            HostRequest::ResumeTask(_) | HostRequest::ReadResource(_) => {
                Box::pin(ready(Err(error!(
                    Unsupported,
                    "The app's functions have no tasks and no resources."
                ))))
            }
        }
    }

    fn ping(&self) -> Boxed<'_, Result<()>> {
        Box::pin(ready(Ok(())))
    }

    fn listen(&self, listener: Rc<dyn Fn(ClientNews)>) -> Result<Listening> {
        let Some(listing) = &self.listing else {
            return Ok(Box::new(()));
        };
        let on_change = js::closure(move |_| listener(ClientNews::ListChanged(ListKind::Tools)));
        Ok(call_on_drop(listing.invoke("listen", array![on_change])?))
    }

    fn snapshot(&self) -> Option<ClientSnapshot> {
        None
    }

    fn close(&self, _: bool) -> Boxed<'_, Result<()>> {
        Box::pin(ready(Ok(())))
    }
}
