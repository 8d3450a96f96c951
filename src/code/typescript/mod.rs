//! Tools' schemas as TypeScript: a module for developers, and short declarations for a model.

mod schema;
mod syntax;
mod writer;

use crate::js::{JsString, Payload};
use crate::protocol::view::ToolView;
use schema::TypedSchema;
use std::collections::BTreeSet;
use syntax::{Layout, comment, key};
use writer::TypeWriter;

pub struct ToolSignature {
    /// What the code calls it.
    pub name: JsString,
    pub tool: Payload,
}

impl ToolSignature {
    fn key(&self) -> String {
        key(&schema::json(&self.name.clone().into()))
    }

    fn comment(&self) -> Option<String> {
        comment(&ToolView(&self.tool).description().as_string()?)
    }

    fn input(&self) -> TypedSchema {
        TypedSchema::root(ToolView(&self.tool).input_schema())
    }

    fn output(&self) -> Option<TypedSchema> {
        let schema = ToolView(&self.tool).output_schema();
        schema.record().map(TypedSchema::root)
    }
}

/// A module that exports `Tools`. Of two tools with one name, the first counts.
pub fn tools_module(tools: &Payload) -> String {
    let mut writer = TypeWriter::new(Layout::Indented);
    let (mut keys, mut members) = (BTreeSet::new(), Vec::new());
    for tool in tools.items() {
        let Some(name) = ToolView(&tool).name().text() else {
            continue;
        };
        let tool = ToolSignature { name, tool };
        let key = tool.key();
        if !keys.insert(key.clone()) {
            continue;
        }
        let mut parts = vec![format!("input: {}", writer.arguments(&tool.input()))];
        parts.extend(
            tool.output()
                .map(|output| format!("output: {}", writer.value(&output))),
        );
        let member = format!("{key}: {}", Layout::Indented.object(&parts));
        members.push(Layout::Indented.commented(tool.comment(), member));
    }
    format!(
        "export type Tools = {};\n{}",
        Layout::Indented.object(&members),
        writer.aliases()
    )
}

/// The `tools` of a script, with a line for each.
pub fn script_declarations<'a>(tools: impl Iterator<Item = &'a ToolSignature>) -> String {
    let mut writer = TypeWriter::new(Layout::OneLine);
    let declare = |tool: &ToolSignature| {
        let input = writer.arguments(&tool.input());
        // Without a schema, a tool may still give structured content.
        let output = tool
            .output()
            .map_or("string | object".into(), |output| writer.value(&output));
        let method = format!("{}(args: {input}): Promise<{output}>", tool.key());
        Layout::Indented.commented(tool.comment(), method)
    };
    let methods: Vec<_> = tools.map(declare).collect();
    format!(
        "declare const tools: {};\n{}",
        Layout::Indented.object(&methods),
        writer.aliases()
    )
}
