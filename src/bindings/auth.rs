//! The exports of the sign-in module.
