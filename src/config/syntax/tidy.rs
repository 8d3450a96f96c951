//! Takes off what comes with saving and copying. The lines stay where they were.

use super::detect::detect;

pub fn tidy(mut text: String) -> String {
    let marks = text.len() - text.trim_start_matches('\u{FEFF}').len();
    text.drain(..marks);
    if text.contains('\r') {
        text = with_line_feeds(text);
    }
    // A string in a file may hold Markdown of its own.
    if detect(&text).is_none() && text.lines().any(is_fence) {
        text = fenced_code(&text);
    }
    text
}

/// In place, since the text may be large.
fn with_line_feeds(text: String) -> String {
    let mut bytes = text.into_bytes();
    let mut follows_return = false;
    bytes.retain_mut(|byte| {
        let ends_pair = follows_return && *byte == b'\n';
        follows_return = *byte == b'\r';
        if follows_return {
            *byte = b'\n';
        }
        !ends_pair
    });
    String::from_utf8(bytes).unwrap_or_default()
}

fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```")
}

/// The code of a piece of a README, without the prose around it.
fn fenced_code(markdown: &str) -> String {
    let (mut code, mut is_inside) = (String::new(), false);
    for line in markdown.lines() {
        let has_closing_fence = line.trim_end().ends_with("```");
        let content = line.trim().trim_matches('`');
        if !is_inside && is_fence(line) {
            is_inside = content.is_empty() || !has_closing_fence;
            code.push_str(if is_inside { "" } else { content });
        } else if is_inside {
            is_inside = !has_closing_fence;
            code.push_str(if is_inside {
                line
            } else {
                line.trim_end().trim_end_matches('`')
            });
        }
        code.push('\n');
    }
    code
}
