//! YAML as a tree of bounded size and depth, for config files and for the frontmatter of skills.
//!
//! The parser is a port of libyaml. Like the parsers of the apps, and unlike a strict one, it lets the lines of a
//! `[list]` or a quoted text stand at any indentation.

use libyaml_safer::{EventData, Mark, Parser, ScalarStyle};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// The tree takes up to 100 bytes for each byte of text.
pub const MAX_BYTES: usize = 256 * 1024;
const MAX_DEPTH: usize = 64;
/// A few aliases can stand for gigabytes, so each counts for all that it repeats.
const MAX_EXPANDED_BYTES: usize = 8 * MAX_BYTES;

#[derive(Debug, PartialEq)]
pub enum Yaml {
    /// A scalar without quotes, as it is written. It may stand for null, a boolean or a number.
    Plain(String),
    Text(String),
    List(Vec<Rc<Yaml>>),
    Map(Vec<(String, Rc<Yaml>)>),
}

impl Yaml {
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Plain(text) if ["", "~", "null", "Null", "NULL"].contains(&text.as_str()))
    }
}

/// `cause` quotes nothing of the text, which may hold a secret.
#[derive(Debug, PartialEq)]
pub struct YamlError {
    pub line: usize,
    pub column: usize,
    pub cause: &'static str,
}

impl YamlError {
    fn at(mark: Mark, cause: &'static str) -> Self {
        Self {
            line: mark.line as usize + 1,
            column: mark.column as usize + 1,
            cause,
        }
    }
}

/// Reads the one document of `text`.
pub fn parse(text: &str) -> Result<Rc<Yaml>, YamlError> {
    if text.len() > MAX_BYTES {
        return Err(YamlError::at(Mark::default(), "it is over 256 kB"));
    }
    // The parser panics in two places: at a block of text that ends without a line break, and at `[!tag, ...]`.
    let text = [text, if text.ends_with('\n') { "" } else { "\n" }].concat();
    if let Some(probe) = without_tags_before_commas(&text) {
        build(&probe)?;
    }
    build(&text)
}

/// With `@` for each `!` that may begin such a tag. Both are ordinary within a value, and `@` cannot begin one.
fn without_tags_before_commas(text: &str) -> Option<String> {
    let mut probe = String::new();
    for word in text.split_inclusive([' ', '\n', ',']) {
        let is_suspect = |character| character == '!' && word.ends_with(',');
        let characters = word.chars();
        probe.extend(characters.map(|other| if is_suspect(other) { '@' } else { other }));
    }
    (probe != text).then_some(probe)
}

fn build(text: &str) -> Result<Rc<Yaml>, YamlError> {
    let mut builder = Builder {
        text,
        ..Builder::default()
    };
    builder.parser.set_input(text.as_bytes());
    let document = builder.document();
    document.map_err(|cause| YamlError::at(builder.mark, cause))
}

/// The parser does not say where it met one.
fn first_control_character(text: &str) -> Mark {
    let mut mark = Mark::default();
    for character in text.chars() {
        match character {
            '\n' => (mark.line, mark.column) = (mark.line + 1, 0),
            _ if character.is_control() && !character.is_whitespace() => break,
            _ => mark.column += 1,
        }
    }
    mark
}

type Built<T = ()> = Result<T, &'static str>;

#[derive(Clone)]
struct Measured {
    value: Rc<Yaml>,
    bytes: usize,
    depth: usize,
}

#[derive(Default)]
struct Builder<'a> {
    text: &'a str,
    parser: Parser<&'a [u8]>,
    /// Where the last event began, or the parser failed.
    mark: Mark,
    anchors: BTreeMap<String, Measured>,
    bytes: usize,
}

const TOO_DEEP: &str = "it nests past a depth of 64";

