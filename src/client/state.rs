//! What a client keeps beside its session.

use super::cache::Cache;
use super::tool_index::ToolIndex;
use crate::protocol::Topic;
use crate::session::Session;
use std::rc::Rc;

pub struct Core {
    pub session: Rc<Session>,
    pub(super) cache: Cache,
    pub(super) tools: ToolIndex,
}

impl Core {
    /// Whether the index has every tool, as the server has them now.
    pub(super) fn are_tools_known(&self) -> bool {
        self.tools.listed_at.get() == Some(self.session.notices.generation(Topic::Tools))
    }
}
