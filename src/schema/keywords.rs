//! What each keyword compiles to.

use super::Formats;
use super::compile::{Compiler, Source};
use super::format::Format;
use super::node::{ANYTHING, Node, Rule, Sides, Test};
use super::reader::Reader;
use super::reference::Reference;
use super::walk::kind::{ANY, ARRAY, BOOLEAN, INTEGER, NULL, NUMBER, OBJECT, STRING};
use super::walk::new_names;
use crate::js::Json;
use crate::{array, object};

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
    (
        "exclusiveMinimum",
        NUMBER,
        Sides::Above,
        "must be greater than {}",
    ),
    (
        "exclusiveMaximum",
        NUMBER,
        Sides::Below,
        "must be less than {}",
    ),
    (
        "minLength",
        STRING,
        Sides::AtLeast,
        "must have at least {} characters",
    ),
    (
        "maxLength",
        STRING,
        Sides::AtMost,
        "must have at most {} characters",
    ),
    (
        "minItems",
        ARRAY,
        Sides::AtLeast,
        "must have at least {} items",
    ),
    (
        "maxItems",
        ARRAY,
        Sides::AtMost,
        "must have at most {} items",
    ),
    (
        "minProperties",
        OBJECT,
        Sides::AtLeast,
        "must have at least {} properties",
    ),
    (
        "maxProperties",
        OBJECT,
        Sides::AtMost,
        "must have at most {} properties",
    ),
];

impl Compiler {
    pub fn read_keywords(&mut self, source: &Source, node: &mut Node) {
        let mut reader = Reader {
            compiler: self,
            source,
            node,
        };
        reader.references();
        // In draft-07 a `$ref` stands alone.
        if !(source.draft7 && reader.has("$ref")) {
            reader.types();
            reader.assertions();
            reader.properties();
            reader.dependencies();
            reader.items();
            reader.combinations();
        }
    }
}

