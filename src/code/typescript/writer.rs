//! Writes the type of a schema. Whatever a `$ref` leads to is written once, as an alias.

use super::schema::TypedSchema;
use super::syntax::{Layout, TsType, comment, key, literal, type_name};
use crate::js::JsValue;
use std::collections::BTreeMap;

/// Anything deeper is `unknown`.
const MAX_DEPTH: u32 = 32;

/// Where a type stands.
#[derive(Clone, Copy)]
struct TypePosition {
    depth: u32,
    /// Within an object or an array, the only places from which TypeScript lets an alias lead back to itself.
    is_member: bool,
}

impl TypePosition {
    const TOP: Self = Self {
        depth: 0,
        is_member: false,
    };

    fn branch(self) -> Self {
        Self {
            depth: self.depth + 1,
            ..self
        }
    }

    fn member(self) -> Self {
        Self {
            depth: self.depth + 1,
            is_member: true,
        }
    }
}

enum AliasBody {
    Unwritten(TypedSchema),
    BeingWritten,
    Written(String),
}

struct TypeAlias {
    name: String,
    body: AliasBody,
}

pub struct TypeWriter {
    layout: Layout,
    aliases: Vec<TypeAlias>,
    /// From a schema to its place in `aliases`.
    places: js_sys::Map,
    uses_of_name: BTreeMap<String, u32>,
}

