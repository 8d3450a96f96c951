//! What a file says about its servers from outside their entries. It only ever takes away.

mod claude_code;
mod gemini;
mod opencode;
mod rules;
mod url_pattern;
mod zed;

pub use rules::Policy;
