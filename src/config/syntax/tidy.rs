//! Takes off what comes with saving and copying. The lines stay where they were.

use super::detect::{Syntax, detect};

pub fn tidy(mut text: String) -> String {
    let marks = text.len() - text.trim_start_matches(has_no_width).len();
    text.drain(..marks);
    if text.contains('\r') {
        text = with_line_feeds(text);
    }
    if is_markdown(&text) {
        text = fenced_code(&text);
    }
    text
}

/// Such characters come along from web pages and chats.
pub fn is_invisible(character: char) -> bool {
    has_no_width(character) || character.is_whitespace() && !" \t\n".contains(character)
}

fn has_no_width(character: char) -> bool {
    matches!(
        character,
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}'
    )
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

/// A string in a file may hold Markdown of its own.
fn is_markdown(text: &str) -> bool {
    let mut fences = text.lines().filter(|line| opening_fence(line).is_some());
    match detect(text) {
        None => fences.next().is_some(),
        // `Usage:` reads like a key, but the lines of a string in YAML are indented.
        Some(Syntax::Yaml) => fences.any(|line| !line.starts_with(' ')),
        Some(_) => false,
    }
}

fn opening_fence(line: &str) -> Option<&'static str> {
    ["```", "~~~"]
        .into_iter()
        .find(|fence| line.trim_start().starts_with(fence))
}

/// The code of a piece of a README, without the prose around it. If it shows a file, its other blocks are steps
/// such as installing, and are dropped too.
fn fenced_code(markdown: &str) -> String {
    let has_file = blocks(markdown).any(|block| detect(&block).is_some());
    let mut code = String::new();
    for mut block in blocks(markdown) {
        if has_file && detect(&block).is_none() {
            block.retain(|character| character == '\n');
        }
        code.push_str(&block);
    }
    code
}

/// The code of each block, with an empty line in place of each other line.
fn blocks(markdown: &str) -> impl Iterator<Item = String> {
    let mut lines = markdown.lines();
    std::iter::from_fn(move || {
        let mut block = String::new();
        let (first, fence) = lines.find_map(|line| {
            block.push('\n');
            Some((line.trim(), opening_fence(line)?))
        })?;
        block.pop();
        let is_mark = |character| fence.contains(character);
        let inline = first.trim_matches(is_mark);
        if first.ends_with(fence) && !inline.is_empty() {
            block.extend([inline, "\n"]);
            return Some(block);
        }
        block.push('\n');
        for line in &mut lines {
            if line.trim_end().ends_with(fence) {
                block.extend([line.trim_end().trim_end_matches(is_mark), "\n"]);
                break;
            }
            block.extend([line, "\n"]);
        }
        Some(block)
    })
}