impl TypeWriter {
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            aliases: Vec::new(),
            places: js_sys::Map::new(),
            uses_of_name: ["Tools", "Promise"]
                .into_iter()
                .map(|name| (name.into(), 1))
                .collect(),
        }
    }

    /// Arguments are an object, whatever their schema says.
    pub fn arguments(&mut self, schema: &TypedSchema) -> String {
        let mut parts = self.applicators(schema, TypePosition::TOP);
        let own = match self.object(schema, TypePosition::TOP, !parts.is_empty()) {
            TsType::Unknown => TsType::named("object"),
            own => own,
        };
        parts.insert(0, own);
        TsType::intersection(parts).text()
    }

    pub fn value(&mut self, schema: &TypedSchema) -> String {
        self.write(schema, TypePosition::TOP).text()
    }

    /// The declarations of the aliases that were used.
    pub fn aliases(mut self) -> String {
        let (mut declarations, mut place) = (String::new(), 0);
        // Writing one may add others.
        while let Some(alias) = self.write_alias(place, TypePosition::TOP) {
            if let AliasBody::Written(declaration) = &alias.body {
                declarations.push_str(declaration);
            }
            place += 1;
        }
        declarations
    }

    fn write_each(&mut self, schemas: &[TypedSchema], position: TypePosition) -> Vec<TsType> {
        let types = schemas.iter().map(|schema| self.write(schema, position));
        types.collect()
    }

    fn write(&mut self, schema: &TypedSchema, position: TypePosition) -> TsType {
        if schema.is_false() {
            return TsType::named("never");
        } else if position.depth > MAX_DEPTH {
            return TsType::Unknown;
        }
        let written = match schema.literals() {
            Some(values) => {
                let literals = values.iter().map(|json| TsType::Plain(literal(json)));
                TsType::union(literals.collect())
            }
            None => {
                let mut parts = self.applicators(schema, position);
                let names = schema.type_names();
                if !names.is_empty() {
                    let is_refined = !parts.is_empty();
                    let types = names
                        .iter()
                        .map(|name| self.of_type(name, schema, position, is_refined));
                    parts.insert(0, TsType::union(types.collect()));
                }
                TsType::intersection(parts)
            }
        };
        if schema.is_nullable() {
            TsType::union(vec![written, TsType::named("null")])
        } else {
            written
        }
    }

    /// The types of `$ref`, `allOf`, `anyOf` and `oneOf`, all of which a value has.
    fn applicators(&mut self, schema: &TypedSchema, position: TypePosition) -> Vec<TsType> {
        let position = position.branch();
        let mut parts = Vec::new();
        if let Some((target, hint)) = schema.reference() {
            parts.push(self.alias(target, &hint, position));
        }
        parts.extend(self.write_each(&schema.all_of(), position));
        for branches in schema.choices() {
            parts.push(TsType::union(self.write_each(&branches, position)));
        }
        parts.retain(|part| *part != TsType::Unknown);
        parts
    }

    fn of_type(
        &mut self,
        name: &str,
        schema: &TypedSchema,
        position: TypePosition,
        is_refined: bool,
    ) -> TsType {
        match name {
            "string" | "number" | "boolean" | "null" => TsType::named(name),
            "integer" => TsType::named("number"),
            "array" => self.array(schema, position),
            "object" => self.object(schema, position, is_refined),
            _ => TsType::Unknown,
        }
    }

    /// One that lists its properties is closed unless it says otherwise, so that a misspelt name is an error.
    /// `is_refined` means that its applicators say more.
    fn object(&mut self, schema: &TypedSchema, position: TypePosition, is_refined: bool) -> TsType {
        let mut members = Vec::new();
        for property in schema.properties() {
            let mark = if property.is_required { "" } else { "?" };
            let written = self.write(&property.schema, position.member()).text();
            let member = format!("{}{mark}: {written}", key(&property.name));
            members.push(
                self.layout
                    .commented(comment(&property.schema.notes()), member),
            );
        }
        let others = schema.other_properties();
        if members.is_empty() && !others.is_empty() {
            let values = TsType::union(self.write_each(&others, position.member()));
            members.push(format!("[key: string]: {}", values.text()));
        } else if members.is_empty() && is_refined {
            return TsType::Unknown;
        } else if !others.is_empty() || !schema.lists_properties() {
            // TypeScript would hold the named properties to any narrower type.
            members.push("[key: string]: unknown".into());
        }
        TsType::Plain(self.layout.object(&members))
    }

    fn array(&mut self, schema: &TypedSchema, position: TypePosition) -> TsType {
        let (first, rest) = schema.items();
        let list = format!("{}[]", self.write(&rest, position.member()).operand());
        if first.is_empty() {
            return TsType::Plain(list);
        }
        let mut items = Vec::new();
        for (index, item) in first.iter().enumerate() {
            let mark = if index < schema.min_items() { "" } else { "?" };
            items.push(self.write(item, position.member()).operand() + mark);
        }
        items.extend((!rest.is_false()).then(|| format!("...{list}")));
        TsType::Plain(format!("[{}]", items.join(", ")))
    }

    /// An alias that is no member is written at once, which shows whether it leads back to itself.
    fn alias(&mut self, target: TypedSchema, hint: &str, position: TypePosition) -> TsType {
        let place = self.place_of(target, hint);
        let alias = match position.is_member {
            true => self.aliases.get(place),
            false => self
                .write_alias(place, position)
                .filter(|alias| !matches!(alias.body, AliasBody::BeingWritten)),
        };
        alias.map_or(TsType::Unknown, |alias| TsType::named(&alias.name))
    }

    fn place_of(&mut self, target: TypedSchema, hint: &str) -> usize {
        if let Some(place) = self.places.get(target.identity()).as_f64() {
            return place as usize;
        }
        let name = type_name(hint);
        let uses = self.uses_of_name.entry(name.clone()).or_default();
        *uses += 1;
        let name = if *uses == 1 {
            name
        } else {
            format!("{name}_{uses}")
        };

        let place = self.aliases.len();
        self.places
            .set(target.identity(), &JsValue::from_f64(place as f64));
        self.aliases.push(TypeAlias {
            name,
            body: AliasBody::Unwritten(target),
        });
        place
    }

    /// Writes it, unless that has begun already.
    fn write_alias(&mut self, place: usize, position: TypePosition) -> Option<&TypeAlias> {
        let TypeAlias { name, body } = self.aliases.get_mut(place)?;
        if let AliasBody::Unwritten(schema) = body {
            let (name, schema) = (name.clone(), schema.clone());
            *body = AliasBody::BeingWritten;
            let declaration = format!("type {name} = {};\n", self.write(&schema, position).text());
            let declaration = self.layout.commented(comment(&schema.notes()), declaration);
            self.aliases.get_mut(place)?.body = AliasBody::Written(declaration);
        }
        self.aliases.get(place)
    }
}
