//! Asking the app whether a call may run.

use super::{CallOrigin, ConsentDecision};
use crate::api::convert::from_payload;
use crate::api::error::Error;
use crate::api::types::Tool;
use crate::host::options::Approver;
use crate::host::reports::ApprovalQuestion;
use crate::js::{self, Boxed, Payload};
use serde_json::Value;
use std::rc::Rc;

/// A call that waits for consent. Its arguments match the tool's schema.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ApprovalRequest {
    /// The call's [`id`](crate::CallState::id).
    pub id: String,
    /// Who wants it to run.
    pub origin: CallOrigin,
    /// Your name for the server.
    pub server: String,
    /// The server's definition of the tool.
    pub tool: Tool,
    /// What would be sent.
    pub arguments: Value,
    /// The same on any page for this call, with these arguments, of this definition.
    pub fingerprint: String,
}

/// The user's answer to an [`ApprovalRequest`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decision {
    /// Runs this call.
    Once,
    /// Also runs this user's later calls of the tool without asking, until its definition changes.
    Always,
    /// Does not run it. The model is told that the user denied it.
    Deny,
    /// Does not run it. The model is told this text.
    DenyWith(String),
}

pub type Ask = Rc<dyn Fn(ApprovalQuestion) -> Boxed<'static, js::Result<ConsentDecision>>>;

pub fn asking(decide: impl AsyncFn(ApprovalRequest) -> Decision + 'static) -> Ask {
    let decide = Rc::new(decide);
    Rc::new(move |question| {
        let decide = decide.clone();
        Box::pin(async move {
            let request = ApprovalRequest {
                id: question.id.into(),
                origin: question.caller,
                server: question.server,
                tool: from_payload(&question.tool)?,
                arguments: from_payload(&question.arguments)?,
                fingerprint: question.fingerprint,
            };
            match decide(request).await {
                Decision::Once => Ok(ConsentDecision::Approved),
                Decision::Always => Ok(ConsentDecision::Always),
                Decision::Deny => Ok(ConsentDecision::Denied),
                Decision::DenyWith(reason) => Err(Error::denied(reason).into_core()),
            }
        })
    })
}

pub fn approver(ask: Ask) -> Approver {
    let identity = Payload::object().into();
    Approver { ask, identity }
}
