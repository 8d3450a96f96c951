//! `x-mcp-header`: the arguments of a tool that are mirrored in `Mcp-Param-*` headers.

use crate::js::http::Headers;
use crate::js::{self, Payload, array, text};
use crate::protocol::view::SchemaKeywordsView;
use crate::wire::header;

const KEYWORD: &str = "x-mcp-header";

const HEADER_NAME: &str = r"^mcp-param-[\w!#$%&'*+.^`|~-]+$";
const DEEPEST: u32 = 64;
const LONGEST_NAME: u32 = 1024;

/// Their values are maps of schemas, whose keys are names and not keywords.
const SCHEMA_MAPS: [&str; 6] = [
    "properties",
    "patternProperties",
    "dependentSchemas",
    "dependencies",
    "$defs",
    "definitions",
];
/// Their values are data, not schemas.
const DATA: [&str; 4] = ["default", "const", "enum", "examples"];

/// The error says what makes the tool invalid.
pub type Valid<T> = Result<T, &'static str>;

pub fn may_have_any(json: &Payload) -> bool {
    json.mentions(KEYWORD).unwrap_or(true)
}

/// The path of each mirrored argument, by header name.
pub fn find(input_schema: &Payload) -> Valid<Option<Payload>> {
    let paths = Payload::object();
    collect(input_schema, Some(array![]), 0, &paths)?;
    Ok((paths.keys().len() > 0).then_some(paths))
}

/// The values for one call, not yet encoded.
pub fn values(paths: &Payload, arguments: &Payload) -> Headers {
    let mut headers = Headers::default();
    // Paths may come from a snapshot, which may be damaged.
    for name in paths.keys().filter(|name| js::matches(name, HEADER_NAME)) {
        let path = paths.get_key(&name).items();
        let value = path.fold(arguments.clone(), |holder, key| holder.get_key(&key));
        // An integer that kept its digits is an object, and is written as a number.
        let json = value
            .stringify()
            .ok()
            .filter(|json| js::matches(json, r"^(-?\d|true|false)"));
        if let Some(value) = value.text().or(json) {
            headers = headers.with_named(&name, &value);
        }
    }
    headers
}

/// `path` is `None` once the walk has left the chain of `properties`.
fn collect(schema: &Payload, path: Option<Payload>, depth: u32, paths: &Payload) -> Valid<()> {
    if !may_have_any(schema) {
        return Ok(());
    } else if depth > DEEPEST {
        return Err("its x-mcp-header is nested too deeply");
    }
    for keyword in schema.key_list().items() {
        let value = schema.get_key(&keyword);
        if keyword.is(KEYWORD) {
            add(schema, value, path.as_ref(), paths)?;
        } else if keyword.is_any(&SCHEMA_MAPS) {
            let path = path.as_ref().filter(|_| keyword.is("properties"));
            for name in value.keys() {
                let path = path.map(|path| path.items().collect::<Payload>().with_item(&name));
                collect(&value.get_key(&name), path, depth + 1, paths)?;
            }
        } else if !keyword.is_any(&DATA) {
            collect(&value, None, depth + 1, paths)?;
        }
    }
    Ok(())
}

fn add(schema: &Payload, name: Payload, path: Option<&Payload>, paths: &Payload) -> Valid<()> {
    let path = path.filter(|path| path.count() > 0);
    let path = path.ok_or("an x-mcp-header is not on a plain property")?;
    let name = name.text().filter(|name| name.length() < LONGEST_NAME);
    let name = name.filter(|name| {
        name.as_string()
            .is_some_and(|name| header::is_token(name.as_bytes()))
    });
    let name = name.ok_or("an x-mcp-header is not a valid header name")?;
    if !is_primitive(schema) {
        return Err(
            "an x-mcp-header is on a parameter that is not a string, an integer or a boolean",
        );
    }
    let header = text!("mcp-param-{}", name).to_lower_case();
    if paths.get_key(&header).is_present() {
        return Err("two of its parameters have the same x-mcp-header");
    }
    paths.set_key(&header, path);
    Ok(())
}

/// A nullable parameter counts, written either as a list of types or as `anyOf`.
fn is_primitive(schema: &Payload) -> bool {
    let type_of = |schema: Payload| SchemaKeywordsView(&schema).types();
    let types = match type_of(schema.clone()).present() {
        Some(types) if types.is_array() => types,
        Some(single) => array![single],
        None => SchemaKeywordsView(schema)
            .any_of()
            .items()
            .map(type_of)
            .collect(),
    };
    let mut types = types.items().filter(|name| !name.is("null")).peekable();
    types.peek().is_some() && types.all(|name| name.is_any(&["string", "integer", "boolean"]))
}
