//! A compiled subschema.

use super::format::Format;
use crate::js::JsValue;

/// An index into the schema's nodes.
pub type Id = usize;

/// The nodes of the schemas `true` and `false`.
pub const ANYTHING: Id = 0;
pub const NOTHING: Id = 1;

pub struct Node {
    /// The kinds of value that `type` admits.
    pub kinds: u32,
    /// Those of `kinds` that no other keyword is about.
    pub settled: u32,
    /// The nearest enclosing schema with an `$id`, or the root.
    pub resource: Id,
    pub assertions: Vec<Assertion>,
    /// Ends with `Unevaluated`, where there is one.
    pub applicators: Vec<Applicator>,
}

/// A keyword that needs no subschema.
pub struct Assertion {
    /// Values of other kinds pass.
    pub kinds: u32,
    pub test: Test,
    /// The text, whose `{}` is filled with `operand`: the keyword's value as text, or one of the
    /// names that `required` lists.
    pub message: &'static str,
    pub operand: JsValue,
}

pub enum Test {
    /// A bound on a number, or on the length of a string, an array or an object.
    Bound {
        limit: f64,
        allowed: Sides,
    },
    MultipleOf(f64),
    Choice(JsValue),
    Unique,
    Required {
        count: u32,
    },
    Pattern(usize),
    Format(Format),
}

/// Where a value may lie in relation to a bound.
#[derive(Clone, Copy)]
pub enum Sides {
    AtLeast,
    Above,
    AtMost,
    Below,
}

/// A keyword that applies subschemas to the value or to its members.
pub struct Applicator {
    /// Values of other kinds pass.
    pub kinds: u32,
    pub rule: Rule,
    pub schemas: Vec<Id>,
}

pub enum Rule {
    /// `allOf` and `$ref`.
    All,
    Any,
    One,
    Not,
    /// The schemas are `if`, `then` and `else`.
    If,
    /// `$dynamicRef`: the node that each resource offers, by the resource's id.
    Dynamic(JsValue),
    /// Applies if the object has the one name in this array.
    Dependent(JsValue),
    /// The schemas are those of the named properties; `rest` takes what neither they nor `patterns` do.
    Properties {
        names: JsValue,
        patterns: Vec<usize>,
        rest: Option<Id>,
    },
    PatternProperties(usize),
    PropertyNames,
    /// The schemas are those of the first items.
    Items {
        rest: Option<Id>,
    },
    Contains {
        min: u32,
        max: u32,
    },
    Unevaluated,
}
