//! Messages name options as a JS app writes them. A Rust app reads its own names instead.
//!
//! Only the crate's literals are reworded, never what a server said. A literal may also be a key, so each
//! phrase here has a space, a dot or a bracket.

/// The first of two phrases that overlap wins.
#[cfg(feature = "api")]
const PHRASES: &[(&str, &str)] = &[
    (" Give oauth() a relay as its fetch.", ""),
    ("Call signIn()", "Call sign_in()"),
    (
        "Give connect() the auth option",
        "Give the builder an auth()",
    ),
    (
        "Give connect() the option for it",
        "Give the builder a closure for it",
    ),
    (
        "Give createHost() the option user",
        "Give the builder a user()",
    ),
    (
        "The option user, such as user: \"me\"",
        "The builder's user(), such as user(\"me\")",
    ),
    (
        "give oauth() a fetch option that adds them",
        "it must let sign-in's requests through without them",
    ),
    ("Use mode: \"popup\"", "Use SignInMode::Popup"),
    (
        "Use start() and finish(), or give oauth() an authorize function, such as loopback()'s",
        "Call sign_in() on a page",
    ),
    ("Use the headers option", "Use header()"),
    (
        "completeSignIn() belongs on the page at redirectUri",
        "complete_sign_in() belongs on the page at redirect_uri",
    ),
    ("dpop: true", "dpop(true)"),
    (
        "give connect() the roots option, even if it is []",
        "give the builder roots(), even if there are none",
    ),
    ("in the headers option", "with header()"),
    ("issuer or clientId", "issuer or client_id"),
    ("its clientId", "its client_id"),
    ("its startupTimeout", "its startup_timeout"),
    ("limits.maxDepth", "limits.depth"),
    ("limits.maxInputRounds", "limits.input_rounds"),
    ("limits.maxMessageBytes", "limits.message_bytes"),
    ("limits.maxPages", "limits.pages"),
    ("limits.maxServerRequests", "limits.server_requests"),
    ("limits.maxStreamsPerOrigin", "limits.streams_per_origin"),
    ("limits.maxTotalTimeMs", "limits.total_time"),
    ("maxResultLength must", "max_result_length must"),
    ("onSampling must", "on_sampling must"),
    ("redirectUri must", "redirect_uri must"),
    (
        "request() needs { method, params }, whose method is",
        "The method of request() must be",
    ),
    ("resumeTask()", "resume_task()"),
    ("setRoots()", "set_roots()"),
    ("the protocolVersion option", "the protocol_version option"),
];

#[cfg(feature = "api")]
pub fn reworded(literal: &str) -> String {
    let reword = |text: String, (js, rust): &(&str, &str)| text.replace(js, rust);
    PHRASES.iter().fold(literal.to_owned(), reword)
}

#[cfg(not(feature = "api"))]
pub fn reworded(literal: &str) -> &str {
    literal
}

/// An option's key, as the app writes it.
#[cfg(feature = "api")]
pub fn option_name(key: &'static str) -> String {
    let spell = |letter: char| match letter.is_ascii_uppercase() {
        true => format!("_{}", letter.to_ascii_lowercase()),
        false => letter.to_string(),
    };
    key.chars().map(spell).collect()
}

#[cfg(not(feature = "api"))]
pub fn option_name(key: &'static str) -> &'static str {
    key
}
