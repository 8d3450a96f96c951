//! The instructions that a pattern becomes.

/// An instruction. Offsets are relative, so that a repeated part can be copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Literal(u32),
    /// One character that this atom matches.
    Class(u32),
    /// `\b` or `\B`, as an atom.
    Boundary(u32),
    AnyCharacter,
    Start,
    End,
    /// Goes on both with the next instruction and at the offset.
    Fork(i32),
    Jump(i32),
    /// The body follows and ends in `Match`; the offset leads past it.
    Look {
        behind: bool,
        negated: bool,
        offset: i32,
    },
    Match,
}

/// The code point that stands for the end of a text.
pub const END_OF_TEXT: u32 = 0x11_0000;

/// An upper bound on what a backtracking engine would do: each choice doubles the paths, each loop multiplies
/// them by the length, and a choice inside a loop doubles them for each character.
pub fn backtracking_steps(program: &[Op], length: f64, has_backreference: bool) -> f64 {
    // A backreference may compare the whole text.
    let compared = if has_backreference { length } else { 0.0 };
    let mut steps = program.len() as f64 + compared;
    for (index, op) in program.iter().enumerate() {
        match *op {
            Op::Fork(_) => steps *= 2.0,
            Op::Jump(offset) if offset < 0 => {
                steps *= (length + 1.0) / 2.0;
                let body = program.get(index.wrapping_add_signed(offset as isize) + 1..index);
                let body = body.unwrap_or_default();
                let choices = body.iter().filter(|op| matches!(op, Op::Fork(_))).count();
                for _ in 0..(choices as f64 * (length + 1.0)).min(64.0) as u32 {
                    steps *= 2.0;
                }
            }
            _ => {}
        }
    }
    steps
}
