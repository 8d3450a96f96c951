//! What a task's status means for whoever follows it.

const USUAL_POLL_MS: f64 = 1000.0;
const SHORTEST_POLL_MS: f64 = 10.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TaskStatus {
    /// Also stands for any status that the client does not know.
    #[default]
    Working,
    InputRequired,
    Completed,
    Failed,
    Cancelled,
}

impl TaskStatus {
    pub const NAMED: [(&'static str, Self); 4] = [
        ("input_required", Self::InputRequired),
        ("completed", Self::Completed),
        ("failed", Self::Failed),
        ("cancelled", Self::Cancelled),
    ];

    pub fn is_over(self) -> bool {
        matches!(self, Self::Completed | Self::Failed | Self::Cancelled)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PollStep {
    Poll,
    GiveResult,
    GiveError,
    /// It has ended with neither.
    GiveUp,
}

/// For the extension, whose polls carry the outcome. The first account of a task, which is not from a poll,
/// may say that it is over and leave the outcome out.
pub fn poll_step(
    status: TaskStatus,
    has_result: bool,
    has_error: bool,
    is_from_poll: bool,
) -> PollStep {
    match status {
        TaskStatus::Completed if has_result => PollStep::GiveResult,
        TaskStatus::Failed if has_error => PollStep::GiveError,
        TaskStatus::Cancelled => PollStep::GiveUp,
        TaskStatus::Completed | TaskStatus::Failed if is_from_poll => PollStep::GiveUp,
        _ => PollStep::Poll,
    }
}

pub fn poll_interval_ms(asked_ms: Option<f64>) -> f64 {
    asked_ms.unwrap_or(USUAL_POLL_MS).max(SHORTEST_POLL_MS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_is_polled_until_it_has_an_outcome() {
        assert_eq!(
            poll_step(TaskStatus::Working, true, true, true),
            PollStep::Poll
        );
        assert_eq!(
            poll_step(TaskStatus::InputRequired, false, false, true),
            PollStep::Poll
        );
        assert_eq!(
            poll_step(TaskStatus::Completed, true, false, false),
            PollStep::GiveResult
        );
        assert_eq!(
            poll_step(TaskStatus::Failed, false, true, false),
            PollStep::GiveError
        );
    }

    #[test]
    fn a_task_that_is_born_finished_is_polled_once_for_its_outcome() {
        assert_eq!(
            poll_step(TaskStatus::Completed, false, false, false),
            PollStep::Poll
        );
        assert_eq!(
            poll_step(TaskStatus::Completed, false, false, true),
            PollStep::GiveUp
        );
        assert_eq!(
            poll_step(TaskStatus::Cancelled, false, false, false),
            PollStep::GiveUp
        );
    }

    #[test]
    fn a_server_cannot_ask_for_a_busy_loop() {
        assert_eq!(
            [None, Some(0.0), Some(-5.0), Some(250.0)].map(poll_interval_ms),
            [1000.0, 10.0, 10.0, 250.0]
        );
    }
}
