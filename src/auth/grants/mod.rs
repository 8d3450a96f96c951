//! The ways to get tokens, and to give them up.

pub mod backend;
pub mod callback_page;
pub mod code;
pub mod machine;
pub mod popup;
pub mod redirect;
pub mod tokens;
pub mod user;
