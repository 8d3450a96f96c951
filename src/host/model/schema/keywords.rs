//! What the value of each keyword must be, for a schema to be valid JSON Schema 2020-12.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keyword {
    Type,
    Reference,
    Pattern,
    /// A schema for the same value: `then`, `else`.
    Consequence,
    /// A schema whose failure matters, so that loosening it would narrow the whole: `not`, `if`.
    Condition,
    /// `allOf`, `anyOf`.
    Branches,
    OneOf,
    /// Keys, each with a schema or a list of keys that it calls for.
    Dependencies,
    Required,
    Properties,
    PatternProperties,
    /// A schema for what the others leave over, which may stay `true` or `false`.
    Leftovers,
    /// A schema for some member of the value.
    Member,
    Items,
    PrefixItems,
    Text,
    Flag,
    Count,
    Bound,
    Divisor,
    /// A list of values, not empty.
    Values,
    /// Any value, `null` too.
    Value,
    /// It serves only references, which are written out.
    Plumbing,
    Unknown,
}

impl Keyword {
    pub fn of(name: &str) -> Self {
        match name {
            "type" => Self::Type,
            "$ref" | "$dynamicRef" | "$recursiveRef" => Self::Reference,
            "pattern" => Self::Pattern,
            "then" | "else" => Self::Consequence,
            "not" | "if" => Self::Condition,
            "allOf" | "anyOf" => Self::Branches,
            "oneOf" => Self::OneOf,
            "dependencies" | "dependentRequired" | "dependentSchemas" => Self::Dependencies,
            "required" => Self::Required,
            "properties" => Self::Properties,
            "patternProperties" => Self::PatternProperties,
            "additionalProperties"
            | "additionalItems"
            | "unevaluatedProperties"
            | "unevaluatedItems" => Self::Leftovers,
            "contains" | "propertyNames" | "contentSchema" => Self::Member,
            "items" => Self::Items,
            "prefixItems" => Self::PrefixItems,
            "description" | "title" | "format" | "$comment" | "$schema" | "contentEncoding"
            | "contentMediaType" => Self::Text,
            "uniqueItems" | "readOnly" | "writeOnly" | "deprecated" => Self::Flag,
            "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties"
            | "maxProperties" | "minContains" | "maxContains" => Self::Count,
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => Self::Bound,
            "multipleOf" => Self::Divisor,
            "enum" | "examples" => Self::Values,
            "const" | "default" => Self::Value,
            "$defs" | "definitions" | "$id" | "$anchor" | "$dynamicAnchor" | "$recursiveAnchor"
            | "$vocabulary" => Self::Plumbing,
            _ => Self::Unknown,
        }
    }

    /// Whether its meaning can depend on the keywords beside it.
    pub fn is_structural(self) -> bool {
        use Keyword::*;
        matches!(
            self,
            Consequence
                | Condition
                | Branches
                | OneOf
                | Required
                | Properties
                | PatternProperties
                | Leftovers
                | Member
                | Items
                | PrefixItems
        )
    }

    /// Whether this keyword may have that number as its value. One beyond 2^53 has been rounded.
    pub fn accepts_number(self, number: f64) -> bool {
        let is_exact = number.abs() < 2_f64.powi(53);
        match self {
            // llama.cpp reads a count as a 32-bit integer.
            Self::Count => number.fract() == 0.0 && (0.0..=f64::from(i32::MAX)).contains(&number),
            Self::Bound => is_exact,
            Self::Divisor => is_exact && number > 0.0,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_must_suit_their_keyword() {
        for (name, good, bad) in [
            ("minItems", 0.0, -1.0),
            ("maxLength", 80.0, 1.5),
            ("maxItems", 1e9, 1e10),
            (
                "maximum",
                9_007_199_254_740_991.0,
                9_223_372_036_854_775_807.0,
            ),
            ("multipleOf", 0.5, 0.0),
        ] {
            assert!(Keyword::of(name).accepts_number(good), "{name}");
            assert!(!Keyword::of(name).accepts_number(bad), "{name}");
        }
    }
}
