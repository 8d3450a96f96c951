//! The exports of the host.

use super::host_client::JsClient;
use super::host_connector::JsConnector;
use super::listeners::listen;
use crate::host::call::{CallBatch, CallRequest, CallTarget, reach_as_asker};
use crate::host::client::ListKind;
use crate::host::functions::FunctionServer;
use crate::host::model::arguments::Arguments;
use crate::host::options::{BatchOptions, HostOptions, read_headers, read_meta};
use crate::host::query::ToolQuery;
use crate::host::rules::consent::CallOrigin;
use crate::host::server::forget::{until_forgotten, withdraw};
use crate::host::server::record::HostedServer;
use crate::host::server::visit::Visit;
use crate::host::server_config::ServerAddress;
use crate::host::servers::Host;
use crate::js::to_promise::promise;
use crate::js::{Fields, Payload, Result, ToJs, closure, error, object, same};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

const OPTION_KEYS: [&str; 8] = [
    "servers",
    "approve",
    "user",
    "stdio",
    "clientOptions",
    "patience",
    "cache",
    "approvals",
];

#[wasm_bindgen]
pub struct HostHandle {
    host: Rc<RefCell<Rc<Host>>>,
    /// What `servers()` last gave.
    states: RefCell<Payload>,
}

#[wasm_bindgen]
impl HostHandle {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &JsValue, library: &JsValue) -> Result<Self> {
        let host = open_host(options, library)?;
        Ok(Self {
            host: Rc::new(RefCell::new(host)),
            states: RefCell::new(Payload::array()),
        })
    }

    pub fn started(&self) -> JsValue {
        let host = self.host();
        promise_of_end(async move { host.started().await })
    }

    pub fn settled(&self) -> JsValue {
        let host = self.host();
        promise_of_end(async move { host.settled().await })
    }

    pub fn close(&self) -> JsValue {
        let host = self.host();
        let slot = self.host.clone();
        self.states.replace(Payload::array());
        promise(async move {
            host.close().await;
            // The app's callbacks often refer to the host, and no collector sees a cycle through wasm.
            let options = object! { "servers" => object! {}, "approve" => closure(|_| ()) };
            let stand_in = open_host(&options, &JsValue::UNDEFINED)?;
            stand_in.context.is_closed.set(true);
            slot.replace(stand_in);
            Ok(JsValue::UNDEFINED)
        })
    }

    #[wasm_bindgen(js_name = callTool)]
    pub fn call_tool(&self, call: &JsValue, options: &JsValue) -> JsValue {
        let request = read_direct_call(call);
        let batch =
            BatchOptions::read(options).and_then(|options| CallBatch::new(&self.host(), options));
        promise(async move { batch?.run(request?).await })
    }

    pub fn catalogue(&self, options: &JsValue) -> Result<JsValue> {
        let query = ToolQuery::read(options)?;
        let chosen = query.select(self.host().known_tools(), |(_, entry)| entry);
        let views = chosen.iter().map(|(visit, entry)| {
            let server = &visit.seat;
            object! {
                "name" => entry.model_name,
                "server" => server.name,
                "tool" => entry.shown(),
                "enabled" => server.is_tool_enabled(&entry.own_name),
                "forModel" => entry.visibility.model,
                "alwaysAllowed" => visit.seems_to_allow(entry),
            }
        });
        Ok(views.collect::<Payload>().into())
    }

    #[wasm_bindgen(js_name = setToolEnabled)]
    pub fn set_tool_enabled(
        &self,
        server: &JsValue,
        tool: &JsValue,
        enabled: &JsValue,
    ) -> Result<()> {
        let server = self.server(server)?;
        server.set_tool_enabled(&read_name(tool)?, enabled.is_truthy());
        Ok(())
    }

    #[wasm_bindgen(js_name = forgetApproval)]
    pub fn forget_approval(&self, server: &JsValue, tool: &JsValue) -> Result<()> {
        let tool = Payload::of(tool).present();
        let tool = tool.map(|tool| read_name(&tool)).transpose()?;
        withdraw(&self.server(server)?, tool);
        Ok(())
    }

    pub fn resources(&self) -> JsValue {
        self.gather(ListKind::Resources)
    }

    #[wasm_bindgen(js_name = resourceTemplates)]
    pub fn resource_templates(&self) -> JsValue {
        self.gather(ListKind::Templates)
    }

    pub fn prompts(&self) -> JsValue {
        self.gather(ListKind::Prompts)
    }

    /// The same array until something in it changes.
    pub fn servers(&self) -> JsValue {
        let states: Payload = self
            .host()
            .servers()
            .map(|server| server.state().to_js())
            .collect();
        let last = self.states.borrow().clone();
        let mut pairs = states.items().zip(last.items());
        if states.count() != last.count() || !pairs.all(|(state, last)| same(&state, &last)) {
            self.states.replace(states);
        }
        self.states.borrow().to_js()
    }

    #[wasm_bindgen(js_name = addServer)]
    pub fn add_server(&self, name: &JsValue, config: &JsValue) -> JsValue {
        let add = |name| self.host().add_server(name, config, &read_lent);
        promise_of_state(read_name(name).and_then(add))
    }

    #[wasm_bindgen(js_name = removeServer)]
    pub fn remove_server(&self, name: &JsValue) -> JsValue {
        let removed = name
            .as_string()
            .and_then(|name| self.host().remove_server(&name));
        promise_of_end(async move {
            if let Some(server) = removed {
                until_forgotten(&server).await;
            }
        })
    }

    #[wasm_bindgen(js_name = setServerEnabled)]
    pub fn set_server_enabled(&self, name: &JsValue, enabled: &JsValue) -> JsValue {
        let switch = |name: String| self.host().set_server_enabled(&name, enabled.is_truthy());
        promise_of_state(read_name(name).and_then(switch))
    }

    pub fn reconnect(&self, name: &JsValue) -> JsValue {
        promise_of_state(read_name(name).and_then(|name| self.host().reconnect(&name)))
    }

    pub fn client(&self, server: &JsValue) -> JsValue {
        let client = server
            .as_string()
            .and_then(|name| self.host().client(&name));
        client
            .and_then(|client| JsClient::object_of(&*client))
            .to_js()
    }

    /// For the package's other modules: the caller's own client, and a digest of whose it is if the host can see that.
    #[wasm_bindgen(js_name = askerAt)]
    pub fn asker_at(&self, server: &JsValue, options: &JsValue) -> JsValue {
        let server = self.server(server);
        let headers = Fields::of(options, "options").and_then(|options| read_headers(&options));
        promise(async move {
            let (visit, live) = reach_as_asker(&server?, headers?.as_ref()).await?;
            let client = live.and_then(|live| JsClient::object_of(&*live.client));
            Ok(object! { "scope" => visit.scope.digest()?, "client" => client })
        })
    }

    /// For the same: empty for whoever added the server, and otherwise a digest of who is asking.
    #[wasm_bindgen(js_name = guestAt)]
    pub fn guest_at(&self, server: &JsValue) -> JsValue {
        let server = self.server(server);
        promise(async move {
            let Visit { seat, scope, .. } = Visit::of(&server?, None).await?;
            Ok(match seat.is_guest() {
                true => scope.digest()?.unwrap_or_else(|| "unseen".into()),
                false => String::new(),
            })
        })
    }

    pub fn on(&self, event: &Payload, listener: JsValue) -> Result<JsValue> {
        listen(&self.host().context.events.emitter, event, listener).map(Into::into)
    }
}

