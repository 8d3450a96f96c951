//! `pattern`, in bounded time.
//!
//! A `RegExp` cannot be interrupted, and a server writes both it and the text. So the engine only checks the
//! syntax and says which characters a class holds. The structure becomes a program, which is run along all
//! of its paths at once and never backtracks.

mod automaton;
mod engine;
mod parse;
mod program;
mod set;
#[cfg(test)]
mod tests;
mod tokenize;

pub use set::Patterns;
