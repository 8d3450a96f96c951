//! YAML as a tree of bounded size and depth, for config files and for the frontmatter of skills.

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Tag};
use std::collections::BTreeSet;
use std::rc::Rc;

/// The parser holds every token of a line until the line ends, at about 100 bytes each.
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
    pub cause: String,
}

/// Reads the one document of `text`.
pub fn parse(text: &str) -> Result<Rc<Yaml>, YamlError> {
    let error_at = |marker: &Marker, cause: &str| YamlError {
        line: marker.line(),
        column: marker.col() + 1,
        cause: cause.into(),
    };
    if text.len() > MAX_BYTES {
        return Err(error_at(&Marker::new(0, 1, 0), "it is over 256 kB"));
    }
    let mut builder = Builder::default();
    for step in Parser::new_from_str(text) {
        let (event, span) = step.map_err(|error| {
            // After a colon comes the offending character.
            let (cause, _) = error.info().split_once(": `").unwrap_or((error.info(), ""));
            error_at(error.marker(), cause)
        })?;
        builder
            .add(event)
            .map_err(|cause| error_at(&span.start, cause))?;
    }
    let empty = || Rc::new(Yaml::Plain(String::new()));
    Ok(builder.document.unwrap_or_else(empty))
}

type Built<T = ()> = Result<T, &'static str>;

#[derive(Clone)]
struct Measured {
    value: Rc<Yaml>,
    bytes: usize,
    depth: usize,
}

/// A list or a map whose end has not come yet. A map's children are its keys and values in turn.
struct Collection {
    is_map: bool,
    anchor: usize,
    children: Vec<Rc<Yaml>>,
    keys: BTreeSet<String>,
    bytes_before: usize,
    depth: usize,
}

#[derive(Default)]
struct Builder {
    open: Vec<Collection>,
    /// By the parser's number for each, which counts up from 1.
    anchors: Vec<Option<Measured>>,
    bytes: usize,
    document: Option<Rc<Yaml>>,
}

const TOO_DEEP: &str = "it nests past a depth of 64";

impl Builder {
    fn add(&mut self, event: Event) -> Built {
        match event {
            Event::Scalar(text, style, anchor, tag) => {
                let is_text = style != ScalarStyle::Plain || is_text_tag(tag.as_deref())?;
                // `key: &abc` is more likely a password than an anchor for nothing.
                if anchor != 0 && !is_text && text.is_empty() {
                    return Err("a value that starts with & needs quotes");
                }
                let bytes = text.len() + 1;
                self.count(bytes)?;
                let value = Rc::new(match is_text {
                    true => Yaml::Text(text.into()),
                    false => Yaml::Plain(text.into()),
                });
                self.place(
                    Measured {
                        value,
                        bytes,
                        depth: 0,
                    },
                    anchor,
                )
            }
            Event::Alias(anchor) => {
                let repeated = self.anchors.get(anchor).cloned().flatten();
                let repeated = repeated.ok_or("an alias stands inside what it names")?;
                self.count(repeated.bytes)?;
                self.place(repeated, 0)
            }
            Event::SequenceStart(anchor, _) => self.begin(false, anchor),
            Event::MappingStart(anchor, _) => self.begin(true, anchor),
            Event::SequenceEnd | Event::MappingEnd => self.end(),
            _ => Ok(()),
        }
    }

    fn count(&mut self, bytes: usize) -> Built {
        self.bytes += bytes;
        match self.bytes > MAX_EXPANDED_BYTES {
            true => Err("its aliases expand to over 2 MB"),
            false => Ok(()),
        }
    }

    fn begin(&mut self, is_map: bool, anchor: usize) -> Built {
        if self.open.len() == MAX_DEPTH {
            return Err(TOO_DEEP);
        }
        self.open.push(Collection {
            is_map,
            anchor,
            children: Vec::new(),
            keys: BTreeSet::new(),
            bytes_before: self.bytes,
            depth: 1,
        });
        self.count(2)
    }

    fn end(&mut self) -> Built {
        let collection = self.open.pop().ok_or("a list or map ends twice")?;
        let value = Rc::new(match collection.is_map {
            true => Yaml::Map(members(&collection.children, collection.keys)?),
            false => Yaml::List(collection.children),
        });
        let bytes = self.bytes - collection.bytes_before;
        let depth = collection.depth;
        self.place(
            Measured {
                value,
                bytes,
                depth,
            },
            collection.anchor,
        )
    }

    fn place(&mut self, node: Measured, anchor: usize) -> Built {
        if self.open.len() + node.depth > MAX_DEPTH {
            return Err(TOO_DEEP);
        }
        if anchor != 0 {
            self.anchors
                .resize(self.anchors.len().max(anchor + 1), None);
            self.anchors[anchor] = Some(node.clone());
        }
        let Some(parent) = self.open.last_mut() else {
            return self.finish(node.value);
        };
        let is_key = parent.is_map && parent.children.len() % 2 == 0;
        if is_key && !parent.keys.insert(key_text(&node.value)?.into()) {
            return Err("duplicate key");
        }
        parent.depth = parent.depth.max(node.depth + 1);
        parent.children.push(node.value);
        Ok(())
    }

    fn finish(&mut self, document: Rc<Yaml>) -> Built {
        if document.is_null() {
            return Ok(());
        }
        match self.document.replace(document) {
            Some(_) => Err("it has more than one document"),
            None => Ok(()),
        }
    }
}

/// `key: !abc` is a tag to YAML, and reading on would lose what was meant as a password.
fn is_text_tag(tag: Option<&Tag>) -> Built<bool> {
    match tag {
        None => Ok(false),
        Some(tag) if tag.is_yaml_core_schema() => Ok(tag.suffix == "str"),
        Some(_) => Err("a value that starts with ! needs quotes"),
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
            let new = inherited.iter().filter(|(key, _)| keys.insert(key.clone()));
            members.extend(new.cloned());
        }
    }
    Ok(members)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cause(text: &str) -> String {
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
    fn a_repeated_key_or_document_is_an_error() {
        let error = parse("a: 1\nb: 2\na: 3").unwrap_err();
        assert_eq!((error.line, error.cause.as_str()), (3, "duplicate key"));
        assert!(cause("a: 1\n---\nb: 2").contains("more than one"));
        assert!(parse("---\na: 1\n---\n").is_ok());
    }
}
