//! The table of requests that a client sends.

use crate::js::{self, JsString};

/// Something on the server that can change, and so outdate cached results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Tools,
    Prompts,
    Resources,
    Contents,
}

impl Topic {
    /// The capability under which a server declares it.
    pub fn capability(self) -> &'static str {
        match self {
            Self::Tools => "tools",
            Self::Prompts => "prompts",
            Self::Resources | Self::Contents => "resources",
        }
    }
}

pub struct Method {
    pub name: &'static str,
    /// Running it twice does no harm, so it may be asked again when its answer is lost.
    pub repeatable: bool,
    /// The server is told when the client stops waiting. Progress is asked for on the same requests.
    pub cancellable: bool,
    /// The server may need the user or a model before it can answer.
    pub interactive: bool,
    /// The required parameter that says what the request is about; also its `Mcp-Name`.
    pub subject: Option<&'static str>,
    /// Set if the result may be cached.
    pub topic: Option<Topic>,
    pub list: Option<List>,
}

/// The shape of a paginated list.
#[derive(Clone, Copy, Default)]
pub struct List {
    /// The field that has the items.
    pub items: &'static str,
    /// The field that identifies an item.
    pub key: &'static str,
}

impl Method {
    const fn read(name: &'static str) -> Self {
        Self {
            name,
            repeatable: true,
            cancellable: true,
            interactive: false,
            subject: None,
            topic: None,
            list: None,
        }
    }

    const fn list(
        name: &'static str,
        topic: Topic,
        items: &'static str,
        key: &'static str,
    ) -> Self {
        Self {
            topic: Some(topic),
            list: Some(List { items, key }),
            ..Self::read(name)
        }
    }

    const fn about(name: &'static str, subject: &'static str) -> Self {
        Self {
            subject: Some(subject),
            interactive: true,
            ..Self::read(name)
        }
    }

    const fn bookkeeping(name: &'static str, subject: Option<&'static str>) -> Self {
        Self {
            subject,
            cancellable: false,
            ..Self::read(name)
        }
    }

    pub fn named(name: &JsString) -> &'static Self {
        KNOWN
            .into_iter()
            .find(|method| js::same(name, js::literal(method.name)))
            .unwrap_or(&UNKNOWN)
    }

    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

pub static CALL_TOOL: Method = Method {
    repeatable: false,
    ..Method::about("tools/call", "name")
};
pub static GET_PROMPT: Method = Method::about("prompts/get", "name");
pub static READ_RESOURCE: Method = Method {
    topic: Some(Topic::Contents),
    ..Method::about("resources/read", "uri")
};
pub static LIST_TOOLS: Method = Method::list("tools/list", Topic::Tools, "tools", "name");
pub static LIST_PROMPTS: Method = Method::list("prompts/list", Topic::Prompts, "prompts", "name");
pub static LIST_RESOURCES: Method =
    Method::list("resources/list", Topic::Resources, "resources", "uri");
pub static LIST_TEMPLATES: Method = Method::list(
    "resources/templates/list",
    Topic::Resources,
    "resourceTemplates",
    "uriTemplate",
);
pub static COMPLETE: Method = Method::read("completion/complete");
pub static LISTEN: Method = Method::read("subscriptions/listen");
pub static SUBSCRIBE: Method = Method::bookkeeping("resources/subscribe", Some("uri"));
pub static UNSUBSCRIBE: Method = Method::bookkeeping("resources/unsubscribe", Some("uri"));
pub static SET_LOG_LEVEL: Method = Method::bookkeeping("logging/setLevel", None);
pub static PING: Method = Method::bookkeeping("ping", None);
pub static DISCOVER: Method = Method::bookkeeping("server/discover", None);
pub static INITIALIZE: Method = Method::bookkeeping("initialize", None);
pub static GET_TASK: Method = Method::bookkeeping("tasks/get", Some("taskId"));
pub static UPDATE_TASK: Method = Method::bookkeeping("tasks/update", Some("taskId"));
pub static CANCEL_TASK: Method = Method::bookkeeping("tasks/cancel", Some("taskId"));
pub static TASK_RESULT: Method = Method {
    cancellable: false,
    ..Method::about("tasks/result", "taskId")
};
/// Stands for every other method, about which the worst is assumed.
pub static UNKNOWN: Method = Method {
    repeatable: false,
    interactive: true,
    ..Method::read("")
};

/// Commonest first.
static KNOWN: [&Method; 17] = [
    &CALL_TOOL,
    &READ_RESOURCE,
    &GET_PROMPT,
    &LIST_TOOLS,
    &LIST_PROMPTS,
    &LIST_RESOURCES,
    &LIST_TEMPLATES,
    &COMPLETE,
    &SUBSCRIBE,
    &UNSUBSCRIBE,
    &SET_LOG_LEVEL,
    &PING,
    &DISCOVER,
    &GET_TASK,
    &UPDATE_TASK,
    &CANCEL_TASK,
    &TASK_RESULT,
];
