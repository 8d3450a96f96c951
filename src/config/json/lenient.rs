//! Reads JSON into derived types as its author meant it: a number is good as text, `"true"` as a boolean, one
//! value as a list of one, and `null` is the same as nothing.

use super::mismatch::Mismatch;
use super::split::{Json, JsonObject};
use serde::de::value::StrDeserializer;
use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};
use std::fmt;

/// For the arguments, the variables and the headers of a server, and for any list of rules.
const MAX_ITEMS: usize = 1000;
const TOO_MANY: Mismatch = Mismatch::new("has over 1000 items");

impl<'a> Json<'a> {
    pub fn read<T: Deserialize<'a>>(self) -> Result<T, Mismatch> {
        T::deserialize(self)
    }

    /// Text that will be used, and not only shown.
    pub fn intact_text(self) -> Result<String, Mismatch> {
        let text = self.text().ok_or(Mismatch::NOT_TEXT)?;
        if text.contains('\u{FFFD}') {
            return Err(Mismatch::new(
                "has a character that was lost in reading. Save the file as UTF-8",
            ));
        }
        // "C:\tools\node" is valid JSON, with a tab and a line break in it.
        if matches!(text.as_bytes(), [drive, b':', 0x08..=0x0D, ..] if drive.is_ascii_alphabetic())
        {
            return Err(Mismatch::new(
                "has a Windows path with single backslashes. Write each one twice",
            ));
        }
        Ok(text)
    }
}

impl<'a> JsonObject<'a> {
    pub fn read<T: Deserialize<'a>>(&self) -> Result<T, Mismatch> {
        T::deserialize(self)
    }
}

/// A field of this type keeps its value as text, to be read later or not at all.
impl<'de: 'a, 'a> Deserialize<'de> for Json<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SourceVisitor)
    }
}

struct SourceVisitor;

impl<'a> Visitor<'a> for SourceVisitor {
    type Value = Json<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_borrowed_str<E>(self, source: &'a str) -> Result<Json<'a>, E> {
        Ok(Json(source))
    }
}

/// A type that asks for anything, as `Json` does, gets the source.
impl<'a> Deserializer<'a> for Json<'a> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_borrowed_str(self.0)
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_string(self.intact_text()?)
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_bool(self.flag().ok_or(Mismatch::new("must be true or false"))?)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let items = if self.is_list() {
            self.items()?
        } else {
            vec![self]
        };
        visitor.visit_seq(Unread::new(items)?)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let mut members = self.object()?.members;
        members.retain(|(_, value)| !value.is_null());
        visitor.visit_map(Unread::new(members)?)
    }

    /// `Section` is the only newtype.
    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_newtype_struct(if self.is_object() { self } else { Json("{}") })
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        self.object()?.deserialize_struct(name, fields, visitor)
    }

    forward_to_deserialize_any! {
        <W: Visitor<'a>>
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct
        tuple tuple_struct enum identifier ignored_any
    }
}

impl<'a> Deserializer<'a> for &JsonObject<'a> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'a>>(self, _: V) -> Result<V::Value, Mismatch> {
        Err(Mismatch::NOT_TEXT)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_map(KnownFields::of(self, fields))
    }

    forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

/// The members that a struct has fields for, from last to first.
struct KnownFields<'a>(Vec<(&'static str, Json<'a>)>);

impl<'a> KnownFields<'a> {
    fn of(object: &JsonObject<'a>, fields: &'static [&'static str]) -> Self {
        let present = object
            .members
            .iter()
            .rev()
            .filter(|(_, value)| !value.is_null());
        let known = present.filter_map(|(name, value)| {
            let field = fields.iter().find(|field| *field == name)?;
            Some((*field, *value))
        });
        Self(known.collect())
    }
}

impl<'a> MapAccess<'a> for KnownFields<'a> {
    type Error = Mismatch;

    fn next_key_seed<K: DeserializeSeed<'a>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Mismatch> {
        let key = self.0.last().map(|(key, _)| StrDeserializer::new(key));
        key.map(|key| seed.deserialize(key)).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<V::Value, Mismatch> {
        let (key, value) = self.0.pop().ok_or(Mismatch::NOT_OBJECT)?;
        seed.deserialize(value)
            .map_err(|mismatch| mismatch.under(key))
    }
}

/// The items or members that have not been read yet, from last to first.
struct Unread<T>(Vec<T>);

impl<T> Unread<T> {
    fn new(mut children: Vec<T>) -> Result<Self, Mismatch> {
        if children.len() > MAX_ITEMS {
            return Err(TOO_MANY);
        }
        children.reverse();
        Ok(Self(children))
    }
}

impl<'a> SeqAccess<'a> for Unread<Json<'a>> {
    type Error = Mismatch;

    fn next_element_seed<T: DeserializeSeed<'a>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Mismatch> {
        self.0.pop().map(|item| seed.deserialize(item)).transpose()
    }
}

impl<'a> MapAccess<'a> for Unread<(String, Json<'a>)> {
    type Error = Mismatch;

    fn next_key_seed<K: DeserializeSeed<'a>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Mismatch> {
        let key = self.0.last().map(|(key, _)| StrDeserializer::new(key));
        key.map(|key| seed.deserialize(key)).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<V::Value, Mismatch> {
        let (_, value) = self.0.pop().ok_or(Mismatch::NOT_OBJECT)?;
        seed.deserialize(value)
    }
}
