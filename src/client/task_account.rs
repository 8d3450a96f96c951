//! What a server says of a task, in either era.

use super::task_status::TaskStatus;
use crate::js::{self, JsString, Payload, object};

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
        let status_name = task.get("status");
        let known = TaskStatus::NAMED
            .iter()
            .find(|(name, _)| status_name.is(name));
        let interval = task.get("pollIntervalMs").or(task.get("pollInterval"));
        Self {
            status: known.map(|(_, status)| *status).unwrap_or_default(),
            status_name,
            message: task.get("statusMessage"),
            poll_interval_ms: interval.number(),
            result: task.get("result"),
            error: task.get("error"),
            input_requests: task.get("inputRequests"),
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
