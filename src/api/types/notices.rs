//! What listeners hear.

use super::open::{Object, open_struct};
use serde::{Deserialize, Serialize};
use serde_json::Value;

open_struct! {
    /// How far a call has come.
    Progress {
        /// It rises, in any unit.
        progress: f64,
    }
    optional {
        /// Where it will end, if that is known.
        total: Option<f64>,
        /// What is being done.
        message: Option<String>,
        /// Set if the call has become a task, whose status changed.
        task: Option<Task>,
    }
}

open_struct! {
    /// A long-running call on the server.
    Task {
        /// What it is resumed by.
        task_id: String,
    }
    optional {
        /// `working`, `input_required`, `completed`, `failed` or `cancelled`.
        status: String,
        /// The status in the server's words.
        status_message: Option<String>,
    }
}

/// How grave a log message is, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogLevel {
    /// Detail for a developer.
    Debug,
    /// Ordinary work.
    #[default]
    Info,
    /// Ordinary, but worth noting.
    Notice,
    /// Something may be wrong.
    Warning,
    /// Something failed.
    Error,
    /// A part of the server failed.
    Critical,
    /// Someone must act now.
    Alert,
    /// The server is unusable.
    Emergency,
}

open_struct! {
    /// Something that a server logged.
    LogMessage {
        /// A level that the protocol does not have counts as `Info`.
        #[serde(default, deserialize_with = "super::open::or_default")]
        level: LogLevel,
    }
    optional {
        /// The part of the server that it comes from.
        logger: Option<String>,
        /// A text, or any JSON.
        data: Value,
    }
}

/// A notification that no other event covers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notification {
    /// Its method.
    pub method: String,
    /// Its params, which may be empty.
    pub params: Object,
}

/// Which way a message went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// From the server.
    In,
    /// To the server.
    Out,
}