impl HostHandle {
    pub(super) fn host(&self) -> Rc<Host> {
        self.host.borrow().clone()
    }

    fn server(&self, name: &JsValue) -> Result<Rc<HostedServer>> {
        self.host().server(&read_name(name)?)
    }

    fn gather(&self, kind: ListKind) -> JsValue {
        let host = self.host();
        promise(async move { host.gather(kind).await })
    }
}

/// Starts connecting to every server.
fn open_host(options: &JsValue, library: &JsValue) -> Result<Rc<Host>> {
    let options = Fields::of(options, "The argument of createHost()")?;
    let connector = Rc::new(JsConnector::read(&options, library)?);
    let host = Host::new(HostOptions::read(&options)?, connector);
    // A Map or a promise has no keys, and would read as no servers.
    let has_no_keys = |servers: &Payload| {
        servers.get("entries").is_function() || servers.get("then").is_function()
    };
    let servers = Payload::of(&options.value("servers")?).record();
    let Some(servers) = servers.filter(|servers| !has_no_keys(servers)) else {
        return Err(error!(
            Usage,
            "createHost() needs servers, a plain object with a config for each name."
        ));
    };
    for name in options.unknown_keys(&OPTION_KEYS) {
        let known: Payload = OPTION_KEYS.iter().collect();
        let template = "The option {} is not known, and does nothing. The options are {}.";
        let events = &host.context.events;
        events.warn(None, error!(Usage, template, name, known));
    }
    for name in servers.keys() {
        host.add_server(String::from(&name), &servers.get_key(&name), &read_lent)?;
    }
    Ok(host)
}

fn read_lent(config: &Fields) -> Result<Option<ServerAddress>> {
    let (client, functions) = (config.nested("client")?, config.nested("functions")?);
    Ok(if client.source().is_some() {
        Some(ServerAddress::Client(Rc::new(JsClient(client))))
    } else if functions.source().is_some() {
        Some(ServerAddress::Functions(Rc::new(FunctionServer::read(
            &functions,
        )?)))
    } else {
        None
    })
}

fn promise_of_state(server: Result<Rc<HostedServer>>) -> JsValue {
    promise(async move { Ok(server?.state_at_rest().await.to_js()) })
}

fn promise_of_end(work: impl Future<Output = ()> + 'static) -> JsValue {
    promise(async move {
        work.await;
        Ok(JsValue::UNDEFINED)
    })
}

fn read_name(name: &JsValue) -> Result<String> {
    name.as_string()
        .ok_or_else(|| error!(Usage, "The name of a server or a tool must be a string."))
}

fn read_direct_call(call: &JsValue) -> Result<CallRequest> {
    let call = Fields::of(call, "The call")?;
    let origin = call.choice(
        "origin",
        &[("app", CallOrigin::App), ("user", CallOrigin::User)],
    )?;
    let target = CallTarget::Direct {
        caller: origin.unwrap_or(CallOrigin::User),
        server: read_name(&call.value("server")?.unwrap_or_default())?,
        name: read_name(&call.value("name")?.unwrap_or_default())?,
        meta: read_meta(&call)?,
    };
    let arguments = Arguments::from_app(Payload::of(&call.value("arguments")?));
    Ok(CallRequest {
        id: None,
        target,
        arguments,
        parent: None,
        task_id: call.text("taskId")?,
    })
}
