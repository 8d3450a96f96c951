//! What the protocol sends, as serde types.
//!
//! Nothing is lost to a newer server: each struct keeps the fields that it does not name in `extra`, and an
//! enum keeps an unknown case as `Other`. A descriptive field that is `null` or of the wrong type counts as absent.

mod content;
mod elicitation;
mod notices;
mod open;
mod peer;
mod prompts;
mod resources;
mod sampling;
#[cfg(test)]
mod tests;
mod tools;

pub use content::{Content, EmbeddedResource, Media, Role, Text, ToolResult, ToolUse};
pub use elicitation::{FormAnswer, FormRequest, UrlAnswer, UrlRequest};
pub use notices::{Direction, LogLevel, LogMessage, Notification, Progress, Task};
pub use open::Object;
pub use peer::{Implementation, Root};
pub use prompts::{
    Completion, CompletionRequest, GetPromptResult, Prompt, PromptArgument, PromptMessage,
};
pub use resources::{ReadResourceResult, Resource, ResourceContents, ResourceTemplate};
pub use sampling::{SamplingMessage, SamplingRequest, SamplingResult};
pub(super) use tools::structure_misfit;
pub use tools::{CallToolResult, Tool, ToolAnnotations};
