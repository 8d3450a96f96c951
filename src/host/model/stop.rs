//! Why a model stopped, and whether the calls that it wrote until then are whole.
//!
//! Only the reasons that are known as a proper end count as one. Any other may have cut a call short, and an
//! SDK that mends partial JSON makes such a call look complete.

use super::strings::short_name;
use crate::js::JsValue;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum StopReason {
    /// The app passed only a part of the response, or the API does not say.
    #[default]
    NotGiven,
    EndTurn,
    ToolUse,
    /// The API stopped between two items, and the model will go on in the next request.
    Paused(String),
    StopSequence,
    /// The token limit, or the end of the context window.
    MaxTokens,
    /// A filter of content, or the model's refusal.
    Filtered(String),
    /// A failure, a stream that has not ended, or a reason that is newer than this code.
    Interrupted(String),
}

impl StopReason {
    pub fn unfinished() -> Self {
        Self::Interrupted("incomplete".into())
    }

    pub fn read(reason: &JsValue) -> Self {
        Self::named(&short_name(reason).unwrap_or_default())
    }

    /// One table serves all APIs, since gateways pass on each other's words and no two differ in meaning.
    fn named(reason: &str) -> Self {
        match reason.to_ascii_lowercase().as_str() {
            "" => Self::NotGiven,
            "stop" | "end_turn" | "eos" | "eos_token" | "complete" | "completed" => Self::EndTurn,
            "tool_calls" | "tool_call" | "tool_use" | "function_call" => Self::ToolUse,
            "pause_turn" | "compaction" | "steered" => Self::Paused(reason.into()),
            "stop_sequence" => Self::StopSequence,
            "length"
            | "model_length"
            | "max_tokens"
            | "max_output_tokens"
            | "model_context_window_exceeded"
            | "continuation" => Self::MaxTokens,
            "content_filter"
            | "refusal"
            | "safety"
            | "image_safety"
            | "recitation"
            | "image_recitation"
            | "blocklist"
            | "prohibited_content"
            | "image_prohibited_content"
            | "spii"
            | "language" => Self::Filtered(reason.into()),
            _ => Self::Interrupted(reason.into()),
        }
    }

    /// As `replyEnding()` gives it.
    pub fn ending(&self) -> &'static str {
        match self {
            Self::EndTurn | Self::ToolUse | Self::Paused(_) => "complete",
            Self::StopSequence => "stop-sequence",
            Self::MaxTokens => "length",
            Self::Filtered(_) => "filtered",
            Self::NotGiven | Self::Interrupted(_) => "broken",
        }
    }

    pub fn leaves_calls_whole(&self) -> bool {
        matches!(
            self,
            Self::NotGiven | Self::EndTurn | Self::ToolUse | Self::Paused(_)
        )
    }

    /// The reason for a turn that may also mark one of its own calls as unfinished.
    pub fn or_unfinished(self, has_unfinished_call: bool) -> Self {
        if has_unfinished_call && self.leaves_calls_whole() {
            Self::unfinished()
        } else {
            self
        }
    }

    /// As a sampling result has it.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::NotGiven => None,
            Self::EndTurn => Some("endTurn"),
            Self::ToolUse => Some("toolUse"),
            Self::StopSequence => Some("stopSequence"),
            Self::MaxTokens => Some("maxTokens"),
            Self::Paused(name) | Self::Filtered(name) | Self::Interrupted(name) => Some(name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_proper_end_leaves_calls_whole() {
        for (ending, reasons) in [
            ("complete", "stop STOP tool_calls eos completed steered"),
            ("complete", "end_turn tool_use pause_turn"),
            ("stop-sequence", "stop_sequence"),
            ("length", "length MAX_TOKENS max_output_tokens"),
            ("length", "model_context_window_exceeded"),
            ("filtered", "content_filter refusal SAFETY"),
            ("broken", "error incomplete failed cancelled in_progress"),
            ("broken", "MALFORMED_FUNCTION_CALL not_invented_yet"),
        ] {
            for reason in reasons.split(' ').map(StopReason::named) {
                assert_eq!(reason.ending(), ending);
                assert_eq!(reason.leaves_calls_whole(), ending == "complete");
            }
        }
    }

    #[test]
    fn an_unfinished_call_spoils_a_proper_end_but_hides_no_better_reason() {
        assert_eq!(
            StopReason::EndTurn.or_unfinished(true),
            StopReason::unfinished()
        );
        assert_eq!(
            StopReason::MaxTokens.or_unfinished(true),
            StopReason::MaxTokens
        );
        assert_eq!(
            StopReason::EndTurn.or_unfinished(false),
            StopReason::EndTurn
        );
    }

    #[test]
    fn a_server_hears_the_name_that_mcp_has_or_else_the_vendors() {
        let name = |reason| StopReason::named(reason).name().map(str::to_owned);
        assert_eq!(name("model_context_window_exceeded").unwrap(), "maxTokens");
        assert_eq!(name("refusal").unwrap(), "refusal");
    }
}
