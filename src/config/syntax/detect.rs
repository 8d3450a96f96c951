//! Tells what kind of text this is, from how it begins.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    Json,
    /// Documentation often shows members without the braces around them.
    JsonMembers,
    Toml,
    Yaml,
}

/// Takes off what comes with saving and copying. The lines stay where they were.
pub fn tidy(mut text: String) -> String {
    let marks = text.len() - text.trim_start_matches('\u{FEFF}').len();
    text.drain(..marks);
    if text.contains('\n') {
        text.retain(|character| character != '\r');
    } else if text.contains('\r') {
        text = text.replace('\r', "\n");
    }
    if text.trim_start().starts_with("```") {
        remove_fence(&mut text);
    }
    text
}

/// A Markdown fence comes along with text from a README.
fn remove_fence(text: &mut String) {
    let start = text.len() - text.trim_start().len();
    let after_ticks = text[start..].trim_start_matches('`');
    let end = match after_ticks.find('\n') {
        Some(line_end) => text.len() - after_ticks.len() + line_end,
        None => text.len() - after_ticks.len(),
    };
    text.drain(start..end);
    text.truncate(text.trim_end().trim_end_matches('`').len());
}

/// `None` is for what is not a file: URLs, command lines, or anything else that was pasted.
pub fn detect(text: &str) -> Option<Syntax> {
    let mut rest = text.trim_start();
    while rest.starts_with('#') {
        rest = rest.split_once('\n').unwrap_or_default().1.trim_start();
    }
    let line = rest.lines().next().unwrap_or_default();
    let starts_with = |prefixes: &[&str]| prefixes.iter().any(|prefix| line.starts_with(prefix));

    if starts_with(&["{", "//", "/*"]) {
        Some(Syntax::Json)
    } else if let Some(inside) = rest.strip_prefix('[') {
        let is_list = inside.trim_start().starts_with(['{', ']']) || line.trim_end() == "[";
        let is_link = line.contains("](");
        (!is_link).then_some(if is_list { Syntax::Json } else { Syntax::Toml })
    } else if starts_with(&["---", "%YAML"]) {
        Some(Syntax::Yaml)
    } else {
        after_key(rest.strip_prefix("- ").unwrap_or(rest))
    }
}

fn after_key(text: &str) -> Option<Syntax> {
    let is_quoted = text.starts_with('"');
    let (key, rest) = if text.starts_with(['"', '\'']) {
        text[1..].split_once(['"', '\''])?
    } else {
        let is_in_key =
            |character: char| character.is_alphanumeric() || "_-.$\"".contains(character);
        text.split_at(text.find(|character| !is_in_key(character))?)
    };
    let sign = rest.trim_start_matches([' ', '\t']);
    if let Some(value) = sign.strip_prefix(':') {
        let opens_block = value.trim_start_matches(' ').starts_with('\n')
            && !value.trim_start().starts_with(['{', '[']);
        if is_quoted && !opens_block {
            return Some(Syntax::JsonMembers);
        }
        return value
            .chars()
            .next()
            .is_none_or(char::is_whitespace)
            .then_some(Syntax::Yaml);
    }
    // `API_KEY=... npx server` is a command line.
    let sets_variable =
        rest.starts_with('=') && !key.contains(|character: char| character.is_ascii_lowercase());
    (sign.starts_with('=') && !sets_variable).then_some(Syntax::Toml)
}
