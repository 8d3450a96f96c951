//! The kinds of value, as bits of a set. `walk.js` has the same numbers.

pub type Kinds = u32;

pub const NULL: Kinds = 1;
pub const BOOLEAN: Kinds = 2;
pub const INTEGER: Kinds = 4;
pub const NUMBER: Kinds = INTEGER | 8;
pub const STRING: Kinds = 16;
pub const ARRAY: Kinds = 32;
pub const OBJECT: Kinds = 64;
pub const NESTED: Kinds = ARRAY | OBJECT;
/// Includes what JSON cannot hold, such as `NaN` or a function.
pub const ANY: Kinds = 255;

/// What the `type` keyword may say.
pub const TYPES: [(&str, Kinds); 7] = [
    ("object", OBJECT),
    ("array", ARRAY),
    ("string", STRING),
    ("number", NUMBER),
    ("integer", INTEGER),
    ("boolean", BOOLEAN),
    ("null", NULL),
];

/// The fewest type names that cover a set.
pub fn names(mut kinds: Kinds) -> Vec<&'static str> {
    let mut names = Vec::new();
    for &(name, bits) in &TYPES {
        if kinds & bits == bits {
            kinds &= !bits;
            names.push(name);
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_not_also_called_an_integer() {
        assert_eq!(names(NUMBER | NULL), ["number", "null"]);
        assert_eq!(names(INTEGER | STRING), ["string", "integer"]);
    }
}
