//! Pieces of TypeScript. A server's text enters only as a comment or as JSON, and cannot get out of either.

#[derive(Clone, Copy)]
pub enum Layout {
    OneLine,
    Indented,
}

impl Layout {
    pub fn object(self, members: &[String]) -> String {
        match self {
            _ if members.is_empty() => "{}".into(),
            Self::OneLine => format!("{{ {} }}", members.join("; ")),
            Self::Indented => format!("{{\n  {};\n}}", members.join(";\n").replace('\n', "\n  ")),
        }
    }

    pub fn commented(self, comment: Option<String>, code: String) -> String {
        match (comment, self) {
            (None, _) => code,
            (Some(comment), Self::OneLine) => format!("{comment} {code}"),
            (Some(comment), Self::Indented) => format!("{comment}\n{code}"),
        }
    }
}

/// A type, and how tightly it binds.
#[derive(Clone, PartialEq)]
pub enum TsType {
    Unknown,
    Plain(String),
    /// A union or an intersection, which needs parentheses inside another.
    Compound(String),
}

impl TsType {
    pub fn named(name: &str) -> Self {
        Self::Plain(name.into())
    }

    pub fn text(self) -> String {
        match self {
            Self::Unknown => "unknown".into(),
            Self::Plain(text) | Self::Compound(text) => text,
        }
    }

    pub fn operand(self) -> String {
        match self {
            Self::Compound(text) => format!("({text})"),
            plain => plain.text(),
        }
    }

    pub fn union(members: Vec<Self>) -> Self {
        if members.contains(&Self::Unknown) {
            return Self::Unknown;
        }
        Self::joined(members, " | ", Self::text).unwrap_or_else(|| Self::named("never"))
    }

    pub fn intersection(mut members: Vec<Self>) -> Self {
        members.retain(|member| *member != Self::Unknown);
        Self::joined(members, " & ", Self::operand).unwrap_or(Self::Unknown)
    }

    fn joined(mut members: Vec<Self>, operator: &str, write: fn(Self) -> String) -> Option<Self> {
        members.dedup();
        if members.len() < 2 {
            return members.pop();
        }
        let texts: Vec<_> = members.into_iter().map(write).collect();
        Some(Self::Compound(texts.join(operator)))
    }
}

/// On one line. An `@` that begins a word is escaped, since compilers and bundlers obey such tags as `@ts-ignore`.
pub fn comment(text: &str) -> Option<String> {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let escape = |word: &str| {
        if word.starts_with('@') {
            format!("\\{word}")
        } else {
            word.into()
        }
    };
    let words: Vec<_> = words.filter(|word| !word.is_empty()).map(escape).collect();
    (!words.is_empty()).then(|| format!("/** {} */", words.join(" ").replace("*/", "*\\/")))
}

/// JSON as a literal. Unlike JSON, some tools take these two for line ends.
pub fn literal(json: &str) -> String {
    json.replace('\u{2028}', "\\u2028")
        .replace('\u{2029}', "\\u2029")
}

/// A property's name, from its JSON.
pub fn key(json: &str) -> String {
    let name = json
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    let is_identifier = |name: &&str| {
        name.starts_with(|first: char| !first.is_ascii_digit())
            && name
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    };
    name.filter(is_identifier)
        .map_or_else(|| literal(json), String::from)
}

/// A name for a type. Its capital keeps it from being a keyword, and it has no `_`, which is left for numbering.
pub fn type_name(hint: &str) -> String {
    let mut name = String::new();
    for word in hint.split(|letter: char| !letter.is_ascii_alphanumeric()) {
        let (first, rest) = word.split_at_checked(1).unwrap_or_default();
        name.extend([&first.to_ascii_uppercase(), rest]);
    }
    if name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        name
    } else {
        format!("Type{name}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_ends_its_comment_or_its_line() {
        let pieces = [
            "*", "/", "*/", "\n", "\r", "\u{2028}", "\u{85}", " ", "@", "a", "\\", "\0",
        ];
        let mut random = fastrand::Rng::with_seed(25);
        for _ in 0..2_000 {
            let text: String = (0..random.usize(..8))
                .filter_map(|_| random.choice(pieces))
                .collect();
            let Some(comment) = comment(&text) else {
                continue;
            };
            assert_eq!(comment.find("*/"), Some(comment.len() - 2), "{text:?}");
            assert!(
                !comment.contains(['\n', '\r', '\u{2028}']) && !comment.contains(" @"),
                "{text:?}"
            );
        }
    }

    #[test]
    fn a_key_is_bare_only_if_it_is_an_identifier() {
        let keys = [r#""a_1""#, r#""1a""#, r#""""#, r#""a-b""#, r#""\"a""#].map(key);
        assert_eq!(keys, ["a_1", r#""1a""#, r#""""#, r#""a-b""#, r#""\"a""#]);
    }

    #[test]
    fn a_name_is_never_a_keyword() {
        assert_eq!(
            ["string", "log_entry", "0", ""].map(type_name),
            ["String", "LogEntry", "Type0", "Type"]
        );
    }
}
