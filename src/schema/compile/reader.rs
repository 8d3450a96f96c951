//! Reads the keywords of one subschema into its node.

use super::compiler::{Compiler, MAX_NODES, is_empty};
use super::subschema::Subschema;
use crate::js::Payload;
use crate::schema::fault::{malformed, too_large};
use crate::schema::kind::{ANY, ARRAY, BOOLEAN, Kinds, NESTED, NUMBER, OBJECT};
use crate::schema::node::{Application, Applicator, Assertion, Condition, Node, NodeId};
use crate::schema::walk::{kind_of, new_choices};
use std::cell::OnceCell;

pub struct KeywordReader<'a> {
    pub compiler: &'a mut Compiler,
    pub source: &'a mut Subschema,
    pub node: &'a mut Node,
}

impl KeywordReader<'_> {
    pub fn has(&self, keyword: &'static str) -> bool {
        self.source.get(keyword).is_some()
    }

    pub fn refuse(&mut self, keyword: &'static str) {
        self.compiler
            .fail(malformed(keyword, &self.source.json.get(keyword)));
    }

    /// The keyword's value, which must be of one of `kinds`. An empty array and an empty object stand for each other.
    pub fn read(&mut self, keyword: &'static str, kinds: Kinds) -> Option<Payload> {
        let value = self.source.get(keyword)?;
        let fits = kind_of(&value) & kinds != 0 || kinds & NESTED != 0 && is_empty(&value);
        if !fits {
            self.refuse(keyword);
            return None;
        }
        Some(value)
    }

    pub fn number(&mut self, keyword: &'static str, least: f64) -> Option<f64> {
        let number = self.read(keyword, NUMBER)?.number()?;
        if number < least {
            self.refuse(keyword);
        }
        Some(number)
    }

    pub fn pattern(&mut self, source: &Payload) -> usize {
        if self.compiler.fault.is_none() {
            match self.compiler.patterns.add(source) {
                Ok(pattern) => return pattern,
                Err(fault) => self.compiler.fail(fault),
            }
        }
        0
    }

    pub fn schema(&mut self, keyword: &'static str) -> Option<NodeId> {
        let json = self.read(keyword, OBJECT | BOOLEAN)?;
        Some(self.compiler.subschema(self.source, keyword, &json))
    }

    /// The subschemas in an array or an object, in the order of its keys.
    pub fn schemas(&mut self, keyword: &'static str, kinds: Kinds) -> Vec<NodeId> {
        let mut ids = Vec::new();
        if let Some(holder) = self.read(keyword, kinds) {
            for json in holder.values() {
                ids.push(self.compiler.subschema(self.source, keyword, &json));
            }
        }
        if ids.len() > MAX_NODES {
            self.compiler.fail(too_large());
        }
        ids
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

    pub fn choice(&mut self, keyword: &'static str, values: &Payload, message: &'static str) {
        match self.compiler.add_bytes(values).then(|| new_choices(values)) {
            Some(Ok(choices)) => self.assert(keyword, ANY, Condition::Choice(choices), message),
            _ => self.compiler.fail(too_large()),
        }
    }

    pub fn apply(&mut self, kinds: Kinds, application: Application, schemas: Vec<NodeId>) {
        self.node.settled &= !kinds;
        self.node.applicators.push(Applicator {
            kinds,
            application,
            schemas,
        });
    }

    pub fn apply_one(&mut self, kinds: Kinds, application: Application, schema: NodeId) {
        self.apply(kinds, application, [schema].to_vec());
    }

    pub fn apply_schema(&mut self, keyword: &'static str, kinds: Kinds, application: Application) {
        if let Some(schema) = self.schema(keyword) {
            self.apply_one(kinds, application, schema);
        }
    }

    pub fn apply_list(&mut self, keyword: &'static str, application: Application) {
        let schemas = self.schemas(keyword, ARRAY);
        self.apply(ANY, application, schemas);
    }
}
