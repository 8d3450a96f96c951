//! `x-mcp-header`: the arguments of a tool that are mirrored in `Mcp-Param-*` headers.

use crate::js::collections::as_list;
use crate::js::{JsValue, Json};
use crate::wire::header;
use crate::{array, object, text};

pub const KEYWORD: &str = "x-mcp-header";

const DEEPEST: u32 = 64;
const LONGEST_NAME: f64 = 1024.0;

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

type Checked<T> = Result<T, &'static str>;

/// The path of each mirrored argument, by header name; `undefined` if there are none. The error says what
/// makes the tool invalid.
pub fn find(input_schema: &JsValue) -> Checked<JsValue> {
    let paths = object! {};
    collect(input_schema, Some(array![]), 0, &paths)?;
    Ok(paths.keys().next().map(|_| paths).unwrap_or_default())
}

/// The values for one call, by header name.
pub fn values(paths: &JsValue, arguments: &JsValue) -> JsValue {
    if !paths.is_present() {
        return JsValue::UNDEFINED;
    }
    let headers = object! {};
    for name in paths.keys() {
        let value = paths
            .get_key(&name)
            .items()
            .fold(arguments.clone(), |holder, key| holder.get_key(&key));
        let value = if value.get("toJSON").is_function() {
            value.ask("toJSON", array![])
        } else {
            value
        };
        if value.is_present() && !value.is_object() {
            headers.set_key(&name, &value);
        }
    }
    headers
}

/// `path` is `None` once the way from the root has left `properties`.
fn collect(schema: &JsValue, path: Option<JsValue>, depth: u32, paths: &JsValue) -> Checked<()> {
    if !schema.mentions(KEYWORD) {
        return Ok(());
    } else if depth > DEEPEST {
        return Err("its x-mcp-header is nested too deeply");
    }
    for keyword in schema.keys() {
        let value = schema.get_key(&keyword);
        if keyword.is(KEYWORD) {
            add(schema, &value, path.as_ref(), paths)?;
        } else if keyword.is_any(&SCHEMA_MAPS) {
            for name in value.keys() {
                let path = path
                    .as_ref()
                    .filter(|_| keyword.is("properties"))
                    .map(|path| path.ask("concat", array![name]));
                collect(&value.get_key(&name), path, depth + 1, paths)?;
            }
        } else if !keyword.is_any(&DATA) {
            collect(&value, None, depth + 1, paths)?;
        }
    }
    Ok(())
}

fn add(schema: &JsValue, name: &JsValue, path: Option<&JsValue>, paths: &JsValue) -> Checked<()> {
    let path = path
        .filter(|path| path.count() > 0)
        .ok_or("an x-mcp-header is not on a plain property")?;
    let is_short = name.get("length").number() < Some(LONGEST_NAME);
    if !(is_short
        && name
            .as_string()
            .is_some_and(|name| header::is_token(name.as_bytes())))
    {
        return Err("an x-mcp-header is not a valid header name");
    } else if !is_primitive(schema) {
        return Err(
            "an x-mcp-header is on a parameter that is not a string, an integer or a boolean",
        );
    }
    let header = text!("mcp-param-{}", name).ask("toLowerCase", array![]);
    if paths.get_key(&header).is_present() {
        return Err("two of its parameters have the same x-mcp-header");
    }
    paths.set_key(&header, path);
    Ok(())
}

/// A nullable parameter counts, written either as a list of types or as `anyOf`.
fn is_primitive(schema: &JsValue) -> bool {
    let types = as_list(&schema.get("type"));
    if types.count() == 0 {
        schema
            .get("anyOf")
            .items()
            .for_each(|branch| types.push(&branch.get("type")));
    }
    let mut types = types.items().filter(|name| !name.is("null")).peekable();
    types.peek().is_some() && types.all(|name| name.is_any(&["string", "integer", "boolean"]))
}
