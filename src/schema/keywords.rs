//! Reads the keywords of one subschema. A keyword that is `null` counts as absent, except `const`.

use super::Formats;
use super::compile::{Compiler, Source, add_bytes, malformed, quote, too_large};
use super::format::Format;
use super::node::{ANYTHING, Applicator, Assertion, Id, Node, Rule, Sides, Test};
use super::reference::Reference;
use super::walk::kind::{ANY, ARRAY, BOOLEAN, INTEGER, NULL, NUMBER, OBJECT, STRING};
use super::walk::{kind_at, new_choices, new_positions};
use crate::js::{JsValue, Json, Result, array};
use crate::object;

pub const TYPES: [(&str, u32); 7] = [
    ("object", OBJECT),
    ("array", ARRAY),
    ("string", STRING),
    ("number", NUMBER),
    ("integer", INTEGER),
    ("boolean", BOOLEAN),
    ("null", NULL),
];

const BOUNDS: [(&str, u32, Sides, &str); 10] = [
    ("minimum", NUMBER, Sides::AtLeast, "must be at least {}"),
    ("maximum", NUMBER, Sides::AtMost, "must be at most {}"),
    ("exclusiveMinimum", NUMBER, Sides::Above, "must be greater than {}"),
    ("exclusiveMaximum", NUMBER, Sides::Below, "must be less than {}"),
    ("minLength", STRING, Sides::AtLeast, "must have at least {} characters"),
    ("maxLength", STRING, Sides::AtMost, "must have at most {} characters"),
    ("minItems", ARRAY, Sides::AtLeast, "must have at least {} items"),
    ("maxItems", ARRAY, Sides::AtMost, "must have at most {} items"),
    ("minProperties", OBJECT, Sides::AtLeast, "must have at least {} properties"),
    ("maxProperties", OBJECT, Sides::AtMost, "must have at most {} properties"),
];

const SCHEMA: u32 = OBJECT | BOOLEAN;

impl Compiler {
    pub fn read_keywords(&mut self, source: &Source, node: &mut Node) -> Result<()> {
        let mut reader = Reader { compiler: self, source, node };
        reader.references()?;
        // In draft-07 a `$ref` stands alone.
        if !(source.draft7 && source.json.get("$ref").is_present()) {
            reader.types()?;
            reader.assertions()?;
            reader.properties()?;
            reader.dependencies()?;
            reader.items()?;
            reader.combinations()?;
        }
        Ok(())
    }
}

struct Reader<'a> {
    compiler: &'a mut Compiler,
    source: &'a Source,
    node: &'a mut Node,
}

