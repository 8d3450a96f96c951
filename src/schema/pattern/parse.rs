//! Translates a pattern, whose syntax the engine has accepted, into instructions.

use super::Op;
use crate::js::strings::{regexp, search};
use crate::js::{JsValue, Json};
use crate::schema::walk::{END_OF_TEXT, code_at};
use crate::{array, text};

/// For all the patterns of one schema.
const MAX_PROGRAM: usize = 100_000;
const MAX_NESTING: u32 = 64;
/// A repetition that allows more optional rounds than this is run as a loop.
const MAX_OPTIONAL_ROUNDS: u32 = 1024;

/// An escape, a class, the opening of a group, a quantifier or a character. `{}` takes further escapes.
const TOKEN: &str = concat!(
    r"\\(?:{}u[\da-fA-F]{4}|x[\da-fA-F]{2}|c[a-zA-Z]|\d+|[^])|\[(?:\\[^]|[^\\\]])*\]",
    r"|\(\?(?:<?[=!]|<[^>]*>|[\w-]*:)|(?:[*+?]|\{\d+,?\d*\})\??|[^]"
);
const UNICODE_ESCAPES: &str = r"[pPu]\{[^}]*\}|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|";
/// What a program cannot express: backreferences, inline flags, and escapes whose meaning depends on context.
const NEEDS_ENGINE: &str = r"^(?:\\(?:[1-9k]|0\d|c$)|\(\?[\w-]+:)";

/// Appends the instructions, and gives the length of text below which they are exact. `None` past a limit.
pub fn parse(
    source: &JsValue,
    unicode: bool,
    program: &mut Vec<Op>,
    atoms: &JsValue,
) -> Option<u32> {
    let (escapes, flags, atom_flags) = if unicode {
        (UNICODE_ESCAPES, "gu", "yu")
    } else {
        ("", "g", "y")
    };
    let tokens = source
        .ask("match", array![regexp(&text!(TOKEN, escapes), flags)])
        .or(&array![]);
    let count = tokens.count() as i32;
    let mut parser = Parser {
        tokens,
        count,
        next: 0,
        program,
        atoms,
        atom_flags,
        exact_below: u32::MAX,
    };
    let start = parser.program.len();
    parser.alternatives(0)?;
    if !matches!(parser.program.get(start), Some(Op::Start)) {
        // Without a `^` on every path, it may match anywhere.
        for op in [Op::Jump(-2), Op::AnyCharacter, Op::Fork(3)] {
            parser.program.insert(start, op);
        }
    }
    parser.program.push(Op::Match);
    Some(parser.exact_below)
}

struct Parser<'a> {
    tokens: JsValue,
    count: i32,
    next: i32,
    program: &'a mut Vec<Op>,
    atoms: &'a JsValue,
    atom_flags: &'static str,
    exact_below: u32,
}

impl Parser<'_> {
    /// Reads to the end of the group or of the pattern.
    fn alternatives(&mut self, depth: u32) -> Option<()> {
        let mut branch = self.program.len();
        let mut term = branch;
        // The jumps that end the earlier branches.
        let mut exits: Vec<usize> = Vec::new();
        loop {
            let here = self.program.len();
            if depth > MAX_NESTING || here > MAX_PROGRAM {
                return None;
            }
            let token = self.tokens.at(self.next as u32);
            let (first, second) = if self.next < self.count {
                (self.code(0), self.code(1))
            } else {
                (')' as u32, 0)
            };
            self.next += 1;
            if token.matches(NEEDS_ENGINE) {
                self.exact_below = 0;
            }
            let is_single = second == END_OF_TEXT;
            let op = match char::from_u32(first).unwrap_or_default() {
                ')' => {
                    for &exit in &exits {
                        *self.program.get_mut(exit)? = Op::Jump((here - exit) as i32);
                    }
                    return Some(());
                }
                '|' => {
                    self.program
                        .insert(branch, Op::Fork((here - branch) as i32 + 2));
                    exits.push(here + 1);
                    branch = here + 2;
                    Op::Jump(1)
                }
                '(' => {
                    self.group(&token, depth)?;
                    term = here;
                    continue;
                }
                quantifier @ ('*' | '+' | '?' | '{') if quantifier != '{' || !is_single => {
                    self.repeat(term, rounds(quantifier, &token))?;
                    continue;
                }
                '^' => Op::Start,
                '$' => Op::End,
                '\\' if second | 0x20 == 'b' as u32 => Op::Boundary(self.atom(&token)),
                '\\' | '[' | '.' => Op::Class(self.atom(&token)),
                _ if is_single => Op::Literal(first),
                _ => Op::Class(self.atom(&token)),
            };
            term = here;
            self.program.push(op);
        }
    }

    fn code(&self, index: i32) -> u32 {
        code_at(&self.tokens, self.next, index, false)
    }

    fn atom(&self, token: &JsValue) -> u32 {
        self.atoms.push(&regexp(token, self.atom_flags));
        self.atoms.count() - 1
    }

    fn group(&mut self, opening: &JsValue, depth: u32) -> Option<()> {
        let start = self.program.len();
        self.alternatives(depth + 1)?;
        let look = search(r"^\(\?(<)?(?:=|(!))", opening);
        if look.is_present() {
            self.program.push(Op::Match);
            let (behind, negated) = (look.at(1).is_present(), look.at(2).is_present());
            let offset = (self.program.len() - start) as i32 + 1;
            self.program.insert(
                start,
                Op::Look {
                    behind,
                    negated,
                    offset,
                },
            );
        }
        Some(())
    }

    /// Repeats the instructions from `start` on.
    fn repeat(&mut self, start: usize, (min, max): (u32, u32)) -> Option<()> {
        let body = self.program.get(start..)?.to_vec();
        if max == 0 {
            // Skipped and not removed, so that the work of spelling it out still counts against the limit.
            self.program.insert(start, Op::Jump(body.len() as i32 + 1));
            return Some(());
        }
        self.program.truncate(start);
        let is_loop = max.saturating_sub(min) > MAX_OPTIONAL_ROUNDS;
        let optional = if is_loop { 1 } else { max.saturating_sub(min) };
        let stride = body.len() as i32 + 1;
        if (f64::from(min) + f64::from(optional)) * f64::from(stride) + start as f64
            > MAX_PROGRAM as f64
        {
            return None;
        }
        for round in 0..min + optional {
            if round >= min {
                self.program.push(Op::Fork(
                    (min + optional - round) as i32 * stride + i32::from(is_loop),
                ));
            }
            self.program.extend_from_slice(&body);
        }
        if is_loop {
            self.program.push(Op::Jump(-stride));
            self.exact_below = self.exact_below.min(max);
        }
        Some(())
    }
}

/// The least and the most rounds that a quantifier allows.
fn rounds(quantifier: char, token: &JsValue) -> (u32, u32) {
    match quantifier {
        '*' => (0, u32::MAX),
        '+' => (1, u32::MAX),
        '?' => (0, 1),
        _ => {
            let counts = search(r"(\d+)(?:,(\d*))?", token);
            let (min, max) = (counts.at(1), counts.at(2).or(&counts.at(1)));
            (
                min.unchecked_into_f64() as u32,
                if max.is("") {
                    u32::MAX
                } else {
                    max.unchecked_into_f64() as u32
                },
            )
        }
    }
}
