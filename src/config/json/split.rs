//! Splits one level of JSON into its members or items, which stay text.

use super::mismatch::Mismatch;
use serde::Deserializer as _;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::fmt;

const MAX_CHILDREN: usize = 50_000;

/// One valid JSON value, without space around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Json<'a>(pub(super) &'a str);

#[derive(Clone, Default)]
pub struct JsonObject<'a> {
    /// As in `JSON.parse`, a repeated name keeps its first place and its last value.
    pub members: Vec<(String, Json<'a>)>,
    /// Each name that replaced an object, as it stands in the text.
    pub repeated_names: Vec<Json<'a>>,
}

impl<'a> Json<'a> {
    /// serde_json checks a raw value without recursion, so any depth will do. Half an emoji passes too.
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(text).map(|raw: &RawValue| Self(raw.get()))
    }

    pub fn already_checked(json: &'a str) -> Self {
        Self(json)
    }

    pub fn source(self) -> &'a str {
        self.0
    }

    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_list(self) -> bool {
        self.0.starts_with('[')
    }

    pub fn is_null(self) -> bool {
        self.0 == "null"
    }

    /// A string, or a number or boolean as it is written, so that a long id loses no digit.
    pub fn text(self) -> Option<String> {
        if self.0.starts_with('"') {
            Deserializer::from_str(self.0)
                .deserialize_bytes(LossyText)
                .ok()
        } else if self.is_object() || self.is_list() || self.is_null() {
            None
        } else {
            Some(self.0.into())
        }
    }

    pub fn flag(self) -> Option<bool> {
        match self.text()?.to_ascii_lowercase().trim() {
            "true" | "1" | "yes" | "on" => Some(true),
            "false" | "0" | "no" | "off" => Some(false),
            _ => None,
        }
    }

    /// Anything but `false`, `null` and what is empty.
    pub fn is_set(self) -> bool {
        let is_blank = |character: char| character.is_whitespace() || "{}[]\"".contains(character);
        !self.is_null() && self.flag() != Some(false) && !self.0.chars().all(is_blank)
    }

    pub fn items(self) -> Result<Vec<Self>, Mismatch> {
        match self.is_list() {
            true => self.children(),
            false => Err(Mismatch::NOT_LIST),
        }
    }

    pub fn object(self) -> Result<JsonObject<'a>, Mismatch> {
        if !self.is_object() {
            return Err(Mismatch::NOT_OBJECT);
        }
        let mut object = JsonObject::default();
        let mut places = BTreeMap::new();
        for &[written_name, value] in self.children()?.as_chunks::<2>().0 {
            let name = written_name.text().unwrap_or_default();
            let place = *places.entry(name.clone()).or_insert(object.members.len());
            let Some((_, earlier)) = object.members.get_mut(place) else {
                object.members.push((name, value));
                continue;
            };
            if std::mem::replace(earlier, value).is_object() {
                object.repeated_names.push(written_name);
            }
        }
        Ok(object)
    }

    /// As `object`, but anything else reads as an empty one.
    pub fn section(self) -> Result<JsonObject<'a>, Mismatch> {
        match self.is_object() {
            true => self.object(),
            false => Ok(JsonObject::default()),
        }
    }

    /// An object's children are its names and values in turn.
    fn children(self) -> Result<Vec<Self>, Mismatch> {
        let mut reader = Deserializer::from_str(self.0);
        let children = match self.is_object() {
            true => reader.deserialize_map(Children),
            false => reader.deserialize_seq(Children),
        };
        children.map_err(|_| Mismatch::new("has over 50,000 items"))
    }
}

impl<'a> JsonObject<'a> {
    /// `null` is the same as nothing.
    pub fn get(&self, key: &str) -> Option<Json<'a>> {
        let (_, value) = self.members.iter().find(|(name, _)| name == key)?;
        (!value.is_null()).then_some(*value)
    }

    /// The object under `key`, or else an empty one.
    pub fn section(&self, key: &'static str) -> Result<Self, Mismatch> {
        let value = self.get(key).unwrap_or(Json("null"));
        value.section().map_err(|mismatch| mismatch.under(key))
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|(key, _)| key.as_str())
    }

    pub fn has_any(&self, keys: &[&str]) -> bool {
        self.keys().any(|key| keys.contains(&key))
    }
}

struct Children;

impl<'a> Visitor<'a> for Children {
    type Value = Vec<Json<'a>>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut children = Vec::new();
        while let Some(item) = items.next_element::<&RawValue>()? {
            if children.len() == MAX_CHILDREN {
                return Err(Error::custom("too many"));
            }
            children.push(Json(item.get()));
        }
        Ok(children)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<Self::Value, A::Error> {
        let mut children = Vec::new();
        while let Some((name, value)) = members.next_entry::<&RawValue, &RawValue>()? {
            if children.len() == 2 * MAX_CHILDREN {
                return Err(Error::custom("too many"));
            }
            children.extend([Json(name.get()), Json(value.get())]);
        }
        Ok(children)
    }
}

/// Read as bytes, a string may hold half of a surrogate pair. It becomes U+FFFD.
struct LossyText;

impl Visitor<'_> for LossyText {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(String::from_utf8_lossy(bytes).into())
    }
}