impl Builder<'_> {
    fn document(&mut self) -> Built<Rc<Yaml>> {
        let mut document = None;
        while let Some(Measured { value, .. }) = self.node(0)? {
            if !value.is_null() && document.replace(value).is_some() {
                return Err("it has more than one document");
            }
        }
        Ok(document.unwrap_or_else(|| Rc::new(Yaml::Plain(String::new()))))
    }

    /// Passes over those that only frame a document.
    fn event(&mut self) -> Built<EventData> {
        loop {
            let event = self.parser.parse().map_err(|error| {
                let mark = error.problem_mark();
                self.mark = mark.unwrap_or_else(|| first_control_character(self.text));
                error.problem()
            })?;
            self.mark = event.start_mark;
            match event.data {
                EventData::StreamStart { .. }
                | EventData::DocumentStart { .. }
                | EventData::DocumentEnd { .. } => {}
                other => return Ok(other),
            }
        }
    }

    /// The next value, which stands within `level` lists and maps. `None` at the end of the innermost, or of the text.
    fn node(&mut self, level: usize) -> Built<Option<Measured>> {
        let bytes_before = self.bytes;
        let ((value, depth), anchor) = match self.event()? {
            EventData::Scalar {
                value,
                style,
                anchor,
                tag,
                ..
            } => {
                let is_text = style != ScalarStyle::Plain || is_text_tag(tag.as_deref())?;
                // `key: &abc` is more likely a password than an anchor for nothing.
                if anchor.is_some() && !is_text && value.is_empty() {
                    return Err("a value that starts with & needs quotes");
                }
                self.count(value.len() + 1)?;
                let value = Rc::new(match is_text {
                    true => Yaml::Text(value),
                    false => Yaml::Plain(value),
                });
                ((value, 0), anchor)
            }
            EventData::Alias { anchor } => {
                let repeated = self.anchors.get(&anchor).cloned();
                let repeated = repeated
                    .ok_or("a value that starts with * needs quotes, unless it is an alias")?;
                self.count(repeated.bytes)?;
                ((repeated.value, repeated.depth), None)
            }
            EventData::SequenceStart { anchor, .. } => (self.collection(false, level)?, anchor),
            EventData::MappingStart { anchor, .. } => (self.collection(true, level)?, anchor),
            _ => return Ok(None),
        };
        if level + depth > MAX_DEPTH {
            return Err(TOO_DEEP);
        }
        let node = Measured {
            value,
            bytes: self.bytes - bytes_before,
            depth,
        };
        if let Some(name) = anchor {
            self.anchors.insert(name, node.clone());
        }
        Ok(Some(node))
    }

    /// A list or a map, and its depth. A map's children are its keys and values in turn.
    fn collection(&mut self, is_map: bool, level: usize) -> Built<(Rc<Yaml>, usize)> {
        // This also bounds the recursion.
        if level == MAX_DEPTH {
            return Err(TOO_DEEP);
        }
        self.count(2)?;
        let (mut children, mut keys, mut depth) = (Vec::new(), BTreeSet::new(), 1);
        while let Some(child) = self.node(level + 1)? {
            let is_key = is_map && children.len() % 2 == 0;
            if is_key && !keys.insert(key_text(&child.value)?.into()) {
                return Err("duplicate key");
            }
            depth = depth.max(child.depth + 1);
            children.push(child.value);
        }
        let value = match is_map {
            true => Yaml::Map(members(&children, keys)?),
            false => Yaml::List(children),
        };
        Ok((Rc::new(value), depth))
    }

    fn count(&mut self, bytes: usize) -> Built {
        self.bytes += bytes;
        match self.bytes > MAX_EXPANDED_BYTES {
            true => Err("its aliases expand to over 2 MB"),
            false => Ok(()),
        }
    }
}

/// `key: !abc` is a tag to YAML, and reading on would lose what was meant as a password.
fn is_text_tag(tag: Option<&str>) -> Built<bool> {
    match tag.map(|tag| tag.strip_prefix("tag:yaml.org,2002:")) {
        None => Ok(false),
        Some(Some(standard)) => Ok(standard == "str"),
        Some(None) => Err("a value that starts with ! needs quotes"),
    }
}

fn key_text(key: &Yaml) -> Built<&str> {
    match key {
        Yaml::Plain(text) | Yaml::Text(text) => Ok(text),
        _ => Err("a value that starts with { or [ needs quotes here"),
    }
}

