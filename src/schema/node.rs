//! A compiled schema: a node for each subschema.

use super::format::Format;
use super::kind::{ANY, Kinds};
use super::pattern::Patterns;
use super::walk::{Choices, PropertyNames, Tags};
use crate::js::{JsString, Payload};
use std::cell::OnceCell;

/// An index into the schema's nodes.
pub type NodeId = usize;

/// The nodes of the schemas `true` and `false`.
pub const ANYTHING: NodeId = 0;
pub const NOTHING: NodeId = 1;
/// The node of the whole schema, unless that is `true` or `false`.
pub const OUTERMOST: NodeId = 2;

pub struct Graph {
    pub nodes: Vec<Node>,
    /// Applies the outermost subschema.
    pub entry: [Applicator; 1],
    pub patterns: Patterns,
}

pub struct Node {
    /// The kinds of value that `type` admits.
    pub kinds: Kinds,
    /// Those of `kinds` that no other keyword is about.
    pub settled: Kinds,
    /// Those of `kinds` that it only hands on, as a bare `$ref` or union does.
    pub wrapped_kinds: Kinds,
    /// The nearest enclosing schema with an `$id`, or the root.
    pub resource: NodeId,
    pub assertions: Vec<Assertion>,
    /// Ends with `Unevaluated`, where there is one.
    pub applicators: Vec<Applicator>,
}

impl Node {
    /// The node of the schema `true`.
    pub const ACCEPTING: Self = Self::of_kinds(ANY);
    /// The node of the schema `false`.
    pub const REFUSING: Self = Self::of_kinds(0);

    const fn of_kinds(kinds: Kinds) -> Self {
        Self {
            kinds,
            settled: kinds,
            wrapped_kinds: 0,
            resource: 0,
            assertions: Vec::new(),
            applicators: Vec::new(),
        }
    }

    /// An id that the compiler never gave passes no value.
    #[inline(always)]
    pub fn among(nodes: &[Self], id: NodeId) -> &Self {
        nodes.get(id).unwrap_or(const { &Self::REFUSING })
    }
}

/// A keyword that needs no subschema.
pub struct Assertion {
    /// Values of other kinds pass.
    pub kinds: Kinds,
    pub condition: Condition,
    /// The text, whose `{}` is filled with `operand`, or with one of the names that `required` lists.
    pub message: &'static str,
    /// The keyword's value.
    pub operand: Payload,
    /// The operand as text, once an issue has needed it.
    pub quoted: OnceCell<JsString>,
}

pub enum Condition {
    /// A bound on a number, or on the length of a string, an array or an object.
    Bound {
        limit: f64,
        allowed: Sides,
    },
    MultipleOf(f64),
    Choice(Choices),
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
    pub kinds: Kinds,
    pub application: Application,
    pub schemas: Vec<NodeId>,
}

pub enum Application {
    /// `allOf` and `$ref`.
    All,
    /// `anyOf`, or `oneOf` if it is exclusive.
    Union {
        exclusive: bool,
        /// Found when a value first needs them.
        tags: OnceCell<Tags>,
    },
    Not,
    /// The schemas are `if`, `then` and `else`.
    If,
    /// `$dynamicRef`: the node that each resource offers, by the resource's id.
    Dynamic(Payload),
    /// Applies if the object has the one name in this array.
    Dependent(Payload),
    /// The schemas are those of the named properties; `rest` takes what neither they nor `patterns` do.
    Properties {
        names: PropertyNames,
        patterns: Vec<usize>,
        rest: Option<NodeId>,
    },
    PatternProperties(usize),
    PropertyNames,
    /// The schemas are those of the first items.
    Items {
        rest: Option<NodeId>,
    },
    Contains {
        min: u32,
        max: u32,
    },
    Unevaluated,
}
