//! Starting a client, and starting each of its calls.

use super::cache::Cache;
use super::state::Core;
use super::tool_index::ToolIndex;
use super::{cached, lists, snapshot, tools};
use crate::context::ClientContext;
use crate::js::{self, Boxed, JsString, Payload, Result, error};
use crate::options::CallOptions;
use crate::protocol::view::ParamsView;
use crate::protocol::{Method, Request, Topic, ensure_list, method};
use crate::rpc::{Call, CallState};
use crate::session::{Session, TaskStyle, lifecycle, rounds, settings};
use crate::transport::{Outcome, Source};
use std::rc::Rc;
use web_sys::AbortSignal;

/// What is done with a request, beyond sending it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Handling {
    /// Whatever the client's method of that name does.
    Full,
    /// Nothing: no cache, pages, tasks or checks of the result.
    Raw,
}

/// `resume` is a snapshot, or absent.
pub async fn connect(
    context: Rc<ClientContext>,
    source: Source,
    signal: Option<AbortSignal>,
    resume: Payload,
) -> Result<Rc<Core>> {
    let core = Rc::new(Core {
        session: Session::new(context, source),
        cache: Cache::default(),
        tools: ToolIndex::default(),
    });
    let resume = snapshot::read(&core.session, &resume);
    let earlier = resume.as_ref().map(|resume| resume.negotiated.clone());
    lifecycle::connect(&core.session, signal, earlier).await?;
    if let Some(resume) = resume {
        resume.restore_tools(&core);
    }
    Ok(core)
}

/// `params` must be the client's own copy. Dropping the future aborts the call.
pub fn call(
    core: &Rc<Core>,
    name: JsString,
    params: Payload,
    options: CallOptions,
    handling: Handling,
) -> Boxed<'static, Result<Payload>> {
    let session = &core.session;
    let method = Method::named(&name);
    let mut call = Call::new(&session.context, &name, options);
    if method.is(&method::CALL_TOOL) {
        call.tool = ParamsView(&params).name().text();
        call.tools_generation
            .set(session.notices.generation(Topic::Tools));
    }
    let call = session.calls.admit(call);
    let request = Request {
        method,
        name,
        params,
        headers: Default::default(),
    };
    let work = {
        let core = core.clone();
        let call = call.clone();
        Box::pin(async move {
            check(&request)?;
            let result = perform(&core, &call, request, handling).await?;
            if handling == Handling::Full {
                fill_empty_list(method, &result);
            }
            Ok(result)
        })
    };
    run(session, call, work)
}

pub fn set_roots(core: &Core, roots: Payload) -> Result<Boxed<'static, Result<Payload>>> {
    let session = core.session.clone();
    let calls = &core.session.calls;
    calls.responder.set_roots(roots)?;
    let call = calls.admit_own("setRoots()", session.context.options.timeout_ms);
    let shared = call.clone();
    let work = Box::pin(async move { settings::announce_roots(&session, &shared).await });
    Ok(run(&core.session, call, work))
}

/// Runs a call of the app's, whose error says which call it was.
fn run(
    session: &Session,
    call: Rc<Call>,
    work: Boxed<'static, Outcome>,
) -> Boxed<'static, Result<Payload>> {
    let mut running = session.calls.prepare(&call, work);
    Box::pin(async move {
        let outcome = running.drive().await;
        let outcome = outcome.map_err(|failure| call.locate(failure.error));
        if call.expects_task() && call.state() == CallState::Aborted {
            // A task can be cancelled only by its id, which is still on its way.
            running.linger();
        }
        outcome
    })
}

fn perform<'a>(
    core: &'a Core,
    call: &'a Rc<Call>,
    request: Request,
    handling: Handling,
) -> Boxed<'a, Result<Payload>> {
    let session = &core.session;
    let method = request.method;
    match handling {
        Handling::Full if method.is(&method::CALL_TOOL) => {
            Box::pin(tools::call_tool(core, call, request))
        }
        Handling::Raw if method.is(&method::CALL_TOOL) => {
            Box::pin(tools::send_tool_call(core, call, request, TaskStyle::Never))
        }
        Handling::Full if method.list.is_some() => Box::pin(lists::list(core, call, request)),
        Handling::Full if method.topic.is_some() => Box::pin(cached::request(core, call, request)),
        Handling::Full if method.is(&method::GET_TASK) => {
            Box::pin(tools::resume_task(core, call, request.params))
        }
        Handling::Full if method.is(&method::PING) => Box::pin(settings::ping(session, call)),
        Handling::Full if method.is(&method::SET_LOG_LEVEL) => {
            Box::pin(settings::set_log_level(session, call, request))
        }
        Handling::Full if method.is(&method::SUBSCRIBE) => {
            Box::pin(settings::subscribe(session, call, request))
        }
        Handling::Full if method.is(&method::UNSUBSCRIBE) => {
            Box::pin(settings::unsubscribe(session, call, request))
        }
        _ => Box::pin(rounds::request(session, call, request)),
    }
}

fn fill_empty_list(method: &Method, result: &Payload) {
    if method.is(&method::READ_RESOURCE) {
        ensure_list(result, "contents");
    } else if method.is(&method::GET_PROMPT) {
        ensure_list(result, "messages");
    }
}

fn check(request: &Request) -> Result<()> {
    let Request {
        method,
        name,
        params,
        ..
    } = request;
    let is_known = !method.is(&method::UNKNOWN);
    if !is_known && !js::matches(name, "^[!-~]+$") {
        return Err(error!(
            Usage,
            "request() needs { method, params }, whose method is a name such as \"tasks/list\"."
        ));
    }
    for (field, is_checked) in [("_meta", true), ("arguments", is_known)] {
        let value = params.get(field);
        if value.is_undefined() || value.is_record() {
            continue;
        } else if value.is_null() {
            params.remove(field);
        } else if is_checked {
            return Err(error!(Usage, "{} must be of type object.", field));
        }
    }
    let fields = ParamsView(params);
    if method.list.is_some()
        && fields
            .cursor()
            .present()
            .is_some_and(|cursor| !cursor.is_string())
    {
        return Err(error!(Usage, "cursor must be of type string."));
    }
    if let Some(subject) = method
        .subject
        .filter(|subject| !params.get(subject).is_string())
    {
        return Err(error!(
            Usage,
            "{} needs params with a string {}.", name, subject
        ));
    }
    if method.is(&method::COMPLETE)
        && !(fields.reference().is_record() && fields.argument().is_record())
    {
        return Err(error!(
            Usage,
            "{} needs params with a ref and an argument.", name
        ));
    }
    Ok(())
}
