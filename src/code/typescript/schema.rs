//! The keywords of a JSON Schema that bear on its type.

use crate::js::schema_ref::{document_of, name_in, resolve};
use crate::js::{JsValue, Payload};
use crate::protocol::block::one_or_many;
use crate::protocol::view::SchemaKeywordsView;
use std::collections::BTreeSet;

#[derive(Clone)]
pub struct TypedSchema {
    schema: Payload,
    /// What `#` means in it.
    document: Payload,
}

pub struct TypedProperty {
    /// JSON.
    pub name: String,
    pub schema: TypedSchema,
    pub is_required: bool,
}

pub fn json(value: &Payload) -> String {
    value
        .stringify()
        .map_or_else(|_| "null".into(), String::from)
}

impl TypedSchema {
    pub fn root(schema: Payload) -> Self {
        Self {
            document: schema.clone(),
            schema,
        }
    }

    fn keywords(&self) -> SchemaKeywordsView<'_> {
        SchemaKeywordsView(&self.schema)
    }

    fn child(&self, schema: Payload) -> Self {
        Self {
            document: document_of(&schema, &self.document).clone(),
            schema,
        }
    }

    fn children(&self, list: &Payload) -> Vec<Self> {
        list.items().map(|schema| self.child(schema)).collect()
    }

    pub fn identity(&self) -> &JsValue {
        &self.schema
    }

    pub fn is_false(&self) -> bool {
        self.schema.as_bool() == Some(false)
    }

    /// Its description, with what else a caller would want to know.
    pub fn notes(&self) -> String {
        let labelled = |label: &str, value: Payload| {
            value
                .present()
                .map(|value| format!("{label}: {}", json(&value)))
        };
        let notes = [
            self.keywords().description().as_string(),
            labelled("Format", self.keywords().format()),
            labelled("Default", self.keywords().default()),
        ];
        notes.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// The schema that `$ref` leads to, and a hint for its name.
    pub fn reference(&self) -> Option<(Self, String)> {
        let reference = self.keywords().reference();
        Some((
            self.child(resolve(&self.document, &reference)?),
            name_in(&reference).into(),
        ))
    }

    /// The JSON of each value of `const` or `enum`, if TypeScript has a literal for all of them.
    pub fn literals(&self) -> Option<Vec<String>> {
        let constant = self.keywords().constant();
        let values: Vec<_> = if constant.is_undefined() {
            self.keywords().values().items().collect()
        } else {
            vec![constant]
        };
        let are_plain = !values.is_empty() && values.iter().all(|value| !value.is_object());
        are_plain.then(|| values.iter().map(json).collect())
    }

    /// As `type` has them, or as the other keywords imply.
    pub fn type_names(&self) -> Vec<String> {
        let stated = one_or_many(self.keywords().types());
        let mut names: Vec<_> = stated.filter_map(|name| name.as_string()).collect();
        // A name that is repeated must not repeat the work.
        let mut seen = BTreeSet::new();
        names.retain(|name| seen.insert(name.clone()));
        let keywords = self.keywords();
        let has_any = |values: &[Payload]| values.iter().any(Payload::is_present);
        if names.is_empty()
            && has_any(&[
                keywords.properties(),
                keywords.required(),
                keywords.additional_properties(),
            ])
        {
            names.push("object".into());
        } else if names.is_empty() && has_any(&[keywords.items(), keywords.prefix_items()]) {
            names.push("array".into());
        }
        names
    }

    pub fn is_nullable(&self) -> bool {
        self.keywords().is_nullable()
    }

    pub fn all_of(&self) -> Vec<Self> {
        self.children(&self.keywords().all_of())
    }

    /// The branches of `anyOf` and of `oneOf`, where it has them.
    pub fn choices(&self) -> impl Iterator<Item = Vec<Self>> {
        let choices =
            [self.keywords().any_of(), self.keywords().one_of()].map(|list| self.children(&list));
        choices.into_iter().filter(|branches| !branches.is_empty())
    }

    /// Those that are described, and then those that are only required.
    pub fn properties(&self) -> Vec<TypedProperty> {
        let required = self
            .keywords()
            .required()
            .items()
            .filter(|name| name.is_string());
        let mut required: BTreeSet<_> = required.map(|name| json(&name)).collect();
        let described = self.keywords().properties();
        let mut properties = Vec::new();
        for key in described.keys() {
            let schema = self.child(described.get_key(&key));
            let name = json(&key.into());
            properties.push(TypedProperty {
                is_required: required.remove(&name),
                name,
                schema,
            });
        }
        let undescribed = |name| TypedProperty {
            name,
            schema: self.child(Payload::default()),
            is_required: true,
        };
        properties.extend(required.into_iter().map(undescribed));
        properties
    }

    pub fn lists_properties(&self) -> bool {
        self.keywords().properties().is_present()
            || self.keywords().additional_properties().as_bool() == Some(false)
    }

    /// The schemas that it gives for properties which it does not name.
    pub fn other_properties(&self) -> Vec<Self> {
        let patterned = self.keywords().pattern_properties().values();
        let schemas = patterned.chain(self.keywords().additional_properties().present());
        schemas
            .map(|schema| self.child(schema))
            .filter(|schema| !schema.is_false())
            .collect()
    }

    /// The schemas of the first items, and that of the rest, in either dialect.
    pub fn items(&self) -> (Vec<Self>, Self) {
        let (first, rest) = self.keywords().item_schemas();
        (self.children(&first), self.child(rest))
    }

    pub fn min_items(&self) -> usize {
        self.keywords()
            .min_items()
            .map_or(0, |count| count as usize)
    }
}
