//! Reads JSON into derived types as its author meant it: a number is good as text, `"true"` as a boolean, one
//! value as a list of one, and `null` is the same as nothing.

use super::mismatch::Mismatch;
use super::split::{Json, JsonObject};
use serde::de::value::{MapDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{DeserializeSeed, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

/// For the arguments, the variables and the headers of a server, and for any list of rules.
const MAX_ITEMS: usize = 1000;

fn at_most_max<T>(children: Vec<T>) -> Result<impl Iterator<Item = T>, Mismatch> {
    match children.len() > MAX_ITEMS {
        true => Err(Mismatch::new("has over 1000 items")),
        false => Ok(children.into_iter()),
    }
}

impl<'a> Json<'a> {
    pub fn read<T: Deserialize<'a>>(self) -> Result<T, Mismatch> {
        T::deserialize(self)
    }

    /// As `read`, for the value of `key`.
    pub fn read_under<T: Deserialize<'a>>(self, key: &'static str) -> Result<T, Mismatch> {
        T::deserialize(self).map_err(|mismatch| mismatch.under(key))
    }

    /// Text that stands alone, or under `key` in an object.
    pub fn text_or_member(self, key: &str) -> Option<String> {
        let member = || self.object().ok()?.get(key)?.intact_text().ok();
        self.text().or_else(member)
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
        <&str>::deserialize(deserializer).map(Json)
    }
}

impl<'a> IntoDeserializer<'a, Mismatch> for Json<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// A type that asks for anything else, as `Json` does for a `&str`, gets the source.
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
        visitor.visit_seq(SeqDeserializer::new(at_most_max(items)?))
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let mut members = self.object()?.members;
        members.retain(|(_, value)| !value.is_null());
        visitor.visit_map(MapDeserializer::new(at_most_max(members)?))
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
