//! A connected client: what it knows of its server, its calls and its events.

use super::call::Call;
use super::convert::{from_payload, to_object, to_payload};
use super::error::{Error, Result};
use super::handle::{Handle, SharedHandle};
use super::listener::Listener;
use super::types::{
    CallToolResult, Completion, CompletionRequest, Direction, GetPromptResult, Implementation,
    LogLevel, LogMessage, Notification, Object, Prompt, ReadResourceResult, Resource,
    ResourceTemplate, Root, Tool,
};
use crate::client::{self, Core};
use crate::events::{ClientEvent, EventKind, Status};
use crate::js::{self, JsValue, Payload, object};
use crate::protocol::ServerFacts;
use send_wrapper::SendWrapper;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt;
use std::rc::Rc;

/// A connection to one server, of any revision of the protocol.
///
/// Clones share the connection and are equal. It closes when the last clone and the last [`Call`] are dropped.
/// A clone inside one of the client's own listeners counts too: drop that [`Listener`], or [`close`](Self::close).
///
/// A client, its calls and its listeners are `Send` and `Sync`, so that any framework can hold them. In a build
/// with wasm threads, using or dropping one on another thread panics.
#[derive(Clone)]
pub struct Client(pub(super) SharedHandle);

/// The connection.
impl Client {
    pub(super) fn new(core: Rc<Core>) -> Self {
        Self(SharedHandle::new(Rc::new(Handle { core })))
    }

    /// The negotiated revision, such as `2026-07-28`.
    pub fn protocol_version(&self) -> &'static str {
        self.facts().map_or("", |facts| facts.version.name())
    }

    /// The server's own account of itself.
    pub fn server_info(&self) -> Option<Implementation> {
        from_payload(&self.facts()?.info).ok()
    }

    /// What the server offers, under keys such as `tools` and `resources`.
    pub fn capabilities(&self) -> Object {
        let read = |facts: ServerFacts| from_payload(&facts.capabilities).ok();
        self.facts().and_then(read).unwrap_or_default()
    }

    /// The server's advice to a model.
    pub fn instructions(&self) -> Option<String> {
        self.facts()?.instructions.map(String::from)
    }

    /// Whether the server can be reached.
    pub fn status(&self) -> Status {
        self.0.core.session.status()
    }

    /// Fails pending calls and ends the session, for every clone. Tasks go on running on the server.
    pub async fn close(&self) {
        SendWrapper::new(self.0.close()).await;
    }

    pub(super) fn facts(&self) -> Option<ServerFacts> {
        self.0.core.session.facts()
    }
}

/// Calls.
impl Client {
    /// The tools of every page. A broken one is left out, with a [warning](Self::on_warning).
    pub fn list_tools(&self) -> Call<Vec<Tool>> {
        self.list("tools/list", |result| from_payload(&result.get("tools")))
    }

    /// Gives the final result, through input rounds and tasks, checked against the tool's output schema.
    ///
    /// `arguments` is a struct, a map, or `()` for none. A tool that ran and failed gives `Ok`, with
    /// [`is_error`](CallToolResult::is_error) set.
    pub fn call_tool(&self, name: &str, arguments: impl Serialize) -> Call<CallToolResult> {
        let params = with_arguments(name, &arguments);
        Call::new(&self.0, "tools/call", params, from_payload)
    }

    /// Follows a task that [`Call::on_task`] reported earlier. `tool` is the name of the tool that was called.
    pub fn resume_task(&self, tool: &str, task_id: &str) -> Call<CallToolResult> {
        let params = object! { "name" => JsValue::from(tool), "taskId" => JsValue::from(task_id) };
        Call::new(&self.0, "tasks/get", Ok(params), from_payload)
    }

    /// The resources of every page.
    pub fn list_resources(&self) -> Call<Vec<Resource>> {
        self.list("resources/list", |result| {
            from_payload(&result.get("resources"))
        })
    }

    /// The resource templates of every page.
    pub fn list_resource_templates(&self) -> Call<Vec<ResourceTemplate>> {
        self.list("resources/templates/list", |result| {
            from_payload(&result.get("resourceTemplates"))
        })
    }

    /// Reads one resource.
    pub fn read_resource(&self, uri: &str) -> Call<ReadResourceResult> {
        Call::new(&self.0, "resources/read", with_uri(uri), from_payload)
    }

    /// Asks for [updates](Self::on_resource_updated) of a resource. The subscription survives reconnects.
    pub fn subscribe_resource(&self, uri: &str) -> Call<()> {
        self.command("resources/subscribe", with_uri(uri))
    }

    /// Ends a subscription.
    pub fn unsubscribe_resource(&self, uri: &str) -> Call<()> {
        self.command("resources/unsubscribe", with_uri(uri))
    }

    /// The prompts of every page.
    pub fn list_prompts(&self) -> Call<Vec<Prompt>> {
        self.list("prompts/list", |result| {
            from_payload(&result.get("prompts"))
        })
    }

    /// Fills in one prompt. `arguments` is a struct or a map of strings, or `()` for none.
    pub fn get_prompt(&self, name: &str, arguments: impl Serialize) -> Call<GetPromptResult> {
        let params = with_arguments(name, &arguments);
        Call::new(&self.0, "prompts/get", params, from_payload)
    }

    /// Suggests values for an argument of a prompt or a resource template.
    pub fn complete(&self, request: CompletionRequest) -> Call<Completion> {
        let read = |result: &Payload| from_payload(&result.get("completion"));
        Call::new(&self.0, "completion/complete", to_payload(&request), read)
    }

