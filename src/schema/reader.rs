//! Reads the keywords of one subschema into its node. A keyword that is `null` counts as absent.

use super::compile::{Compiler, MAX_NODES, Source, add_bytes, malformed, quote, too_large};
use super::node::{Applicator, Assertion, Id, Node, Rule, Test};
use super::walk::kind::{ANY, ARRAY, BOOLEAN, NUMBER, OBJECT};
use super::walk::{kind_at, new_choices};
use crate::array;
use crate::js::{JsValue, Json};

pub struct Reader<'a> {
    pub compiler: &'a mut Compiler,
    pub source: &'a Source,
    pub node: &'a mut Node,
}

impl Reader<'_> {
    pub fn has(&self, keyword: &'static str) -> bool {
        self.source.get(keyword).is_some()
    }

    pub fn refuse(&mut self, keyword: &'static str) {
        self.compiler
            .fail(malformed(keyword, &self.source.json.get(keyword)));
    }

    /// The keyword's value, which must be of one of `kinds`.
    pub fn read(&mut self, keyword: &'static str, kinds: u32) -> Option<JsValue> {
        let value = self.source.get(keyword)?;
        if kind_at(&array![value], 0) & kinds == 0 {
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

    pub fn pattern(&mut self, source: &JsValue) -> usize {
        if self.compiler.fault.is_none() {
            match self.compiler.patterns.add(source) {
                Ok(pattern) => return pattern,
                Err(fault) => self.compiler.fail(fault),
            }
        }
        0
    }

    pub fn schema(&mut self, keyword: &'static str) -> Option<Id> {
        let json = self.read(keyword, OBJECT | BOOLEAN)?;
        Some(self.compiler.subschema(self.source, keyword, &json))
    }

    /// The subschemas in an array or an object, in the order of its keys.
    pub fn schemas(&mut self, keyword: &'static str, kinds: u32) -> Vec<Id> {
        let mut ids = Vec::new();
        if let Some(holder) = self.read(keyword, kinds) {
            for key in holder.keys() {
                ids.push(
                    self.compiler
                        .subschema(self.source, keyword, &holder.get_key(&key)),
                );
            }
        }
        if ids.len() > MAX_NODES {
            self.compiler.fail(too_large());
        }
        ids
    }

    pub fn assert(&mut self, keyword: &'static str, kinds: u32, test: Test, message: &'static str) {
        self.node.settled &= !kinds;
        let value = self.source.json.get(keyword);
        let operand = if matches!(test, Test::Required { .. } | Test::Bound { .. }) {
            value
        } else {
            quote(&value)
        };
        self.node.assertions.push(Assertion {
            kinds,
            test,
            message,
            operand,
        });
    }

    pub fn choice(&mut self, keyword: &'static str, values: &JsValue, message: &'static str) {
        match add_bytes(&mut self.compiler.bytes, values).then(|| new_choices(values)) {
            Some(Ok(choices)) => self.assert(keyword, ANY, Test::Choice(choices), message),
            _ => self.compiler.fail(too_large()),
        }
    }

    pub fn apply(&mut self, kinds: u32, rule: Rule, schemas: Vec<Id>) {
        self.node.settled &= !kinds;
        self.node.applicators.push(Applicator {
            kinds,
            rule,
            schemas,
        });
    }

    pub fn apply_one(&mut self, kinds: u32, rule: Rule, schema: Id) {
        self.apply(kinds, rule, [schema].to_vec());
    }

    pub fn apply_schema(&mut self, keyword: &'static str, kinds: u32, rule: Rule) {
        if let Some(schema) = self.schema(keyword) {
            self.apply_one(kinds, rule, schema);
        }
    }

    pub fn apply_list(&mut self, keyword: &'static str, rule: Rule) {
        if self.has(keyword) {
            let schemas = self.schemas(keyword, ARRAY);
            self.apply(ANY, rule, schemas);
        }
    }
}
