//! Structs that outlast new revisions and careless servers.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// A JSON object.
pub type Object = serde_json::Map<String, Value>;

/// Declares a struct that has camel-case keys and an `extra` field. Those under `optional` never fail to read.
macro_rules! open_struct {
    (
        $(#[$attribute:meta])*
        $name:ident { $($(#[$field_attribute:meta])* $field:ident: $type:ty,)* }
        $(optional { $($(#[$optional_attribute:meta])* $optional:ident: $optional_type:ty,)* })?
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $name {
            $($(#[$field_attribute])* pub $field: $type,)*
            $($(
                $(#[$optional_attribute])*
                #[serde(default, deserialize_with = "super::open::or_default")]
                #[serde(skip_serializing_if = "super::open::is_default")]
                pub $optional: $optional_type,
            )*)?
            /// Every other field, such as `_meta`, under its name in the protocol.
            #[serde(flatten)]
            pub extra: super::open::Object,
        }
    };
}

pub(super) use open_struct;

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub fn or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(serde_json::from_value(Value::deserialize(deserializer)?).unwrap_or_default())
}

pub fn null_as_false<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or(false))
}

/// A list, or its only item. PHP and Lua may write an empty list as `{}`.
pub fn one_or_many<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let items = match Value::deserialize(deserializer)? {
        Value::Array(items) => items,
        Value::Null => Vec::new(),
        Value::Object(fields) if fields.is_empty() => Vec::new(),
        item => vec![item],
    };
    serde_json::from_value(Value::Array(items)).map_err(D::Error::custom)
}
