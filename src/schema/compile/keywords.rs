//! What each keyword compiles to.

use super::compiler::Reference;
use super::reader::KeywordReader;
use crate::js::{Payload, Result, array, object};
use crate::schema::fault::malformed;
use crate::schema::format::{Format, Formats};
use crate::schema::kind::{ANY, ARRAY, BOOLEAN, Kinds, NULL, NUMBER, OBJECT, STRING, TYPES};
use crate::schema::node::{ANYTHING, Application, Condition, Node, OUTERMOST, Sides};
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
    pub fn read_all(mut self) -> Result<Node> {
        self.references()?;
        // In draft-07 a `$ref` stands alone.
        if !(self.source.draft7 && self.has("$ref")) {
            self.types()?;
            self.bounds()?;
            self.assertions()?;
            self.properties()?;
            self.dependencies()?;
            self.items()?;
            self.combinations()?;
        }
        // OpenAPI's way to allow null, whatever the other keywords say.
        let nullable = self.source.get("nullable");
        if nullable.is_some_and(|flag| flag.is_true()) {
            self.node.kinds |= NULL;
            self.node.settled |= NULL;
        }
        Ok(self.node)
    }

    fn references(&mut self) -> Result<()> {
        self.schemas("$defs", OBJECT)?;
        self.schemas("definitions", OBJECT)?;
        for (keyword, dynamic) in [("$ref", false), ("$dynamicRef", true)] {
            if !(dynamic && self.source.draft7)
                && let Some(uri) = self.read(keyword, STRING)?
            {
                self.node.settled = 0;
                self.compiler.references.push(Reference {
                    from: self.compiler.nodes.len(),
                    uri,
                    base: self.source.base.clone(),
                    dynamic,
                });
            }
        }
        Ok(())
    }

    fn types(&mut self) -> Result<()> {
        let Some(names) = self.read("type", STRING | ARRAY)? else {
            return Ok(());
        };
        let kinds = if names.is_string() {
            kinds_named(&names)
        } else {
            let add = |kinds, name| Some(kinds | kinds_named(&name)?);
            names.items().try_fold(0, add)
        };
        self.node.kinds = kinds.ok_or_else(|| malformed("type", &names))?;
        self.node.settled &= self.node.kinds;
        Ok(())
    }

    fn bounds(&mut self) -> Result<()> {
        for &(keyword, kinds, allowed, message) in &BOUNDS {
            let least = if kinds == NUMBER { f64::MIN } else { 0.0 };
            if let Some(keyword) = self.holder_of_bound(keyword, allowed)
                && let Some(limit) = self.number(keyword, least)?
            {
                self.assert(keyword, kinds, Condition::Bound { limit, allowed }, message);
            }
        }
        Ok(())
    }

    /// In draft-04 and OpenAPI 3.0, an exclusive bound is a flag beside the inclusive one.
    fn holder_of_bound(&self, keyword: &'static str, allowed: Sides) -> Option<&'static str> {
        match (self.source.get(keyword)?.as_bool(), allowed) {
            (Some(is_set), Sides::Above) => is_set.then_some("minimum"),
            (Some(is_set), Sides::Below) => is_set.then_some("maximum"),
            _ => Some(keyword),
        }
    }

    fn assertions(&mut self) -> Result<()> {
        if let Some(divisor) = self.number("multipleOf", f64::MIN_POSITIVE)? {
            let condition = Condition::MultipleOf(divisor);
            self.assert("multipleOf", NUMBER, condition, "must be a multiple of {}");
        }
        if let Some(constant) = self.source.get_even_null("const") {
            let condition = self.choices(&array![constant])?;
            self.assert("const", ANY, condition, "must be {}");
        }
        if let Some(values) = self.read("enum", ARRAY)? {
            let condition = self.choices(&values)?;
            self.assert("enum", ANY, condition, "must be one of {}");
        }
        // Draft-03 put `required: true` inside a property's schema, where it says nothing of that value's members.
        let is_inner = self.compiler.nodes.len() > OUTERMOST;
        let spellings = if is_inner { ARRAY | BOOLEAN } else { ARRAY };
        if let Some(names) = self.read("required", spellings)? {
            if names.items().any(|name| !name.is_string()) {
                return Err(malformed("required", &names));
            }
            let (count, message) = (names.count(), "must have the required property {}");
            self.assert("required", OBJECT, Condition::Required { count }, message);
        }
        let unique = self.read("uniqueItems", BOOLEAN)?;
        if unique.is_some_and(|unique| unique.is_true()) {
            let message = "must not have duplicate items";
            self.assert("uniqueItems", ARRAY, Condition::Unique, message);
        }
        if let Some(source) = self.read("pattern", STRING)? {
            let condition = Condition::Pattern(self.compiler.patterns.add(&source)?);
            self.assert("pattern", STRING, condition, "must match the pattern {}");
        }
        if self.compiler.formats == Formats::Assert
            && let Some(name) = self.source.get("format")
            && let Some(condition) = Format::named(&name).map(Condition::Format)
        {
            self.assert("format", STRING, condition, "must have the format {}");
        }
        Ok(())
    }

    fn properties(&mut self) -> Result<()> {
        let mut patterns = Vec::new();
        let keyword = "patternProperties";
        if let Some(sources) = self.read(keyword, OBJECT)? {
            for source in sources.keys() {
                let pattern = self.compiler.patterns.add(source.unchecked_ref())?;
                patterns.push(pattern);
                let json = sources.get_key(&source);
                let schemas = vec![self.compiler.subschema(self.source, keyword, &json)?];
                self.apply(OBJECT, Application::PatternProperties(pattern), schemas);
            }
        }
        let schemas = self.schemas("properties", OBJECT)?;
        let rest = self.schema("additionalProperties")?;
        if !schemas.is_empty() || rest.is_some() {
            let application = Application::Properties {
                names: new_names(&self.source.json.get("properties")),
                patterns,
                rest,
            };
            self.apply(OBJECT, application, schemas);
        }
        self.apply_schema("propertyNames", OBJECT, Application::PropertyNames)
    }

    fn dependencies(&mut self) -> Result<()> {
        let keywords = &["dependencies", "dependentRequired", "dependentSchemas"];
        for keyword in keywords.iter().take(if self.source.draft7 { 1 } else { 3 }) {
            let Some(holder) = self.read(keyword, OBJECT)? else {
                continue;
            };
            for name in holder.keys() {
                let mut json = holder.get_key(&name);
                if json.is_array() {
                    json = object! { "required" => json };
                }
                let schemas = vec![self.compiler.subschema(self.source, keyword, &json)?];
                self.apply(OBJECT, Application::Dependent(array![name]), schemas);
            }
        }
        Ok(())
    }

    fn items(&mut self) -> Result<()> {
        let draft7 = self.source.draft7;
        // An array in `items` has only draft-07's meaning, and servers send it without naming that dialect.
        let (schemas, rest) = match self.source.get("items") {
            Some(items) if items.is_array() => (self.schemas("items", ARRAY)?, "additionalItems"),
            _ if draft7 => (Vec::new(), "items"),
            _ => (self.schemas("prefixItems", ARRAY)?, "items"),
        };
        let rest = self.schema(rest)?;
        if !schemas.is_empty() || rest.is_some() {
            self.apply(ARRAY, Application::Items { rest }, schemas);
        }
        let (mut min, mut max) = (1, u32::MAX);
        if !draft7 {
            min = self
                .number("minContains", 0.0)?
                .map_or(min, |min| min as u32);
            max = self
                .number("maxContains", 0.0)?
                .map_or(max, |max| max as u32);
        }
        self.apply_schema("contains", ARRAY, Application::Contains { min, max })
    }

    fn combinations(&mut self) -> Result<()> {
        let union = |exclusive| Application::Union {
            exclusive,
            tags: OnceCell::new(),
        };
        for (keyword, application) in [
            ("allOf", Application::All),
            ("anyOf", union(false)),
            ("oneOf", union(true)),
        ] {
            if self.has(keyword) {
                let schemas = self.schemas(keyword, ARRAY)?;
                self.apply(ANY, application, schemas);
            }
        }
        self.apply_schema("not", ANY, Application::Not)?;
        let then = self.schema("then")?.unwrap_or(ANYTHING);
        let otherwise = self.schema("else")?.unwrap_or(ANYTHING);
        if let Some(condition) = self.schema("if")? {
            self.apply(ANY, Application::If, vec![condition, then, otherwise]);
        }
        if !self.source.draft7 {
            self.apply_schema("unevaluatedProperties", OBJECT, Application::Unevaluated)?;
            self.apply_schema("unevaluatedItems", ARRAY, Application::Unevaluated)?;
        }
        Ok(())
    }
}

fn kinds_named(name: &Payload) -> Option<Kinds> {
    let (_, kinds) = TYPES.iter().find(|(known, _)| name.is(known))?;
    Some(*kinds)
}
