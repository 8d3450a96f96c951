//! Why a model stopped, and whether the calls that it wrote until then are whole.
//!
//! Each API is asked which reasons are a proper end. Any other may have cut a call short, and an SDK that
//! mends partial JSON makes such a call look complete.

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
    /// A filter, a failure, a stream that has not ended, or a reason that is newer than this code.
    Interrupted(String),
}

impl StopReason {
    pub fn unfinished() -> Self {
        Self::Interrupted("incomplete".into())
    }

    /// The services that copy this API have names of their own for a proper end.
    pub fn of_openai_chat(finish_reason: &str) -> Self {
        match finish_reason.to_ascii_lowercase().as_str() {
            "" => Self::NotGiven,
            "stop" | "end_turn" | "eos" | "eos_token" | "complete" => Self::EndTurn,
            "tool_calls" | "tool_call" | "tool_use" | "function_call" => Self::ToolUse,
            "length" | "model_length" | "max_tokens" => Self::MaxTokens,
            _ => Self::Interrupted(finish_reason.into()),
        }
    }

    /// From `incomplete_details.reason` if there is one, and else from `status`.
    pub fn of_openai_responses(reason: &str) -> Self {
        match reason {
            "completed" => Self::EndTurn,
            "steered" => Self::Paused(reason.into()),
            "max_output_tokens" => Self::MaxTokens,
            _ => Self::Interrupted(reason.into()),
        }
    }

    pub fn of_anthropic(stop_reason: &str) -> Self {
        match stop_reason {
            "end_turn" => Self::EndTurn,
            "tool_use" => Self::ToolUse,
            "pause_turn" | "compaction" => Self::Paused(stop_reason.into()),
            "stop_sequence" => Self::StopSequence,
            "max_tokens" | "model_context_window_exceeded" => Self::MaxTokens,
            _ => Self::Interrupted(stop_reason.into()),
        }
    }

    pub fn of_gemini(finish_reason: &str) -> Self {
        match finish_reason {
            "STOP" => Self::EndTurn,
            "MAX_TOKENS" => Self::MaxTokens,
            _ => Self::Interrupted(finish_reason.into()),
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
            Self::Paused(name) | Self::Interrupted(name) => Some(name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_whole_only(read: fn(&str) -> StopReason, whole: &str, cut: &str) {
        for reason in whole.split(' ') {
            assert!(read(reason).leaves_calls_whole(), "{reason}");
        }
        for reason in cut.split(' ').chain(["not_invented_yet"]) {
            assert!(!read(reason).leaves_calls_whole(), "{reason}");
        }
    }

    #[test]
    fn only_a_proper_end_leaves_calls_whole() {
        assert_whole_only(
            StopReason::of_openai_chat,
            "stop tool_calls STOP eos ",
            "length content_filter error",
        );
        assert_whole_only(
            StopReason::of_openai_responses,
            "completed steered",
            "max_output_tokens content_filter incomplete failed cancelled in_progress",
        );
        assert_whole_only(
            StopReason::of_anthropic,
            "end_turn tool_use pause_turn",
            "max_tokens model_context_window_exceeded schema_enforcement_failed refusal stop_sequence",
        );
        assert_whole_only(
            StopReason::of_gemini,
            "STOP",
            "MAX_TOKENS MALFORMED_FUNCTION_CALL SAFETY",
        );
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
        let name = |reason| StopReason::of_anthropic(reason).name().map(str::to_owned);
        assert_eq!(name("model_context_window_exceeded").unwrap(), "maxTokens");
        assert_eq!(name("refusal").unwrap(), "refusal");
    }
}
