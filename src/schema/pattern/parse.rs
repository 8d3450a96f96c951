//! Translates the tokens of a valid pattern into instructions.

use super::program::Op;

/// For all the patterns of one schema.
const MAX_PROGRAM: usize = 100_000;
const MAX_NESTING: u32 = 64;
/// A repetition that allows more optional rounds than this is run as a loop.
const MAX_OPTIONAL_ROUNDS: u32 = 1024;

#[derive(Clone, Copy)]
pub enum PatternToken {
    Term(Op),
    Open(Group),
    Close,
    Or,
    /// The least and the most rounds of the term before it.
    Repeat(u32, u32),
}

#[derive(Clone, Copy)]
pub enum Group {
    Plain,
    Look { behind: bool, negated: bool },
}

/// Appends the instructions, and gives the length of text below which they are exact. `None` past a limit.
pub fn parse(tokens: impl Iterator<Item = PatternToken>, program: &mut Vec<Op>) -> Option<u32> {
    let start = program.len();
    let mut parser = Parser {
        tokens,
        program,
        exact_below: u32::MAX,
    };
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

struct Parser<'a, T> {
    tokens: T,
    program: &'a mut Vec<Op>,
    exact_below: u32,
}

impl<T: Iterator<Item = PatternToken>> Parser<'_, T> {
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
            match self.tokens.next().unwrap_or(PatternToken::Close) {
                PatternToken::Term(op) => {
                    self.program.push(op);
                    term = here;
                }
                PatternToken::Open(group) => {
                    self.group(group, depth)?;
                    term = here;
                }
                PatternToken::Repeat(min, max) => self.repeat(term, min, max)?,
                PatternToken::Or => {
                    self.program
                        .insert(branch, Op::Fork((here - branch) as i32 + 2));
                    self.program.push(Op::Jump(1));
                    exits.push(here + 1);
                    branch = here + 2;
                }
                PatternToken::Close => {
                    for &exit in &exits {
                        *self.program.get_mut(exit)? = Op::Jump((here - exit) as i32);
                    }
                    return Some(());
                }
            }
        }
    }

    fn group(&mut self, group: Group, depth: u32) -> Option<()> {
        let start = self.program.len();
        self.alternatives(depth + 1)?;
        if let Group::Look { behind, negated } = group {
            self.program.push(Op::Match);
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
    fn repeat(&mut self, start: usize, min: u32, max: u32) -> Option<()> {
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
