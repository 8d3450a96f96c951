//! What a server says of a task, in either era.

use super::task_status::TaskStatus;
use crate::js::{self, JsString, Payload, object};
use crate::protocol::view::TaskView;

#[derive(Default)]
pub struct TaskAccount {
    pub status: TaskStatus,
    /// As the server wrote it, which may be a status that the client does not know.
    pub status_name: Payload,
    pub message: Payload,
    pub poll_interval_ms: Option<f64>,
    /// These three come only with the extension's polls.
    pub result: Payload,
    pub error: Payload,
    pub input_requests: Payload,
}

impl TaskAccount {
    pub fn read(task: &Payload) -> Self {
        let task = TaskView(task);
        let status_name = task.status();
        let known = TaskStatus::NAMED
            .iter()
            .find(|(name, _)| status_name.is(name));

        Self {
            status: known.map(|(_, status)| *status).unwrap_or_default(),
            status_name,
            message: task.status_message(),
            poll_interval_ms: task.poll_interval_ms().or(task.poll_interval()),
            result: task.result(),
            error: task.error(),
            input_requests: task.input_requests(),
        }
    }

    pub fn says_the_same_as(&self, other: &Self) -> bool {
        js::same(&self.status_name, &other.status_name) && js::same(&self.message, &other.message)
    }

    /// What the app is told.
    pub fn summary(&self, id: &JsString) -> Payload {
        object! {
            "taskId" => id,
            "status" => self.status_name,
            "statusMessage" => self.message.clone().text(),
        }
    }
}
