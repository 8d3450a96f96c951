//! A call as its caller wrote it.

use crate::host::model::arguments::Arguments;
use crate::host::model::reader::READ_TOOL;
use crate::host::rules::consent::CallOrigin;
use crate::js::{Changes, JsString, Payload};
use std::cell::Cell;
use std::rc::Rc;

pub struct CallRequest {
    /// The model's id for the call.
    pub id: Option<String>,
    pub target: CallTarget,
    pub arguments: Arguments,
    /// The call of one of the app's functions that made this one.
    pub parent: Option<Rc<ParentCall>>,
    /// It has been sent before, and became this task.
    pub task_id: Option<JsString>,
}

/// A call that makes others, which end with it.
pub struct ParentCall {
    pub id: JsString,
    pub has_ended: Cell<bool>,
    pub ending: Changes,
}

/// An app or a user names the server, and the tool by its own name.
pub enum CallTarget {
    Model {
        name: String,
    },
    Direct {
        caller: CallOrigin,
        server: String,
        name: String,
        meta: Option<Payload>,
    },
    /// A model reads one of a server's resources. The arguments are `{ uri }`.
    Resource {
        server: String,
    },
}

impl CallTarget {
    pub fn name(&self) -> String {
        match self {
            Self::Model { name } | Self::Direct { name, .. } => name.clone(),
            Self::Resource { .. } => READ_TOOL.to_owned(),
        }
    }

    pub fn caller(&self) -> CallOrigin {
        match self {
            Self::Model { .. } | Self::Resource { .. } => CallOrigin::Model,
            Self::Direct { caller, .. } => *caller,
        }
    }

    pub fn meta(&self) -> Option<&Payload> {
        match self {
            Self::Model { .. } | Self::Resource { .. } => None,
            Self::Direct { meta, .. } => meta.as_ref(),
        }
    }
}