    /// Succeeds if the server answers.
    pub fn ping(&self) -> Call<()> {
        self.command("ping", Ok(object! {}))
    }

    /// Asks for [log messages](Self::on_log) at this level and above. The level survives reconnects.
    pub fn set_log_level(&self, level: LogLevel) -> Call<()> {
        let params = to_payload(&level).map(|level| object! { "level" => level });
        self.command("logging/setLevel", params)
    }

    /// Sends any request, with no cache, paging or check of its result. An unknown method is never sent twice.
    pub fn request<T: DeserializeOwned>(&self, method: &str, params: impl Serialize) -> Call<T> {
        Call::new(&self.0, method, to_object(&params, "params"), from_payload).raw()
    }

    /// Replaces the roots. The client must have been built with [`roots`](crate::ClientBuilder::roots).
    pub async fn set_roots(&self, roots: &[Root]) -> Result<()> {
        let announce = async { client::set_roots(&self.0.core, to_payload(&roots)?)?.await };
        let outcome = SendWrapper::new(announce).await;
        outcome.map(drop).map_err(Error::from_core)
    }

    fn list<T>(&self, method: &str, read: fn(&Payload) -> js::Result<T>) -> Call<T> {
        Call::new(&self.0, method, Ok(object! {}), read)
    }

    fn command(&self, method: &str, params: js::Result<Payload>) -> Call<()> {
        Call::new(&self.0, method, params, |_| Ok(()))
    }
}

/// Events. Listening is what makes the client open a stream for them.
impl Client {
    /// The tools changed, or may have while the client could not hear.
    pub fn on_tools_changed(&self, listener: impl Fn() + 'static) -> Listener {
        self.on(EventKind::ToolsChanged, move |_| listener())
    }

    /// The prompts changed, or may have.
    pub fn on_prompts_changed(&self, listener: impl Fn() + 'static) -> Listener {
        self.on(EventKind::PromptsChanged, move |_| listener())
    }

    /// The resources changed, or may have.
    pub fn on_resources_changed(&self, listener: impl Fn() + 'static) -> Listener {
        self.on(EventKind::ResourcesChanged, move |_| listener())
    }

    /// The server was replaced by one with another revision, name, version, capabilities or instructions.
    pub fn on_server_changed(&self, listener: impl Fn() + 'static) -> Listener {
        self.on(EventKind::ServerChanged, move |_| listener())
    }

    /// The [subscribed](Self::subscribe_resource) resource with this URI changed.
    pub fn on_resource_updated(&self, listener: impl Fn(String) + 'static) -> Listener {
        let hear = self.0.typed(listener);
        self.on_heard(EventKind::ResourceUpdated, move |params| {
            hear(&params.get("uri"))
        })
    }

    /// The user finished the [URL elicitation](crate::types::UrlRequest) with this id.
    pub fn on_elicitation_complete(&self, listener: impl Fn(String) + 'static) -> Listener {
        let hear = self.0.typed(listener);
        self.on_heard(EventKind::ElicitationComplete, move |params| {
            hear(&params.get("elicitationId"))
        })
    }

    /// The server logged something. See [`set_log_level`](Self::set_log_level).
    pub fn on_log(&self, listener: impl Fn(LogMessage) + 'static) -> Listener {
        self.on_heard(EventKind::Log, self.0.typed(listener))
    }

    /// A notification came that no other event covers, such as an extension's.
    pub fn on_notification(&self, listener: impl Fn(Notification) + 'static) -> Listener {
        self.on_heard(EventKind::Notification, self.0.typed(listener))
    }

    /// Hears the text of every JSON-RPC message, for debugging.
    pub fn on_message(&self, listener: impl Fn(Direction, String) + 'static) -> Listener {
        self.on_heard(EventKind::Message, move |event| {
            let direction = from_payload(&event.get("direction"));
            if let (Ok(direction), Ok(json)) = (direction, event.get("message").stringify()) {
                listener(direction, json.into());
            }
        })
    }

    /// The [`status`](Self::status) changed.
    pub fn on_status(&self, listener: impl Fn(Status) + 'static) -> Listener {
        self.on(EventKind::Status, move |event| {
            if let ClientEvent::Status(status) = event {
                listener(*status);
            }
        })
    }

    /// Something was tolerated. The first listener also hears the last few from before it was added.
    pub fn on_warning(&self, listener: impl Fn(Error) + 'static) -> Listener {
        self.on(EventKind::Warning, move |event| {
            if let ClientEvent::Warning(warning) = event {
                listener(Error::from_core(warning.clone()));
            }
        })
    }

    fn on_heard(&self, kind: EventKind, listener: impl Fn(&Payload) + 'static) -> Listener {
        self.on(kind, move |event| {
            if let ClientEvent::Heard(_, params) = event {
                listener(params);
            }
        })
    }

    fn on(&self, kind: EventKind, listener: impl Fn(&ClientEvent) + 'static) -> Listener {
        Listener::add(&self.0.context().events, kind as usize, listener)
    }
}

impl PartialEq for Client {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Client {}

/// `connected`, `reconnecting` or `closed`.
impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let server = self.0.context().server_label.borrow();
        formatter
            .debug_struct("Client")
            .field("server", &server.as_ref().map(String::from))
            .field("status", &self.status())
            .finish()
    }
}

fn with_arguments(name: &str, arguments: &impl Serialize) -> js::Result<Payload> {
    let arguments = to_object(arguments, "arguments")?;
    Ok(object! { "name" => JsValue::from(name), "arguments" => arguments })
}

fn with_uri(uri: &str) -> js::Result<Payload> {
    Ok(object! { "uri" => JsValue::from(uri) })
}
