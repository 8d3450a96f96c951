//! A call as its caller wrote it.

use crate::host::model::arguments::Arguments;
use crate::host::rules::consent::CallOrigin;
use crate::js::Payload;

pub struct CallRequest {
    /// The model's id for the call.
    pub id: Option<String>,
    pub target: CallTarget,
    pub arguments: Arguments,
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
}

impl CallTarget {
    pub fn name(&self) -> &String {
        let (Self::Model { name } | Self::Direct { name, .. }) = self;
        name
    }

    pub fn caller(&self) -> CallOrigin {
        match self {
            Self::Model { .. } => CallOrigin::Model,
            Self::Direct { caller, .. } => *caller,
        }
    }

    pub fn meta(&self) -> Option<&Payload> {
        match self {
            Self::Model { .. } => None,
            Self::Direct { meta, .. } => meta.as_ref(),
        }
    }
}
