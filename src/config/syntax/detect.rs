//! Tells what kind of text this is, from how it begins.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    Json,
    /// Documentation often shows members without the braces around them.
    JsonMembers,
    Toml,
    Yaml,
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
        let is_address = line.contains("](") || inside.starts_with("::");
        (!is_address).then_some(if is_list { Syntax::Json } else { Syntax::Toml })
    } else if starts_with(&["---", "%YAML"]) {
        Some(Syntax::Yaml)
    } else {
        after_key(rest.strip_prefix("- ").unwrap_or(rest))
    }
}

fn after_key(text: &str) -> Option<Syntax> {
    let is_quoted = text.starts_with('"');
    let (key, rest) = if let Some(quoted) = text.strip_prefix(['"', '\'']) {
        quoted.split_once(['"', '\''])?
    } else {
        let ends_key = |character: char| match character {
            '_' | '-' | '.' | '$' | '"' => false,
            '“' | '‘' => true,
            _ => character.is_whitespace() || character.is_ascii_punctuation(),
        };
        text.split_at(text.find(ends_key)?)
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
    // `API_KEY=... npx server` is a command line, and so is PowerShell's `$key = ...`.
    let is_in_capitals = !key.contains(|character: char| character.is_ascii_lowercase());
    let sets_variable = rest.starts_with('=') && is_in_capitals || text.starts_with('$');
    (sign.starts_with('=') && !sets_variable).then_some(Syntax::Toml)
}
