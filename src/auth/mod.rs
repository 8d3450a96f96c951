//! Sign-in: OAuth 2.1 as the MCP specification profiles it, behind the client's `AuthProvider` interface.
//!
//! Each of these imports only from those before it:
//!
//! | | |
//! | --- | --- |
//! | `rules` | Types and decisions, in plain Rust |
//! | `platform` | URLs, HTTP, WebCrypto and the page |
//! | `storage` | Versioned records in a store |
//! | `state` | A provider's settings, and what it knows of each user at each server |
//! | `requests` | Discovery, registration and the token endpoint |
//! | `grants` | The ways to get tokens |
//! | `recovery` | Which of them a refusal or the app calls for |
//! | `server_response` | What is read of an MCP server's response |
//! | `provider` | What the client and the app call |

mod grants;
mod platform;
mod provider;
mod recovery;
mod requests;
mod rules;
mod server_response;
mod state;
mod storage;

pub use grants::callback_page::complete_sign_in;
pub use platform::page::{Popup, address as page_address};
pub use provider::Provider;
pub use rules::recovery::Rejection;
pub use state::settings::{Factory, Settings};
