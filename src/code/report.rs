//! What the model is told of a script's failure and of its calls.

/// So many of the last calls get a line each. Earlier ones are counted.
const CALLS_IN_FULL: usize = 20;
const MAX_LINE_CHARS: usize = 160;
/// How the engine names the script in a stack, where it starts at the second line.
const FRAME: &str = "script:";

#[derive(Clone, PartialEq)]
pub enum ScriptCallStatus {
    Queued,
    Started,
    Succeeded,
    Failed(String),
}

/// A call as it is reported: its texts are cut short.
pub struct ScriptCall {
    pub name: String,
    pub arguments: String,
    pub status: ScriptCallStatus,
}

impl ScriptCallStatus {
    fn word(&self) -> &'static str {
        match self {
            Self::Queued => "not run",
            Self::Started => "cancelled, but may have run",
            Self::Succeeded => "ran",
            Self::Failed(_) => "failed",
        }
    }
}

impl ScriptCall {
    fn line(&self, number: usize) -> String {
        let line = format!(
            "\n{number}. {}({}): {}",
            self.name,
            self.arguments,
            self.status.word()
        );
        match &self.status {
            ScriptCallStatus::Failed(message) => format!("{line}: {message}"),
            _ => line,
        }
    }
}

pub fn describe_calls(calls: &[ScriptCall]) -> String {
    if calls.is_empty() {
        return "No tool was called.".into();
    }
    let counted = calls.len().saturating_sub(CALLS_IN_FULL);
    let mut counts = std::collections::BTreeMap::new();
    for call in calls.iter().take(counted) {
        *counts
            .entry((&call.name, call.status.word()))
            .or_insert(0_usize) += 1;
    }
    let counts = counts.iter().map(|((name, word), count)| {
        format!("\n{count} of the first {counted}, to {name}: {word}")
    });
    let lines = (1..)
        .zip(calls)
        .skip(counted)
        .map(|(number, call)| call.line(number));
    std::iter::once("Its calls:".into())
        .chain(counts)
        .chain(lines)
        .collect()
}

/// `stack` is the engine's. An error in the prelude or a built-in is placed at the script's call of it.
pub fn describe_failure(code: &str, stack: &str, cause: &str) -> String {
    let place = stack.lines().find_map(|frame| {
        let (line, column) = position_in(frame)?;
        let text = code.lines().nth(line.checked_sub(1)?)?;
        Some(format!(
            " at line {line}, column {column}: {}",
            around(text, column)
        ))
    });
    format!(
        "The script failed{}\n{cause}",
        place.as_deref().unwrap_or(".")
    )
}

fn position_in(frame: &str) -> Option<(usize, usize)> {
    let (_, position) = frame.trim_end_matches(')').rsplit_once(FRAME)?;
    let (line, column) = position.split_once(':')?;
    Some((
        line.parse::<usize>().ok()?.checked_sub(1)?,
        column.parse().ok()?,
    ))
}

/// A model may write a whole script on one line.
fn around(line: &str, column: usize) -> String {
    let is_long = line.chars().nth(MAX_LINE_CHARS).is_some();
    let start = if is_long {
        column.saturating_sub(MAX_LINE_CHARS / 2)
    } else {
        0
    };
    let shown: String = line.chars().skip(start).take(MAX_LINE_CHARS).collect();
    shown.trim().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_placed_at_the_innermost_line_of_the_script() {
        let stack = "    at parse (native)\n    at f (prelude:1:260)\n    at g (script:3:9)\n    at script:2:1\n";
        assert_eq!(
            describe_failure("g();\n  JSON.parse('');", stack, "Bad"),
            "The script failed at line 2, column 9: JSON.parse('');\nBad"
        );
    }

    #[test]
    fn a_place_outside_the_script_is_left_out() {
        for stack in [
            "",
            "at script:1:2",
            "at script:0:0",
            "at script:3:1",
            "at script:x:é",
        ] {
            assert_eq!(
                describe_failure("{", stack, "Bad"),
                "The script failed.\nBad"
            );
        }
    }

    #[test]
    fn a_long_line_is_shown_around_the_column() {
        let code = ["é".repeat(500), "here".into(), "x".repeat(500)].concat();
        let report = describe_failure(&code, "at script:2:501", "");
        assert!(
            report.contains("éherex") && report.chars().count() < 220,
            "{report}"
        );
    }

    #[test]
    fn early_calls_are_counted_and_the_last_are_listed() {
        let call = |index: usize| ScriptCall {
            name: "a__b".into(),
            arguments: index.to_string(),
            status: match index {
                3 | 500 => ScriptCallStatus::Failed("No".into()),
                _ => ScriptCallStatus::Succeeded,
            },
        };
        let report = describe_calls(&(1..=500).map(call).collect::<Vec<_>>());
        assert!(report.starts_with(
            "Its calls:\n1 of the first 480, to a__b: failed\n479 of the first 480, to a__b: ran\n481. a__b(481): ran\n"
        ));
        assert!(report.ends_with("\n500. a__b(500): failed: No"));
    }
}