impl Reader<'_> {
    /// The keyword's value, which must be of one of `kinds`.
    fn read(&self, keyword: &'static str, kinds: u32) -> Result<Option<JsValue>> {
        let value = self.source.json.get(keyword);
        if !value.is_present() {
            return Ok(None);
        }
        if kind_at(&array(&[&value]), 0) & kinds == 0 {
            return Err(malformed(keyword, &value));
        }
        Ok(Some(value))
    }

    fn schema(&mut self, keyword: &'static str) -> Result<Option<Id>> {
        let Some(json) = self.read(keyword, SCHEMA)? else { return Ok(None) };
        self.compiler.subschema(self.source, keyword, &json).map(Some)
    }

    /// The subschemas in an array or an object, in the order of its keys.
    fn schemas(&mut self, keyword: &'static str, kinds: u32) -> Result<Vec<Id>> {
        let holder = self.read(keyword, kinds)?.unwrap_or_default();
        let mut ids = Vec::new();
        for key in holder.keys() {
            ids.push(self.compiler.subschema(self.source, keyword, &holder.get_key(&key))?);
        }
        Ok(ids)
    }

    fn assert(&mut self, kinds: u32, test: Test, message: &'static str, operand: JsValue) {
        self.node.assertions.push(Assertion { kinds, test, message, operand });
    }

    fn apply(&mut self, kinds: u32, rule: Rule, schemas: Vec<Id>) {
        self.node.applicators.push(Applicator { kinds, rule, schemas });
    }

    fn apply_schema(&mut self, keyword: &'static str, kinds: u32, rule: Rule) -> Result<()> {
        if let Some(schema) = self.schema(keyword)? {
            self.apply(kinds, rule, vec![schema]);
        }
        Ok(())
    }

    fn references(&mut self) -> Result<()> {
        self.schemas("$defs", OBJECT)?;
        self.schemas("definitions", OBJECT)?;
        for (keyword, dynamic) in [("$ref", false), ("$dynamicRef", true)] {
            if let Some(uri) = self.read(keyword, STRING)?.filter(|_| !(dynamic && self.source.draft7)) {
                self.compiler.references.push(Reference { from: self.compiler.nodes.len(), uri, dynamic });
            }
        }
        Ok(())
    }

    fn types(&mut self) -> Result<()> {
        let Some(names) = self.read("type", STRING | ARRAY)? else { return Ok(()) };
        self.node.kinds = 0;
        for name in array(&[&names]).ask("flat", &[]).items() {
            let known = TYPES.iter().find(|(known, _)| name.is(known));
            self.node.kinds |= known.ok_or_else(|| malformed("type", &name))?.1;
        }
        Ok(())
    }

    fn assertions(&mut self) -> Result<()> {
        for &(keyword, kinds, allowed, message) in &BOUNDS {
            if let Some(operand) = self.read(keyword, NUMBER)? {
                let limit = operand.number().unwrap_or(0.0);
                if kinds != NUMBER && limit < 0.0 {
                    return Err(malformed(keyword, &operand));
                }
                self.assert(kinds, Test::Bound { limit, allowed }, message, operand);
            }
        }
        if let Some(operand) = self.read("multipleOf", NUMBER)? {
            let divisor = operand.number().filter(|divisor| *divisor > 0.0);
            let divisor = divisor.ok_or_else(|| malformed("multipleOf", &operand))?;
            self.assert(NUMBER, Test::MultipleOf(divisor), "must be a multiple of {}", operand);
        }
        let constant = self.source.json.get("const");
        if !constant.is_undefined() {
            self.choice(&array(&[&constant]), "must be {}", &constant)?;
        }
        if let Some(values) = self.read("enum", ARRAY)? {
            self.choice(&values, "must be one of {}", &values)?;
        }
        if let Some(names) = self.read("required", ARRAY)? {
            if names.items().any(|name| !name.is_string()) {
                return Err(malformed("required", &names));
            }
            let test = Test::Required { count: names.count() };
            self.assert(OBJECT, test, "must have the required property \"{}\"", names);
        }
        if let Some(operand) = self.read("uniqueItems", BOOLEAN)?.filter(JsValue::is_true) {
            self.assert(ARRAY, Test::Unique, "must not have duplicate items", operand);
        }
        if let Some(source) = self.read("pattern", STRING)? {
            let test = Test::Pattern(self.compiler.patterns.add(&source)?);
            self.assert(STRING, test, "must match the pattern {}", quote(&source));
        }
        if self.compiler.formats == Formats::Assert {
            let name = self.source.json.get("format");
            if let Some(format) = Format::named(&name) {
                self.assert(STRING, Test::Format(format), "must be a valid {}", name);
            }
        }
        Ok(())
    }

    fn choice(&mut self, values: &JsValue, message: &'static str, shown: &JsValue) -> Result<()> {
        self.compiler.bytes = add_bytes(self.compiler.bytes, values)?;
        let choices = new_choices(values).map_err(|_| too_large())?;
        self.assert(ANY, Test::Choice(choices), message, quote(shown));
        Ok(())
    }

    fn properties(&mut self) -> Result<()> {
        let json = &self.source.json;
        let mut patterns = Vec::new();
        for (schema, source) in
            self.schemas("patternProperties", OBJECT)?.into_iter().zip(json.get("patternProperties").keys())
        {
            let pattern = self.compiler.patterns.add(&source)?;
            patterns.push(pattern);
            self.apply(OBJECT, Rule::PatternProperties(pattern), vec![schema]);
        }
        let schemas = self.schemas("properties", OBJECT)?;
        let rest = self.schema("additionalProperties")?;
        if !schemas.is_empty() || rest.is_some() {
            let positions = new_positions(&json.get("properties"));
            self.apply(OBJECT, Rule::Properties { positions, patterns, rest }, schemas);
        }
        self.apply_schema("propertyNames", OBJECT, Rule::PropertyNames)
    }

    fn dependencies(&mut self) -> Result<()> {
        let keywords = ["dependencies", "dependentRequired", "dependentSchemas"];
        for keyword in keywords.into_iter().take(if self.source.draft7 { 1 } else { 3 }) {
            let holder = self.read(keyword, OBJECT)?.unwrap_or_default();
            for name in holder.keys() {
                let json = holder.get_key(&name);
                let json = if json.is_array() {
                    object! { "required" => json }
                } else {
                    json
                };
                let schema = self.compiler.subschema(self.source, keyword, &json)?;
                self.apply(OBJECT, Rule::Dependent(array(&[&name])), vec![schema]);
            }
        }
        Ok(())
    }

    fn items(&mut self) -> Result<()> {
        let Source { json, draft7, .. } = self.source;
        // An array in `items` has only draft-07's meaning, and servers send it without naming that dialect.
        let (schemas, rest) = if json.get("items").is_array() {
            (self.schemas("items", ARRAY)?, self.schema("additionalItems")?)
        } else {
            (if *draft7 { Vec::new() } else { self.schemas("prefixItems", ARRAY)? }, self.schema("items")?)
        };
        if !schemas.is_empty() || rest.is_some() {
            self.apply(ARRAY, Rule::Items { rest }, schemas);
        }
        let (min, max) = (self.count("minContains", 1)?, self.count("maxContains", u32::MAX)?);
        self.apply_schema("contains", ARRAY, Rule::Contains { min, max })
    }

    fn count(&self, keyword: &'static str, default: u32) -> Result<u32> {
        let count = self.read(keyword, INTEGER)?.filter(|_| !self.source.draft7);
        Ok(count.and_then(|count| count.number()).map_or(default, |count| count as u32))
    }

    fn combinations(&mut self) -> Result<()> {
        self.combination("allOf", Rule::All)?;
        self.combination("anyOf", Rule::Any)?;
        self.combination("oneOf", Rule::One)?;
        self.apply_schema("not", ANY, Rule::Not)?;
        let (then, otherwise) = (self.schema("then")?, self.schema("else")?);
        if let Some(condition) = self.schema("if")? {
            self.apply(
                ANY,
                Rule::If,
                vec![condition, then.unwrap_or(ANYTHING), otherwise.unwrap_or(ANYTHING)],
            );
        }
        if !self.source.draft7 {
            self.apply_schema("unevaluatedProperties", OBJECT, Rule::Unevaluated)?;
            self.apply_schema("unevaluatedItems", ARRAY, Rule::Unevaluated)?;
        }
        Ok(())
    }

    fn combination(&mut self, keyword: &'static str, rule: Rule) -> Result<()> {
        if self.source.json.get(keyword).is_present() {
            let schemas = self.schemas(keyword, ARRAY)?;
            self.apply(ANY, rule, schemas);
        }
        Ok(())
    }
}
