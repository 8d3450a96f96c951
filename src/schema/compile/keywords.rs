//! What each keyword compiles to.

use super::compiler::Reference;
use super::reader::KeywordReader;
use crate::js::{Payload, array, object};
use crate::schema::format::{Format, Formats};
use crate::schema::kind::{ANY, ARRAY, BOOLEAN, Kinds, NULL, NUMBER, OBJECT, STRING, TYPES};
use crate::schema::node::{ANYTHING, Application, Condition, OUTERMOST, Sides};
use crate::schema::walk::new_names;
use std::cell::OnceCell;
use wasm_bindgen::JsCast;

const BOUNDS: [(&str, Kinds, Sides, &str); 10] = [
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

impl KeywordReader<'_> {
    pub fn read_all(&mut self) {
        self.references();
        // In draft-07 a `$ref` stands alone.
        if !(self.source.draft7 && self.has("$ref")) {
            self.types();
            self.bounds();
            self.assertions();
            self.properties();
            self.dependencies();
            self.items();
            self.combinations();
        }
        // OpenAPI's way to allow null, whatever the other keywords say.
        if self
            .source
            .get("nullable")
            .is_some_and(|flag| flag.is_true())
        {
            self.node.kinds |= NULL;
            self.node.settled |= NULL;
            self.source.is_nullable = true;
        }
    }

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
        let kinds = if names.is_string() {
            kinds_named(&names)
        } else {
            let add = |kinds, name| Some(kinds | kinds_named(&name)?);
            names.items().try_fold(0, add)
        };
        match kinds {
            Some(kinds) => (self.node.kinds, self.node.settled) = (kinds, kinds),
            None => self.refuse("type"),
        }
    }

    fn bounds(&mut self) {
        for &(keyword, kinds, allowed, message) in &BOUNDS {
            let least = if kinds == NUMBER { f64::MIN } else { 0.0 };
            let Some(keyword) = self.holder_of_bound(keyword, allowed) else {
                continue;
            };
            if let Some(limit) = self.number(keyword, least) {
                self.assert(keyword, kinds, Condition::Bound { limit, allowed }, message);
            }
        }
    }

    /// In draft-04 and OpenAPI 3.0, an exclusive bound is a flag beside the inclusive one.
    fn holder_of_bound(&self, keyword: &'static str, allowed: Sides) -> Option<&'static str> {
        match (self.source.get(keyword)?.as_bool(), allowed) {
            (Some(is_set), Sides::Above) => is_set.then_some("minimum"),
            (Some(is_set), Sides::Below) => is_set.then_some("maximum"),
            _ => Some(keyword),
        }
    }

    fn assertions(&mut self) {
        if let Some(divisor) = self.number("multipleOf", f64::MIN_POSITIVE) {
            self.assert(
                "multipleOf",
                NUMBER,
                Condition::MultipleOf(divisor),
                "must be a multiple of {}",
            );
        }
        if let Some(constant) = self.source.get_even_null("const") {
            self.choice("const", &array![constant], "must be {}");
        }
        if let Some(values) = self.read("enum", ARRAY) {
            self.choice("enum", &values, "must be one of {}");
        }
        // Draft-03 put `required: true` inside a property's schema, where it says nothing of that value's members.
        let is_inner = self.compiler.nodes.len() > OUTERMOST;
        let spellings = if is_inner { ARRAY | BOOLEAN } else { ARRAY };
        if let Some(names) = self.read("required", spellings) {
            if names.items().any(|name| !name.is_string()) {
                self.refuse("required");
            }
            let condition = Condition::Required {
                count: names.count(),
            };
            self.assert(
                "required",
                OBJECT,
                condition,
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
                Condition::Unique,
                "must not have duplicate items",
            );
        }
        if let Some(source) = self.read("pattern", STRING) {
            let condition = Condition::Pattern(self.pattern(&source));
            self.assert("pattern", STRING, condition, "must match the pattern {}");
        }
        if self.compiler.formats == Formats::Assert
            && let Some(name) = self.source.get("format")
            && let Some(format) = Format::named(&name)
        {
            self.assert(
                "format",
                STRING,
                Condition::Format(format),
                "must have the format {}",
            );
        }
    }

    fn properties(&mut self) {
        let mut patterns = Vec::new();
        if let Some(sources) = self.read("patternProperties", OBJECT) {
            for source in sources.keys() {
                let pattern = self.pattern(source.unchecked_ref());
                patterns.push(pattern);
                let schema = self.compiler.subschema(
                    self.source,
                    "patternProperties",
                    &sources.get_key(&source),
                );
                self.apply_one(OBJECT, Application::PatternProperties(pattern), schema);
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
                Application::Properties {
                    names,
                    patterns,
                    rest,
                },
                schemas,
            );
        }
        self.apply_schema("propertyNames", OBJECT, Application::PropertyNames);
    }

    fn dependencies(&mut self) {
        let keywords = &["dependencies", "dependentRequired", "dependentSchemas"];
        for keyword in keywords.iter().take(if self.source.draft7 { 1 } else { 3 }) {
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
                self.apply_one(OBJECT, Application::Dependent(array![name]), schema);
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
            self.apply(ARRAY, Application::Items { rest }, schemas);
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
        self.apply_schema("contains", ARRAY, Application::Contains { min, max });
    }

    fn combinations(&mut self) {
        if self.has("allOf") {
            self.apply_list("allOf", Application::All);
        }
        for &(keyword, exclusive) in &[("anyOf", false), ("oneOf", true)] {
            if self.has(keyword) {
                let tags = OnceCell::new();
                self.apply_list(keyword, Application::Union { exclusive, tags });
            }
        }
        self.apply_schema("not", ANY, Application::Not);
        let (then, otherwise) = (self.schema("then"), self.schema("else"));
        if let Some(condition) = self.schema("if") {
            self.apply(
                ANY,
                Application::If,
                [
                    condition,
                    then.unwrap_or(ANYTHING),
                    otherwise.unwrap_or(ANYTHING),
                ]
                .to_vec(),
            );
        }
        if !self.source.draft7 {
            self.apply_schema("unevaluatedProperties", OBJECT, Application::Unevaluated);
            self.apply_schema("unevaluatedItems", ARRAY, Application::Unevaluated);
        }
    }
}

fn kinds_named(name: &Payload) -> Option<Kinds> {
    let (_, kinds) = TYPES.iter().find(|(known, _)| name.is(known))?;
    Some(*kinds)
}
