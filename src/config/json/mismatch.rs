//! The error of reading a value into a type.

use serde::de;
use std::fmt;

/// It has no room for the value, so no message can give a secret away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mismatch {
    key: Option<&'static str>,
    fault: &'static str,
}

impl Mismatch {
    pub const NOT_TEXT: Self = Self::new("has a value that is not text");
    pub const NOT_OBJECT: Self = Self::new("must be an object of names and values");
    pub const NOT_LIST: Self = Self::new("must be a list, such as [\"-y\", \"name\"]");

    pub const fn new(fault: &'static str) -> Self {
        Self { key: None, fault }
    }

    /// The innermost key is the one that is named.
    pub fn under(self, key: &'static str) -> Self {
        Self {
            key: self.key.or(Some(key)),
            ..self
        }
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.key {
            Some(key) => write!(formatter, "\"{key}\" {}.", self.fault),
            None => write!(formatter, "it {}.", self.fault),
        }
    }
}

impl std::error::Error for Mismatch {}

impl de::Error for Mismatch {
    fn custom<T>(_: T) -> Self {
        Self::new("has a value of the wrong type")
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new("is missing").under(key)
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self::new("is given twice, in two spellings").under(key)
    }
}

impl From<Mismatch> for String {
    fn from(mismatch: Mismatch) -> Self {
        mismatch.to_string()
    }
}
