//! The ways in which a check ends without a verdict.

/// Deeper than any message, and shallow enough for the engine's stack.
pub const MAX_DEPTH: f64 = 2048.0;

/// Why a check was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    Work,
    Depth,
    Unreadable,
}

pub type Bounded<T> = Result<T, Overrun>;
