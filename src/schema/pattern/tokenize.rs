//! Cuts a pattern, whose syntax the engine has accepted, into tokens.

use super::engine::{EngineRegExp, code_at};
use super::parse::{Group, PatternToken};
use super::program::{END_OF_TEXT, Op};
use crate::js::{self, JsString, Payload, text};
use wasm_bindgen::JsCast;

/// An escape, a class, the opening of a group, a quantifier or a character. `{}` takes further escapes.
const TOKEN: &str = concat!(
    r"\\(?:{}u[\da-fA-F]{4}|x[\da-fA-F]{2}|c[a-zA-Z]|\d+|[^])|\[(?:\\[^]|[^\\\]])*\]",
    r"|\(\?(?:<?[=!]|<[^>]*>|[\w-]*:)|(?:[*+?]|\{\d+,?\d*\})\??|[^]"
);
const UNICODE_ESCAPES: &str = r"[pPu]\{[^}]*\}|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|";
/// What a program cannot express: backreferences, inline flags, and escapes whose meaning depends on context.
const NEEDS_ENGINE: &str = r"^(?:\\(?:[1-9k]|0\d|c$)|\(\?[\w-]+:)";

pub struct Tokenizer<'a> {
    /// The text of each token.
    pieces: Payload,
    next: i32,
    /// Gets a sticky `RegExp` for each class.
    atoms: &'a Payload,
    atom_flags: &'static str,
    /// Whether a token so far was one that only the engine can run.
    pub needs_engine: bool,
}

impl<'a> Tokenizer<'a> {
    pub fn new(source: &JsString, unicode: bool, atoms: &'a Payload) -> Self {
        let (escapes, flags, atom_flags) = if unicode {
            (UNICODE_ESCAPES, "gu", "yu")
        } else {
            ("", "g", "y")
        };
        let token = EngineRegExp::compile(&text!(TOKEN, escapes), flags);
        let pieces = token.and_then(|token| source.match_(token.unchecked_ref()));
        let pieces = pieces.map(JsCast::unchecked_into).unwrap_or_default();
        Self {
            pieces,
            next: 0,
            atoms,
            atom_flags,
            needs_engine: false,
        }
    }

    fn atom(&mut self, piece: &Payload) -> u32 {
        match EngineRegExp::compile(piece, self.atom_flags) {
            Some(atom) => self.atoms.push(&atom),
            // A backreference, which is not valid alone.
            None => self.needs_engine = true,
        }
        self.atoms.count().wrapping_sub(1)
    }
}

impl Iterator for Tokenizer<'_> {
    type Item = PatternToken;

    fn next(&mut self) -> Option<PatternToken> {
        let piece = self.pieces.at(self.next as u32).present()?;
        let first = code_at(&self.pieces, self.next, 0, false);
        let second = code_at(&self.pieces, self.next, 1, false);
        let is_single = second == END_OF_TEXT;
        self.next += 1;
        self.needs_engine |= !is_single && js::matches(&piece, NEEDS_ENGINE);
        Some(match char::from_u32(first).unwrap_or_default() {
            '(' => PatternToken::Open(group(&piece)),
            ')' => PatternToken::Close,
            '|' => PatternToken::Or,
            '*' => PatternToken::Repeat(0, u32::MAX),
            '+' => PatternToken::Repeat(1, u32::MAX),
            '?' => PatternToken::Repeat(0, 1),
            '{' if !is_single => counted(&piece)?,
            '^' => PatternToken::Term(Op::Start),
            '$' => PatternToken::Term(Op::End),
            '\\' if second | 0x20 == 'b' as u32 => {
                PatternToken::Term(Op::Boundary(self.atom(&piece)))
            }
            other if is_single && other != '.' => PatternToken::Term(Op::Literal(first)),
            _ => PatternToken::Term(Op::Class(self.atom(&piece))),
        })
    }
}

fn group(opening: &Payload) -> Group {
    match js::captures(opening, r"^\(\?(<)?(?:=|(!))") {
        Some(look) => Group::Look {
            behind: look.at(1).is_present(),
            negated: look.at(2).is_present(),
        },
        None => Group::Plain,
    }
}

/// `{2}`, `{2,}` or `{2,5}`.
fn counted(quantifier: &Payload) -> Option<PatternToken> {
    let counts = js::captures(quantifier, r"(\d+)(?:,(\d*))?")?;
    let (min, max) = (counts.at(1), counts.at(2).or(counts.at(1)));
    let max = if max.is("") {
        u32::MAX
    } else {
        max.unchecked_into_f64() as u32
    };
    Some(PatternToken::Repeat(min.unchecked_into_f64() as u32, max))
}
