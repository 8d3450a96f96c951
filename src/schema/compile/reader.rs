//! Reads the keywords of one subschema into its node.

use super::compiler::{Compiler, MAX_NODES, is_empty};
use super::subschema::Subschema;
use crate::js::{Payload, Result};
use crate::schema::fault::{malformed, too_large};
use crate::schema::kind::{BOOLEAN, Kinds, NESTED, NUMBER, OBJECT};
use crate::schema::node::{Application, Applicator, Assertion, Condition, Node, NodeId};
use crate::schema::walk::{kind_of, new_choices};
use std::cell::OnceCell;

pub struct KeywordReader<'a> {
    pub compiler: &'a mut Compiler,
    pub source: &'a Subschema,
    pub node: Node,
}

impl<'a> KeywordReader<'a> {
    pub fn new(compiler: &'a mut Compiler, source: &'a Subschema) -> Self {
        let mut node = Node::ACCEPTING;
        node.resource = source.resource;
        Self {
            compiler,
            source,
            node,
        }
    }

    pub fn has(&self, keyword: &'static str) -> bool {
        self.source.get(keyword).is_some()
    }

    /// The keyword's value, which must be of one of `kinds`. An empty array and an empty object stand for each other.
    pub fn read(&self, keyword: &'static str, kinds: Kinds) -> Result<Option<Payload>> {
        let fits =
            |value: &Payload| kind_of(value) & kinds != 0 || kinds & NESTED != 0 && is_empty(value);
        match self.source.get(keyword) {
            Some(value) if !fits(&value) => Err(malformed(keyword, &value)),
            value => Ok(value),
        }
    }

    pub fn number(&self, keyword: &'static str, least: f64) -> Result<Option<f64>> {
        match self.read(keyword, NUMBER)?.and_then(|value| value.number()) {
            Some(number) if number < least => {
                Err(malformed(keyword, &self.source.json.get(keyword)))
            }
            number => Ok(number),
        }
    }

    pub fn schema(&mut self, keyword: &'static str) -> Result<Option<NodeId>> {
        let json = self.read(keyword, OBJECT | BOOLEAN)?;
        json.map(|json| self.compiler.subschema(self.source, keyword, &json))
            .transpose()
    }

    /// The subschemas in an array or an object, in the order of its keys.
    pub fn schemas(&mut self, keyword: &'static str, kinds: Kinds) -> Result<Vec<NodeId>> {
        let mut ids = Vec::new();
        if let Some(holder) = self.read(keyword, kinds)? {
            for json in holder.values() {
                ids.push(self.compiler.subschema(self.source, keyword, &json)?);
            }
        }
        if ids.len() > MAX_NODES {
            return Err(too_large());
        }
        Ok(ids)
    }

    pub fn assert(
        &mut self,
        keyword: &'static str,
        kinds: Kinds,
        condition: Condition,
        message: &'static str,
    ) {
        self.node.settled &= !kinds;
        let operand = self.source.json.get(keyword);
        self.node.assertions.push(Assertion {
            kinds,
            condition,
            message,
            operand,
            quoted: OnceCell::new(),
        });
    }

    pub fn choices(&mut self, values: &Payload) -> Result<Condition> {
        self.compiler.add_bytes(values)?;
        let choices = new_choices(values).map_err(|_| too_large())?;
        Ok(Condition::Choice(choices))
    }

    pub fn apply(&mut self, kinds: Kinds, application: Application, schemas: Vec<NodeId>) {
        self.node.settled &= !kinds;
        self.node.applicators.push(Applicator {
            kinds,
            application,
            schemas,
        });
    }

    pub fn apply_schema(
        &mut self,
        keyword: &'static str,
        kinds: Kinds,
        application: Application,
    ) -> Result<()> {
        if let Some(schema) = self.schema(keyword)? {
            self.apply(kinds, application, vec![schema]);
        }
        Ok(())
    }
}
