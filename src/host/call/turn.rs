//! What one of the app's functions can do within the turn that called it.

use super::request::{CallRequest, CallTarget, ParentCall};
use super::tracker::CallTracker;
use crate::host::interop::async_function::async_function;
use crate::host::model::arguments::Arguments;
use crate::host::model::stop::StopReason;
use crate::js::{AsyncContext, Boxed, Fields, JsValue, Payload, Result, error, object};
use std::rc::Rc;

/// Runs a call through the same steps, under the same options.
pub type RunCall = Rc<dyn Fn(CallRequest) -> Boxed<'static, Result<Payload>>>;

/// The methods that are added to a function's context. They act as the turn's user, wherever they are called from.
pub fn methods(parent: &CallTracker, run: RunCall) -> Payload {
    let context = AsyncContext::current();
    let options = parent.options.for_client.without("signal");
    let grandparent = parent.state.borrow().parent.clone();
    let parent = parent.as_parent();
    let call_tool = async_function(move |call| {
        let (request, run) = (read_call(&call, &parent), run.clone());
        let ending = context.run(async move { run(request?).await });
        Box::pin(async move { Ok(ending.await?.into()) })
    });
    object! { "options" => options, "parent" => grandparent, "callTool" => call_tool }
}

/// It is read as a model's call, and reaches what one would.
fn read_call(call: &JsValue, parent: &Rc<ParentCall>) -> Result<CallRequest> {
    let call = Fields::of(call, "The call")?;
    let no_name = || {
        error!(
            Usage,
            "The call needs the name that a model knows its tool by."
        )
    };
    let written = Payload::of(&call.value("arguments")?);
    Ok(CallRequest {
        id: None,
        target: CallTarget::Model {
            name: call.string("modelName")?.ok_or_else(no_name)?,
        },
        arguments: Arguments::from_model(written, &StopReason::NotGiven),
        parent: Some(parent.clone()),
        task_id: None,
    })
}