/// Pairs the children up. `<<` brings in the members of other maps, except those that `keys` has.
fn members(children: &[Rc<Yaml>], mut keys: BTreeSet<String>) -> Built<Vec<(String, Rc<Yaml>)>> {
    let mut members = Vec::new();
    for [key, value] in children.as_chunks::<2>().0 {
        if !matches!(&**key, Yaml::Plain(text) if text == "<<") {
            members.push((key_text(key)?.into(), value.clone()));
            continue;
        }
        let sources = match &**value {
            Yaml::List(sources) => sources.as_slice(),
            _ => std::slice::from_ref(value),
        };
        for source in sources {
            let Yaml::Map(inherited) = &**source else {
                return Err("<< must be followed by a map");
            };
            for member in inherited {
                if keys.insert(member.0.clone()) {
                    members.push(member.clone());
                }
            }
        }
    }
    Ok(members)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cause(text: &str) -> &'static str {
        parse(text).unwrap_err().cause
    }

    #[test]
    fn a_merge_gives_way_to_the_maps_own_keys() {
        let merged = parse("- &a {x: 1, y: 2}\n- {<<: *a, y: 3}").unwrap();
        assert_eq!(merged, parse("- {x: 1, y: 2}\n- {x: 1, y: 3}").unwrap());
    }

    #[test]
    fn aliases_cannot_multiply_or_deepen_the_tree() {
        let (mut wide, mut deep) = ("- &a0 x\n".to_string(), "- &a0 x\n".to_string());
        for level in 0..100 {
            wide += &format!("- &a{} [*a{level}, *a{level}]\n", level + 1);
            deep += &format!("- &a{} [*a{level}]\n", level + 1);
        }
        assert!(cause(&wide).contains("2 MB"));
        assert!(cause(&deep).contains("depth"));
        assert!(cause("&a [*a]").contains("alias"));
    }

    #[test]
    fn a_password_that_looks_like_syntax_is_neither_lost_nor_quoted() {
        for password in [
            "!hunter2",
            "&hunter2",
            "*hunter2",
            "@hunter2",
            "{{hunter2}}",
        ] {
            let cause = cause(&format!("key: {password}\n"));
            assert!(!cause.contains("hunter") && !cause.contains('@'), "{cause}");
        }
    }

    #[test]
    fn brackets_and_quotes_may_close_at_any_indentation() {
        let loose = parse("a:\n  b: [\n  x,\ny\n  ]\n  c: 'd\n  e'");
        assert_eq!(loose, Ok(parse("a: {b: [x, y], c: 'd e'}").unwrap()));
    }

    #[test]
    fn what_the_parser_would_panic_at_is_read_or_refused() {
        assert_eq!(parse("a: |\n  b"), Ok(parse("a: \"b\\n\"").unwrap()));
        for text in [
            "[!a, b]",
            "[a,!, b]",
            "{a: !!str, b}",
            "[!<a,b>, c]",
            "[\t!a!b,]",
        ] {
            assert!(parse(text).is_err(), "{text}");
        }
        assert_eq!(
            *parse("Say !help, then").unwrap(),
            Yaml::Plain("Say !help, then".into())
        );
    }

    #[test]
    fn no_text_makes_the_parser_panic() {
        let pieces: Vec<&str> = "a§b: §:§ §\n§\n  §\t§- §? §|§>+2§[§]§{§}§,§\"§'§\\§\\u0§#§&a§*a§!§!!s§!<§>§%FF§%TAG ! §---§é§\r§\u{2028}§\0".split('§').collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut valid = 0;
        for _ in 0..30_000 {
            let text: String = (0..random.usize(..9))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            valid += usize::from(parse(&text).is_ok());
        }
        assert!(valid > 1000);
    }

    #[test]
    fn a_control_character_has_its_place() {
        let error = parse("a: 1\nb: é\u{1B}[0m").unwrap_err();
        assert_eq!((error.line, error.column), (2, 5));
    }

    #[test]
    fn a_repeated_key_or_document_is_an_error() {
        let error = parse("a: 1\nb: 2\na: 3").unwrap_err();
        assert_eq!((error.line, error.cause), (3, "duplicate key"));
        assert!(cause("a: 1\n---\nb: 2").contains("more than one"));
        assert!(parse("---\na: 1\n---\n").is_ok());
    }
}