impl Reader<'_> {
    fn references(&mut self) {
        self.schemas("$defs", OBJECT);
        self.schemas("definitions", OBJECT);
        for &(keyword, dynamic) in &[("$ref", false), ("$dynamicRef", true)] {
            if !(dynamic && self.source.draft7)
                && let Some(uri) = self.read(keyword, STRING)
            {
                self.compiler.references.push(Reference {
                    from: self.compiler.nodes.len(),
                    uri,
                    dynamic,
                });
            }
        }
    }

    fn types(&mut self) {
        let Some(names) = self.read("type", STRING | ARRAY) else {
            return;
        };
        let mut kinds = 0;
        let names = if names.is_string() {
            array![names]
        } else {
            names
        };
        for name in names.items() {
            match TYPES.iter().find(|(known, _)| name.is(known)) {
                Some((_, kind)) => kinds |= kind,
                None => return self.refuse("type"),
            }
        }
        (self.node.kinds, self.node.settled) = (kinds, kinds);
    }

    fn assertions(&mut self) {
        for &(keyword, kinds, allowed, message) in &BOUNDS {
            if let Some(limit) = self.number(keyword, if kinds == NUMBER { f64::MIN } else { 0.0 })
            {
                self.assert(keyword, kinds, Test::Bound { limit, allowed }, message);
            }
        }
        if let Some(divisor) = self.number("multipleOf", f64::MIN_POSITIVE) {
            self.assert(
                "multipleOf",
                NUMBER,
                Test::MultipleOf(divisor),
                "must be a multiple of {}",
            );
        }
        let constant = self.source.json.get("const");
        if !constant.is_undefined() {
            self.choice("const", &array![constant], "must be {}");
        }
        if let Some(values) = self.read("enum", ARRAY) {
            self.choice("enum", &values, "must be one of {}");
        }
        if let Some(names) = self.read("required", ARRAY) {
            if names.items().any(|name| !name.is_string()) {
                self.refuse("required");
            }
            let test = Test::Required {
                count: names.count(),
            };
            self.assert(
                "required",
                OBJECT,
                test,
                "must have the required property {}",
            );
        }
        if self
            .read("uniqueItems", BOOLEAN)
            .is_some_and(|unique| unique.is_true())
        {
            self.assert(
                "uniqueItems",
                ARRAY,
                Test::Unique,
                "must not have duplicate items",
            );
        }
        if let Some(source) = self.read("pattern", STRING) {
            let test = Test::Pattern(self.pattern(&source));
            self.assert("pattern", STRING, test, "must match the pattern {}");
        }
        if self.compiler.formats == Formats::Assert
            && let Some(name) = self.source.get("format")
            && let Some(format) = Format::named(&name)
        {
            self.assert(
                "format",
                STRING,
                Test::Format(format),
                "must have the format {}",
            );
        }
    }

    fn properties(&mut self) {
        let mut patterns = Vec::new();
        if let Some(sources) = self.read("patternProperties", OBJECT) {
            for source in sources.keys() {
                let pattern = self.pattern(&source);
                patterns.push(pattern);
                let schema = self.compiler.subschema(
                    self.source,
                    "patternProperties",
                    &sources.get_key(&source),
                );
                self.apply_one(OBJECT, Rule::PatternProperties(pattern), schema);
            }
        }
        let (schemas, rest) = (
            self.schemas("properties", OBJECT),
            self.schema("additionalProperties"),
        );
        if !schemas.is_empty() || rest.is_some() {
            let names = new_names(&self.source.json.get("properties"));
            self.apply(
                OBJECT,
                Rule::Properties {
                    names,
                    patterns,
                    rest,
                },
                schemas,
            );
        }
        self.apply_schema("propertyNames", OBJECT, Rule::PropertyNames);
    }

    fn dependencies(&mut self) {
        let keywords = &["dependencies", "dependentRequired", "dependentSchemas"];
        for keyword in &keywords[..if self.source.draft7 { 1 } else { 3 }] {
            let Some(holder) = self.read(keyword, OBJECT) else {
                continue;
            };
            for name in holder.keys() {
                let json = holder.get_key(&name);
                let json = if json.is_array() {
                    object! { "required" => json }
                } else {
                    json
                };
                let schema = self.compiler.subschema(self.source, keyword, &json);
                self.apply_one(OBJECT, Rule::Dependent(array![name]), schema);
            }
        }
    }

    fn items(&mut self) {
        let draft7 = self.source.draft7;
        // An array in `items` has only draft-07's meaning, and servers send it without naming that dialect.
        let is_tuple = self
            .source
            .get("items")
            .is_some_and(|items| items.is_array());
        let (first, rest) = if is_tuple {
            ("items", "additionalItems")
        } else {
            ("prefixItems", "items")
        };
        let schemas = if is_tuple || !draft7 {
            self.schemas(first, ARRAY)
        } else {
            Vec::new()
        };
        let rest = self.schema(rest);
        if !schemas.is_empty() || rest.is_some() {
            self.apply(ARRAY, Rule::Items { rest }, schemas);
        }
        let (mut min, mut max) = (1, u32::MAX);
        if !draft7 {
            min = self
                .number("minContains", 0.0)
                .map_or(min, |min| min as u32);
            max = self
                .number("maxContains", 0.0)
                .map_or(max, |max| max as u32);
        }
        self.apply_schema("contains", ARRAY, Rule::Contains { min, max });
    }

    fn combinations(&mut self) {
        self.apply_list("allOf", Rule::All);
        self.apply_list("anyOf", Rule::Any);
        self.apply_list("oneOf", Rule::One);
        self.apply_schema("not", ANY, Rule::Not);
        let (then, otherwise) = (self.schema("then"), self.schema("else"));
        if let Some(condition) = self.schema("if") {
            self.apply(
                ANY,
                Rule::If,
                [
                    condition,
                    then.unwrap_or(ANYTHING),
                    otherwise.unwrap_or(ANYTHING),
                ]
                .to_vec(),
            );
        }
        if !self.source.draft7 {
            self.apply_schema("unevaluatedProperties", OBJECT, Rule::Unevaluated);
            self.apply_schema("unevaluatedItems", ARRAY, Rule::Unevaluated);
        }
    }
}
