//! Turns a schema into nodes, one subschema at a time.

mod compiler;
mod keywords;
mod reader;
mod reference;
mod subschema;

use super::fault::too_large;
use super::format::Formats;
use super::kind::{self, Kinds};
use super::node::{Application, Applicator, Graph, Node, OUTERMOST};
use super::walk::add_settled;
use crate::js::{Payload, Result};
use compiler::Compiler;
use reader::KeywordReader;
use subschema::Subschema;

pub fn compile(schema: &Payload, formats: Formats) -> Result<Graph> {
    let outside = Subschema::outside();
    let mut compiler = Compiler::new(formats, &outside);
    compiler.add_bytes(schema)?;
    // In a copy nothing is shared, throws when read, or changes later.
    let json = Payload::copy_of(schema).map_err(|_| too_large())?;
    let outermost = compiler.subschema(&outside, "root", &json)?;
    // References wait until every `$id` is known. One may lead to a place that no keyword did.
    loop {
        if let Some(source) = compiler.sources.get(compiler.nodes.len()).cloned() {
            compile_next(&mut compiler, source)?;
        } else if let Some(reference) = compiler.references.pop() {
            compiler.link(&reference)?;
        } else {
            break;
        }
    }
    share_settled_kinds(&compiler.nodes);
    mark_wrappers(&mut compiler.nodes);
    let entry = Applicator {
        kinds: kind::ANY,
        application: Application::All,
        schemas: vec![outermost],
    };
    Ok(Graph {
        nodes: compiler.nodes,
        entry: [entry],
        patterns: compiler.patterns,
    })
}

fn compile_next(compiler: &mut Compiler, mut source: Subschema) -> Result<()> {
    let id = compiler.nodes.len();
    compiler.identify(id, &mut source)?;
    let node = KeywordReader::new(compiler, &source).read_all()?;
    compiler.nodes.push(node);
    if let Some(stored) = compiler.sources.get_mut(id) {
        *stored = source;
    }
    Ok(())
}

/// Tells each list of property names which kinds need no trial. That is known only once references are linked.
fn share_settled_kinds(nodes: &[Node]) {
    for node in nodes {
        for applicator in &node.applicators {
            if let Application::Properties { names, .. } = &applicator.application {
                for &schema in &applicator.schemas {
                    let property = Node::among(nodes, schema);
                    add_settled(names, property.settled, settled_items(property, nodes));
                }
            }
        }
    }
}

/// If a node says nothing of an array but what its items are: the kinds of item that need no trial.
fn settled_items(node: &Node, nodes: &[Node]) -> Kinds {
    let is_plain_list = node.kinds & kind::ARRAY != 0 && node.assertions.is_empty();
    match &node.applicators[..] {
        [only] if is_plain_list && only.schemas.is_empty() => match only.application {
            Application::Items { rest: Some(item) } => Node::among(nodes, item).settled,
            _ => 0,
        },
        _ => 0,
    }
}

fn mark_wrappers(nodes: &mut [Node]) {
    for node in nodes {
        let hands_on = match &node.applicators[..] {
            [only] => match only.application {
                Application::All => only.schemas.len() == 1,
                Application::Union { .. } => true,
                _ => false,
            },
            _ => false,
        };
        // A frame in another resource is part of the scope that `$dynamicRef` searches.
        if hands_on && node.assertions.is_empty() && node.resource == OUTERMOST {
            node.wrapped_kinds = node.kinds & !node.settled;
        }
    }
}
